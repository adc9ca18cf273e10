"""The centred data, and the directions in which it varies."""

from functools import cached_property

import numpy as np

from ..inputs import Matrix, Vector

EPS = np.finfo(float).eps
LARGEST = 1e100


class Columns:
    """X and y with each column's mean taken away, which frees w from b.

    `gram` is the smaller of XᵀX and XXᵀ, and `length` is each column's norm.
    """

    def __init__(self, X: Matrix, y: Vector) -> None:
        self.raw, self.y = X, y
        self.is_wide = X.shape[1] > X.shape[0]
        self.y_mean = float(mean_row(y))
        self.y_centred = y - self.y_mean
        with np.errstate(all="ignore"):
            if self.is_wide:
                self.mean, self.gram, self.Xty = X[0] - self.X[0], self.X @ self.X.T, self.y_centred @ self.X
                length = np.sqrt(np.einsum("ij,ij->j", self.X, self.X))
            else:
                self.mean, self.gram, self.Xty = moments(X, self.y_centred)
                length = np.sqrt(self.gram.diagonal())
        self.constant = length == 0
        self.length = np.where(self.constant, length.max() or 1.0, length)  # always safe to divide by
        shortest, longest = self.length.min(), self.length.max()
        vanished = self.constant.any() and (X[:, self.constant] != X[0, self.constant]).any()
        if vanished or not 1 / LARGEST < shortest <= longest < LARGEST:
            raise ValueError("A column of X is so large or so small that the arithmetic overflows. Standardize X.")
        self.units_are_alike = longest < 1e3 * shortest
        # The yardstick for "the slope is 0": the steepest slope at w = 0, were each column of length 1.
        # The second term keeps it above rounding error when y is unrelated to every column.
        self.first_slope = np.abs(self.Xty / self.length).max() + 1e-7 * np.sqrt(self.y_centred @ self.y_centred)

    @cached_property
    def X(self) -> Matrix:
        centred = self.raw - self.raw[0]  # in two steps, to keep the digits of a column like 1e9 ± 1
        centred -= np.ones(len(centred)) @ centred / len(centred)
        return centred


def mean_row(X: Matrix) -> Vector:
    """The mean of each column, and exactly its value where it is constant."""
    return X[0] + (X - X[0]).sum(axis=0) / len(X)


def blocks(rows: int) -> list[slice]:
    """Runs of rows that are short enough to stay in the processor's cache."""
    return [slice(start, start + 500) for start in range(0, rows, 500)]


def moments(X: Matrix, y_centred: Vector) -> tuple[Vector, Matrix, Vector]:
    """The column means, and XᵀX and Xᵀy for centred X, in one pass and with no copy of X."""
    m, n = X.shape
    nearly = mean_row(X[:: 1 + m // 500])
    gram, sums, ones_and_y = np.zeros((n, n)), np.zeros((2, n)), np.array([np.ones(m), y_centred])
    for rows in blocks(m):
        part = X[rows] - nearly
        gram += part.T @ part
        sums += ones_and_y[:, rows] @ part
    missed = sums[0] / m
    return nearly + missed, gram - sums[0] * missed[:, None], sums[1] - missed * y_centred.sum()


def principal_axes(columns: Columns) -> tuple[Vector, Matrix, Vector]:
    """s, Vᵀ and Uᵀy, where X = U diag(s) Vᵀ, less the directions in which X varies only by rounding error.

    Weights built from these axes have the smallest norm among all that give the same predictions.
    """
    X, y = columns.X, columns.y_centred
    m, n = X.shape
    if m > 2 * n:
        # A triangle of n rows has the same s and V as the whole table.
        triangle = np.asarray(np.linalg.qr(np.column_stack([X, y]), mode="r"))
        X, y = triangle[:n, :n], triangle[:n, n]
    upright = X.T if columns.is_wide else X
    U, s, Vt = np.linalg.svd(upright, full_matrices=False) if columns.units_are_alike else jacobi_svd(upright)
    if columns.is_wide:
        U, Vt = Vt.T, U.T
    Vt[:, columns.constant] = 0

    # An axis is as uncertain as the columns it is made of, which were rounded before they were centred too.
    rounding = EPS * (max(m, n) * columns.length + m**0.5 * np.abs(columns.mean))
    noise = np.linalg.norm(Vt * rounding, axis=1) + (EPS * min(m, n) * s.max() if columns.units_are_alike else 0)
    real = s > noise
    return s[real], Vt[real], (y @ U)[real]


def jacobi_svd(A: Matrix) -> tuple[Matrix, Vector, Matrix]:
    """A slower SVD that keeps a tiny column's digits beside a huge one's. A has no more columns than rows."""
    from scipy.linalg.lapack import dgejsv  # slow to import, and standardized columns never need it

    s, U, V, scaling, _, _ = dgejsv(A, joba=2, jobr=0, jobp=0)  # 2: rows and columns may both differ in size
    return U, s * scaling[0] / scaling[1], V.T
