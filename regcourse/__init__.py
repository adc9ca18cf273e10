"""The code behind the regularization course. Start reading at costs.py."""

from .costs import linear_cost, linear_gradient, logistic_cost, logistic_gradient, penalty, sigmoid
from .descent import gradient_descent

__all__ = [
    "gradient_descent",
    "linear_cost",
    "linear_gradient",
    "logistic_cost",
    "logistic_gradient",
    "penalty",
    "sigmoid",
]
