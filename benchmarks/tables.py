"""choose_lambda beside GridSearchCV over the same pipeline, grid and folds: python benchmarks/tables.py [ROWS ...]

Each run of choose_lambda has a process of its own, so that its peak memory is its own. Linux and macOS only.
"""

import argparse
import multiprocessing
import resource
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline

from regcourse import sklearn_params
from regcourse.tables.choosing import choose_lambda
from regcourse.tables.columns import preparation
from regcourse.tables.planning import make_plan


def made_table(rows: int, task: str) -> pd.DataFrame:
    """50 columns to learn from: 47 of correlated numbers with 1% gaps, and 3 of text."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(rows, 47)) + rng.normal(size=(rows, 1))
    z = X @ rng.normal(0, 0.2, 47) + rng.normal(0, 2, rows)
    X[rng.random(X.shape) < 0.01] = np.nan
    table = pd.DataFrame(X).add_prefix("x")
    for kinds in (2, 3, 5):
        table[f"text{kinds}"] = rng.choice(list("pqrst"[:kinds]), rows)
    z += table["text3"] == "p"
    return table.assign(y=z if task == "linear" else np.where(z > 0, "yes", "no"))


def ours(rows: int, task: str) -> tuple[float, float, float, list[float]]:
    table = made_table(rows, task)
    start = time.perf_counter()
    choice = choose_lambda(table, "y")
    seconds = time.perf_counter() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    return seconds, peak, choice.test_score, choice.search.lams.tolist()


def grid_search(rows: int, task: str, lams: list[float]) -> tuple[float, float]:
    """scikit-learn's default solvers and tolerances, on every core. Reading and planning are not timed here."""
    plan = make_plan(made_table(rows, task), "y")
    if task == "linear":
        model, grid, scoring = Ridge(), {"model__alpha": lams}, "neg_mean_squared_error"
    else:
        model, scoring = LogisticRegression(), "neg_log_loss"
        settings = (sklearn_params(lam, len(plan.train), task) for lam in lams)
        grid = [{f"model__{name}": [value] for name, value in setting.items()} for setting in settings]
    pipeline = Pipeline([*preparation(plan.columns).steps, ("model", model)])
    start = time.perf_counter()
    found = GridSearchCV(pipeline, grid, scoring=scoring, cv=plan.folds, n_jobs=-1).fit(plan.train, plan.y_train)
    return time.perf_counter() - start, found.best_estimator_.score(plan.test, plan.y_test)


def alone(function: Callable[..., Any], *arguments: Any) -> Any:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", type=int, nargs="*", default=[10_000, 100_000])
    sizes = parser.parse_args().rows
    print("| task | rows × 50 columns | `choose_lambda` | peak memory | `GridSearchCV` | speed-up | test scores |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    cases = [(rows, task) for task in ("linear", "logistic") for rows in sizes]
    # These all come first, as a new process starts with its parent's peak memory.
    results = [alone(ours, *case) for case in cases]
    for (rows, task), (seconds, peak, score, lams) in zip(cases, results, strict=True):
        their_seconds, their_score = grid_search(rows, task, lams)
        print(
            f"| {task} | {rows:,} | {seconds:.1f} s | {peak:.0f} MB | {their_seconds:.1f} s "
            f"| {their_seconds / seconds:.1f}x | {score:.4f}, {their_score:.4f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
