"""The column to predict: is it a quantity, or one of two classes?"""

from dataclasses import dataclass
from typing import Any

import pandas as pd
from pandas.api.types import is_numeric_dtype

from ..inputs import as_task
from .columns import listing

MIN_PER_CLASS = 5  # one to test on, and enough left to cross-validate


@dataclass(frozen=True)
class Target:
    """values holds numbers, or the two labels. `recoded` lists the cells that mean positive, if we relabelled any."""

    task: str
    values: pd.Series
    labels: tuple[Any, Any] | None = None  # (negative, positive)
    recoded: list[Any] | None = None


def plain(label: Any) -> Any:
    """What is left of a label once case and padding are ignored."""
    return label.strip().casefold() if isinstance(label, str) else label


def read_target(column: pd.Series, positive: Any, task: str | None) -> Target:
    """Decide the task from a column that has no gaps."""
    task = task and as_task(task)
    if column.dtype.kind in "mM":
        raise ValueError(f"The target {column.name!r} holds dates or times. Predict a number or one of two classes.")
    spellings: dict[Any, list[Any]] = {}
    for label in column.astype(object).value_counts().index.tolist():  # the commonest spelling comes first
        spellings.setdefault(plain(label), []).append(label)
    classes = [found[0] for found in spellings.values()]
    if len(classes) < 2:
        raise ValueError(
            f"The target {column.name!r} is {classes[0]!r} in every row: a single class, with nothing to predict. "
            "Choose another target, or add rows where it differs."
        )
    if task == "linear" and (positive is not None or not is_numeric_dtype(column)):
        raise ValueError('task="linear" needs a target of numbers, and no positive=. Leave task out.')
    if task == "linear" or (task is None and positive is None and len(classes) > 2 and is_numeric_dtype(column)):
        return Target("linear", column.astype(float))

    listed = listing(classes, 6)
    if positive is None:
        if len(classes) > 2:
            raise ValueError(
                f"The target {column.name!r} has {len(classes):,} classes ({listed}), and this course handles two. "
                f"To predict one against the rest, add positive={classes[0]!r}."
            )
        # The later label is positive (1, True, "yes"), unless it is a denial such as "not fire".
        positive = max(classes, key=lambda c: (not str(plain(c)).startswith(("no ", "not ", "non")), plain(c)))
    if plain(positive) not in spellings:
        raise ValueError(f"positive={positive!r} is not a value of {column.name!r}. Choose one of {listed}.")

    hits = spellings.pop(plain(positive))
    yes, no = hits[0], next(iter(spellings.values()))[0] if len(classes) == 2 else f"not {hits[0]}"
    if len(classes) > 2 or any(isinstance(label, float) and not label.is_integer() for label in classes):
        yes, no = str(yes), str(no)  # scikit-learn takes neither fractions nor mixed types as labels
    values = column.isin(hits).map({True: yes, False: no})
    for label in (no, yes):
        if (count := (values == label).sum()) < MIN_PER_CLASS:
            raise ValueError(
                f"Too few rows of one class: {column.name!r} is {label!r} in only {count}. "
                f"Each class needs at least {MIN_PER_CLASS} rows to train and test on, so add more."
            )
    return Target("logistic", values, (no, yes), None if values.tolist() == column.tolist() else hits)
