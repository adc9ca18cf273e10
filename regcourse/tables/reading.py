"""From a file to its rows of cells, and from those to a header and the data below it."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, pairwise
from pathlib import Path
from statistics import median_high, mode
from typing import Any

import chardet
import clevercsv
import numpy as np
import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook

from .cells import GAPS, clean, is_number, is_word, label, progress, quote, renamed, some, unique_names
from .limits import MAX_CELLS, MAX_COLUMNS, MAX_ROWS

Row = tuple[int, list[Any]]  # a line number and that line's cells
# With a free choice, a lone € or £ passes for Hebrew or Cyrillic.
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
TOTALS = ("total", "totals", "grand total", "sum")
SAMPLE = 100  # how many lines decide the layout
NOT_A_TABLE = "This file is not a table that can be read: {}. Save it as CSV or as an Excel workbook."
UNEVEN = (
    "This file is not an even table: most rows have {} cells, but not {}. "
    "Put quotes round cells that hold the separator, or give the right separator= or header=."
)


def read_table(path: str | Path, **options: Any) -> pd.DataFrame:
    """Read a CSV, TSV, space-aligned or Excel file into a clean DataFrame, and print what was dropped or changed.

    These settle what a file leaves open:
    header     the line that holds the column names, counted from 1, or False if there is none
    decimal    "." or ","
    gaps       what marks a missing value, such as ["?", -200], in place of the usual marks
    sheet      the name of a workbook's sheet
    separator  such as ";", or " " for columns aligned with spaces
    encoding   such as "cp1251"
    """
    table = load(path, **options)
    for note in table.attrs["notes"]:
        print(note)
    return table


def load(
    path: str | Path,
    *,
    header: int | None = None,
    decimal: str | None = None,
    gaps: Sequence[object] = GAPS,
    sheet: str | None = None,
    separator: str | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """read_table without the printing. The notes are in the table's attrs["notes"]."""
    if not isinstance(path, str | Path):
        raise ValueError(f'Give the path of a file, such as "houses.csv", not a {type(path).__name__}.')
    if decimal not in (None, ".", ","):
        raise ValueError(f'decimal must be "." or ",", not {decimal!r}.')
    if separator is not None and not (isinstance(separator, str) and len(separator) == 1):
        raise ValueError(f'separator must be one character, such as ";", not {separator!r}.')
    if header is not None and header is not False and not (isinstance(header, int) and header > 0):
        raise ValueError(f"header must be a line number, counted from 1, or False for no header, not {header!r}.")
    gaps = [gaps] if isinstance(gaps, str | int | float) else list(gaps)
    path, notes = Path(path).expanduser(), list[str]()
    try:
        if not path.is_file():
            problem = "That is a folder, not a file" if path.is_dir() else "There is no such file"
            raise ValueError(f"{problem}: {path.absolute()}. Check the name, or drag your file into JupyterLab.")
        check_size(0, 0, path.stat().st_size)
        with path.open("rb") as file:
            workbook = file.read(4) in WORKBOOK_STARTS
        if workbook:
            (rows, count), separator = workbook_rows(path, sheet, notes), None
        else:
            rows, count, separator = text_rows(path, separator, encoding, notes)
        names, lines, blocks = split_table(rows, count, header, separator, notes)
    except OSError as error:
        raise ValueError(f"{path} can't be opened ({error.strerror}). Close it elsewhere, or use a copy.") from None
    except (UnicodeError, LookupError) as error:
        raise ValueError(f'The text can\'t be read ({error}). Give its encoding, as in encoding="cp1251".') from None
    # Semicolons hint at a country where 1.234 may be a thousand; commas, at one where 1,234 is.
    doubted = ".," if workbook or separator == ";" else "" if separator == "," else ","
    columns = filled_columns(names, pd.Index(lines, name="line"), blocks, notes)
    table = clean(columns, notes, decimal, gaps, doubted).reset_index(drop=True)
    if table.select_dtypes("number").empty and (table.shape[1] < 2 or separator == " "):
        raise ValueError(NOT_A_TABLE.format("it has no columns to tell apart (if it has, give separator=)"))
    return table


def check_size(rows: int, columns: int, size: int = 0) -> None:
    """Refuse only what is far too large: titles, ids and the target don't count towards the limits."""
    if max(rows / MAX_ROWS, columns / MAX_COLUMNS, rows * columns / MAX_CELLS, size / (20 * MAX_CELLS)) > 1.5:
        found = f"{size / 1e6:,.0f} MB" if size else f"{rows:,} lines of {columns:,} columns"
        raise ValueError(
            f"This file is too large: {found}. The limit is {MAX_ROWS:,} rows, {MAX_COLUMNS:,} columns and "
            f"{MAX_CELLS:,} cells. Save a sample of its rows, or fewer columns, and read that."
        )


def workbook_rows(path: Path, sheet: str | None, notes: list[str]) -> tuple[Iterator[Row], int]:
    try:
        with path.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
        names = book.sheet_names
        if sheet is not None and sheet not in names:
            raise ValueError(f"There is no sheet {sheet!r}. Give sheet= one of these names: {names}.")
        pages = (book.get_sheet_by_name(name, load_merged_cells=False) for name in ([sheet] if sheet else names))
        page = max(pages, key=lambda page: page.height * page.width)
    except CalamineError as error:
        raise ValueError(NOT_A_TABLE.format(f"it is an archive, or a locked or damaged workbook ({error})")) from None
    if not page.height:
        return iter([]), 0
    if sheet is None and len(names) > 1:
        notes.append(f"Read {page.name!r}, the largest of the sheets {names}. Choose another with sheet=.")
    check_size(page.height, page.width)
    return enumerate(page.to_python(skip_empty_area=False), 1), page.height


def text_rows(
    path: Path, separator: str | None, encoding: str | None, notes: list[str]
) -> tuple[Iterator[Row], int, str]:
    data = path.read_bytes()
    if encoding is None:
        # chardet looks only so far, so it is shown the part where plain ASCII ends.
        start = max(0, data.find(data.translate(None, bytes(range(1, 128)))[:1]) - 1000)
        encoding = chardet.detect(data[start : start + 100_000], include_encodings=ENCODINGS)["encoding"]
        if encoding is None:
            raise ValueError(NOT_A_TABLE.format("it is not text in a usual encoding (if it is text, give encoding=)"))
        if encoding == "Windows-1252" and not data.isascii():
            notes.append('Read the text as Windows-1252. If letters look wrong, give another, as in encoding="cp1251".')
    del data
    with path.open(encoding=encoding) as file:
        lines = [line.replace("\0", "").removeprefix("\ufeff") for line in file]
    filled = [line for line in lines if line.strip(",;\t \n")]
    top = "".join(filled[:SAMPLE])[:30_000]
    if re.match(r'\s*(\{\s*"|\[\s*[\[{]|<(!doctype|html|\?xml|table)|%PDF)', top, re.IGNORECASE):
        raise ValueError(NOT_A_TABLE.format("it is JSON, a web page or a document"))
    if 2 * len(re.findall(r"\d  +-?\d", top)) > top.count("\n"):
        top = top.expandtabs()  # among numbers aligned with spaces, a tab is only more space
    if separator is None and top:
        # Only the separator is wanted. Quotes would make CleverCSV give up on ties, and padding would mislead it.
        plain = re.sub(r"""(?<![^,;\t| \n])("[^"]*")+|["'~\\]""", "x", re.sub(" +", " ", top))
        dialect = clevercsv.Detector().detect(plain, delimiters=",;\t| ")
        separator = dialect.delimiter if dialect else None
    rows = spaced_rows(lines) if separator in (None, "", " ") else separated_rows(lines, str(separator))
    return rows, len(filled), separator or " "


def separated_rows(lines: list[str], separator: str) -> Iterator[Row]:
    reader, done = csv.reader(lines, delimiter=separator, skipinitialspace=True), 0
    try:
        for cells in reader:
            if reader.line_num > done + 1:  # a line break in quotes is fine, but a lone quote swallows rows
                next(csv.reader(lines[done : reader.line_num], reader.dialect, strict=True))
            yield done + 1, cells
            lines[done], done = "", reader.line_num  # so that a large file is not in memory twice
    except csv.Error:
        raise ValueError(f'Line {done + 1} has a quote (") that is never closed, or a huge cell. Correct it.') from None


def spaced_rows(lines: list[str]) -> Iterator[Row]:
    """Cut at spaces. If that gives uneven rows (a blank cell, "New York"), cut where every line has a space."""

    def words(line: str) -> list[str]:
        return [a or b for a, b in re.findall(r'"([^"]*)"|(\S+)', line)] if '"' in line else line.split()

    counts = [len(words(line)) for line in lines]
    for title in range(10):  # how many lines at the top may run across the columns
        if len(set(counts[title:]) - {0}) < 2:
            break
        inked = np.zeros(max(map(len, lines)), np.uint8)
        for line in lines[title:]:
            inked[: len(line)] |= np.frombuffer(line.encode("ascii", "replace"), np.uint8) > ord(" ")
        spans = [match.span() for match in re.finditer(b"\x01+", inked.tobytes())]
        padded = [[line[a:b].strip() for a, b in spans] for line in lines[title : title + SAMPLE]]
        if 2 * len(spans) > mode(filter(None, counts)) and not any(
            re.search(r"  |\d -?\d+\.", c) for c in chain(*padded)
        ):
            cut = ([line[a:b].strip().strip('"') for a, b in spans] for line in lines[title:])
            return enumerate(chain(([line] for line in lines[:title]), cut), 1)
    return enumerate(map(words, lines), 1)


def find_header(top: list[Row], numeric: list[int]) -> int | None:
    """The place in top of the row of names: the fullest row that has words where the rows below have numbers."""
    rows = [cells for _, cells in top]
    filled = [sum(map(bool, cells)) for cells in rows]
    usual = median_high(filled[len(rows) // 2 :])
    best, most, begun = None, 0, False
    for place, cells in enumerate(rows):
        kinds = [cells[j] for j in numeric if j < len(cells)]
        words, full = sum(map(is_word, kinds)), 3 * filled[place] > 2 * usual
        if not numeric and full:  # among labels, a name is a word that its column never repeats
            below = [row for row in rows[place + 1 :] if row != cells]
            repeats = sum(any(row[j : j + 1] == [cell] for row in below) for j, cell in enumerate(cells) if cell)
            return place if 2 * repeats <= filled[place] else None
        data = full and sum(map(is_number, kinds)) >= max(1, words)
        wide = 2 * filled[place] >= usual and (any(cells[1:]) or usual == 1)
        score = len(set(cells) - {""})
        # A blank line followed by new words ends a preamble, even one like "Rows, 397" that passes for data.
        fresh = 0 < place < 10 and top[place][0] > top[place - 1][0] + 1 and cells not in rows[:place]
        restart = fresh and words == len(numeric) and score >= max(filled[:place]) and (usual < 3 or not begun)
        fuller = not begun and score > most and (not data or score >= 2 * most)
        if words and wide and (restart or fuller):
            best, most = place, score
        begun = begun or data
        if begun and place >= 10:
            break
    return best


def split_table(
    rows: Iterator[Row], count: int, header: int | None, separator: str | None, notes: list[str]
) -> tuple[list[str], list[int], list[list[Any]]]:
    """The column names, the line number of each row of data, and those rows in packed blocks."""
    skipped = defaultdict[str, list[str]](list)

    def skip(reason: str, line: int, cells: list[Any]) -> None:
        skipped[reason].append(f"line {line} ({quote(' '.join(filter(None, map(label, cells))))})")

    def filled_rows() -> Iterator[Row]:
        for line, cells in rows:
            if any(map(label, cells)):
                yield line, cells
            else:
                skipped["empty lines"].append(f"line {line}")

    source = filled_rows()
    start = list(islice(source, SAMPLE + (header or 0)))
    if not start or not count:
        raise ValueError("This file is empty. Check that it was saved, and that it is the one you meant.")
    width = mode(len(cells) for _, cells in start[len(start) // 2 :])
    check_size(count, width)
    top = [(line, list(map(label, cells))) for line, cells in start]
    lower = [cells for _, cells in top[len(top) // 2 :][-20:] if len(cells) == width]
    by_column = enumerate(zip(*lower, strict=True))
    numeric = [j for j, cells in by_column if sum(map(is_number, cells)) >= max(1, sum(map(is_word, cells)))]
    if header:
        place = next((place for place, (line, _) in enumerate(top) if line == header), None)
        if place is None:
            raise ValueError(f"header={header}, but that line is empty or past the end. Count the lines from 1.")
    else:
        place = None if header is False else find_header(top, numeric)
    given = [] if place is None else top[place][1]
    if header is None and place is None:
        notes.append(
            f"Found no column names, so they are numbered. If line {top[0][0]} has them, give header={top[0][0]}."
        )
    elif header is None and place is not None and any(is_number(given[j]) for j in numeric if j < len(given)):
        notes.append(f"Took line {top[place][0]} as the column names. If it is data, give header=False.")
    for line, cells in top[: place or 0]:
        skip("lines above the column names", line, cells)
    # R writes no name over its row names.
    shift = len(given) == width - 1 > 0 and all(cells[-1] for cells in lower)
    names = [""] * shift + given
    if given and (any(any(cells[len(names) :]) for cells in lower) or (separator == " " and len(names) > width)):
        raise ValueError(UNEVEN.format(width, f"line {top[place or 0][0]}, which has {len(given)} column names"))
    names += [""] * (width - len(names))
    width, known = len(names), [name.lower() for name in given if name]

    def is_header(cells: list[Any]) -> bool:
        texts = filter(None, map(label, cells))
        return bool(known) and next(texts, "").lower() == known[0] and [text.lower() for text in texts] == known[1:]

    lines, blocks, block, short = list[int](), list[list[Any]](), list[list[Any]](), list[str]()
    body = chain(start[0 if place is None else place + 1 :], source, [(0, [])])
    for (line, cells), (_, following) in progress(pairwise(body), "Reading", count):
        first = label(cells[0])
        lone = width > 1 and not any(map(label, islice(cells, 1, None))) and is_word(first)
        apart = not lines or lines[-1] < line - 1
        if is_header(cells):
            skip("repeats of the column names", line, cells)
        elif lone and (len(cells) == 1 or (0 in numeric and width > 2) or is_header(following) or (apart and lines)):
            skip("titles and remarks", line, cells)
        elif given and not lines and is_units(list(map(label, cells)), numeric):
            skip("units or further names", line, cells)
        elif first.lower().rstrip(":") in TOTALS and not any(map(label, following[1:])):
            skip("a closing total", line, cells)
        elif any(map(label, cells[width:])) or (separator == " " and len(cells) < width):
            skip(f"rows that don't have {width} cells", line, cells)
        else:
            if len(cells) != width:
                short += [f"line {line}"] * any(names[len(cells) :])
                cells = (cells + [""] * width)[:width]
            lines.append(line)
            block.append(cells)
        if block and (len(block) == 200 or not following):
            blocks.append(pack(block, text=separator is not None))
            block = []
    uneven = skipped.get(f"rows that don't have {width} cells", [])
    if len(uneven) > max(1, len(lines) / 10):
        raise ValueError(UNEVEN.format(width, some(uneven, len(uneven))))
    if not lines:
        raise ValueError("This file has no rows of data below its first line. Check that the whole table was saved.")
    notes += [f"Left out {reason}: {some(places, len(places))}." for reason, places in skipped.items()]
    if short:
        notes.append(f"Filled the end of short rows with gaps: {some(short, len(short))}.")
    return names, lines, blocks


def is_units(cells: list[str], numeric: list[int]) -> bool:
    """Whether a row has only the likes of "kg" and "mm" where numbers belong. One word in a full row is a stray."""
    units = [cells[j] for j in numeric if j < len(cells) and cells[j]]
    alone = len(units) == sum(map(bool, cells)) and not set(units) & set(GAPS)
    return (alone or sum(map(is_word, units)) > 1) and not any(map(is_number, units))


def pack(rows: list[list[Any]], text: bool) -> list[Any]:
    """Rows turned into columns. Text is joined up, as a string for each cell takes many times the memory."""
    return ["\0".join(cells) if text else cells for cells in zip(*rows, strict=True)]


def unpack(part: Any) -> Sequence[Any]:
    return part.split("\0") if isinstance(part, str) else part


def filled_columns(given: list[str], lines: pd.Index, blocks: list[list[Any]], notes: list[str]) -> Iterable[pd.Series]:
    filled = [j for j in range(len(given)) if any(label(cell) for block in blocks for cell in unpack(block[j]))]
    if empty := [quote(given[j]) if given[j] else f"column {j + 1}" for j in sorted({*range(len(given))} - {*filled})]:
        notes.append(f"Left out empty columns: {some(empty, len(empty))}.")
    names = unique_names(given[j] for j in filled)
    if any(given):
        notes += renamed((given[j] for j in filled), names)
    for j, name in progress(zip(filled, names, strict=True), "Cleaning", len(names)):
        cells = chain.from_iterable(unpack(block[j]) for block in blocks)
        yield pd.Series(np.fromiter(cells, object, len(lines)), lines, object, name)
