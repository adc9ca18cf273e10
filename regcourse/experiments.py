"""The lessons' experiments: fit for many λ, or on many samples, and score the fits."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from .costs import lambda_max, log_losses
from .inputs import Matrix, Vector
from .models import Path
from .scores import accuracy, mean_squared_error, r_squared
from .selection import bias_squared, variance
from .solvers import fit_path
from .split import Split


def lambda_grid(low: float, high: float, stops: int = 50) -> Vector:
    """Exactly 0, then about `stops` round values from the power of ten below `low` to the one above `high`."""
    if not 0 < low < high:
        raise ValueError(f"low must be above 0 and below high, not {low:g} and {high:g}. The grid adds 0 by itself.")
    first, last = int(np.floor(np.log10(low))), int(np.ceil(np.log10(high)))
    powers = np.linspace(first, last, (last - first) * int(np.clip(stops // (last - first), 1, 10)) + 1)
    return np.array([0.0, *(float(f"{lam:.2g}") for lam in 10**powers)])


def grid_for(datasets: Iterable[Split], l1_ratios: Iterable[float] = (0.0,)) -> Vector:
    """One grid that runs, for all these data and penalties, from no visible effect to a flat model."""
    lows, highs = [], []
    for data in datasets:
        X = data.X_train - data.X_train.mean(axis=0)
        # Ridge keeps the share s² / (s² + λ) of the fit along a direction of X with singular value s.
        squares = np.linalg.svd(X, compute_uv=False)[: len(X) - 1] ** 2
        smallest = squares[squares > 1e-20 * squares[0]].min()
        lows.append(min(max(smallest / 3, 1e-6), 0.1) if data.task == "linear" else 1e-4 if X.shape[1] > 2 else 1e-2)
        highs += [lambda_max(X, data.y_train) / r * 1.01 if r else 50 * squares[0] for r in l1_ratios]
    return lambda_grid(min(min(lows), max(highs) / 1000), max(highs))


@dataclass(frozen=True)
class Results:
    """How a path does on some rows, with one entry per λ."""

    z: Matrix  # raw scores
    score: Vector  # R², or accuracy from 0 to 1
    loss: Vector  # the root mean squared error, or the mean log-loss


def results(task: str, y: Vector, z: Matrix) -> Results:
    if task == "logistic":
        return Results(z, accuracy(y, (z >= 0) * 1.0), log_losses(y, z).mean(axis=-1))
    return Results(z, r_squared(y, z), np.sqrt(mean_squared_error(y, z)))


@dataclass(frozen=True)
class Sweep:
    """Fits to the training rows, one per λ, and how each does on the training and the test rows."""

    data: Split
    path: Path
    train: Results
    test: Results


def sweep(data: Split, lams: Sequence[float] | Vector, l1_ratio: float = 0.0) -> Sweep:
    path = fit_path(data.X_train, data.y_train, lams, data.task, l1_ratio)
    train = results(data.task, data.y_train, path.raw_score(data.X_train))
    return Sweep(data, path, train, results(data.task, data.y_test, path.raw_score(data.X_test)))


def raw_scores(data: Split, lams: Sequence[float] | Vector, raw: Matrix, l1_ratio: float = 0.0) -> Matrix:
    """Fit to the training rows, and give z for these rows of inputs: one row per λ."""
    return fit_path(data.X_train, data.y_train, lams, data.task, l1_ratio).raw_score(data.columns(raw))


def refit(make: Callable[..., Split], lams: Sequence[float] | Vector, raw: Matrix, samples: int = 100) -> Matrix:
    """Predictions at `raw` from fits to make(seed=0), make(seed=1) and so on: shape (λ, sample, point)."""
    return np.stack([raw_scores(make(seed=seed), lams, raw) for seed in range(samples)], axis=1)


def decompose(predictions: Matrix, truth: Vector) -> tuple[Vector, Vector]:
    """Bias² and variance for each λ of what refit returns."""
    return np.array([bias_squared(p, truth) for p in predictions]), np.array([variance(p) for p in predictions])


def folds(data: Split, k: int = 5, seed: int = 0) -> list[Split]:
    """k splits of the training rows alone. Each holds out another k-th of them, in the place of the test rows."""
    raw, y = data.raw_train, data.y_train
    if not 2 <= k <= len(y):
        raise ValueError(f"k must be from 2 to the number of training rows, {len(y)}, not {k}.")
    fold = np.random.default_rng(seed).permutation(len(y)) % k
    held_out = (fold == i for i in range(k))
    return [data.but(raw_train=raw[~out], y_train=y[~out], raw_test=raw[out], y_test=y[out]) for out in held_out]


def cross_validate(data: Split, lams: Sequence[float] | Vector, k: int = 5, l1_ratio: float = 0.0) -> Matrix:
    """The mean squared error (or log-loss) on each held-out fold: one row per fold, one column per λ."""
    errors = []
    for fold in folds(data, k):
        z, y = raw_scores(fold, lams, fold.raw_test, l1_ratio), fold.y_test
        errors.append(log_losses(y, z).mean(axis=-1) if data.task == "logistic" else mean_squared_error(y, z))
    return np.array(errors)
