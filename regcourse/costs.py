"""The two costs, each beside its gradient. X has m rows, and b is never penalised."""

import numpy as np

from .inputs import Matrix, Vector, checked


def penalty(w: Vector, lam: float, l1_ratio: float = 0.0) -> float:
    """λ/2 Σ w² (ridge), λ Σ |w| (lasso, l1_ratio=1) or a mix of the two. A cost divides this by m."""
    l1 = np.sum(np.abs(w))
    l2 = np.sum(np.square(w)) / 2
    return float(lam * (l1_ratio * l1 + (1 - l1_ratio) * l2))


@checked("linear")
def linear_cost(X: Matrix, y: Vector, w: Vector, b: float, lam: float = 0.0, l1_ratio: float = 0.0) -> float:
    """Half the mean squared error, plus the penalty on w."""
    m = len(y)
    errors = X @ w + b - y
    return float(errors @ errors) / (2 * m) + penalty(w, lam, l1_ratio) / m


@checked("linear")
def linear_gradient(X: Matrix, y: Vector, w: Vector, b: float, lam: float = 0.0) -> tuple[Vector, float]:
    """The slopes (dw, db) of linear_cost, with the ridge penalty."""
    m = len(y)
    errors = X @ w + b - y
    return X.T @ errors / m + lam / m * w, float(errors.mean())


def sigmoid(z: Vector) -> Vector:
    """1 / (1 + e⁻ᶻ), in a form that cannot overflow."""
    return np.exp(np.minimum(z, 0)) / (1 + np.exp(-np.abs(z)))


def log_losses(y: Vector, z: Vector) -> Vector:
    """−y log f − (1 − y) log(1 − f) for each example, where f = sigmoid(z).

    That is log(1 + e⁻ᶻ) where y is 1 and log(1 + eᶻ) where y is 0, which stays finite when f rounds to 0 or 1.
    """
    return np.logaddexp(0, np.where(y == 1, -z, z))


@checked("logistic")
def logistic_cost(X: Matrix, y: Vector, w: Vector, b: float, lam: float = 0.0, l1_ratio: float = 0.0) -> float:
    """The mean log-loss, plus the penalty on w."""
    m = len(y)
    return float(log_losses(y, X @ w + b).mean()) + penalty(w, lam, l1_ratio) / m


@checked("logistic")
def logistic_gradient(X: Matrix, y: Vector, w: Vector, b: float, lam: float = 0.0) -> tuple[Vector, float]:
    """The slopes (dw, db) of logistic_cost, with the ridge penalty."""
    m = len(y)
    errors = sigmoid(X @ w + b) - y
    return X.T @ errors / m + lam / m * w, float(errors.mean())


def soft_threshold(w: Vector, t: float | Vector) -> Vector:
    """What the lasso does to a weight: move it toward 0 by t, and stop at 0."""
    return np.sign(w) * np.maximum(np.abs(w) - t, 0)


@checked()
def lambda_max(X: Matrix, y: Vector) -> float:
    """The smallest λ at which the lasso sets every weight to 0, for either task."""
    return float(np.max(np.abs(X.T @ (y - np.mean(y)))))
