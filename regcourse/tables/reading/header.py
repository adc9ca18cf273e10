"""Which of a file's first rows holds the column names: the one with the most names, above the first row of data."""

import re
from collections.abc import Collection
from itertools import pairwise
from statistics import median_high

import numpy as np

from .cells import is_number, is_word
from .files import Row

PLAIN = re.compile(r"\d{1,9}(\.\d+)?")
YEARS = range(1900, 2101)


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
    usual, scores = median_high(map(filled, rows[len(rows) // 2 :])), {}
    apart = [False, *(below > above + 1 for (above, _), (below, _) in pairwise(top))]  # after an empty line
    for place, cells in enumerate(rows):
        names = count_names(cells, rows[place + 1 :], numeric)
        if names and 2 * filled(cells) >= usual and (any(cells[1:]) or usual == 1):
            words = {cell for cell in cells[1:] if cell[:1].isalpha()}  # a column of row names often has no name
            starts_afresh = apart[place] and np.mean(apart) < 0.5
            scores[place] = (names, len(words), starts_afresh)
        # Above two columns, a detail such as "Rows, 397" looks like data, but an empty line soon follows.
        is_detail = usual == 2 and place < 10 and any(apart[place + 1 : place + 4])
        is_above_data = numeric and (names or is_detail)  # with no numbers, only the first full row can be names
        if 3 * filled(cells) > 2 * usual and not is_above_data:
            break
    return max(scores, key=scores.__getitem__, default=None)


def count_names(cells: list[str], below: list[list[str]], numeric: list[int]) -> float:
    """How many cells stand over numbers but are words. Short of that, a half if most never come again below."""
    over_numbers = among(cells, numeric)
    if any(over_numbers):
        return len(set(filter(None if is_scale(cells, below, numeric) else is_word, over_numbers)))
    others = [row for row in below if row != cells]
    new = sum(all(row[j : j + 1] != [cell] for row in others) for j, cell in enumerate(cells) if is_word(cell))
    return 0.5 if 2 * new >= filled(cells) else 0


def is_scale(cells: list[str], below: list[list[str]], numeric: list[int]) -> bool:
    """Whether a row's numbers are names: a run of years or of even steps, which the rows below seldom are."""
    own, *lower = ([float(c) for c in among(row, numeric) if PLAIN.fullmatch(c)] for row in [cells, *below[:20]])
    if not lower or not own or len(own) < sum(map(is_number, among(cells, numeric))):
        return False
    if len(own) == 1:
        return own[0] in YEARS and not any(1000 <= n <= 3000 for row in lower for n in row)
    return is_run(own) and 4 * sum(map(is_run, lower)) < len(lower)


def is_run(numbers: list[float]) -> bool:
    steps = np.abs(np.diff(numbers))
    if len(numbers) > 1 and all(n in YEARS for n in numbers):
        return bool(0 < np.median(steps) <= 10)
    return len(numbers) > 3 and len(set(numbers)) == len(numbers) and np.allclose(steps, steps[0])
