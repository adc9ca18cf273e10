"""From a file to rows of cells, each with its line number."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from statistics import mode
from typing import Any, NamedTuple

import numpy as np
from charset_normalizer import from_path
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from ..limits import check_file
from ..messages import suggestion
from .cells import is_number

Row = tuple[int, list[Any]]  # a line number and that line's cells
SAMPLE = 100  # how many lines decide the layout
# The likeliest first, for a file with too few words to tell. With a free choice, a lone £ passes for Polish.
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252", "cp1251"]
WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
NOT_A_TABLE = "This file is not a table that can be read: {}. Save it as CSV or as an Excel workbook."


class Sheet(NamedTuple):
    rows: Iterator[Row]
    height: int
    separator: str | None = None  # None for a workbook, and " " for columns aligned with spaces


def open_sheet(path: Path, notes: list[str], sheet: str | None, separator: str | None, encoding: str | None) -> Sheet:
    try:
        if path.is_dir():
            raise ValueError(f"That is a folder, not a file: {path.absolute()}. Add the name of the file.")
        if not path.exists():
            hint = suggestion(path.name, (other.name for other in path.parent.glob("*")))
            hint = hint or "Check the name, or drag your file into JupyterLab."
            raise ValueError(f"There is no such file: {path.absolute()}. {hint}")
        check_file(0, 0, path.stat().st_size)
        with path.open("rb") as file:
            if file.read(4) in WORKBOOK_STARTS:
                file.seek(0)
                return workbook_sheet(CalamineWorkbook.from_filelike(file), sheet, notes)
        return text_sheet(text_lines(path, encoding, notes), separator)
    except OSError as error:
        raise ValueError(f"{path} can't be opened ({error.strerror}). Close it elsewhere, or use a copy.") from None
    except (UnicodeError, LookupError) as error:
        raise ValueError(f'The text can\'t be read ({error}). Give its encoding, as in encoding="cp1252".') from None
    except csv.Error as error:
        raise ValueError(NOT_A_TABLE.format(f'it has a huge cell, or a quote (") left open ({error})')) from None
    except CalamineError as error:
        raise ValueError(NOT_A_TABLE.format(f"it is an archive, or a locked or damaged workbook ({error})")) from None


def workbook_sheet(book: CalamineWorkbook, name: str | None, notes: list[str]) -> Sheet:
    """The sheet of that name, or the largest visible one. A merged cell's value fills the rows that it covers."""
    if name is not None and str(name) not in book.sheet_names:
        raise ValueError(f"There is no sheet {name!r}. Give sheet= one of these names: {book.sheet_names}.")
    visible = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
    names = [str(name)] if name is not None else visible or book.sheet_names
    pages = (book.get_sheet_by_name(name, load_merged_cells=True) for name in names)
    page = max(pages, key=lambda page: page.height * page.width)
    if len(names) > 1:
        notes.append(f"Read {page.name!r}, the largest of the sheets {names}. Choose another with sheet=.")
    check_file(page.height, page.width)
    rows = page.to_python(skip_empty_area=False) if page.height else []
    for (top, left), (bottom, right) in page.merged_cell_ranges or []:
        if top < len(rows) and left < len(rows[top]):
            value = rows[top][left]
            end = left + 1 if isinstance(value, str) else min(right + 1, len(rows[top]))  # a title stays one cell
            for row in rows[top : bottom + 1]:
                row[left:end] = [value] * (end - left)
    return Sheet(enumerate(rows, 1), page.height)


def text_lines(path: Path, encoding: str | None, notes: list[str]) -> list[str]:
    if encoding is None:
        matches = from_path(path, steps=20, threshold=1, cp_isolation=ENCODINGS, preemptive_behaviour=False)
        if not matches:
            raise ValueError(NOT_A_TABLE.format("it is not text in a usual encoding (if it is text, give encoding=)"))
        encoding = min(matches, key=lambda m: (m.encoding != "utf_8", m.chaos, ENCODINGS.index(m.encoding))).encoding
        if encoding.startswith("cp"):
            cure = 'If letters look wrong, give another, as in encoding="cp1250".'
            notes.append(f"Read the text as Windows-{encoding[2:]}. {cure}")
        del matches  # which hold the whole text
    with path.open(encoding=encoding) as file:
        return [line.replace("\0", "").removeprefix("\ufeff") for line in file]


def text_sheet(lines: list[str], separator: str | None) -> Sheet:
    filled = [line for line in lines if line.strip(",;\t \n")]
    top = filled[:SAMPLE]
    if re.match(r'\s*(\{\s*"|\[\s*[\[{]|<(!doctype|html|\?xml|table)|%PDF|\{\\rtf)', "".join(top), re.IGNORECASE):
        raise ValueError(NOT_A_TABLE.format("it is JSON, a web page or a document"))
    separator = separator or find_separator(top)
    widths = [len(cells) for cells in cut(top, separator)][-24:]
    if len(widths) >= 12 and len(set(widths)) > 1 and any(widths[k:] == widths[:-k] for k in (2, 3, 4)):
        raise ValueError(NOT_A_TABLE.format("each row seems to run over several lines, and needs a line of its own"))
    return Sheet(spaced_rows(lines) if separator == " " else separated_rows(lines, separator), len(filled), separator)


def cut(lines: list[str], separator: str) -> list[list[str]]:
    if separator == " ":
        return [words(line) for line in lines]
    return list(csv.reader((line[:100_000] for line in lines), delimiter=separator, skipinitialspace=True))


def words(line: str) -> list[str]:
    return [a or b for a, b in re.findall(r'"([^"]*)"(?!\S)|(\S+)', line)] if '"' in line else line.split()


def find_separator(lines: list[str]) -> str:
    """Of the separators that cut most lines, the one that leaves the most numbers whole, and then the most even rows.

    Labels and numbers may hold spaces, so those count only if they cut the rows as evenly as any other.
    """
    scores = {}
    for separator in "\t;|, ":
        rows = cut(lines, separator)
        widths = Counter(len(cells) for cells in rows if len(cells) > 1)
        if widths and (2 * widths.total() >= len(rows) or all(len(cells) > 1 for cells in rows[-2:])):
            cells = (cell.strip() for cells in rows[-20:] if len(cells) > 1 for cell in cells[:100])
            scores[separator] = (
                sum(len(cell.replace(" ", "")) for cell in cells if is_number(cell)),
                max(widths.values()),
            )
    spaced = scores.pop(" ", None)
    best = max(scores, key=scores.__getitem__, default=" ")
    return " " if spaced and scores and spaced[0] > scores[best][0] and spaced[1] >= scores[best][1] else best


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
    counts = [len(words(line)) for line in lines]
    for title in range(10):  # how many lines at the top may run across the columns
        if len(set(counts[title:]) - {0}) < 2:
            break
        spans = inked_spans(lines[title:])
        cells = [line[a:b].strip() for line in lines[title : title + SAMPLE] for a, b in spans]
        runs_together = any(re.search(r"  |\t|\d -?\d+\.", cell) for cell in cells)
        if 2 * len(spans) > mode(filter(None, counts)) and not runs_together:
            rows = ([line[a:b].strip().strip('"') for a, b in spans] for line in lines[title:])
            return enumerate(chain(([line] for line in lines[:title]), rows), 1)
    return enumerate(map(words, lines), 1)


def inked_spans(lines: list[str]) -> list[tuple[int, int]]:
    """The stretches of positions in which some line has more than a space."""
    inked = np.zeros(max(map(len, lines)), np.uint8)
    for line in lines:
        inked[: len(line)] |= np.frombuffer(line.encode("ascii", "replace"), np.uint8) > ord(" ")
    return [match.span() for match in re.finditer(b"\x01+", inked.tobytes())]
