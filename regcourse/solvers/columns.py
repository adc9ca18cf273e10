"""The centred data, and the directions in which it varies."""

from functools import cached_property

import numpy as np

from ..inputs import Matrix, Vector

EPS = np.finfo(float).eps
LARGEST = 1e100


class Columns:
    """X and y with each column's mean taken away, which frees w from b."""

    def __init__(self, X: Matrix, y: Vector) -> None:
        # Taking the first row away first leaves a constant column exactly 0, and keeps the digits of one like 1e9 ± 1.
        with np.errstate(all="ignore"):
            self.X = X - X[0]
            shift = np.ones(len(X)) @ self.X / len(X)
            self.X -= shift
            length = np.sqrt(np.einsum("ij,ij->j", self.X, self.X))
        self.constant = length == 0
        self.length = np.where(self.constant, length.max() or 1.0, length)  # always safe to divide by
        if not 1 / LARGEST < self.length.min() <= self.length.max() < LARGEST:
            raise ValueError("A column of X is so large or so small that the arithmetic overflows. Standardize X.")
        self.mean = X[0] + shift
        self.y = y
        self.y_mean = y[0] + (y - y[0]).sum() / len(y)
        self.y_centred = y - self.y_mean
        self.Xty = self.y_centred @ self.X
        # The yardstick for "the slope is 0": the steepest slope at w = 0, were each column of length 1.
        # The second term keeps it above rounding error when y is unrelated to every column.
        self.first_slope = np.abs(self.Xty / self.length).max() + 1e-7 * np.sqrt(self.y_centred @ self.y_centred)

    @property
    def is_wide(self) -> bool:
        return self.X.shape[1] > self.X.shape[0]

    @property
    def units_are_alike(self) -> bool:
        return self.length.max() < 1e3 * self.length.min()

    @cached_property
    def gram(self) -> Matrix:
        """The smaller of XᵀX and XXᵀ."""
        return self.X @ self.X.T if self.is_wide else self.X.T @ self.X


def principal_axes(columns: Columns) -> tuple[Vector, Matrix, Vector]:
    """s, Vᵀ and Uᵀy, where X = U diag(s) Vᵀ, less the directions in which X varies only by rounding error.

    Weights built from these axes have the smallest norm among all that give the same predictions.
    """
    X, y = columns.X, columns.y_centred
    m, n = X.shape
    if m > 2 * n:
        # A triangle of n rows has the same s and V as the whole table.
        triangle = np.linalg.qr(np.column_stack([X, y]), mode="r")
        X, y = triangle[:n, :n], triangle[:n, n]
    upright = X.T if columns.is_wide else X
    U, s, Vt = np.linalg.svd(upright, full_matrices=False) if columns.units_are_alike else jacobi_svd(upright)
    if columns.is_wide:
        U, Vt = Vt.T, U.T
    Vt[:, columns.constant] = 0

    # An axis is as uncertain as the columns it is made of, which were rounded before they were centred too.
    rounding = EPS * (max(m, n) * columns.length + m**0.5 * np.abs(columns.mean))
    noise = np.sqrt(Vt**2 @ rounding**2) + (EPS * min(m, n) * s.max() if columns.units_are_alike else 0)
    real = s > noise
    return s[real], Vt[real], (y @ U)[real]


def jacobi_svd(A: Matrix) -> tuple[Matrix, Vector, Matrix]:
    """A slower SVD that keeps a tiny column's digits beside a huge one's. A has no more columns than rows."""
    from scipy.linalg.lapack import dgejsv  # slow to import, and standardized columns never need it

    s, U, V, scaling, _, _ = dgejsv(A, joba=2, jobr=0, jobp=0)  # 2: rows and columns may both differ in size
    return U, s * scaling[0] / scaling[1], V.T
