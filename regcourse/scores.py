"""How good are these predictions? Given one row of predictions per λ, each score gives one number per λ."""

import numpy as np

from .costs import log_losses
from .inputs import Vector, checked


@checked()
def mean_squared_error(y: Vector, predictions: Vector) -> Vector:
    return np.mean((predictions - y) ** 2, axis=-1)


@checked()
def r_squared(y: Vector, predictions: Vector) -> Vector:
    """1 is perfect, 0 is no better than always predicting the mean of y, and below 0 is worse than that."""
    return 1 - np.mean((predictions - y) ** 2, axis=-1) / np.var(y)


@checked()
def accuracy(y: Vector, predictions: Vector) -> Vector:
    """The share of predicted labels that are right, from 0 to 1."""
    return np.mean(predictions == y, axis=-1)


def likelier_class(z: Vector) -> Vector:
    """1 where the raw score is above 0. An even chance gives 0, whichever way it was rounded."""
    return (z > 1e-12).astype(int)


def row_losses(task: str, y: Vector, z: Vector) -> Vector:
    """Each row's squared error or log-loss, from its raw score z."""
    return log_losses(y, z) if task == "logistic" else (z - y) ** 2


def score_and_loss(task: str, y: Vector, z: Vector) -> tuple[Vector, Vector]:
    """What the course reports: R² and the root mean squared error, or accuracy and the mean log-loss."""
    loss = row_losses(task, y, z).mean(axis=-1)
    return (accuracy(y, likelier_class(z)), loss) if task == "logistic" else (r_squared(y, z), np.sqrt(loss))
