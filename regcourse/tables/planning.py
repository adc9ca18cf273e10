"""Everything that is settled before any model is fitted: the target, the test rows, the columns and the folds."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from sklearn.model_selection import KFold, StratifiedKFold, train_test_split

from ..inputs import Vector
from .cells import tidy
from .columns import MAX_CATEGORIES, Columns, named, sort_columns
from .limits import check_table
from .reading import load
from .target import Target, read_target

Table: TypeAlias = str | Path | pd.DataFrame

MIN_ROWS = 20
TEST_SHARE = 0.2
FOLDS = 5
SEED = 0


@dataclass(frozen=True, repr=False)
class Plan:
    source: str | Path | None  # the file, if there was one
    changed: list[str]  # or else the columns of the DataFrame that needed cleaning
    name: str  # of the target
    target: Target
    columns: Columns
    train: pd.DataFrame
    test: pd.DataFrame
    y_train: Vector  # for two classes, 1 is the positive one
    y_test: Vector
    folds: list[tuple[Any, Any]]  # positions in train: (to fit on, to score on)
    notes: list[str]


def changed_columns(frame: pd.DataFrame, table: pd.DataFrame) -> list[str]:
    """The columns of table whose name or cells differ from those in frame."""
    return [
        name
        for (name, new), (given, old) in zip(table.items(), frame.items(), strict=True)
        if name != given or not (old.equals(new) or old.astype(object).equals(new.astype(object)))
    ]


def make_plan(
    table: Table,
    target: str,
    *,
    use: str | Iterable[str] = (),
    leave_out: str | Iterable[str] = (),
    positive: Any = None,
    task: str | None = None,
) -> Plan:
    """Read and check the table, set the test rows aside, and sort the columns by the training rows alone."""
    if isinstance(table, pd.DataFrame):
        if table.empty:
            raise ValueError("The table is empty. Check the step that made it.")
        check_table(len(table), table.shape[1] - 1)  # before cleaning, which takes a while
        source, frame, table = None, table, tidy(table)
        changed, printed = changed_columns(frame, table), frame.attrs.get("notes", [])  # by read_table
    elif isinstance(table, str | Path):
        source, changed, printed, table = table, [], [], load(table)
    else:
        raise ValueError(f"table must be a file's path or a pandas DataFrame, not {type(table).__name__}.")
    notes = [note for note in table.attrs.get("notes", []) if note not in printed]
    table.attrs = {}  # pandas would copy them at every step

    [name], use, leave_out = named(table, str(target)), named(table, use), named(table, leave_out)
    if clash := [column for column in use if column == name or column in leave_out]:
        raise ValueError(f"{clash[0]!r} is the target or in leave_out, so take it out of use.")
    if gaps := table[name].isna().sum():
        notes.append(f"Rows with no value for {name!r} were left out: {gaps:,}.")
        table = table.dropna(subset=[name])
    if len(table) < MIN_ROWS:
        raise ValueError(
            f"Too few rows: {len(table)} have a value for {name!r}. "
            f"It takes at least {MIN_ROWS} to train, cross-validate and test, so add more."
        )

    found = read_target(table[name], positive, task)
    y = (found.values == found.labels[1] if found.labels else found.values).to_numpy(float)
    train, test, y_train, y_test = train_test_split(
        table.drop(columns=name),
        y,
        test_size=TEST_SHARE,
        random_state=SEED,
        stratify=found.values if found.labels else None,
    )
    if np.ptp(y_train) == 0 or np.ptp(y_test) == 0:
        raise ValueError(
            f"The target {name!r} hardly varies: it is the same in all the training rows or all the test rows, "
            "so no score would mean anything. Add rows where it differs."
        )

    columns = sort_columns(train, len(table) + gaps, use, leave_out)
    extra = sum(min(train[text].nunique(dropna=False), MAX_CATEGORIES) - 1 for text in columns.categories)
    check_table(len(table), len(columns.used) + extra)
    if found.labels:
        rarest = int(min(y_train.sum(), (1 - y_train).sum()))
        splitter = StratifiedKFold(min(FOLDS, rarest))
    else:
        splitter = KFold(FOLDS)
    folds = list(splitter.split(train, y_train))  # the split above has shuffled the rows already
    return Plan(source, changed, name, found, columns, train, test, y_train, y_test, folds, notes)
