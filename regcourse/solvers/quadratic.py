"""The lowest point of a quadratic bowl plus the penalty. Both tasks come down to this.

The callers scale each column to length 1, so l1 and l2, the strengths of the penalty, hold one number per weight.
"""

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from ..inputs import Matrix, Vector
from .solution import unbalanced

Indices = NDArray[np.intp]


class Bowl:
    """The curvature H = AᵀA of a data term. It is given as H, or as A where H would be the larger."""

    def __init__(self, matrix: Matrix) -> None:
        self.matrix = matrix
        self.is_wide = matrix.shape[1] > matrix.shape[0]

    @classmethod
    def of(cls, A: Matrix) -> "Bowl":
        return cls(A if A.shape[1] > A.shape[0] else A.T @ A)

    def times(self, w: Vector | Matrix) -> Vector | Matrix:
        """H times w, or times each row of w."""
        return (w @ self.matrix.T) @ self.matrix if self.is_wide else w @ self.matrix

    def block(self, active: Indices) -> Matrix:
        """A copy of H for these weights only."""
        part = self.matrix.take(active, axis=1)
        return part.T @ part if self.is_wide else part.take(active, axis=0)

    def solve(self, active: Indices, l2: Vector, slope: Vector) -> Vector:
        """(H + diag(l2))⁻¹ slope, for the active weights.

        A trace is added to the diagonal. Where columns repeat one another, the step along the flat direction
        is then long but finite, and the caller cuts it short where a weight reaches 0.
        """
        if self.is_wide and len(active) > len(self.matrix) and l2.any():
            # Woodbury's identity swaps the large system for one with an equation per row of A.
            A = self.matrix.take(active, axis=1)
            root = np.sqrt(l2 + 1e-11 * np.einsum("ij,ij->j", A, A) + 1e-100)
            A, slope = A / root, slope / root
            return (slope - np.linalg.solve(A @ A.T + np.eye(len(A)), A @ slope) @ A) / root
        H = self.block(active)
        diagonal = H.reshape(-1)[:: len(H) + 1]
        diagonal += l2 + 1e-14 * diagonal + 1e-100
        return np.asarray(np.linalg.solve(H, slope), float)


def lowest_point(bowl: Bowl, w: Vector, slope: Vector, l1: Vector, l2: Vector, tolerance: float) -> Vector:
    """Minimise slope·d + ½ dᵀHd + Σ l1 |w + d| + ½ Σ l2 (w + d)² over d, and return w + d.

    Once the sign of each weight is fixed, |w| is a straight line, and one linear solve finds the bottom.
    So the search is over signs. A weight joins the active set when its slope is steeper than l1,
    and leaves it, at exactly 0, when it would change sign.
    """
    sign, slope = np.sign(w), slope + l2 * w
    visits: defaultdict[bytes, int] = defaultdict(int)
    room = 4  # how many may join at once: more each round, and fewer when newcomers turn straight back
    for _ in range(100 + 10 * len(w)):
        excess = unbalanced(slope, sign, l1)
        visits[pattern := sign.tobytes()] += 1
        # Every round lowers the cost, so only rounding errors can keep bringing the same signs back.
        if excess.max() <= tolerance or visits[pattern] > 3:
            break
        joining = steepest(excess, sign, tolerance, room)
        sign[joining] = -np.sign(slope[joining])
        room = min(2 * room, len(bowl.matrix))

        while (active := sign.nonzero()[0]).size:
            here, side = w[active], sign[active]
            step = -bowl.solve(active, l2[active], slope[active] + l1[active] * side)
            crossing = (here + step) * side < 0
            blocked = np.count_nonzero(crossing) > 0
            if blocked and (turned_back := crossing & (here == 0)).any():
                sign[active[turned_back]] = 0
                room = max(1, room // 2)
                continue
            moved = np.zeros(len(w))
            moved[active] = first_zero(here, step, crossing) if blocked else here + step
            change, w, sign = moved - w, moved, np.sign(moved)
            slope += bowl.times(change) + l2 * change
            if not blocked:
                break
    return w


def steepest(excess: Vector, sign: Vector, tolerance: float, room: int) -> Indices:
    """Up to `room` zero weights that most want to move. Of identical columns, only the first is offered."""
    keen = (excess > tolerance).nonzero()[0]
    rank = (excess[keen] / excess.max()).astype(np.float32)  # short floats, so that identical columns tie
    order = (-rank).argsort(kind="stable")
    keen, rank = keen[order], rank[order]
    is_new = sign[keen] == 0
    is_new[1:] &= rank[1:] != rank[:-1]
    return keen[is_new][:room]


def first_zero(w: Vector, step: Vector, crossing: NDArray[np.bool_]) -> Vector:
    """Go along the step until the first weight reaches 0."""
    share = np.divide(-w, step, out=np.ones(len(w)), where=crossing)
    return np.where(crossing & (share == share.min()), 0, w + share.min() * step)
