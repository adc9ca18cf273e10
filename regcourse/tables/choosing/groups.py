"""Rows that belong together, because they are copies or share the id of a person or thing."""

import math
import re
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.stats import poisson
from sklearn.cluster import DBSCAN
from sklearn.neighbors import NearestNeighbors

from ...inputs import Matrix, Vector
from .columns import ID_NAME, MANY, PERSON, holds_times, mostly_match, number_columns

PLACE = re.compile(r"(?i)town|village|district|region|county|neighbo|borough|suburb|post.?(al|code)|(\b|_)(city|zip)")
CODE = re.compile(r"[A-Za-z]{1,4}[-_]?(0\d+|\d{3,})$|[\da-f]{8}")  # as in P007
OWN_NAME = re.compile(r"(?i)((full|last|first|sur|user)[\W_]?)?name|e-?mail.*")


def group_numbers(rows: pd.DataFrame, ids: Sequence[str], copies: Sequence[str], near: float) -> np.ndarray:
    """A number for each row, which it shares with all that it is tied to, directly or through other rows."""
    ties = [np.arange(len(rows)), *(id_numbers(rows[name]) for name in ids)]  # -1, for a gap, ties nothing
    ties += [kinds(rows[list(copies)])] if len(copies) else []
    ties += [DBSCAN(near, min_samples=1).fit_predict(measurements(rows[list(copies)]))] if near else []
    # In a graph, point k·m + v is value v of tie k, so the first m are the rows. Each row is joined to its values.
    m, size = len(rows), len(rows) * len(ties)
    edges = np.hstack([np.stack([ties[0], k * m + tie])[:, tie >= 0] for k, tie in enumerate(ties)])
    return connected_components(coo_array((np.ones(edges.shape[1]), tuple(edges)), (size, size)))[1][:m]


def id_numbers(column: pd.Series) -> np.ndarray:
    """A number for each id, or -1. An id that is typed only on its first row holds for the next ones too."""
    ids = pd.factorize(column, sort=column.dtype.kind in "iuf")[0]
    typed = ids[ids >= 0]
    is_typed_once = ids[0] >= 0 and typed.max() + 1 == len(typed) <= len(ids) / 2
    return typed[np.cumsum(ids >= 0) - 1] if is_typed_once else ids


def kinds(cells: pd.DataFrame) -> np.ndarray:
    """A number for each row, which equal rows share."""
    return pd.factorize(pd.util.hash_pandas_object(cells, index=False))[0]


def count_copies(cells: pd.DataFrame) -> int:
    """How many rows repeat an earlier one, if that is far more than chance explains; or else 0."""
    if cells.shape[1] < 2 or kinds(cells.iloc[:, :10]).max() == len(cells) - 1:  # the first columns mostly settle it
        return 0
    cells = cells.dropna(thresh=cells.shape[1] // 2 + 1)  # gaps make no copies
    _, first, sizes = np.unique(kinds(cells), return_index=True, return_counts=True)
    # Pairs are counted among all rows, and again among different rows, so that one common row can't decide it.
    if count_pairs(sizes) > most_by_chance(cells) and np.sum(sizes > 1) > most_by_chance(cells.iloc[first]):
        return len(cells) - len(first)
    return 0


def count_pairs(sizes: np.ndarray) -> float:
    """How many pairs of rows share a group, given each group's size."""
    return float(sizes @ (sizes - 1) / 2)


def most_by_chance(cells: pd.DataFrame) -> float:
    """Where rows agree by chance, many more nearly agree: in one half of the columns, or in the other."""
    halves = (np.bincount(kinds(cells.iloc[:, half::2])) for half in (0, 1))
    pairs = math.prod(1 + count_pairs(sizes) for sizes in halves) / max(1, math.comb(len(cells), 2))
    return poisson.isf(0.01, 6 * pairs)  # the halves may be related, which makes pairs a few times likelier


def measurements(cells: pd.DataFrame) -> pd.DataFrame:
    """Up to 100 of the columns of numbers with many values, standardized, with gaps at 0."""
    numbers = cells.select_dtypes("number")
    numbers = numbers.iloc[:, :: 1 + numbers.shape[1] // 101]
    numbers = numbers.loc[:, numbers.iloc[:: 1 + len(numbers) // 5000].nunique() > MANY]
    X = numbers.to_numpy(float, na_value=np.nan, copy=True)
    X -= np.nanmean(X, axis=0)
    X /= np.nanstd(X, axis=0)
    return pd.DataFrame(np.nan_to_num(X, copy=False), columns=numbers.columns, copy=False)


def near_radius(X: Matrix) -> float:
    """The distance within which rows are near copies, if many have a few neighbours far nearer than the next; or 0."""
    sample = X[np.random.default_rng(0).permutation(len(X))[:200]]
    distances = NearestNeighbors(n_neighbors=min(40, len(X) // 4), algorithm="brute").fit(X).kneighbors(sample)[0]
    distances[distances < 1e-4] = np.nan  # the row itself, and its exact copies
    jumps = distances[:, 1:] > 3 * distances[:, :-1]
    if jumps.any(axis=1).mean() < 0.4:
        return 0.0
    return float(f"{np.median(np.sqrt(distances[:, 1:] * distances[:, :-1])[jumps]):.2g}")


def find_ids(rows: pd.DataFrame, y: Vector, X: pd.DataFrame) -> Iterator[str]:
    """The columns whose repeated values each stand for one person or thing, by their name or by their rows."""
    numbers = number_columns(rows)
    for name in sorted(rows, key=lambda name: not ID_NAME.search(name)):
        if PLACE.search(name) or (name in numbers and (numbers[name][:100] % 1 > 0).any()):
            continue
        ids = id_numbers(rows[name])
        sizes = np.bincount(ids[ids >= 0])
        if sizes.max(initial=0) < 2 or len(sizes) < (6 if re.fullmatch(PERSON, name) else MANY):
            continue
        mostly_repeats = sizes[sizes > 1].sum() > len(rows) / 2
        if ID_NAME.search(name) or (mostly_repeats and acts_as_id(rows[name], ids, y, X)):
            yield name


def acts_as_id(column: pd.Series, ids: np.ndarray, y: Vector, X: pd.DataFrame) -> bool:
    """Rows of one town share a level of the target. Rows of one patient are alike in most other things too."""
    if (in_target := likeness(y[:, None], ids)[0]) < 0.25 or holds_times(column):
        return False
    others = X.drop(columns=column.name, errors="ignore")
    in_others = likeness(others.to_numpy(), ids).mean() if others.size else 0
    alike = in_others > 0.75 or (in_others > 0.35 and in_others + in_target > 1.4)
    if column.dtype.kind not in "iuf":
        return bool(alike or in_target > 0.999 or mostly_match(column, CODE) or OWN_NAME.fullmatch(column.name))
    # Rows with the same engine size are alike too, but so are those with the next size up. The next id is a stranger.
    means = others.groupby(ids).mean().to_numpy()
    return bool(alike and np.mean(np.diff(means, axis=0) ** 2) > 1.4 * means.var(axis=0).mean())


def look_like_ids(texts: pd.DataFrame, y: Vector) -> list[str]:
    """The columns that explain much of the target. Only the learner knows whether they name kinds or people."""
    columns = {name: id_numbers(column) for name, column in texts.items() if not PLACE.search(name)}
    return [name for name, ids in columns.items() if ids.max() >= MANY - 1 and likeness(y[:, None], ids)[0] > 0.4]


def likeness(values: Matrix, groups: np.ndarray) -> Vector:
    """Each column's intraclass correlation: 1 if it never varies within a group, and about 0 if groups don't matter."""
    values, groups = values[groups >= 0], groups[groups >= 0]
    sizes, spread = np.bincount(groups), values.var(axis=0)
    means = np.column_stack([np.bincount(groups, column)[groups] / sizes[groups] for column in values.T])
    within = ((values - means) ** 2).sum(axis=0) / max(1, len(values) - np.count_nonzero(sizes))
    return np.divide(spread - within, spread, np.zeros_like(spread), where=spread > 0)
