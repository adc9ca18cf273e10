"""What a solver hands back, and the test of whether that is a minimum."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..inputs import Matrix, Vector
from .columns import Columns

TOLERANCE = 1e-6


class Solution(NamedTuple):
    """One row for each λ. The slopes are those of m times the data term, on centred X."""

    W: Matrix
    b: Vector
    w_slopes: Matrix
    b_slopes: Vector
    separable: NDArray[np.bool_]


def unbalanced(slope: Vector | Matrix, sign: Vector | Matrix, l1: Vector | Matrix) -> Vector | Matrix:
    """How much of each slope the L1 penalty fails to cancel. At a minimum, no entry is above 0.

    The slope of l1 |w| is l1 times the sign of w. At w = 0 it has a corner, which cancels anything up to l1.
    """
    return np.abs(slope + l1 * sign) - l1 * (sign == 0)


def is_minimum(solution: Solution, columns: Columns, lams: Vector, l1_ratio: float) -> NDArray[np.bool_]:
    """The optimality conditions for each λ: the penalty's slope cancels the data's, and b's slope is 0."""
    W, _, w_slopes, b_slopes, separable = solution
    l1, l2 = lams[:, None] * l1_ratio, lams[:, None] * (1 - l1_ratio)
    slopes = l2 * W
    slopes += w_slopes
    left_over = unbalanced(slopes, np.sign(W), l1) if l1_ratio else np.abs(slopes)
    allowed = TOLERANCE * columns.first_slope
    flat_in_w = (left_over <= allowed * columns.length).all(axis=1)
    flat_in_b = np.abs(b_slopes) <= allowed * len(columns.y) ** 0.5
    return flat_in_w & flat_in_b & ~separable
