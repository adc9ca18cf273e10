"""The column to predict: is it a quantity, or one of two classes?"""

import re
from dataclasses import dataclass
from typing import Any

import pandas as pd
from pandas.api.types import is_list_like, is_numeric_dtype

from ...inputs import Vector, as_task
from ..messages import listing, quote
from .columns import MANY, count_values, holds_times, share_of_numbers

MIN_ROWS = 20
MIN_PER_CLASS = 5  # one to test on, and enough left to cross-validate
TICKS = ("x", "y", "yes", "true", "✓", "✔", "√", "*", 1)
DENIAL = re.compile(r"(?i)no |not |non")


@dataclass(frozen=True)
class Target:
    """values holds numbers, or the two labels. `recoded` lists the cells that mean positive, if we relabelled any."""

    task: str
    values: pd.Series
    labels: tuple[Any, Any] | None = None  # (negative, positive)
    recoded: list[Any] | None = None

    @property
    def y(self) -> Vector:
        """The numbers to fit. The positive class is 1."""
        return (self.values == self.labels[1] if self.labels else self.values).to_numpy(float)


def plain(label: Any) -> Any:
    """What is left of a label once case and padding are ignored."""
    return label.strip().casefold() if isinstance(label, str) else label


def read_target(
    table: pd.DataFrame, name: str, positive: Any = None, task: str | None = None
) -> tuple[pd.DataFrame, Target, list[str]]:
    """The rows that can be learned from, their target, and a note on its blanks."""
    blanks, values, notes = table[name].isna().sum(), table[name].dropna().unique(), []
    if blanks and len(values) == 1 and (plain(values[0]) in TICKS or positive is not None):
        notes.append(f"{name!r} has one value or none, so its {blanks:,} blanks were taken as the other class.")
    elif blanks:
        notes.append(f"Rows with no value for {name!r} were left out: {blanks:,}.")
        table = table.dropna(subset=[name])
    if len(table) < MIN_ROWS:
        raise ValueError(
            f"Too few rows: {len(table)} have a value for {name!r}. "
            f"It takes at least {MIN_ROWS} to train, cross-validate and test, so add more."
        )
    return table, as_target(table[name], positive, task and as_task(task)), notes


def as_target(column: pd.Series, positive: Any, task: str | None) -> Target:
    """Decide the task. Any blanks that are left are a class."""
    name, numeric = quote(column.name), is_numeric_dtype(column)
    counts = count_values(column)
    classes = counts.index.tolist()
    if task == "linear" and (positive is not None or not numeric):
        raise ValueError('task="linear" needs a target of numbers, and no positive=. Leave task out.')
    if column.hasnans:
        return two_classes(column, classes, "blank", classes[0])
    if len(classes) < 2:
        raise ValueError(
            f"The target {name} is {quote(classes[0])} wherever it is filled in: a single class, with nothing to "
            f"predict. Choose another target or, if a blank is the other class, add positive={quote(classes[0])}."
        )
    if task == "linear" or (task is None and positive is None and len(classes) > 2 and numeric):
        return Target("linear", column.astype(float))
    if positive is None and len(classes) > 2:
        raise ValueError(f"The target {name} {why_not_two(column, counts)}")
    if positive is None:  # the later label (1, True, "yes"), unless it is a denial such as "not fire"
        positive = max(classes, key=lambda c: c if numeric else (not DENIAL.match(str(c)), plain(str(c))))
    wanted = list(positive) if is_list_like(positive) and len(positive) else [positive]
    hits = [hit for one in wanted for hit in meant(one, classes, name)]
    others = [label for label in classes if label not in hits]
    return two_classes(column, hits, others[0] if len(others) == 1 else f"not {hits[0]}", hits[0])


def meant(positive: Any, classes: list[Any], name: str) -> list[Any]:
    """The classes that positive= means, in whatever case or type it was typed."""
    hits = [c for c in classes if c == positive] or [c for c in classes if plain(str(c)) == plain(str(positive))]
    if not hits:
        raise ValueError(f"positive={positive!r} is not a value of {name}. Choose one of {listing(classes, 6)}.")
    return hits


def two_classes(column: pd.Series, hits: list[Any], no: Any, yes: Any) -> Target:
    if type(no) is not type(yes) or any(isinstance(label, float) and not label.is_integer() for label in (no, yes)):
        no, yes = str(no), str(yes)  # scikit-learn takes neither fractions nor mixed types as labels
    values = column.isin(hits).map({True: yes, False: no})
    for label in (no, yes):
        if (count := (values == label).sum()) < MIN_PER_CLASS:
            raise ValueError(
                f"Too few rows of one class: {quote(column.name)} is {quote(label)} in only {count}. "
                f"Each class needs at least {MIN_PER_CLASS} rows to train and test on, so add more."
            )
    return Target("logistic", values, (no, yes), None if values.tolist() == column.tolist() else hits)


def why_not_two(column: pd.Series, counts: pd.Series) -> str:
    """Why a target with more than two values is of no use as it is, and what to do."""
    classes = counts.index.tolist()
    if holds_times(column):
        return "holds dates or times. Make a column of numbers from it, such as a count of days, and predict that."
    if not is_numeric_dtype(column) and len(classes) > MANY and share_of_numbers(column) > 0.3:
        words = [label for label in classes if not re.fullmatch(r"[-$€£]*[\d.,]+%?", str(label))]
        if not words:
            return "holds codes, or numbers stored as categories. If they are quantities, use .astype(float) on it."
        unknown = f" If they mean that the value is unknown, use rc.read_table(path, gaps=['NA', {listing(words)}])."
        cause = f"mixes numbers with words or units: {listing(words, 6)}. Write those as plain numbers."
        return cause + unknown if len(words) <= 12 else cause
    if counts.iloc[0] < MIN_PER_CLASS or len(classes) > len(column) / 2:
        return f"holds names or free text ({listing(classes, 3)}), which rarely repeat. Choose a number or a class."
    if counts.iloc[2] < MIN_PER_CLASS:
        return (
            f"has two classes, {listing(classes[:2])}, and a few other cells: {listing(classes[2:], 6)}. Correct them, "
            f"or read them as gaps with rc.read_table(path, gaps=['NA', {listing(classes[2:14])}])."
        )
    return (
        f"has {len(classes):,} classes ({listing(classes, 6)}), and this course handles two. To predict one against "
        f"the rest, add positive={quote(classes[0])}. If several mean the same, list them all: positive=[...]."
    )
