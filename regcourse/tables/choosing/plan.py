"""Everything that is settled before any model is fitted: the target, the test rows, the columns and the folds."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ...inputs import Vector, is_constant
from ..limits import check_table
from ..messages import listing, suggestion
from .columns import ID_NAME, MAX_CATEGORIES, ColumnRoles, number_columns, sort_columns
from .splitting import Rows, SplitRule, asked_rule, explain, find_rule, hold_out, make_folds, with_index
from .suspects import WildCell, wild_cells
from .target import Target, read_target


@dataclass(frozen=True, repr=False)
class Plan:
    table: pd.DataFrame  # as it was given
    name: str  # of the target
    target: Target
    columns: ColumnRoles
    wild: list[WildCell]  # which count as gaps
    rule: SplitRule
    train: pd.DataFrame
    test: pd.DataFrame
    y_train: Vector  # for two classes, 1 is the positive one
    y_test: Vector
    train_blocks: np.ndarray  # rows with the same number go to one side together
    test_blocks: np.ndarray
    folds: list[tuple[Rows, Rows]]  # positions in train: (to fit on, to score on)
    notes: list[str]  # the first says how the rows were split


def named(table: pd.DataFrame, names: Any) -> list[str]:
    """One name or several, as a list, once each is known to be a column."""
    several = isinstance(names, Iterable) and not isinstance(names, str)
    wanted = [str(name).strip() for name in (names if several else [names])]
    for name in wanted:
        if name not in table.columns:
            hint = suggestion(name, table.columns) or f"Choose from {listing(table.columns)}."
            raise ValueError(f"The table has no column {name!r}. {hint}")
    return wanted


def make_plan(
    given: pd.DataFrame, target: Any, *, use: Any = (), leave_out: Any = (), split: Any = None, **about_target: Any
) -> Plan:
    """Set the test rows aside, and sort the columns by the training rows alone. The keywords are choose_lambda's."""
    table = pd.DataFrame(given, copy=False)  # without its attrs, which pandas would copy at every step
    [name], use, leave_out = named(table, str(target)), named(table, use), named(table, leave_out)
    split = split if split in (None, "random", "time") else named(with_index(table), str(split))[0]
    wild = list(wild_cells(number_columns(table), name))
    barred = leave_out if any(cell.column == name for cell in wild) else [name, *leave_out]  # use keeps its wild cells
    if clash := [n for n in use if n in barred]:
        raise ValueError(f"{clash[0]!r} is the target or in leave_out, so take it out of use.")
    wild = [cell for cell in wild if cell.column not in use]
    for cell in wild:
        table[cell.column] = table[cell.column].mask(table[cell.column] == cell.value)

    rows, found, notes = read_target(table, name, **about_target)
    X, y, ruled_out = rows.drop(columns=name), found.y, dict.fromkeys(leave_out, "you asked")
    if split is None:
        rule = find_rule(rows, y, name, sort_columns(X, len(table), use, ruled_out).used)
    else:
        rule = asked_rule(rows, split)
    blocks = rule.blocks(rows)
    train, test, folds = divide(rule, blocks, found, name)

    ids = [n for n in rule.ids if n in X and (X[n].dtype.kind not in "iuf" or ID_NAME.search(n))]  # not measurements
    X_train, ruled_out = X.iloc[train], dict.fromkeys(ids, "it groups the rows for the split") | ruled_out
    roles = sort_columns(X_train, len(table), use, ruled_out)
    extra = sum(min(X_train[text].nunique(dropna=False), MAX_CATEGORIES) - 1 for text in roles.categories)
    check_table(len(rows), len(roles.used) + extra)
    wild = [cell for cell in wild if cell.column in (name, *roles.used)]
    sides = X_train, X.iloc[test], y[train], y[test], blocks[train], blocks[test]
    return Plan(given, name, found, roles, wild, rule, *sides, folds, [explain(rule, blocks, bool(split)), *notes])


def divide(rule: SplitRule, blocks: np.ndarray, target: Target, name: str) -> tuple[Rows, Rows, list]:
    """The training rows, the test rows, and the folds in which there is something to learn."""
    y, classes = target.y, target.values.to_numpy() if target.labels else None
    train, test = hold_out(rule, blocks, classes)
    folds = make_folds(rule, blocks[train], None if classes is None else classes[train])
    folds = [(fit, held) for fit, held in folds if not (target.labels and is_constant(y[train][fit]))]
    if not folds or is_constant(y[train]) or (not target.labels and is_constant(y[test])):
        how = "" if rule == SplitRule() else ", once they are split by time or by group"
        raise ValueError(
            f"The target {name!r} has too little variety: it is the same in all the training rows or all "
            f"the test rows{how}, so no score would mean anything. Add rows where it differs."
        )
    return train, test, folds
