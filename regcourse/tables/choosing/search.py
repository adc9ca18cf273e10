"""Cross-validate a grid of λ. Nothing here looks at the test rows."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline

from ...costs import sigmoid
from ...experiments.features import scaler
from ...experiments.grids import search_grid
from ...experiments.split import Split
from ...experiments.sweeps import validate
from ...inputs import Matrix, Vector, as_l1_ratio
from ...scores import score_and_loss
from ...solvers import FitPath, fit, fit_path
from ..messages import progress
from .columns import feature_names, preparation
from .plan import Plan
from .splitting import Rows

ROWS_SHOWN = 300


@dataclass(frozen=True, repr=False)
class Search:
    """A score is R² or accuracy, and a loss is the MSE or log-loss. Each has one value per λ."""

    task: str
    target: str
    labels: tuple[Any, Any] | None  # (negative, positive)
    names: list[str]  # of the features
    lams: Vector
    best: int  # where the chosen λ is in lams
    prepare: Pipeline  # fitted on all the training rows, as is path
    path: FitPath
    train_score: Vector
    train_loss: Vector
    cv_score: Vector
    cv_loss: Vector
    held_rows: np.ndarray  # the training rows that some fold holds out: all but the first of a series
    held_out: Matrix  # their decision values in that fold, at the chosen λ and at λ = 0
    y_shown: Vector
    predictions_shown: Matrix  # values or probabilities, each from the fold that did not train on that row

    @property
    def lam(self) -> float:
        return float(self.lams[self.best])


def prepared_fold(X: Matrix, gaps: np.ndarray, plan: Plan, kept: Rows, held: Rows) -> Split:
    """A fold fills the gaps and standardizes afresh, so that the rows it holds out have no say in either."""
    rows, known = X[kept], ~gaps[kept]
    means = rows.sum(axis=0, where=known) / known.sum(axis=0).clip(1)
    np.copyto(rows, means, where=~known)
    standardize, y = scaler(rows, noise=1e-10), plan.y_train
    rows[:] = standardize(rows)  # in place, to save memory
    scored = standardize(np.where(gaps[held], means, X[held]))
    return Split(rows, y[kept], scored, y[held], plan.target.task, scale=False)


def settle(path: FitPath, cv_loss: Vector, X: Matrix, y: Vector) -> int:
    """The place of the lowest loss among the λ that have a minimum. Its rough fit in the path becomes the exact one."""
    for i in np.argsort(cv_loss, kind="stable").tolist():
        if not path.converged[i] and not path.separable[i]:
            exact = fit(X, y, path.lams[i], path.task, path.l1_ratio)
            path.w[i], path.b[i] = exact.w, exact.b
            path.converged[i], path.separable[i] = exact.converged, exact.separable
        if path.converged[i]:
            break
    return i


def search(plan: Plan, l1_ratio: float = 0.0) -> Search:
    """Fit every λ on all the training rows and on each fold. One plan serves any number of searches."""
    l1_ratio, task, y = as_l1_ratio(l1_ratio), plan.target.task, plan.y_train
    work = len(y) * len(plan.columns.used) * max(1, len(plan.columns.used) / 100)
    with progress(plan.folds, "Cross-validating", len(plan.folds), work) as folds:
        prepare = preparation(plan.columns.numbers, plan.columns.pairs, plan.columns.categories)
        X = prepare.fit_transform(plan.train[plan.columns.used])
        lams = search_grid(X, y, l1_ratio, task)
        path = fit_path(X, y, lams, task, l1_ratio, rough=True)
        train_score, train_loss = score_and_loss(task, y, path.raw_score(X))
        filled = plan.train[plan.columns.numbers + plan.columns.pairs]  # the first columns of X
        gaps = np.pad(filled.isna().to_numpy(bool), [(0, 0), (0, X.shape[1] - filled.shape[1])])
        splits = (prepared_fold(X, gaps, plan, *fold) for fold in folds)
        z = np.hstack([results.z for results in validate(splits, lams, l1_ratio, rough=True)])

    held = np.concatenate([held for _, held in plan.folds])
    cv_score, cv_loss = score_and_loss(task, y[held], z)
    best = settle(path, cv_loss, X, y)
    shown = np.argsort(held)[:: -(-len(held) // ROWS_SHOWN)]
    return Search(
        task=task,
        target=plan.name,
        labels=plan.target.labels,
        names=feature_names(plan.columns, prepare),
        lams=lams,
        best=best,
        prepare=prepare,
        path=path,
        train_score=train_score,
        train_loss=train_loss,
        cv_score=cv_score,
        cv_loss=cv_loss,
        held_rows=held,
        held_out=z[[best, 0]],
        y_shown=y[held[shown]],
        predictions_shown=sigmoid(z[:, shown]) if task == "logistic" else z[:, shown],
    )
