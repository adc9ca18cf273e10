"""Who may be tested on whom. It is decided once, for the test rows and the folds alike."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.model_selection import KFold, StratifiedKFold, TimeSeriesSplit, train_test_split

from ...inputs import Vector
from ..messages import listing
from .columns import MANY, holds_dates
from .groups import count_copies, find_ids, group_numbers, likeness, measurements, near_radius
from .series import TIME_NAME, Time, find_time, gives_dates, time_columns, times_of

TEST_SHARE = 0.2
FOLDS = 5
SEED = 0
MIN_TIMES = 8  # two to test on, one to start from, and one for each fold
Rows = np.ndarray  # positions in a table


@dataclass(frozen=True)
class SplitRule:
    """split_rows describes the fields. With none set, the split is at random."""

    ids: Sequence[str] = ()
    copies: Sequence[str] = ()
    near: float = 0.0
    time: Time = False

    def blocks(self, rows: pd.DataFrame) -> np.ndarray:
        """For each row, the number of the block with which it goes to one side. In a series, the numbers rise."""
        rows = with_index(rows)
        groups = group_numbers(rows, self.ids, self.copies, self.near)
        if self.time:  # a row with no date counts as the earliest, so that it is never tested on
            groups = times_of(rows, self.time).fillna(-np.inf).groupby(groups).transform("min").to_numpy()
        return np.unique(groups, return_inverse=True)[1]


def with_index(rows: pd.DataFrame) -> pd.DataFrame:
    """The rows, with their index as a column if it holds dates or ids, as after set_index("patient")."""
    index = rows.index
    is_key = index.dtype.kind == "M" or (all(index.names) and (index.nlevels > 1 or index.has_duplicates))
    return rows.reset_index().rename(columns=str) if is_key and not {*index.names, "index"} & {*rows} else rows


def find_rule(rows: pd.DataFrame, y: Vector, target: str, features: list[str]) -> SplitRule:
    """Keep copies and ids together, as far as that leaves groups to split, and test a series on its later rows."""
    others, X = with_index(rows).drop(columns=target), measurements(rows[features])
    rule = copies_rule(rows, target, features, X)
    rule = rule if rule.copies and can_split(rule.blocks(rows)) else SplitRule()
    for name in find_ids(others, y, X):
        wider = replace(rule, ids=[*rule.ids, name])
        rule = wider if can_split(wider.blocks(rows)) else rule
    time = find_time(others, y, X.to_numpy())
    if not time or (time is True and (rule.ids or rule.near)):  # one patient's rows, one after another, are no series
        return rule
    if can_split((both := replace(rule, time=time)).blocks(rows), MANY):
        return both
    # Every group spans the whole time, so only one can be done. We guard what says more about the target.
    by_group, by_time = (likeness(y[:, None], way.blocks(rows))[0] for way in (rule, SplitRule(time=time)))
    return rule if rule != SplitRule() and by_group > by_time else SplitRule(time=time)


def copies_rule(rows: pd.DataFrame, target: str, features: list[str], X: pd.DataFrame) -> SplitRule:
    """Copies may differ a little in everything, in a few-valued column such as the visit, or in their target."""
    if X.shape[1] >= 5 and (near := near_radius(X.to_numpy())):
        return SplitRule(copies=features, near=near)
    for columns in (list(X), features) if 5 <= X.shape[1] < len(features) else (features,):
        if count_copies(rows[columns]) >= 0.02 * len(rows):  # fewer could be twins, who are two people
            return SplitRule(copies=columns)
    return SplitRule(copies=[*features, target] if count_copies(rows[[*features, target]]) else ())


def can_split(blocks: np.ndarray, least: int = 4) -> bool:
    sizes = np.bincount(blocks)
    return len(sizes) >= least and sizes.max() <= len(blocks) / 2


def asked_rule(rows: pd.DataFrame, split: str) -> SplitRule:
    """The rule for split="random", split="time" or split=a column's name."""
    rows = with_index(rows)
    if split == "random":
        return SplitRule()
    if split == "time" and split not in rows:
        sure = (time for time in time_columns(rows) if gives_dates(rows, time) or str(time).lower() == "year")
        return SplitRule(time=next((time for time in sure if times_of(rows, time).nunique() >= MIN_TIMES), True))
    is_time = holds_dates(rows[split]) or TIME_NAME.fullmatch(split)
    rule = SplitRule(time=split) if is_time else SplitRule(ids=[split])
    if rule.blocks(rows).max() + 1 < (MIN_TIMES if is_time else 4):
        kind = "times" if is_time else "values"
        raise ValueError(f"{split!r} has too few different {kind} to split by. Use another column.")
    return rule


def explain(rule: SplitRule, blocks: np.ndarray, asked: bool) -> str:
    """How the rows were split and why, in one line."""
    ids = [f"rows with the same {listing(rule.ids)}"] if rule.ids else []
    same = " and ".join(ids + (["near copies" if rule.near else "copies of a row"] if rule.copies else []))
    how, why = "at random", "we found no copied rows, repeated ids or time order"
    if rule.time:
        order = "the order of the rows" if rule.time is True else listing(np.atleast_1d(rule.time))
        how = f"by {order}, testing on the later rows" + (f" ({same} stay on one side)" if same else "")
        why = "each row is similar to the one before it"
    elif same:
        how = f"{same} stay on one side ({blocks.max() + 1:,} groups)"
        why = "otherwise a model could score well just by remembering them"
    if asked:
        return f"Split: {how}, because you asked."
    return f'Split: {how}, because {why}. To change this: split="random", "time" or a column\'s name.'


def hold_out(rule: SplitRule, blocks: np.ndarray, classes: ArrayLike | None) -> tuple[Rows, Rows]:
    """The training rows and the test rows, each in the order drawn, on which make_folds relies."""
    strata: ArrayLike | None = None if rule.time else block_classes(blocks, classes)
    count = blocks.max() + 1
    if not rule.time and count > max(100, len(blocks) / 2):
        # A few copies hardly change the split: rows are drawn as usual, and the others of a block follow its first.
        blocks, strata, count = np.unique(blocks, return_index=True)[1][blocks], classes, len(blocks)
    sides = train_test_split(
        np.arange(count), test_size=TEST_SHARE, random_state=SEED, shuffle=not rule.time, stratify=strata
    )
    place = np.argsort(np.concatenate(sides))[blocks]  # when each row's block was drawn
    order = np.argsort(place, kind="stable")
    return order[place[order] < len(sides[0])], order[place[order] >= len(sides[0])]


def make_folds(rule: SplitRule, blocks: np.ndarray, classes: ArrayLike | None) -> list[tuple[Rows, Rows]]:
    """Pairs of rows to fit on and rows to score on. hold_out has already shuffled the blocks, or put them in order."""
    blocks = pd.factorize(blocks)[0]
    count, strata = blocks.max() + 1, None if rule.time else block_classes(blocks, classes)
    if strata is None:
        splitter = TimeSeriesSplit(FOLDS) if rule.time else KFold(min(FOLDS, count))
    else:
        splitter = StratifiedKFold(min(FOLDS, np.bincount(strata).min()))
    return [
        (np.flatnonzero(np.isin(blocks, fit)), np.flatnonzero(np.isin(blocks, held)))
        for fit, held in splitter.split(np.arange(count), strata)
    ]


def block_classes(blocks: np.ndarray, classes: ArrayLike | None) -> np.ndarray | None:
    """The class of each block (the rarer, if it has both), or None if there are too few of one to share out."""
    if classes is None:
        return None
    codes = np.unique(np.asarray(classes), return_inverse=True)[1]
    strata = pd.Series(codes).groupby(blocks).agg("max" if codes.mean() < 0.5 else "min").to_numpy()
    return strata if np.bincount(strata, minlength=2).min() >= 3 else None


def split_rows(
    rows: pd.DataFrame,
    ids: Sequence[str] = (),
    copies: Sequence[str] = (),
    near: float = 0.0,
    time: Time = False,
    stratify: ArrayLike | None = None,
) -> tuple[Rows, Rows]:
    """The positions of the training rows and of the test rows, as choose_lambda divides them.

    ids       rows that share a value in any of these columns stay on one side
    copies    so do rows that are equal in all of these
    near      and rows within this distance of each other, in the standardized numbers among those columns
    time      the last fifth is tested on, in the order of this column (or these), or of the rows if it is True
    stratify  each row's class, to share the classes evenly
    """
    rule = SplitRule(ids, copies, near, time)
    return hold_out(rule, rule.blocks(rows), stratify)
