"""From a learner's file to rows of cells. layout.py finds the table among them, and cells.py cleans it."""

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from statistics import mode
from typing import Any

import chardet
import clevercsv
import numpy as np
import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook

from .cells import GAPS, clean
from .layout import SAMPLE, Row, ends_with_sums, filled_columns, split_table
from .limits import check_file

# With a free choice, a lone € or £ passes for Hebrew or Cyrillic.
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
NOT_A_TABLE = "This file is not a table that can be read: {}. Save it as CSV or as an Excel workbook."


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
        check_file(0, 0, path.stat().st_size)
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

    def cleaned(lines: list[int], notes: list[str]) -> pd.DataFrame:
        columns = filled_columns(names, pd.Index(lines, name="line"), blocks, notes)
        return clean(columns, notes, decimal, gaps, doubted).reset_index(drop=True)

    table = cleaned(lines, notes.copy())
    if ends_with_sums(table):
        table = cleaned(lines[:-1], [*notes, f"Left out line {lines[-1]}, which adds up the rows above it."])
    if table.select_dtypes("number").empty and (table.shape[1] < 2 or separator == " "):
        raise ValueError(NOT_A_TABLE.format("it has no columns to tell apart (if it has, give separator=)"))
    return table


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
    check_file(page.height, page.width)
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
