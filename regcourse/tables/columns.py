"""Which columns to learn from, and how they become numbers. Only training rows are ever passed in here."""

import difflib
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder, StandardScaler

from ..inputs import Vector

MAX_CATEGORIES = 50  # a text column's rarer values share the last of these
ID_NAME = re.compile(r"(^|[\W_])(?i:id)$|[a-z]I[dD]$")
SERIAL_NAME = re.compile(r"(?i)^(index|row|key|#|unnamed.*)$|(^|[\W_])(no|nr|number)\.?$")
MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
DATE = re.compile(
    rf"(?i)\d{{1,4}}([-/.])\d\d?\1\d{{2,4}}\b|\d\d?/\d\d?/\d\b|\d\d?:\d\d|\d{{4}}-[01]\d$|(\d\d?\W)?{MONTH}\W+\d"
)


@dataclass(frozen=True)
class Columns:
    numbers: list[str] = field(default_factory=list)
    pairs: list[str] = field(default_factory=list)  # text with two values, which needs only one 0/1 column
    categories: list[str] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)  # name: why

    @property
    def used(self) -> list[str]:
        return self.numbers + self.pairs + self.categories


def listing(names: list[Any], most: int = 12) -> str:
    return ", ".join(map(repr, names[:most])) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def named(table: pd.DataFrame, names: str | Iterable[str]) -> list[str]:
    """One name or several, as a list, once each is known to be a column."""
    wanted = [str(name) for name in ([names] if isinstance(names, str | int) else names)]
    known = {name.casefold(): name for name in table.columns}
    for name in wanted:
        if name not in table.columns:
            near = difflib.get_close_matches(name.casefold(), known, n=1, cutoff=0.5)
            hint = f"Did you mean {known[near[0]]!r}?" if near else f"Choose from {listing(list(table.columns))}."
            raise ValueError(f"The table has no column {name!r}. {hint}")
    return wanted


def why_not_numbers(name: str, values: Vector, rows: int) -> str | None:
    if values.min() == values.max():
        return "constant"
    if (values != np.round(values)).any():
        return None
    distinct = len(np.unique(values))
    if (ID_NAME.search(name) and distinct > 2) or (SERIAL_NAME.search(name) and distinct > 0.9 * len(values)):
        return "an id or row number"
    # Measurements repeat or leave holes, sorted or not. Only a counter fills its range with no repeats, or years do.
    years = values.min() >= 1500 and values.max() <= 2200
    if distinct == len(values) > rows / 2 and np.ptp(values) < 1.25 * rows and not years:
        return "an id or row number"
    return None


def why_not_text(column: pd.Series) -> str | None:
    counts = column.astype(object).value_counts()  # as a category, it would count unused values too
    if len(counts) == 1 and not column.hasnans:
        return "constant"
    if np.mean([bool(DATE.match(str(value))) for value in counts.index[:100]]) > 0.8:
        return "dates or times"
    if len(counts) > max(5, counts.sum() / 2) or counts.iloc[:MAX_CATEGORIES].sum() < counts.sum() / 4:
        return "free text or ids: its values seldom repeat"
    return None


def sort_columns(train: pd.DataFrame, rows: int, use: list[str], leave_out: list[str]) -> Columns:
    """Give each column its place. `rows` counts the whole table, and `use` and `leave_out` overrule us."""
    columns = Columns()
    for name, column in train.items():
        numeric, filled = is_numeric_dtype(column), column.dropna()
        if name in leave_out:
            why: str | None = "you asked"
        elif filled.empty:
            why = "empty"
        elif column.dtype.kind in "mM":
            why = "dates or times"
            if name in use:
                raise ValueError(f"{name!r} holds dates or times. Make a column of numbers from it, such as the year.")
        elif name in use:
            why = None
        else:
            why = why_not_numbers(name, filled.to_numpy(float), rows) if numeric else why_not_text(column)
        if why:
            columns.left_out[name] = why
        else:
            (columns.numbers if numeric else columns.pairs if filled.nunique() == 2 else columns.categories).append(
                name
            )
    if not columns.used:
        reasons = "".join(f" {name!r}: {why}." for name, why in list(columns.left_out.items())[:8])
        raise ValueError(f"No column is left to predict from.{reasons} Add a column, or keep one with use=[its name].")
    return columns


def preparation(columns: Columns) -> Pipeline:
    """The unfitted steps from a table to standardized numbers. pasting.py writes the same steps as code."""
    fill = SimpleImputer(keep_empty_features=True)
    zero_or_one = make_pipeline(OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=np.nan), fill)
    one_hot = OneHotEncoder(handle_unknown="infrequent_if_exist", max_categories=MAX_CATEGORIES, sparse_output=False)
    parts = [
        ("numbers", fill, columns.numbers),
        ("pairs", zero_or_one, columns.pairs),
        ("categories", one_hot, columns.categories),
    ]
    return Pipeline([("encode", ColumnTransformer([part for part in parts if part[2]])), ("scale", StandardScaler())])


def encoded_names(columns: Columns, fitted: Pipeline) -> list[str]:
    """A name for each column that a fitted preparation makes, such as "island = Dream"."""
    parts, names = fitted["encode"].named_transformers_, list(columns.numbers)
    for i, name in enumerate(columns.pairs):
        names.append(f"{name} = {parts['pairs'][0].categories_[i][1]}")
    for i, name in enumerate(columns.categories):
        values, rare = pd.Series(parts["categories"].categories_[i]), parts["categories"].infrequent_categories_[i]
        values = values if rare is None else pd.Series([*values[~values.isin(rare)], "(other)"])
        names += [f"{name} = {'(blank)' if pd.isna(value) else value}" for value in values]
    return names


def near_copies(train: pd.DataFrame, y: Vector, columns: Columns, task: str) -> list[str]:
    """The columns that each, alone, all but give the target away."""
    # The rows are shuffled, so the first thousand (of each class) are a fair sample.
    rows = pd.Series(y).groupby(y if task == "logistic" else np.zeros(len(y))).head(1000).index
    train, target = train.iloc[rows].reset_index(drop=True), pd.Series(y[rows])
    # A text value stands for the mean target of its rows, which means little if each value has only a row or two.
    text = [name for name in columns.pairs + columns.categories if train[name].nunique() < len(train) / 4]
    means = {name: target.groupby(train[name].astype(object), dropna=False).transform("mean") for name in text}
    guesses = pd.concat([train[columns.numbers].astype(float), pd.DataFrame(means)], axis=1)
    guesses = guesses.loc[:, guesses.count() > len(train) / 2]
    ranks = guesses.rank()
    if task == "logistic":
        # How often a positive row and a negative one come in the same order: the area under the ROC curve.
        closeness = 0.5 + (ranks[target == 1].mean() - ranks[target == 0].mean()).abs() / ranks.count()
    else:
        with np.errstate(all="ignore"):  # a constant column has no correlation
            closeness = np.fmax(guesses.corrwith(target).abs(), ranks.corrwith(target.rank()).abs())
    return closeness.index[closeness >= 0.98].tolist()
