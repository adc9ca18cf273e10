"""Logistic regression, by Newton's method: fit a quadratic bowl to the data term, go to its lowest point, repeat."""

import math
from typing import NamedTuple

import numpy as np

from ..costs import log_losses, sigmoid
from ..inputs import Matrix, Vector
from .columns import Columns, blocks, principal_axes
from .quadratic import Bowl, lowest_point
from .solution import Solution

SURE = 40.0  # a raw score at which the probability rounds to 1


def logistic_path(columns: Columns, lams: Vector, l1_ratio: float) -> Solution:
    """The fits for falling lams."""
    W, b = np.zeros((len(lams), len(columns.length))), np.zeros(len(lams))
    separable = np.zeros(len(lams), bool)
    positive = lams > 0
    if positive.any():
        W[positive], b[positive] = penalised_path(columns, lams[positive], l1_ratio)
    if not positive.all():
        W[-1], b[-1], separable[-1] = unpenalised(columns)
    b -= W @ columns.mean

    w_slopes, b_slopes = np.zeros_like(W), np.zeros_like(b)
    for rows in blocks(len(columns.y)):  # all rows × all lams could be far larger than X
        errors = sigmoid(W @ columns.raw[rows].T + b[:, None]) - columns.y[rows]
        w_slopes += errors @ columns.X[rows]
        b_slopes += errors.sum(axis=1)
    return Solution(W, b, w_slopes, b_slopes, separable)


class Point(NamedTuple):
    """Weights and an intercept, with each row's raw score and loss, and m times the cost."""

    w: Vector
    b: float
    z: Vector
    losses: Vector
    cost: float


class Newton:
    """Minimises the cost on the columns of A, and remembers its last bowl from one λ to the next."""

    def __init__(self, A: Matrix, columns: Columns, reuse: bool) -> None:
        self.A, self.y, self.first_slope, self.reuse = A, columns.y, columns.first_slope, reuse
        self.side = 2 * self.y - 1
        self.l1 = self.l2 = np.zeros(A.shape[1])
        self.start = self.at(np.zeros(A.shape[1]), np.log(columns.y_mean / (1 - columns.y_mean)))
        self.is_shaped = False

    def at(self, w: Vector, b: float) -> Point:
        """The point with these weights, costed with the current l1 and l2."""
        z = self.A @ w + b
        losses = log_losses(self.y, z)
        return Point(w, b, z, losses, losses.sum() + self.l1 @ np.abs(w) + self.l2 @ w**2 / 2)

    def shape_bowl(self, point: Point) -> None:
        """Weigh each row by f(1 − f). Centring the columns with those weights frees w from b again."""
        weights = -np.expm1(-point.losses) * np.exp(-point.losses) + 1e-100  # never all 0
        self.total = weights.sum()
        self.centre = weights @ self.A / self.total
        rows = self.A - self.centre
        rows *= np.sqrt(weights)[:, None]
        self.bowl, self.is_shaped = Bowl.of(rows), True

    def step(self, point: Point, tolerance: float) -> tuple[Vector, float, float]:
        """The moves in w and b to the lowest point of the bowl, and their size as the bowl measures it."""
        errors = self.side * np.expm1(-point.losses)  # f − y, with all its digits even where f is nearly y
        b_slope = errors.sum()
        slope = errors @ self.A - b_slope * self.centre
        if self.l1.any():
            dw = lowest_point(self.bowl, point.w, slope, self.l1, self.l2, tolerance * 1e-3) - point.w
        else:
            dw = -self.bowl.solve(np.arange(len(slope)), self.l2, slope + self.l2 * point.w)
        size = np.sqrt(abs(dw @ (self.bowl.times(dw) + self.l2 * dw)) + b_slope**2 / self.total)
        return dw, -b_slope / self.total - self.centre @ dw, size

    def minimise(self, point: Point, low_enough: float = 1e-16) -> tuple[Vector, float]:
        """Step from this point until the steps are negligible, and return w and b."""
        # On a tall table a new bowl costs many steps, so an old one is kept for as long as the steps shrink quickly.
        keep, last_size = self.reuse and self.is_shaped, np.inf
        for _ in range(200):
            if point.cost < low_enough:
                break
            if not keep:
                self.shape_bowl(point)
            tolerance = 1e-6 * min(self.first_slope, point.cost**0.5)
            dw, db, size = self.step(point, tolerance)
            if size <= tolerance:
                return point.w + dw, point.b + db
            lower = self.backtrack(point, dw, db)
            if lower is None and not keep:
                break
            keep = self.reuse and lower is not None and size < last_size / 10
            point, last_size = lower or point, size
        return point.w, point.b

    def backtrack(self, point: Point, dw: Vector, db: float) -> Point | None:
        """Halve the step until the cost doesn't rise."""
        for halvings in range(50):
            trial = self.at(point.w + dw / 2**halvings, point.b + db / 2**halvings)
            if trial.cost <= point.cost * (1 + 1e-13):
                return trial
        return None


def penalised_path(columns: Columns, lams: Vector, l1_ratio: float) -> tuple[Matrix, Vector]:
    """The fits for falling lams above 0."""
    rotate = columns.is_wide and l1_ratio == 0
    if rotate:
        # The L2 penalty is the same from any angle, and a wide table has fewer principal axes than columns.
        length, Vt, _ = principal_axes(columns)
    else:
        length = columns.length
    A = (columns.X @ Vt.T if rotate else columns.X) / length
    newton = Newton(A, columns, reuse=A.size > 50_000 and not columns.is_wide)

    fits = np.empty((len(lams), len(length) + 1))  # each row is w, then b
    point, logs = newton.start, np.log(lams).tolist()
    for i, lam in enumerate(lams):
        newton.l1, newton.l2 = lam * l1_ratio / length, lam * (1 - l1_ratio) / length**2
        if i:
            guess, ceiling = next_guess(fits[:i], logs[: i + 1], l1_ratio > 0), point.cost
            point = newton.at(guess[:-1], guess[-1])
            if point.cost > ceiling:  # a smaller λ should cost less, so this guess is a wild one
                point = newton.at(fits[i - 1, :-1], fits[i - 1, -1])
        fits[i, :-1], fits[i, -1] = newton.minimise(point)
    W = fits[:, :-1] / length
    return W @ Vt if rotate else W, fits[:, -1]


def next_guess(fits: Matrix, logs: list[float], sparse: bool) -> Vector:
    """Carry the last few fits on to the last of logs, along a polynomial in log λ."""
    *known, target = logs[-(3 if sparse else 5) :]
    if len(set(known)) < len(known):
        return fits[-1]
    shares = [math.prod((target - other) / (own - other) for other in known if other != own) for own in known]
    guess = shares @ fits[-len(known) :]
    if sparse:
        guess[:-1] *= guess[:-1] * fits[-1, :-1] > 0  # a weight stops at 0
    return guess


def unpenalised(columns: Columns) -> tuple[Vector, float, bool]:
    """The fit at λ = 0, and whether the classes are separable, so that it is no minimum."""
    s, Vt, _ = principal_axes(columns)
    # With no penalty the columns may be mixed freely. These mixtures are uncorrelated, which suits the solver best.
    newton = Newton(columns.X @ (Vt.T / s), columns, reuse=False)
    point = newton.at(*newton.minimise(newton.start, low_enough=1e-3))
    margin = (newton.side * point.z).min()
    if margin > 0:
        # Every row is on its own side, so larger weights are always better. Stop where every row is certain.
        stretch = max(1, SURE / margin)
        return stretch * point.w / s @ Vt, stretch * point.b, True

    # At a minimum, one more step moves nothing. If only some rows can be split off, each step pushes one of them
    # at least 1 further out, however flat the cost has become.
    newton.shape_bowl(point)
    dw, db, _ = newton.step(point, 0)
    return point.w / s @ Vt, point.b, (newton.side * (newton.A @ dw + db)).max() > 0.5
