"""Exact fits, for one λ or for many."""

import numpy as np
from numpy.typing import ArrayLike

from ..costs import log_losses, sigmoid, soft_threshold
from ..inputs import Matrix, Vector, as_data, as_l1_ratio, as_number, as_vector
from ..models import Fit, Path


def fit(X: ArrayLike, y: ArrayLike, lam: float, task: str = "linear", l1_ratio: float = 0.0) -> Fit:
    """The w and b with the lowest cost. X is used as given, with no scaling."""
    return fit_path(X, y, [as_number(lam, "lam")], task, l1_ratio)[0]


def fit_path(X: ArrayLike, y: ArrayLike, lams: ArrayLike, task: str = "linear", l1_ratio: float = 0.0) -> Path:
    """One fit for each λ in lams, in the order given."""
    X, y = as_data(X, y, task)
    lams, r = as_vector(lams, "lams"), as_l1_ratio(l1_ratio)
    if task == "logistic" and np.ptp(y) == 0:
        raise ValueError(f"y holds a single class: every label is {y[0]:g}. Give examples of both 0 and 1.")
    if lams.min() < 0 and (task == "logistic" or r > 0):
        raise ValueError("A negative λ works for linear ridge only. Use a λ of 0 or more.")
    m, n = X.shape
    mean = X.mean(0)
    X = np.where(np.ptp(X, axis=0) > 0, X - mean, 0)
    scale = np.linalg.norm(X, axis=0)
    scale[scale == 0] = 1
    A = np.c_[X / scale, np.full(m, m**-0.5)]
    V = np.zeros((len(lams), n + 1))
    separable = np.zeros(len(lams), bool)
    if task == "linear" and r == 0:
        U, s, Vt = np.linalg.svd(X, full_matrices=False)
        if lams.min() < 0 and lams.min() <= -(s[-1] ** 2):
            raise ValueError(f"The cost has no minimum at this negative λ. Keep λ above {-(s[-1] ** 2):g}.")
        V[:, :n] = (s * (U.T @ (y - y.mean())) / (s**2 + lams[:, None] + 1e-300)) @ Vt * scale
        V[:, n] = y.mean() * m**0.5
    v = np.zeros(n + 1)
    for i in np.argsort(-lams):
        l1, l2 = np.r_[lams[i] * r / scale, 0], np.r_[lams[i] * (1 - r) / scale**2, 0]
        if task == "logistic":
            v = V[i] = newton(A, y, v, l1, l2)
            separable[i] = lams[i] == 0 and ((A @ v > 0) == y).all()
        elif lams[i] == 0:
            V[i] = np.linalg.lstsq(A, y)[0]
        elif r > 0:
            H = A.T @ A + np.diag(l2)
            v = V[i] = descend(H, H @ v - A.T @ y, v, l1)
    W = V[:, :n] / scale
    Z = V @ A.T
    G = ((sigmoid(Z) if task == "logistic" else Z) - y) @ X + lams[:, None] * (1 - r) * W
    off = np.where(W == 0, soft_threshold(G, lams[:, None] * r), G + lams[:, None] * r * np.sign(W))
    converged = (np.abs(off) <= 1e-6 * scale * np.linalg.norm(y)).all(1) & ~separable
    return Path(task, lams.copy(), r, W, V[:, n] / m**0.5 - W @ mean, converged, separable)


def descend(H: Matrix, g0: Vector, v0: Vector, l1: Vector) -> Vector:
    v, sign = v0.copy(), np.sign(v0)
    for _ in range(50 * len(v)):
        a = np.flatnonzero((sign != 0) | (l1 == 0))
        g = g0 + H @ (v - v0)
        d = -np.linalg.solve(H[np.ix_(a, a)] + np.diag(1e-14 * H.diagonal()[a] + 1e-30), (g + l1 * sign)[a])
        cross = np.flatnonzero((sign[a] * (v[a] + d) < 0) & (l1[a] > 0))
        if cross.size:
            t = -v[a][cross] / d[cross]
            v[a] += t.min() * d
            v[a[cross[t.argmin()]]] = sign[a[cross[t.argmin()]]] = 0
            continue
        v[a] += d
        g = g0 + H @ (v - v0)
        excess = np.abs(g) - l1
        excess[a] = 0
        if excess.max() <= 1e-15 * (np.abs(v).sum() + 1):
            break
        sign[excess.argmax()] = -np.sign(g[excess.argmax()])
    return v


def newton(A: Matrix, y: Vector, v: Vector, l1: Vector, l2: Vector) -> Vector:
    def cost(v: Vector) -> float:
        return log_losses(y, A @ v).sum() + l1 @ np.abs(v) + l2 @ v**2 / 2

    for _ in range(100):
        p = sigmoid(A @ v)
        d = descend((A.T * (p * (1 - p))) @ A + np.diag(l2), A.T @ (p - y) + l2 * v, v, l1) - v
        before = cost(v)
        while (after := cost(v + d)) > before * (1 + 1e-12):
            d /= 2
        v = v + d
        if before - after < 1e-11:
            break
    return v
