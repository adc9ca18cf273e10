"""Which of a file's first rows holds the column names: the one with the most names, above the first row of data."""

from collections.abc import Collection
from itertools import pairwise
from statistics import median_high

import numpy as np

from .cells import is_number, is_word
from .files import Row


def numeric_columns(rows: list[list[str]]) -> list[int]:
    by_column = enumerate(zip(*rows, strict=True))
    return [j for j, cells in by_column if sum(map(is_number, cells)) >= max(1, sum(map(is_word, cells)))]


def filled(cells: list[str]) -> int:
    return sum(map(bool, cells))


def among(cells: list[str], columns: list[int]) -> list[str]:
    return [cells[j] for j in columns if j < len(cells)]


def find_header(top: list[Row], numeric: list[int], known: Collection[str]) -> int | None:
    """The place in top of the names. In a later file, it is the row with the most of the known names."""
    rows = [cells for _, cells in top]
    matches = [len({cell.casefold() for cell in cells} & {name.casefold() for name in known}) for cells in rows]
    if any(matches):
        return matches.index(max(matches))
    usual, counts = median_high(map(filled, rows[len(rows) // 2 :])), {}
    apart = [False, *(below > above + 1 for (above, _), (below, _) in pairwise(top)), False]  # after an empty line
    for place, cells in enumerate(rows):
        names = count_names(cells, rows[place + 1 :], numeric)
        if names and 2 * filled(cells) >= usual and (any(cells[1:]) or usual == 1):
            counts[place] = (names, len(set(cells[1:]) - {""}), apart[place] and not apart[place + 1])
        # Above two columns, a detail such as "Rows, 397" looks like data, but an empty line soon follows.
        is_detail = usual == 2 and place < 10 and any(apart[place + 1 : place + 4])
        if 3 * filled(cells) > 2 * usual and not (numeric and (names or is_detail)):
            break
    return max(counts, key=counts.__getitem__, default=None)


def count_names(cells: list[str], below: list[list[str]], numeric: list[int]) -> int:
    """How many cells stand over numbers but are words. With no numbers to go by: how many never come again below."""
    over_numbers = among(cells, numeric)
    if any(map(is_number, over_numbers)) or any(map(is_word, over_numbers)):
        return len(set(filter(None if is_scale(cells, below, numeric) else is_word, over_numbers)))
    others = [row for row in below if row != cells]
    new = sum(all(row[j : j + 1] != [cell] for row in others) for j, cell in enumerate(cells) if is_word(cell))
    return 2 * new >= filled(cells)


def is_scale(cells: list[str], below: list[list[str]], numeric: list[int]) -> bool:
    """Whether a row's numbers are names: years over columns that hold none, or a long run in even steps."""

    def numbers(cells: list[str]) -> list[float]:
        return [float(cell) for cell in among(cells, numeric) if cell.replace(".", "", 1).isdecimal()]

    def is_run(numbers: list[float], least: int) -> bool:
        return len(numbers) >= least and float(np.ptp(np.diff(numbers))) < 1e-6 * abs(numbers[1] - numbers[0])

    own, lower = numbers(cells), [n for cells in below[:20] for n in numbers(cells)]
    if not below or not own or len(own) < sum(map(is_number, among(cells, numeric))):
        return False
    if all(n in range(1900, 2101) for n in own) and len(set(own)) == len(own):
        near = range(1900, 2101) if is_run(own, 2) else range(1000, 3001)
        return not any(n % 1 == 0 and int(n) in near for n in lower)
    return is_run(own, 4) and not is_run(numbers(below[0]), 4)
