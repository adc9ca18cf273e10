"""Rows that sum up other rows: totals, subtotals and averages, wherever they stand."""

import re
from itertools import takewhile

import numpy as np
import pandas as pd

from ..messages import quote, some
from .cells import amounts, decimal_marks, labels
from .layout import Grid

TOTAL = r"(grand |sub-?)?total[se]?|summe|gesamt|итого|всего|合计|总计|合計"
OTHER = r"sum|average|avg|mean|median|min(imum)?|max(imum)?|count|sd|st\.? ?d(ev)?|mittelwert|moyenne"
WORD = re.compile(rf"(?i)\b({TOTAL}|{OTHER})\b")


def summary_rows(grid: Grid, notes: list[str]) -> list[int]:
    """The rows whose numbers are worked out from the rows above or below, and closing rows that are named as such."""
    columns = [grid.cells[:, j] for j in sorted({*range(len(grid.names))[:4], *grid.numeric[:8]})]
    values = np.column_stack([amounts(cells, (decimal_marks(cells) or ".")[0])[0] for cells in columns])
    named = dict[int, str]()
    for cells, numbers in zip(columns, values.T, strict=True):
        texts = pd.Series(labels(cells[np.isnan(numbers)]), np.flatnonzero(np.isnan(numbers)), object)
        named |= texts[texts.isin([text for text in set(texts) if len(text) < 40 and WORD.search(text)])].to_dict()
    found, lone = named_summaries(values, named)
    totals = {row for row in lone if re.fullmatch(f"(?i)({TOTAL}):?", named[row])}
    closing = set(takewhile(named.__contains__, reversed(range(len(values)))))
    if closing & (found | totals):
        found |= closing & lone  # a total that is out of date, or the "Count" below a "Mean"
    for step in (1, -1):
        rest = np.delete(np.arange(len(values)), list(found))[::step]
        found |= {*rest[sums_of_rows_above(values[rest])].tolist()}

    def places(rows: set[int]) -> str:
        return some(f"line {grid.lines[r]}" + (f" ({quote(named[r])})" if r in named else "") for r in sorted(rows))

    if totals - found:
        notes.append(f"Kept {places(totals - found)}, which is no sum of other rows. If it is a total, delete it.")
    if not 0 < len(found) < len(values):
        return []
    notes.append(f"Left out rows that hold totals or averages: {places(found)}.")
    return sorted(found)


def named_summaries(values: np.ndarray, named: dict[int, str]) -> tuple[set[int], set[int]]:
    """The rows with a word such as Total, if most rows with that word add up; and those whose word comes only once."""
    if not named:
        return set(), set()
    rows = pd.Series({row: WORD.findall(text)[0][0].lower() for row, text in named.items()})
    is_named = np.isin(np.arange(len(values)), rows.index)
    data, adds_up = pd.DataFrame(values)[~is_named], np.zeros(len(rows), bool)
    stretch = np.cumsum(np.diff(is_named, prepend=False))  # a run of data, or of named rows
    for how, tolerance in (("sum", 1e-4), ("mean", 5e-3)):
        results = data.groupby(stretch[~is_named]).agg(how)
        for expected in (data.agg(how), *(results.reindex(stretch[rows.index] + side) for side in (-1, 1))):
            adds_up |= agrees(values[rows.index], expected.to_numpy(), tolerance)
    by_word = pd.Series(adds_up, rows.index).groupby(rows)  # "condition: Average" adds up only now and then
    return set(rows.index[by_word.transform("mean") > 0.5]), set(rows.index[by_word.transform("size") == 1])


def sums_of_rows_above(values: np.ndarray) -> list[int]:
    """The rows that hold the sum of all the rows above, or of three or more since the last such row."""
    terms = np.nan_to_num(values)
    running, size = np.vstack([0 * terms[:1], terms.cumsum(axis=0)]), np.abs(terms)
    # A sum is at least the three rows before it, and over twice the last, which a series that doubles is not.
    is_large = (size[3:] > 0.999 * (size[:-3] + size[1:-2] + size[2:-1])) & (size[3:] > 2 * size[2:-1])
    rises = (2 * is_large.sum(axis=1) >= np.count_nonzero(size[3:], axis=1).clip(1)).tolist()
    # Round numbers, like small ones, add up by chance. So each column is counted in its own smallest steps.
    steps = size / [np.diff(np.unique(column)).min(initial=1e15) for column in terms.T]
    found, start, counted = list[int](), 0, np.zeros(terms.shape[1])
    for row in (row for row in range(3, len(values)) if rises[row - 3] or row == start):
        for total in [running[row] - counted] + [running[row] - running[start]] * (row - start >= 3):
            least = 30 if row == len(values) - 1 > 9 else 30_000
            if agrees(values[row], total, 1e-5) and steps[row][np.isclose(terms[row], total)].clip(1).prod() > least:
                found.append(row)
                start, counted = row + 1, counted + terms[row]
                break
    return found


def agrees(rows: np.ndarray, expected: np.ndarray, tolerance: float) -> np.ndarray:
    """Whether half or more of a row's numbers, other than 0, are as expected."""
    same = (np.abs(rows - expected) <= tolerance * np.abs(rows)) & (rows != 0)
    return 2 * same.sum(axis=-1) >= (np.abs(rows) > 0).sum(axis=-1).clip(1)
