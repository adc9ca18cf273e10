"""How good are these predictions? Given one row of predictions per λ, each score gives one number per λ."""

import numpy as np

from .inputs import Vector


def mean_squared_error(y: Vector, predictions: Vector) -> Vector:
    return np.mean((predictions - y) ** 2, axis=-1)


def r_squared(y: Vector, predictions: Vector) -> Vector:
    """1 is perfect, 0 is no better than always predicting the mean of y, and below 0 is worse than that."""
    return 1 - np.mean((predictions - y) ** 2, axis=-1) / np.var(y)


def accuracy(y: Vector, predictions: Vector) -> Vector:
    """The share of predicted labels that are right, from 0 to 1."""
    return np.mean(predictions == y, axis=-1)
