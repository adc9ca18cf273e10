"""Input checks, kept in one place so that they don't bury the formulas."""

import functools
import inspect
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

Vector = NDArray[Any]
Matrix = NDArray[Any]
Formula = TypeVar("Formula", bound=Callable[..., Any])


def as_floats(values: ArrayLike, name: str) -> NDArray[np.float64]:
    """An array of finite floats, of any shape."""
    try:
        array = np.asarray(values).astype(
            float, casting="same_kind" if np.iscomplexobj(values) else "unsafe", copy=False
        )
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must hold real numbers only, in rows of equal length ({error}).") from None
    if not np.isfinite(array).all():
        where = np.argwhere(~np.isfinite(array))[0].tolist()
        raise ValueError(f"{name}{where or ''} is NaN (missing) or infinite. Remove it, or put a number in its place.")
    return array


def as_number(value: ArrayLike, name: str) -> float:
    array = as_floats(value, name)
    if array.size != 1:
        raise ValueError(f"{name} must be one number, but it has shape {array.shape}.")
    return array.item()


def as_vector(values: ArrayLike, name: str) -> Vector:
    """A flat array. A single column is flattened, as (m, 1) minus (m,) would quietly make an (m, m) table."""
    array = as_floats(values, name)
    if array.shape[1:] not in ((), (1,)):
        raise ValueError(f"{name} must be a flat list of numbers, but it has shape {array.shape}.")
    return array.reshape(-1)


def as_matrix(X: ArrayLike) -> Matrix:
    """One row an example, one column a feature. A flat list is one feature."""
    array = as_floats(X, "X")
    if array.ndim not in (1, 2) or array.size == 0:
        raise ValueError(f"X must have one row per example and one column per feature, but it has shape {array.shape}.")
    return array.reshape(len(array), -1)


def as_task(task: str) -> str:
    if task not in ("linear", "logistic"):
        raise ValueError(f'task must be "linear" or "logistic", not {task!r}.')
    return task


def as_data(X: ArrayLike, y: ArrayLike, task: str = "linear") -> tuple[Matrix, Vector]:
    X, y = as_matrix(X), as_vector(y, "y")
    if len(X) != len(y):
        raise ValueError(f"The shapes don't match: X has {len(X)} rows but y has {len(y)} values. Give one y per row.")
    if as_task(task) == "logistic" and (other := y[(y != 0) & (y != 1)]).size:
        raise ValueError(f"Labels must be 0 or 1, but y holds {other[0]:g}. Recode them, as in y == {y.max():g}.")
    return X, y


def as_weights(w: ArrayLike, X: Matrix) -> Vector:
    w = as_vector(w, "w")
    if len(w) != X.shape[1]:
        raise ValueError(
            f"The shapes don't match: X has {X.shape[1]} columns but w has {len(w)} weights. Give one per column."
        )
    return w


def as_rows(values: ArrayLike, name: str, length: int) -> Matrix:
    """One row, or several, of this length. A single column of that length is one row."""
    array = as_floats(values, name)
    if array.shape == (length, 1):
        return array[:, 0]
    if array.shape[-1:] != (length,):
        raise ValueError(f"The shapes don't match: {name} needs rows of {length} values, but has shape {array.shape}.")
    return array


def as_l1_ratio(l1_ratio: float) -> float:
    l1_ratio = as_number(l1_ratio, "l1_ratio")
    if not 0 <= l1_ratio <= 1:
        raise ValueError(f"l1_ratio must be from 0 (ridge) to 1 (lasso), not {l1_ratio:g}.")
    return l1_ratio


def checked(task: str = "linear") -> Callable[[Formula], Formula]:
    """Give a formula checked float arrays, whatever its caller passed. Each argument is known by its name."""

    def decorate(formula: Formula) -> Formula:
        signature = inspect.signature(formula)

        @functools.wraps(formula)
        def call(*args: Any, **kwargs: Any) -> Any:
            given = signature.bind(*args, **kwargs).arguments
            if "X" in given:
                given["X"], given["y"] = as_data(given["X"], given["y"], task)
            if "w" in given:
                given["w"] = as_weights(given["w"], given["X"])
            for name in given.keys() & {"b", "lam"}:
                given[name] = as_number(given[name], name)
            if "l1_ratio" in given:
                given["l1_ratio"] = as_l1_ratio(given["l1_ratio"])
            for flat, table in ("y", "predictions"), ("truth", "predictions"), ("lams", "errors"):
                if flat in given and table in given:
                    given[flat] = as_vector(given[flat], flat)
                    given[table] = as_rows(given[table], table, len(given[flat]))
            return formula(**given)

        return cast(Formula, call)

    return decorate
