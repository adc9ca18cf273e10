"""Cells and columns that would make a score mislead: typing slips, and columns that give the target away."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...inputs import Vector
from .columns import ColumnRoles


class WildCell(NamedTuple):
    column: str
    position: int
    value: float
    low: float  # of the column's other cells
    high: float


def wild_cells(numbers: dict[str, Vector], target: str) -> Iterator[WildCell]:
    """The cells that lie far outside the rest of their column, unless both its tail and their row bear them out."""
    for name, values in numbers.items():
        ordered = np.sort(values[~np.isnan(values)])
        rest = ordered[count_far(-ordered[::-1]) : len(ordered) - count_far(ordered)]  # mirrored, the low end is high
        for row in np.flatnonzero((values < rest[0]) | (values > rest[-1])).tolist() if len(rest) else ():
            side = 1 if values[row] > rest[-1] else -1
            related = (other for n, other in numbers.items() if n != name and target in (n, name))
            if side * values[row] > tail_end(side * rest[::side]) or belies(side * values, row, related):
                yield WildCell(name, row, values[row].item(), rest[0], rest[-1])


def count_far(ordered: Vector) -> int:
    """How many of the last values, up to three in a long column, are beyond the rest by three times their range."""
    most = min(3, 1 + len(ordered) // 40) if len(ordered) >= 15 else 0
    spans = {n: ordered[-n - 1] - ordered[most] for n in range(1, most + 1)}  # the first few may be wild too
    return max((n for n, span in spans.items() if ordered[-n] - ordered[-n - 1] > 3 * span > 0), default=0)


def tail_end(ordered: Vector) -> float:
    """How far another value could fairly lie: further if the tail is long, and if there are few rows to show it."""
    (low, median, high), span = np.quantile(ordered, [0.25, 0.5, 0.75]), ordered[-1] - ordered[0]
    body = max(min(2 * (median - ordered[0]), 5 * (high - low)), np.diff(np.unique(ordered)).min())
    # A bell curve's span is about its body. If it is 4 times that, 30 rows allow 16 times the room, and 300 rows 4.6.
    return ordered[-1] + 3 * span * (span / body) ** (1 + 30 / len(ordered))


def belies(values: Vector, row: int, others: Iterable[Vector]) -> bool:
    """Whether the column that follows these values best would put this row's among the lower half."""
    ranks = pd.DataFrame(np.column_stack([values, *islice(others, 50)])).rank(pct=True) - 0.5
    follows = ranks.corr()[0].drop(0).fillna(0)
    best = follows.abs().idxmax() if len(follows) else None
    return best is not None and abs(follows[best]) > 0.5 and follows[best] * ranks[best][row] < 0


def giveaways(train: pd.DataFrame, y: Vector, roles: ColumnRoles, task: str) -> list[str]:
    """The columns that each, alone, all but equal the target."""
    shuffled = pd.Series(y).sample(frac=1, random_state=0)
    rows = (shuffled.groupby(shuffled).head(300) if task == "logistic" else shuffled.head(600)).index
    train, target = train.iloc[rows].reset_index(drop=True), pd.Series(y[rows])
    # A text value stands for the mean target of its rows, which means little if each value has only a row or two.
    text = [name for name in roles.pairs + roles.categories if train[name].nunique() < len(train) / 4]
    means = {name: target.groupby(train[name].astype(object), dropna=False).transform("mean") for name in text}
    guesses = pd.concat([train[roles.numbers].astype(float), pd.DataFrame(means)], axis=1)
    guesses = guesses.loc[:, guesses.count() > len(train) / 2]
    ranks = guesses.rank()
    if task == "linear":
        with np.errstate(all="ignore"):  # a constant column has no correlation
            closeness = np.fmax(guesses.corrwith(target).abs(), ranks.corrwith(target.rank()).abs())
        return closeness.index[closeness >= 0.98].tolist()
    # How often a positive row and a negative one come in the same order: the area under the ROC curve.
    area = 0.5 + (ranks[target == 1].mean() - ranks[target == 0].mean()).abs() / ranks.count()
    # Where several columns come close, the classes are just far apart, and only a perfect column is suspect.
    return area.index[area >= (0.98 if (area >= 0.95).sum() == 1 else 0.9999)].tolist()
