"""From the text of cells to numbers, gaps and labels."""

import re
import sys
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import compress, islice
from numbers import Real
from typing import NamedTuple

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype
from tqdm import tqdm

GAPS = ("NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "?", "#N/A")
# These are gaps only among numbers. Among labels they mean something, as in "garage: None".
NO_NUMBER = {"", "na", "n/a", "#n/a", "nan", "null", "none", "missing", "unknown", "?", "-", "--", "–", "—", ".", ".."}
SIGNS = "$€£¥₹%"
MAX_NOTES = 20

# Patterns match the shape of a cell, with every digit written as 9: a million numbers have only a few shapes.
NINES = bytes.maketrans(b"012345678", b"9" * 9)
DIGITS = {
    ".": r"(9+|9{1,3}([ '’]999)+|9{1,3}(,999?)*,999)(\.9*)?|\.9+",
    ",": r"(9+|9{1,3}([ '’.]999)+)(,9+)?|,9+",
}
AMOUNT = r"([-+]? ?{sign}|{sign}[-+])({digits})([eE][-+]?9+)? ?{sign}|{sign}\({sign}({digits}) ?{sign}\)"
NUMBER = {mark: re.compile(AMOUNT.format(sign=f"([{SIGNS}] *)?", digits=DIGITS[mark])) for mark in DIGITS}
COMPACT_DATE = re.compile(r"(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])")


def label(cell: object) -> str:
    """A cell as text without padding, and with one spelling for characters that look the same."""
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    text = str(cell).replace("\0", "")
    if not text.isascii():
        text = unicodedata.normalize("NFC", re.sub("[\u00a0\u2009\u202f]", " ", re.sub("[\ufeff\u200b]", "", text)))
    return text.strip()


def is_number(text: str) -> bool:
    shape = re.sub("[0-9]", "9", text).replace("−", "-")
    return any(pattern.fullmatch(shape) for pattern in NUMBER.values())


def is_word(text: str) -> bool:
    return text.lower() not in NO_NUMBER and not is_number(text)


def unique_names(names: Iterable[object]) -> list[str]:
    """A blank name becomes "column 3", and a second "age" becomes "age (2)"."""
    given = [label(name) or f"column {place}" for place, name in enumerate(names, 1)]
    reserved, result = set(given), dict[str, None]()
    for name in given:
        new, copy = name, 1
        while new in result or (copy > 1 and new in reserved):
            copy += 1
            new = f"{name} ({copy})"
        result[new] = None
    return list(result)


def some(items: Iterable[str], count: int) -> str:
    """The first few of count items, for a note."""
    return ", ".join(islice(items, 3)) + (f" and {count - 3:,} more" if count > 3 else "")


def quote(cell: object) -> str:
    text = label(cell)
    return repr(text if len(text) <= 50 else text[:50] + "…")


class Parsed(NamedTuple):
    values: np.ndarray  # NaN where a cell is no finite number
    marks: str = ""  # the decimal marks that the cells allow: both for 1,234, and none for whole numbers
    signs: str = ""  # the currency and percent signs among the numbers


def parse(column: pd.Series, decimal: str | None) -> Parsed:
    """The numbers in a column. Its cells are joined into one text, so that no Python loop visits them."""
    if column.dtype.kind in "iuf" or column.empty:
        values = column.to_numpy(float, na_value=np.nan)
        return Parsed(np.where(np.isfinite(values), values, np.nan))
    cells, values = column.to_numpy(object), np.full(len(column), np.nan)
    try:
        text = "\0".join(cells.tolist())
    except TypeError:  # workbooks and DataFrames mix text with real numbers, to which no decimal mark applies
        real = np.array([isinstance(cell, float | Real | Decimal) and not isinstance(cell, bool) for cell in cells])
        values[real] = cells[real]
        text = "\0".join(cell if isinstance(cell, str) else "" for cell in cells)
    if text.count("\0") >= len(cells):
        return parse(column.map(lambda cell: label(cell) if isinstance(cell, str) else cell), decimal)
    raw = text.replace("−", "-").encode(errors="replace")
    kinds, found = pd.factorize(np.array(raw.translate(NINES).split(b"\0"), object))
    shapes = [label(shape.decode()) for shape in found]
    fits = {mark: np.array([bool(NUMBER[mark].fullmatch(shape)) for shape in shapes]) for mark in NUMBER}
    counts = {mark: fits[mark][kinds].sum() for mark in NUMBER}
    marks = "".join(mark for mark in NUMBER if counts[mark] == max(counts.values()))
    mark = decimal or marks[0]
    written = "".join(compress(shapes, fits[mark]))
    if "." not in written and "," not in written:
        marks = ""
    elif len(marks) == 2 and (zero := re.search(r"(?<![\d.,])0([.,])\d", text)):  # 0,125 is never thousands
        marks, mark = zero[1], decimal or zero[1]
    clutter = bytes(set(range(256)) - set(b"\0(+-eE0123456789" + mark.encode()))
    bare = raw.translate(bytes.maketrans(b",(", b".-"), clutter).split(b"\0")
    values[fits[mark][kinds]] = np.fromiter(map(float, compress(bare, fits[mark][kinds].tolist())), float)
    values[np.isinf(values)] = np.nan
    return Parsed(values, marks, "".join(sign for sign in SIGNS if sign in written))


def is_code(cells: np.ndarray) -> bool:
    """Whether digits are no quantity: dates such as 20240131, postcodes such as 02134, ids too long for a float."""
    width = len(label(cells[0]))
    if width < 5 or not all(
        isinstance(c, str | float) and len(label(c)) == width and label(c).isdigit() for c in cells
    ):
        return False
    texts = list(map(label, cells))
    return width > 15 or any(text[0] == "0" for text in texts) or all(map(COMPACT_DATE.fullmatch, texts))


def usual_spellings(texts: Iterable[str]) -> dict[str, str]:
    """Each label's commonest spelling, whatever its case."""
    usual, first = {}, dict[str, str]()
    for text, _ in Counter(texts).most_common():
        is_short_code = len(text) <= 2 and text.casefold() != "no"  # case tells the genotype Aa from AA
        usual[text] = first.setdefault(text if is_short_code else text.casefold(), text)
    return usual


def clean_column(column: pd.Series, parsed: Parsed, gaps: Sequence[object], notes: list[str]) -> pd.Series:
    """A column as numbers if nearly all of it is numbers, and otherwise as labels."""
    name, found, blank = quote(column.name), ~np.isnan(parsed.values), {"", *map(label, gaps)}
    typed, count = column.dtype.kind in "iuf", found.sum()
    cells = column.to_numpy() if typed else column.to_numpy(object)
    present = ~pd.isna(cells)
    rest = dict(zip(column.index[present & ~found], map(label, cells[present & ~found]), strict=True))
    words = {line: text for line, text in rest.items() if text not in blank and text.lower() not in NO_NUMBER}
    places = some((f"{quote(word)} ({column.index.name} {line})" for line, word in words.items()), len(words))
    if typed or (len(words) < count and len(words) <= max(1, count / 20) and not is_code(cells[found])):
        if words:
            notes.append(f"Column {name} holds numbers, so these became gaps: {places}.")
        if parsed.signs:
            notes.append(f"Column {name}: took {' and '.join(parsed.signs)} off the numbers, without rescaling them.")
        coded = np.isin(parsed.values, [float(gap) for gap in blank if re.fullmatch(r"-?\d+(\.\d+)?", gap)])
        marked = [text for line, text in rest.items() if text and line not in words] + list(map(label, cells[coded]))
        values = np.where(coded, np.nan, parsed.values)
        if column.dtype.kind in "iu" and present.all() and not coded.any():
            values = cells  # long ids would lose digits as floats
        elif (values == values.round()).all() and (abs(values) < 2**53).all():
            values = values.astype(int)
    else:
        if 0 < len(words) < count:
            notes.append(f"Column {name} stays text, as too much of it is not numbers: {places}.")
        texts = [label(cell) if there else "" for cell, there in zip(cells, present, strict=True)]
        marked = [text for text in texts if text and text in blank]
        usual = usual_spellings(text for text in texts if text not in blank)
        if odd := [f"{quote(text)} as {quote(same)}" for text, same in usual.items() if text != same]:
            notes.append(f"Column {name}: read {some(odd, len(odd))}.")
        values = np.array([usual.get(text, np.nan) for text in texts], object)
    if spellings := dict.fromkeys(marked):
        notes.append(f"Column {name}: read {some(map(quote, spellings), len(spellings))} as a gap ({len(marked):,}×).")
    return pd.Series(values, column.index, values.dtype)


def clean(
    columns: Iterable[pd.Series], notes: list[str], decimal: str | None, gaps: Sequence[object], doubted: str = ""
) -> pd.DataFrame:
    """A table from named columns, which come one at a time to save memory. The index's name says what it counts.

    1,234 and 1.234 each have two readings. The other columns decide; failing that the point is the decimal mark,
    unless the mark in question is one of those doubted.
    """
    done, waiting, seen = {}, [], set[str]()
    for column in columns:
        if column.dtype.kind in "mM":
            done[column.name] = column
            continue
        parsed = parse(column, decimal)
        done[column.name] = clean_column(column, parsed, gaps, said := list[str]())
        if done[column.name].dtype.kind in "if":
            if len(parsed.marks) == 2 and not decimal:
                waiting.append(column)
                continue
            seen.update(parsed.marks)
        notes += said
    decimal = decimal or ("," if seen == {","} else ".")
    for column in waiting:
        line, cell = next((i, c) for i, c in column.items() if isinstance(c, str) and re.search(r"\d[.,]\d", c))
        mark = "," if "," in cell else "."
        doubt = f"In column {quote(column.name)}, {quote(cell)} ({column.index.name} {line})"
        if len(seen) != 1 and mark in doubted:
            raise ValueError(
                f"{doubt} could hold a decimal mark or a thousands separator. "
                'Give read_table the decimal mark: decimal="." or decimal=",".'
            )
        if mark != decimal:
            notes.append(f'{doubt} was read as thousands. If that is wrong, give read_table decimal="{mark}".')
        elif any(map(str.isdigit, top := list(map(label, column.head(500))))) and re.search(r"[.,]\d\d0", str(top)):
            # Whoever writes 850 with no zeros after it seldom writes 1.2 as 1.200.
            notes.append(
                f"{doubt} was read with a decimal mark. If it marks thousands, set decimal= to the other mark."
            )
        done[column.name] = clean_column(column, parse(column, decimal), gaps, notes)
    table = pd.DataFrame(done)
    notes = list(dict.fromkeys(notes))
    if len(notes) > MAX_NOTES + 1:
        notes[MAX_NOTES:] = [f"There are {len(notes) - MAX_NOTES:,} more notes on other columns."]
    table.attrs = {"notes": notes, "decimal": decimal, "gaps": tuple(gaps)}
    return table


def progress(items: Iterable | None, action: str, total: int, delay: float = 1.5) -> tqdm:
    """A bar made of text. tqdm's widget bar would leave its parts in the kernel, even if it never showed."""
    return tqdm(items, action, total, leave=False, file=sys.stdout, delay=delay)


def tidy(table: pd.DataFrame) -> pd.DataFrame:
    """A copy with the cells and names cleaned as read_table cleans a file's. Every row and column is kept."""
    names, rows = unique_names(table.columns), pd.RangeIndex(len(table), name="row")
    columns = (table.iloc[:, place].set_axis(rows).rename(name) for place, name in enumerate(names))
    notes = list(table.attrs.get("notes", [])) + renamed(table.columns, names)
    result = clean(progress(columns, "Cleaning", len(names)), notes, None, table.attrs.get("gaps", GAPS))
    if table.attrs.get("decimal") == ",":
        result.attrs["decimal"] = ","
    result = result.reindex(rows).set_axis(table.index)
    for name, (_, column) in zip(names, table.items(), strict=True):
        if infer_dtype(column) in ("boolean", "categorical"):  # in a DataFrame, such a type is no accident
            result[name] = column.array
    return result


def renamed(given: Iterable[object], names: list[str]) -> list[str]:
    new = [quote(name) for old, name in zip(given, names, strict=True) if label(old) != name]
    return [f"Named the columns whose names were blank or repeated: {some(new, len(new))}."] if new else []
