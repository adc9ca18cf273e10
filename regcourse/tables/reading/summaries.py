"""Rows that sum up other rows: totals, subtotals and averages, wherever they stand."""

import re
from itertools import takewhile

import numpy as np
import pandas as pd

from ..messages import quote, some
from .cells import amounts, decimal_marks, labels
from .layout import Grid

WORDS = {  # for each statistic
    "sum": r"(grand |sub-?)?total[se]?|sum(me)?|gesamt|итого|всего|合计|总计|合計",
    "mean": r"average|avg|mean|mittelwert|moyenne",
    "median": r"median",
    "min": r"min(imum)?",
    "max": r"max(imum)?",
    "std": r"sd|st(andard|d)?\.? ?d(ev(iation)?)?",
    "count": r"count",
}
WORD = re.compile(r"(?i)\b(" + "|".join(f"(?P<{how}>{words})" for how, words in WORDS.items()) + r")\b")


def summary_rows(grid: Grid, only_sums: bool, notes: list[str]) -> list[int]:
    """The rows whose numbers are worked out from the rows above or below, and closing rows that are named as such."""
    columns = [grid.cells[:, j] for j in sorted({*range(len(grid.names))[:4], *grid.numeric[:8]})]
    values = np.column_stack([amounts(cells, (decimal_marks(cells) or ".")[0])[0] for cells in columns])
    named = dict[int, str]()
    for cells, numbers in zip(columns, values.T, strict=True):
        texts = pd.Series(labels(cells[np.isnan(numbers)]), np.flatnonzero(np.isnan(numbers)), object)
        named |= texts[texts.isin([text for text in set(texts) if len(text) < 40 and WORD.search(text)])].to_dict()
    found, lone = named_summaries(values, named, ["sum"] if only_sums or len(values) < 5 else list(WORDS))
    totals = {row for row in lone if re.fullmatch(f"(?i)({WORDS['sum']}):?", named[row])}
    closing = set(takewhile(named.__contains__, reversed(range(len(values)))))
    if ends := closing & (found | totals):  # a total that is out of date, and what follows it
        found |= {row for row in lone if row >= min(ends)}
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


def named_summaries(values: np.ndarray, named: dict[int, str], statistics: list[str]) -> tuple[set[int], set[int]]:
    """The rows with a word such as Mean, if most of them do hold that statistic; and those whose word comes once."""
    is_named, found, lone = np.isin(np.arange(len(values)), list(named)), set[int](), set[int]()
    stretch = np.cumsum(np.diff(is_named, prepend=False))  # numbers each run of data, and each run of named rows
    for how in statistics:
        if not (rows := [row for row, text in named.items() if any(m[how] for m in WORD.finditer(text))]):
            continue
        data, holds = pd.DataFrame(values[~is_named]), np.zeros(len(rows), bool)
        parts, spreads = (data.groupby(stretch[~is_named]).agg(name) for name in (how, "std"))
        ways = [(parts.reindex(stretch[rows] + side), spreads.reindex(stretch[rows] + side)) for side in (-1, 1)]
        size = np.abs(values[rows])  # rounding explains a little, but every year is within 0.5% of the mean year
        for expected, spread in [*ways, (data.agg(how), data.std())]:
            room = 1e-4 * size if how == "sum" else np.minimum(5e-3 * size, 0.05 * spread.to_numpy())
            holds |= agrees(values[rows], expected.to_numpy(), room, 1 if how in ("sum", "mean", "std") else 2)
        found |= {*rows} if holds.mean() > 0.5 else set()  # "condition: Average" is right only now and then
        lone |= {*rows} if len(rows) == 1 else set()
    return found, lone


def sums_of_rows_above(values: np.ndarray) -> list[int]:
    """The rows that hold the sum of all the rows above, or of three or more since the last such row."""
    terms = np.nan_to_num(values)
    running, size = np.vstack([0 * terms[:1], terms.cumsum(axis=0)]), np.abs(terms)
    # A sum is at least the three rows before it, and over twice the last, which a series that doubles is not.
    is_large = (size[3:] > 0.999 * (size[:-3] + size[1:-2] + size[2:-1])) & (size[3:] > 2 * size[2:-1])
    rises = (2 * is_large.sum(axis=1) >= np.count_nonzero(size[3:], axis=1).clip(1)).tolist()
    # Round numbers, like small ones, add up by chance. So each column is counted in its own smallest steps.
    steps = size / [np.diff(np.unique(column)).min(initial=1e15) for column in terms.T]
    found, start, subtotals = list[int](), 0, np.zeros(terms.shape[1])
    for row in (row for row in range(3, len(values)) if rises[row - 3] or row == start):
        grand_total, subtotal = running[row] - subtotals, running[row] - running[start]
        odds = 30 if row == len(values) - 1 > 9 else 30_000  # against an accident. A table has only one last row
        room = 1e-5 * size[row]
        for total in (grand_total, subtotal) if row - start >= 3 else (grand_total,):
            equal = np.abs(terms[row] - total) < room
            if agrees(values[row], total, room) and steps[row][equal].clip(1).prod() > odds:
                found.append(row)
                start, subtotals = row + 1, subtotals + terms[row]
                break
    return found


def agrees(rows: np.ndarray, expected: np.ndarray, room: np.ndarray, least: int = 1) -> np.ndarray:
    """Whether half or more of a row's numbers, other than 0, are as expected. One alone may be a maximum by chance."""
    same = np.abs(rows - expected) < room
    return same.sum(axis=-1) >= np.maximum(least, (np.abs(rows) > 0).sum(axis=-1) / 2)
