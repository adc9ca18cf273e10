"""The sigmoid, the logistic cost and its gradient."""

import numpy as np

from ..costs import log_losses
from ..inputs import Matrix, Vector
from .exercise import Exercise, Mistakes
from .penalised import NO_SIGMOID, RIDGE_MISTAKES, cost_exercise, gradient_exercise, ridge


def sigmoid(z: Vector) -> Vector:
    """Turn each raw score into a probability between 0 and 1."""
    return 1 / (1 + np.exp(-z))


Z_FLIPPED = "The sign of z is flipped, so a large z gives a probability near 0. Check the sign in the exponent."

SIGMOID = Exercise(
    sigmoid,
    cases=[([-1, 0, 2],), ([0.5, 3],), ([0.3, -4.5, 7, -12, 30, -30],)],
    mistakes={
        Z_FLIPPED: [lambda z: sigmoid(-z)],
        "Brackets are missing. Python reads 1 / 1 + a as (1 / 1) + a.": [lambda z: 1 + np.exp(-z)],
        "A sign is flipped below the line, so it divides by 0 at z = 0.": [lambda z: 1 / (1 - np.exp(-z))],
        "That is e to the power z, which can pass 1. Is a term missing below the line?": [lambda z: np.exp(z)],
        "It gives only 0s and 1s. A probability should change smoothly with z.": [lambda z: z > 0, lambda z: z >= 0],
    },
)


def logistic_cost(X: Matrix, y: Vector, w: Vector, b: float, lam: float) -> float:
    """The mean log-loss, plus the L2 penalty."""
    m = len(y)
    f = 1 / (1 + np.exp(-(X @ w + b)))  # the sigmoid of each raw score
    losses = -y * np.log(f) - (1 - y) * np.log(1 - f)
    penalty = lam / (2 * m) * np.sum(w**2)  # b is not penalised
    return np.sum(losses) / m + penalty


LOG_LOSS_MISTAKES: Mistakes = {
    NO_SIGMOID: [lambda y, z: np.mean(-y * np.log(z) - (1 - y) * np.log(1 - z))],
    "The data term is half what it should be. Is there a stray ½, from the linear cost?": [
        lambda y, z: np.mean(log_losses(y, z)) / 2
    ],
    "One of the two log terms has its sign flipped. No example's loss should be negative.": [
        lambda y, z: np.mean(log_losses(y, z) * (2 * y - 1)),
        lambda y, z: np.mean(log_losses(y, z) * (1 - 2 * y)),
    ],
    "Only one class adds to the loss. Is there a term for y = 1 and another for y = 0?": [
        lambda y, z: np.mean(log_losses(y, z) * y),
        lambda y, z: np.mean(log_losses(y, z) * (1 - y)),
    ],
    "Right answers cost more than wrong ones. Is the sign of z flipped, or are f and 1 − f swapped?": [
        lambda y, z: np.mean(log_losses(y, -z))
    ],
    "The logarithm has the wrong base. The log-loss uses the natural one.": [
        lambda y, z: np.mean(log_losses(y, z)) / np.log(10),
        lambda y, z: np.mean(log_losses(y, z)) / np.log(2),
    ],
    "The data term is a squared error. Which loss does classification use?": [
        lambda y, z: np.mean((sigmoid(z) - y) ** 2) / 2,
        lambda y, z: np.mean((sigmoid(z) - y) ** 2),
        lambda y, z: np.mean((z - y) ** 2) / 2,
    ],
}

LOGISTIC_COST = cost_exercise(logistic_cost, "logistic", log_losses, LOG_LOSS_MISTAKES, ridge, RIDGE_MISTAKES)


def logistic_gradient(X: Matrix, y: Vector, w: Vector, b: float, lam: float) -> tuple[Vector, float]:
    """The slopes (dw, db) of the logistic cost."""
    m = len(y)
    f = 1 / (1 + np.exp(-(X @ w + b)))  # the sigmoid of each raw score
    errors = f - y
    dw = X.T @ errors / m + lam / m * w
    db = np.sum(errors) / m  # b is not penalised
    return dw, db


LOGISTIC_GRADIENT = gradient_exercise(
    logistic_gradient,
    "logistic",
    predict=sigmoid,
    wrong_errors={
        NO_SIGMOID: [lambda y, z: z - y],
        Z_FLIPPED: [lambda y, z: sigmoid(-z) - y],
        "The sigmoid is applied after y is subtracted. Check your brackets.": [lambda y, z: sigmoid(z - y)],
        "The predictions are rounded to 0 or 1. The gradient needs the probabilities.": [lambda y, z: (z > 0) - y],
        "The sign of y is flipped. An error is the difference between a probability and its label.": [
            lambda y, z: sigmoid(z) + y
        ],
    },
)
