"""Whether the rows are a series in time, in which each is much like the one before."""

import re
from itertools import takewhile

import numpy as np
import pandas as pd

from ...inputs import Matrix, Vector
from .columns import DATE_NAME, MANY, as_times, holds_dates
from .groups import likeness

Time = str | list[str] | bool
CALENDAR = ("year", "quarter", "month", "week", "day")
BIRTH = re.compile(r"(?i)birth|born|\bdob\b")
TIME_WORD = r"time(stamp)?|dat(e|um)|day|week|month|quarter|year|season|period|step"
TIME_NAME = re.compile(rf"(?i)t|(.*[\W_])?({TIME_WORD})([\W_].*)?")


def find_time(rows: pd.DataFrame, y: Vector, X: Matrix) -> Time:
    """The column or columns that put a series in order, True if the rows' own order does, or False for no series."""
    for time in time_columns(rows):
        if is_series(times_of(rows, time), y, X[:, :20], gives_dates(rows, time)):
            return time
    return is_autocorrelated(y) and X.size > 0 and wander(X)


def time_columns(rows: pd.DataFrame) -> list[str | list[str]]:
    """What could say when a row was recorded: dates first, and then counts such as the week."""
    kinds = {name: dtype.kind for name, dtype in rows.dtypes.items() if not BIRTH.search(name)}
    dates = [n for n in kinds if (kinds[n] not in "iuf" or DATE_NAME.search(n)) and holds_dates(rows[n])]
    counts = [name for name in kinds if TIME_NAME.fullmatch(name) and name not in dates]
    calendar = [name for unit in CALENDAR for name in counts if name.lower() == unit]
    if len(calendar) < 2:
        return [*dates, *counts]
    # Beside a month, the day starts again and again, so they only count together.
    parts = list(takewhile(lambda name: kinds[name] in "iuf", calendar))
    return [time for time in [*dates, parts, *counts] if time and time not in calendar]


def gives_dates(rows: pd.DataFrame, time: str | list[str]) -> bool:
    return len(time) > 1 if isinstance(time, list) else holds_dates(rows[time])


def times_of(rows: pd.DataFrame, time: Time) -> pd.Series:
    """A number for each row that rises with time, or NaN."""
    if isinstance(time, list):
        return rows.groupby(time).ngroup().reset_index(drop=True)
    return pd.Series(np.arange(len(rows)) if time is True else as_times(rows[time]))


def is_series(times: pd.Series, y: Vector, X: Matrix, are_dates: bool) -> bool:
    """Whether rows of one time are alike, or follow on from the time before. A count, such as a year, needs more."""
    means, same = pd.DataFrame(np.column_stack([y, X])).groupby(times).mean().to_numpy(), pd.factorize(times)[0]
    if len(means) < MANY:
        return False
    if 2 * len(means) < len(y) and X.size and min(likeness(y[:, None], same)[0], likeness(X, same).mean()) > 0.5:
        return True
    is_long_log = (are_dates or len(means) >= 2 * MANY) and is_log(times.dropna())
    return is_autocorrelated(means[:, 0]) and (is_long_log or (are_dates and wander(means)))


def is_log(times: pd.Series) -> bool:
    """Whether the times are in order, or come at even steps with as many rows at each."""
    steps, counts = np.diff(np.unique(times)), times.value_counts()
    is_even = np.mean(steps < 1.2 * steps.min()) > 0.75 and np.mean(counts == counts.median()) > 0.75
    return bool(times.is_monotonic_increasing or times.is_monotonic_decreasing or is_even)


def change(values: Vector | Matrix, lag: int) -> Vector:
    """The mean squared difference between rows that are `lag` apart. In a random order it is twice the variance."""
    return np.mean((values[lag:] - values[:-lag]) ** 2, axis=0)


def is_autocorrelated(values: Vector) -> bool:
    return bool(change(values, 1) < 2 * values.var() * (1 - max(0.3, 2.5 / np.sqrt(len(values)))))


def wander(X: Matrix) -> bool:
    """Whether a third of the columns go up and down by small steps that add up. Sorted ones go one way, or jump."""
    steps = np.diff(X, axis=0)
    both_ways = np.minimum((steps > 0).mean(axis=0), (steps < 0).mean(axis=0)) > 0.25
    return bool(np.mean(both_ways & (change(X, 1) < np.minimum(X.var(axis=0) / 2, change(X, 8) / 3))) >= 1 / 3)
