"""From the text of cells to numbers, gaps and labels."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from decimal import Decimal
from numbers import Real

import numpy as np
import pandas as pd
from tqdm.auto import tqdm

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
COMPACT_DATE = r"(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])"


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


def some(items: Iterable[object], count: int) -> str:
    """The first few of count items, for a note."""
    shown = [str(item) for item, _ in zip(items, range(3), strict=False)]
    return ", ".join(shown) + (f" and {count - 3:,} more" if count > 3 else "")


def quote(cell: object) -> str:
    text = label(cell)
    return repr(text if len(text) <= 50 else text[:50] + "…")


def read_numbers(column: pd.Series, decimal: str | None) -> tuple[np.ndarray, str]:
    """The column's numbers (NaN elsewhere), and the decimal marks that fit it best: ".", "," or both."""
    if column.dtype.kind in "iuf":
        return column.to_numpy(float, na_value=np.nan, copy=True), ""
    cells, values = column.to_numpy(object), np.full(len(column), np.nan)
    try:
        text = "\0".join(cells)
    except TypeError:  # workbooks and DataFrames mix text with real numbers, to which no decimal mark applies
        real = np.array([isinstance(cell, Real | Decimal) and not isinstance(cell, bool) for cell in cells])
        values[real] = cells[real]
        text = "\0".join(cell if isinstance(cell, str) else "" for cell in cells)
    if text.count("\0") != len(cells) - 1:
        return read_numbers(column.map(label), decimal) if len(cells) else (values, "")
    raw = text.replace("−", "-").encode(errors="replace")
    kinds, found = pd.factorize(np.array(raw.translate(NINES).split(b"\0"), object))
    shapes = [label(shape.decode()) for shape in found]
    fits = {mark: np.array([bool(NUMBER[mark].fullmatch(shape)) for shape in shapes])[kinds] for mark in NUMBER}
    marks = "".join(mark for mark in fits if fits[mark].sum() == max(fit.sum() for fit in fits.values()))
    if len(marks) == 2:
        if not any(is_number(shape) and re.search("[.,]", shape) for shape in shapes):
            marks = ""
        elif zero := re.search(r"(?<![\d.,])0([.,])\d", text):  # no one writes 0,125 for a hundred and twenty-five
            marks = zero[1]
    mark = marks if len(marks) == 1 and not decimal else decimal or "."
    clutter = bytes(set(range(256)) - set(b"\0(+-eE0123456789" + mark.encode()))
    bare = raw.translate(bytes.maketrans(b",(", b".-"), clutter).split(b"\0")
    values[fits[mark]] = np.array(bare, object)[fits[mark]]
    return values, marks


def numbers(column: pd.Series, decimal: str | None = None) -> pd.Series:
    """Floats, with NaN for every cell that is no finite number. Without decimal, the column's own cells decide."""
    values, _ = read_numbers(column, decimal)
    return pd.Series(np.where(np.isfinite(values), values, np.nan), column.index, name=column.name)


def labels(column: pd.Series, gaps: Sequence[object] = GAPS) -> pd.Series:
    """Text without padding, with NaN for gaps."""
    blank = {"", *map(label, gaps)}
    texts = map(label, column.to_numpy(object, na_value=""))
    return pd.Series([np.nan if text in blank else text for text in texts], column.index, object, column.name)


def is_code(column: pd.Series) -> bool:
    """Whether digits are no quantity: dates such as 20240131, postcodes such as 02134, ids too long for a float."""
    if column.dtype.kind in "iuf" or not re.fullmatch("[0-9]{5,}", first := label(column.iloc[0])):
        return False
    texts = labels(column)
    if not texts.str.fullmatch(f"[0-9]{{{len(first)}}}").all():
        return False
    return len(first) > 15 or texts.str.startswith("0").any() or texts.str.fullmatch(COMPACT_DATE).all()


def clean_column(column: pd.Series, values: np.ndarray, gaps: Sequence[object], notes: list[str]) -> pd.Series:
    """A column as numbers if nearly all of it is numbers, and otherwise as labels."""
    name, found = quote(column.name), np.isfinite(values)
    rest = labels(column[~found], ()).dropna()
    words = rest[~rest.str.lower().isin(NO_NUMBER) & ~rest.isin(map(label, gaps))]
    places = (f"{quote(word)} ({column.index.name} {line})" for line, word in words.items())
    count = found.sum()
    numeric = column.dtype.kind in "iuf" or (count > len(words) and len(words) <= max(1, count / 20))
    if not numeric or is_code(column[found]):
        if count > len(words) > 0 and not numeric:
            notes.append(f"Column {name} stays text, as too much of it is not numbers: {some(places, len(words))}.")
        result = labels(column, gaps)
        marked = rest[rest.isin(map(label, gaps))]
    else:
        if len(words):
            notes.append(f"Column {name} holds numbers, so these became gaps: {some(places, len(words))}.")
        if column.dtype.kind not in "iuf":
            text = "".join(map(str, column.to_numpy(object)[found]))
            if signs := [sign for sign in SIGNS if sign in text]:
                notes.append(f"Column {name}: took {' and '.join(signs)} off the numbers, without rescaling them.")
        coded = np.isin(values, [float(gap) for gap in gaps if isinstance(gap, Real)])
        marked = pd.concat([rest[~rest.isin(words)], labels(column[coded], ())])
        values = np.where(found & ~coded, values, np.nan)
        whole = (values == values.round()).all() and (abs(values) < 2**53).all()
        result = pd.Series(values.astype(int) if whole else values, column.index)
    if len(marked):
        spellings = marked.unique()
        notes.append(f"Column {name}: read {some(map(quote, spellings), len(spellings))} as a gap ({len(marked):,}×).")
    return result


def clean(
    columns: Iterable[pd.Series], notes: list[str], decimal: str | None, gaps: Sequence[object], doubted: str = ""
) -> pd.DataFrame:
    """A table from named columns, which come one at a time to save memory. The index's name says what it counts.

    1,234 and 1.234 each have two readings. The other columns decide; failing that the point is the decimal mark,
    unless the mark in question is one of those doubted.
    """
    done, waiting, seen = {}, [], set()
    for column in columns:
        if column.dtype.kind in "mM":
            done[column.name] = column
            continue
        values, marks = read_numbers(column, decimal)
        done[column.name] = clean_column(column, values, gaps, said := list[str]())
        if done[column.name].dtype.kind in "if":
            if len(marks) == 2 and not decimal:
                waiting.append(column)
                continue
            seen.update(marks)
        notes += said
    decimal = decimal or ("," if seen == {","} else ".")
    for column in waiting:
        line, cell = next((i, c) for i, c in column.items() if isinstance(c, str) and re.search(r"\d[.,]\d{3}", c))
        mark = "," if "," in cell else "."
        doubt = f"In column {quote(column.name)}, {quote(cell)} ({column.index.name} {line})"
        if len(seen) != 1 and mark in doubted:
            raise ValueError(
                f"{doubt} could hold a decimal mark or a thousands separator. "
                'Give read_table the decimal mark: decimal="." or decimal=",".'
            )
        if mark != decimal:
            notes.append(f'{doubt} was read as thousands. If that is wrong, give read_table decimal="{mark}".')
        done[column.name] = clean_column(column, read_numbers(column, decimal)[0], gaps, notes)
    table = pd.DataFrame(done)
    notes = list(dict.fromkeys(notes))
    if len(notes) > MAX_NOTES + 1:
        notes[MAX_NOTES:] = [f"There are {len(notes) - MAX_NOTES:,} more notes on other columns."]
    table.attrs = {"notes": notes, "decimal": decimal, "gaps": tuple(gaps)}
    return table


def progress(items: Iterable, action: str, total: int) -> Iterable:
    return tqdm(items, action, total, leave=False, delay=1.5)


def tidy(table: pd.DataFrame) -> pd.DataFrame:
    """A copy with the cells and names cleaned as read_table cleans a file's. Every row and column is kept."""
    names, rows = unique_names(table.columns), pd.RangeIndex(len(table), name="row")
    columns = (table.iloc[:, place].set_axis(rows).rename(name) for place, name in enumerate(names))
    notes = list(table.attrs.get("notes", [])) + renamed(table.columns, names)
    result = clean(progress(columns, "Cleaning", len(names)), notes, None, table.attrs.get("gaps", GAPS))
    if table.attrs.get("decimal") == ",":
        result.attrs["decimal"] = ","
    return result.reindex(rows).set_axis(table.index)


def renamed(given: Iterable[object], names: list[str]) -> list[str]:
    new = [quote(name) for old, name in zip(given, names, strict=True) if label(old) != name]
    return [f"Named the columns whose names were blank or repeated: {some(new, len(new))}."] if new else []
