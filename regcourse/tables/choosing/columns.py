"""Which columns to learn from, and how they become numbers."""

import re
import warnings
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder, StandardScaler

from ...inputs import Vector, is_constant

MAX_CATEGORIES = 50  # a text column's rarer values share the last of these
MANY = 10  # with fewer values, a column names kinds of rows and not single people or things
PERSON = (
    r"(?i:(patient|subj(ect)?|participant|person|customer|client|user|student|pupil|employee|respondent|player"
    r"|speaker|individual|animal|device|athlete|runner|driver|volunteer|worker|member)[\W_]?(id|no|nr|num|number|code|name|key|#)?\.?)"
)
ID_NAME = re.compile(rf"(^|[\W_])(?i:id)$|[a-z]I[dD]$|^(?i:id)[\W_]|^{PERSON}$")
SERIAL_NAME = re.compile(r"(?i)^(index|row|key|#|unnamed.*)$|(^|[\W_])(no|nr|number)\.?$")
MONTH_NAME = (
    r"(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?|(nov|dec)(ember)?)"
)
DATE = re.compile(
    rf"(?i)(\w+, )?(\d{{4}}([-/.])[01]?\d\3\d|[0-3]?\d([-/.])[0-3]?\d\4(\d\d|\d{{4}})\b|\d\d?/\d\d?/\d\b"
    rf"|(\d\d?\W)?{MONTH_NAME}\W+\d|\d\d?\W{MONTH_NAME}$)|(19|20)\d\d([-/][01]\d|\W?Q[1-4]|[01]\d[0-3]\d)$|[01]?\d/(19|20)\d\d$"
)
DATE_NAME = re.compile(r"(?i)(^|(?<!to)[\W_])dat(e|um)($|[\W_])")  # but not "sales to date"
CLOCK = re.compile(r"\d\d?:[0-5]\d")


@dataclass(frozen=True)
class ColumnRoles:
    numbers: list[str] = field(default_factory=list)
    pairs: list[str] = field(default_factory=list)  # text with two values, which needs only one 0/1 column
    categories: list[str] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)  # name: why

    @property
    def used(self) -> list[str]:
        return self.numbers + self.pairs + self.categories


def count_values(column: pd.Series) -> pd.Series:
    """How often each value comes, the commonest first. A category's unused values are left out."""
    return column.value_counts().loc[lambda counts: counts > 0]


def mostly_match(column: pd.Series, pattern: re.Pattern) -> bool:
    values = column.dropna().head(1000).unique()[:100]
    return sum(bool(pattern.match(str(value))) for value in values) > 0.8 * len(values)


def holds_dates(column: pd.Series) -> bool:
    """Dates as such, as text, or as a spreadsheet's day counts (45322) under a name that says so."""
    if is_numeric_dtype(column):
        return bool(DATE_NAME.search(column.name)) and 20_000 < column.min() < 60_000
    return column.dtype.kind == "M" or mostly_match(column, DATE)


def holds_times(column: pd.Series) -> bool:
    """Dates, times of day or lengths of time."""
    return column.dtype.kind == "m" or holds_dates(column) or mostly_match(column, CLOCK)


def as_times(column: pd.Series) -> Vector:
    """Numbers that put a column's dates in order. 01/02/2024 is read in the way that suits most of the column."""
    if is_numeric_dtype(column):
        return column.to_numpy(float, na_value=np.nan)
    if not holds_dates(column):  # as in "Q1 1970" or "Week 2". A year counts first
        numbers = [sorted(re.findall(r"\d+", str(cell)), key=lambda digits: len(digits) < 4)[:3] for cell in column]
        return np.array([sum(float(n) / 1000**k for k, n in enumerate(row)) if row else np.nan for row in numbers])
    with warnings.catch_warnings(action="ignore"):  # pandas remarks on each format that it tries
        ways = (pd.to_datetime(column.astype(object), errors="coerce", utc=True, dayfirst=d) for d in (False, True))
        times = max(ways, key=pd.Series.count)
    return (times - times.min()).dt.total_seconds().to_numpy()


def share_of_numbers(column: pd.Series) -> float:
    """The share of a text column's cells that are numbers, perhaps with a unit."""
    cells = column.dropna().head(1000).astype(str)
    return cells.str.fullmatch(r"\W{0,3}\d[\d.,/]* ?\D{0,6}").mean()


def number_columns(table: pd.DataFrame) -> dict[str, Vector]:
    """The columns of numbers as plain arrays. On a wide table, asking pandas for each takes longer than the fits."""
    numbers = table.loc[:, [is_numeric_dtype(kind) for kind in table.dtypes]]
    return dict(zip(numbers, numbers.to_numpy(float, na_value=np.nan).T, strict=True))


def why_not_numbers(name: str, values: Vector, rows: int) -> str | None:
    values = values[~np.isnan(values)]
    if not len(values) or is_constant(values):
        return "constant" if len(values) else "empty"
    if DATE_NAME.search(name) and holds_dates(pd.Series(values, name=name)):
        return "dates or times"
    if (values != np.round(values)).any():
        return None
    distinct = len(np.unique(values))
    if (ID_NAME.search(name) and distinct >= MANY) or (SERIAL_NAME.search(name) and distinct > 0.9 * len(values)):
        return "named like an id"
    # Measurements repeat or leave holes, sorted or not. Only a counter fills its range with no repeats, or years do.
    is_counter = distinct == len(values) > rows / 2 and np.ptp(values) < 1.25 * rows
    return "counts the rows" if is_counter and not 1500 <= values.min() < values.max() <= 2200 else None


def why_not_text(column: pd.Series) -> str | None:
    counts = count_values(column)
    if len(counts) + column.hasnans < 2:
        return "constant" if len(counts) else "empty"
    if holds_times(column):
        return "dates or times"
    if len(counts) > max(5, counts.sum() / 2) or counts.iloc[:MAX_CATEGORIES].sum() < counts.sum() / 4:
        mixed = share_of_numbers(column) > 0.5
        return "codes, or numbers mixed with words or units" if mixed else "text whose values rarely repeat"
    return None


def sort_columns(table: pd.DataFrame, rows: int, use: list[str], ruled_out: dict[str, str]) -> ColumnRoles:
    """Give each column its role. `rows` counts the whole table. `use` and `ruled_out` (name: why) overrule us."""
    roles, numbers = ColumnRoles(), number_columns(table)
    for name in table:
        if name in use and table[name].dtype.kind in "mM":
            raise ValueError(f"{name!r} holds dates or times. Make a column of numbers from it, such as the year.")
        why = ruled_out.get(name) or (
            why_not_numbers(name, numbers[name], rows) if name in numbers else why_not_text(table[name])
        )
        if why and (name not in use or why == "empty"):
            roles.left_out[name] = why
        elif name in numbers and not (ID_NAME.search(name) and 2 < table[name].nunique() < MANY):
            roles.numbers.append(name)
        else:
            (roles.pairs if table[name].nunique() == 2 else roles.categories).append(name)
    if not roles.used:
        reasons = "".join(f" {name!r}: {why}." for name, why in list(roles.left_out.items())[:8])
        raise ValueError(f"No column is left to predict from.{reasons} Add a column, or keep one with use=[its name].")
    return roles


def preparation(numbers: list, pairs: list, categories: list) -> Pipeline:
    """The unfitted steps from a table to standardized numbers. pasting.py writes the same steps as code."""
    fill = SimpleImputer(keep_empty_features=True)
    zero_or_one = make_pipeline(OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=np.nan), fill)
    one_hot = OneHotEncoder(handle_unknown="infrequent_if_exist", max_categories=MAX_CATEGORIES, sparse_output=False)
    parts = [("numbers", fill, numbers), ("pairs", zero_or_one, pairs), ("categories", one_hot, categories)]
    return Pipeline([("encode", ColumnTransformer([part for part in parts if part[2]])), ("scale", StandardScaler())])


def feature_names(roles: ColumnRoles, fitted: Pipeline) -> list[str]:
    """A name for each feature that a fitted preparation makes, such as "island = Dream"."""
    parts, names = fitted["encode"].named_transformers_, list(roles.numbers)
    for i, name in enumerate(roles.pairs):
        names.append(f"{name} = {parts['pairs'][0].categories_[i][1]}")
    for i, name in enumerate(roles.categories):
        values, rare = pd.Series(parts["categories"].categories_[i]), parts["categories"].infrequent_categories_[i]
        values = values if rare is None else pd.Series([*values[~values.isin(rare)], "(other)"])
        names += [f"{name} = {'(blank)' if pd.isna(value) else value}" for value in values]
    return names
