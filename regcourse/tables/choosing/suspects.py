"""Cells and columns that would make a score mislead: typing slips, and columns that give the target away."""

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


def wild_cells(name: str, values: Vector) -> list[WildCell]:
    """The cells that lie much further out than the column's own tail explains."""
    ordered = np.sort(values[~np.isnan(values)])
    rest = ordered[count_wild(-ordered[::-1]) : len(ordered) - count_wild(ordered)]
    outside = np.flatnonzero((values < rest[:1]) | (values > rest[-1:])).tolist() if len(rest) else []
    return [WildCell(name, row, values[row].item(), rest[0], rest[-1]) for row in outside]


def count_wild(ordered: Vector) -> int:
    """How many of the last are beyond the rest by three times their range, or by more where they have a long tail."""
    most = 0 if len(ordered) < 15 else min(3, 1 + len(ordered) // 40)
    for count in range(most, 0, -1):
        rest = ordered[:-count]
        gap, span = ordered[-count] - rest[-1], rest[-1] - rest[0]
        if gap > 3 * span > 0:
            step = np.diff(np.unique(rest)).min()
            lopsided = span / max(2 * (np.median(rest) - rest[0]), step)  # 1 if the median is halfway up
            if gap > 3 * span * lopsided**2:
                return count
    return 0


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
