"""Linear regression. The data term is itself a quadratic bowl."""

import numpy as np

from ..inputs import Matrix, Vector
from .columns import EPS, Columns, principal_axes
from .quadratic import Bowl, lowest_point
from .solution import Solution, unbalanced


def linear_path(columns: Columns, lams: Vector, l1_ratio: float) -> Solution:
    """The fits for falling lams. The best b always makes the mean prediction equal the mean of y."""
    bowl = Bowl(columns.X if columns.is_wide else columns.gram)
    sparse = lams * l1_ratio > 0
    parts = [sparse_path(columns, lams[sparse], l1_ratio)] if sparse.any() else []
    parts += [] if sparse.all() else [ridge_path(columns, lams[~sparse])]
    W = np.vstack(parts)
    # b's slope is then 0 but for rounding in the predictions, which counts when huge weights cancel one another.
    b_slopes = EPS * len(columns.y) ** 0.5 * (np.abs(W) @ columns.length)
    b, separable = columns.y_mean - W @ columns.mean, np.zeros(len(lams), bool)
    return Solution(W, b, bowl.times(W) - columns.Xty, b_slopes, separable)


def ridge_path(columns: Columns, lams: Vector) -> Matrix:
    """Along each principal axis of X, ridge only turns 1/s² into 1/(s² + λ). So one SVD serves every λ."""
    if columns.raw.size > 2000 and columns.units_are_alike and lams[-1] >= 0:
        # The Gram matrix gives s² sooner than an SVD, but loses any s² + λ that is tiny beside the largest.
        squares, axes = np.linalg.eigh(columns.gram)
        if squares[0] + lams[-1] > 1e-10 * squares[-1]:
            if columns.is_wide:
                return (columns.y_centred @ axes / (squares + lams[:, None])) @ axes.T @ columns.X
            return (columns.Xty @ axes / (squares + lams[:, None])) @ axes.T * ~columns.constant

    s, Vt, Uty = principal_axes(columns)
    smallest = s.min() ** 2 if len(s) == len(columns.length) else 0.0
    if lams[-1] < 0 and lams[-1] <= -smallest:
        raise ValueError(
            f"The cost has no minimum at the negative λ = {lams[-1]:g}: larger weights lower it without end. "
            + (
                f"Keep λ above −s² = {-smallest:.6g}, where s is the smallest singular value of centred X."
                if smallest
                else "The smallest singular value of centred X is 0, so use a λ of 0 or more."
            )
        )
    return (s * Uty / (s**2 + lams[:, None])) @ Vt


def sparse_path(columns: Columns, lams: Vector, l1_ratio: float) -> Matrix:
    """The lasso and elastic net, for falling lams above 0. Until the last line, each column has length 1."""
    length = columns.length
    bowl = Bowl(columns.X / length if columns.is_wide else columns.gram / np.outer(length, length))
    pull = columns.Xty / length  # minus the slope at w = 0
    l1, l2 = lams[:, None] * (l1_ratio / length), lams[:, None] * ((1 - l1_ratio) / length**2)
    tolerance = 1e-13 * columns.first_slope

    W = np.zeros((len(lams), len(length)))
    i = np.count_nonzero(lams * l1_ratio >= np.abs(columns.Xty).max())  # these leave every weight at 0
    unchanged = 0
    while i < len(lams):
        w = next_guess(W[:i], lams[: i + 1])
        W[i] = lowest_point(bowl, w, bowl.times(w) - pull, l1[i], l2[i], tolerance)
        sign = np.sign(W[i])
        unchanged = 0 if np.count_nonzero(sign != np.sign(w)) else unchanged + 1
        i += 1
        # These signs may hold for many more λ. Trying costs more with more weights, so it then waits for a calm run.
        if i < len(lams) and unchanged >= np.count_nonzero(sign) // 8:
            ahead = W[i:] = with_signs(bowl, pull, sign, l1[i:], lams[i:] * (1 - l1_ratio), length)
            excess = unbalanced(bowl.times(ahead) - pull + l2[i:] * ahead, np.sign(ahead), l1[i:])
            rounding = EPS * np.abs(ahead[0]).sum()
            wrong_rows, _ = (excess > tolerance + rounding).nonzero()
            i, unchanged = i + (wrong_rows[0] if wrong_rows.size else len(ahead)), 0
    return W / length


def next_guess(W: Matrix, lams: Vector) -> Vector:
    """Carry the last two fits on in a straight line to the last λ, stopping any weight that would change sign."""
    if len(W) < 2:
        return W[-1] if len(W) else np.zeros(W.shape[1])
    guess = W[-1] + min(1, (lams[-1] - lams[-2]) / (lams[-2] - lams[-3])) * (W[-1] - W[-2])
    return guess * (guess * W[-1] > 0)


def with_signs(bowl: Bowl, pull: Vector, sign: Vector, l1: Matrix, ridge: Vector, length: Vector) -> Matrix:
    """What the fits would be if they all had these signs. With the signs fixed, they form a ridge path."""
    active = sign.nonzero()[0]
    size = length[active]  # ridge treats all weights alike only in the columns' own units
    squares, axes = np.linalg.eigh(bowl.block(active) * size * size[:, None])
    squares, axes = np.maximum(squares, EPS * squares[-1:]), axes * size[:, None]
    W = np.zeros(l1.shape)
    W[:, active] = ((pull - l1 * sign)[:, active] @ axes / (squares + ridge[:, None])) @ axes.T
    return W
