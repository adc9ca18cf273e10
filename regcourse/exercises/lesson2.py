"""The linear cost, its gradient, and one step downhill."""

import numpy as np

from ..descent import descent_step
from ..inputs import Matrix, Vector
from .exercise import Exercise, Mistakes, made_up
from .penalised import RIDGE_MISTAKES, cost_exercise, gradient_exercise, ridge


def linear_cost(X: Matrix, y: Vector, w: Vector, b: float, lam: float) -> float:
    """Half the mean squared error, plus the L2 penalty."""
    m = len(y)
    errors = X @ w + b - y
    data_term = np.sum(errors**2) / (2 * m)
    penalty = lam / (2 * m) * np.sum(w**2)  # b is not penalised
    return data_term + penalty


def half_square(y: Vector, z: Vector) -> Vector:
    return (z - y) ** 2 / 2


Y_ADDED = "The sign of y is flipped. An error is the difference between a prediction and its y."

SQUARE_MISTAKES: Mistakes = {
    "The data term is twice what it should be. Is the ½ missing?": [lambda y, z: np.mean((z - y) ** 2)],
    "The data term is half what it should be. Is it halved twice?": [lambda y, z: np.mean((z - y) ** 2) / 4],
    "The data term has no 1/(2m) in front: both the ½ and the division by m are missing.": [
        lambda y, z: np.sum((z - y) ** 2)
    ],
    "The errors are not squared.": [
        lambda y, z: np.mean(z - y) / 2,
        lambda y, z: np.mean(y - z) / 2,
        lambda y, z: np.mean(np.abs(z - y)) / 2,
    ],
    "The data term squares the sum of the errors, so they cancel. Which comes first, square or sum?": [
        lambda y, z: np.sum(z - y) ** 2 / (2 * len(y)),
        lambda y, z: np.mean(z - y) ** 2 / 2,
    ],
    Y_ADDED: [lambda y, z: np.mean(half_square(-y, z))],
}

LINEAR_COST = cost_exercise(linear_cost, "linear", half_square, SQUARE_MISTAKES, ridge, RIDGE_MISTAKES)


def linear_gradient(X: Matrix, y: Vector, w: Vector, b: float, lam: float) -> tuple[Vector, float]:
    """The slopes (dw, db) of the linear cost."""
    m = len(y)
    errors = X @ w + b - y
    dw = X.T @ errors / m + lam / m * w
    db = np.sum(errors) / m  # b is not penalised
    return dw, db


LINEAR_GRADIENT = gradient_exercise(
    linear_gradient,
    "linear",
    predict=lambda z: z,
    wrong_errors={
        "The errors are squared, as in the cost. What is the slope of a square?": [
            half_square,
            lambda y, z: (z - y) ** 2,
        ],
        Y_ADDED: [lambda y, z: z + y],
    },
)

DESCENT_STEP = Exercise(
    descent_step,
    cases=[
        ([1, -2], 0.5, [4, -3], 2.0, 0.1),
        ([0.7], -1.0, [-0.5], -0.3, 1.5),
        (made_up(0, 5), 3.0, made_up(1, 5), 0.7, 0.003),
    ],
    returns=("w", "b"),
    mistakes={
        "The sign is flipped, so the step goes uphill. Which way does a slope point?": [
            lambda w, b, dw, db, eta: (w + eta * dw, b + eta * db)
        ],
        "The step ignores the learning rate. Where does eta come in?": [lambda w, b, dw, db, eta: (w - dw, b - db)],
        "It comes back unchanged. Do you return the new value?": [lambda w, b, dw, db, eta: (w, b)],
        "That is only the step. Where does it start from?": [
            lambda w, b, dw, db, eta: (-eta * dw, -eta * db),
            lambda w, b, dw, db, eta: (eta * dw, eta * db),
        ],
        "The learning rate scales the starting point too. Check your brackets.": [
            lambda w, b, dw, db, eta: (eta * (w - dw), eta * (b - db))
        ],
        "The step does not use the slope that belongs to it: dw for w, and db for b.": [
            lambda w, b, dw, db, eta: (w - eta * db, b - eta * dw),
            lambda w, b, dw, db, eta: (w - eta * w, b - eta * b),
        ],
    },
)
