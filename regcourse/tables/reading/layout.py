"""From rows to an even grid of cells. A line is dropped only for a reason that a note can name."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, islice, pairwise
from statistics import mode
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..limits import check_file
from ..messages import progress, quote, some
from .cells import GAPS, is_number, is_word, label
from .files import NOT_A_TABLE, SAMPLE, Row, Sheet
from .header import among, filled, find_header, numeric_columns

UNEVEN = (
    "This file is not an even table: most rows have {} cells, but not {}. "
    "Put quotes round cells that hold the separator, or give the right separator= or header=."
)
TWO_TABLES = "This file seems to hold a second table {}. Save each table in a file or sheet of its own."
EMPTY, MISFITS = "empty lines", "rows with too many or too few cells"
Skipped = defaultdict[str, list[str]]  # lines, by the reason for which they were left out


class Grid(NamedTuple):
    names: list[str]  # "" where a column has none
    numeric: list[int]  # the columns that hold numbers in the first rows
    lines: pd.Index
    cells: np.ndarray


def find_grid(sheet: Sheet, header: int | None, known: Collection[str], notes: list[str]) -> Grid:
    skipped, short = Skipped(list), list[str]()
    rows = filled_rows(sheet.rows, skipped)
    top = list(islice(rows, SAMPLE + (header or 0)))
    if not top or not sheet.height:
        raise ValueError("This file is empty. Check that it was saved, and that it is the one you meant.")
    width = mode(len(cells) for _, cells in top[len(top) // 2 :])
    check_file(sheet.height, width)
    first, names, numeric = find_names(top, width, header, known, sheet.separator, notes)
    skipped["lines above the column names"] += [described(*row) for row in top[: max(0, first - 1)]]

    rest = progress(chain(top[first:], rows), "Reading", sheet.height, sheet.height * width)
    data = data_rows(rest, names, numeric, sheet.separator, skipped)
    lines, blocks, n = list[int](), [], len(names)
    while block := dict(islice(data, 1000)):  # NumPy's strings take a quarter of the memory that Python's do
        lines += block
        short += [f"line {line}" for line, cells in block.items() if any(names[len(cells) :])]
        even = [cells if len(cells) == n else (cells + [""] * n)[:n] for cells in block.values()]
        blocks.append(np.array(even, np.dtypes.StringDType() if sheet.separator else object))

    dropped = sum(len(places) for reason, places in skipped.items() if reason != EMPTY)
    if lines and not (numeric or known) and (n < 2 or sheet.separator == " " or 3 * dropped > len(lines)):
        raise ValueError(NOT_A_TABLE.format("it has no columns to tell apart (if it has, give separator=)"))
    if len(skipped[MISFITS]) > max(1, len(lines) / 10):
        raise ValueError(UNEVEN.format(n, some(skipped[MISFITS])))
    if not lines:
        raise ValueError("This file has no rows of data below its first line. Check that the whole table was saved.")
    notes += [f"Left out {reason}: {some(places)}." for reason, places in skipped.items() if places]
    notes += [f"Filled the end of short rows with gaps: {some(short)}."] if short else []
    return Grid(names, numeric, pd.Index(lines, name="line"), np.concatenate(blocks))


def filled_rows(rows: Iterator[Row], skipped: Skipped) -> Iterator[Row]:
    for line, cells in rows:
        if any(map(label, cells)):
            yield line, cells
        else:
            skipped[EMPTY].append(f"line {line}")


def described(line: int, cells: list[Any]) -> str:
    return f"line {line} ({quote(' '.join(filter(None, map(label, cells))))})"


def find_names(
    top: list[Row], width: int, header: int | None, known: Collection[str], separator: str | None, notes: list[str]
) -> tuple[int, list[str], list[int]]:
    """The place in top of the first row below the names, a name or "" for each column, and the numeric columns."""
    top = [(line, list(map(label, cells))) for line, cells in top]
    lines, lower = [line for line, _ in top], [cells for _, cells in top[len(top) // 2 :][-20:] if len(cells) == width]
    numeric = numeric_columns(lower)
    if header and header not in lines:
        raise ValueError(f"header={header}, but that line is empty or past the end. Count the lines from 1.")
    place = find_header(top, numeric, known) if header is None else lines.index(header) if header else None
    if place is None:
        said = f"Found no column names, so they are numbered. If line {lines[0]} has them, give header={lines[0]}."
        notes += [said] if header is None else []
        return 0, [""] * width, numeric
    names = top[place][1]
    if header is None and not known and any(map(is_number, among(names, numeric))):
        notes.append(f"Took line {lines[place]} as the column names. If it is data, give header=False.")
    row_names = len({cells[0] for cells in lower}) == len(lower) and all(cells[-1] for cells in lower)
    if len(names) == width - 1 > 1 and row_names:  # R writes no name over them
        names = ["", *names]
    if any(any(cells[len(names) :]) for cells in lower) or (separator == " " and len(names) > width):
        raise ValueError(UNEVEN.format(width, f"line {lines[place]}, which has {len(names)} column names"))
    return place + 1, names + [""] * (width - len(names)), numeric


def data_rows(
    rows: Iterable[Row], names: list[str], numeric: list[int], separator: str | None, skipped: Skipped
) -> Iterator[Row]:
    last = 0  # the line of the last row of data
    for (line, cells), (_, following) in pairwise(chain(rows, [(0, [])])):
        if separator == "\t" and len(cells) > len(names) == filled(cells):
            cells = list(filter(None, cells))  # tabs doubled to line the columns up
        apart = 0 < last < line - 1
        if is_header(cells, names):
            skipped["repeats of the column names"].append(described(line, cells))
        elif is_remark(cells, names, numeric, apart or is_header(following, names)):
            skipped["titles and remarks"].append(described(line, cells))
        elif any(names) and not last and is_units(list(map(label, cells)), numeric):
            skipped["units or further names"].append(described(line, cells))
        elif apart and is_new_header(cells, following, names):
            raise ValueError(TWO_TABLES.format(f"from {described(line, cells)} on"))
        elif any(map(label, cells[len(names) :])) or (separator == " " and len(cells) < len(names)):
            skipped[MISFITS].append(described(line, cells))
        else:
            last = line
            yield line, cells


def is_header(cells: list[Any], names: list[str]) -> bool:
    texts, known = filter(None, map(label, cells)), filter(None, names)
    return next(texts, "").lower() == next(known, "?").lower() and [*map(str.lower, texts)] == [*map(str.lower, known)]


def is_remark(cells: list[Any], names: list[str], numeric: list[int], apart: bool) -> bool:
    """Whether a row is words in the first cell only, and can't be an example whose other cells are gaps."""
    if len(names) == 1 or any(map(label, islice(cells, 1, None))) or not is_word(text := label(cells[0])):
        return False
    return len(cells) == 1 or apart or (0 in numeric and len(names) > 2) or bool(re.search(r"^[*#]|\w: ", text))


def is_units(cells: list[str], numeric: list[int]) -> bool:
    """Whether a row has only the likes of "kg" where numbers belong. A lone word, or "absent" twice, is a stray."""
    units = list(filter(None, among(cells, numeric)))
    alone = len(units) == filled(cells) and not set(units) & set(GAPS)
    several = sum(map(is_word, units)) > 1 and (len(set(units)) > 1 or len(units[0]) < 3)
    return (alone or several) and not any(map(is_number, units))


def is_new_header(cells: list[Any], following: list[Any], names: list[str]) -> bool:
    """Whether a row is all different words, over numbers. One such word in a full row is only a stray."""
    texts = list(filter(None, map(label, cells)))
    if len(set(texts)) < max(2, len(texts)) or not all(is_word(text) and not text[0].isdigit() for text in texts):
        return False
    over_numbers = sum(bool(label(a)) and is_number(label(b)) for a, b in zip(cells, following, strict=False))
    return over_numbers > (len(texts) == filled(names))


def filled_columns(grid: Grid, notes: list[str]) -> list[int]:
    """The columns that hold anything, apart from side notes: a much shorter part, beyond a blank column."""
    is_filled = np.array([any(map(label, column)) for column in grid.cells.T])
    kept, empty = np.flatnonzero(is_filled), np.flatnonzero(~is_filled)
    if names := [quote(grid.names[j]) if grid.names[j] else f"column {j + 1}" for j in empty]:
        notes.append(f"Left out empty columns: {some(names)}.")
    for j in (j for j in empty if not grid.names[j] and 1 < np.sum(kept < j) < len(kept) - 1):
        left, right = ((grid.cells[:, side] != "").nonzero()[0].max() for side in (kept[kept < j], kept[kept > j]))
        if 2 * right < left:
            notes.append(f"Left out the cells to the right of column {j + 1}, which end at line {grid.lines[right]}.")
            return kept[kept < j].tolist()
        if abs(left - right) > 1 and left:
            raise ValueError(TWO_TABLES.format(f"to the right of column {j + 1}"))
    return kept.tolist()
