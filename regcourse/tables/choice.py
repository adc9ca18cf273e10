"""choose_lambda and its result: the one place where reading/ and choosing/ meet."""

import copy
from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import FunctionTransformer

from ..scores import score_and_loss
from .choosing.pasting import fitted_model, write_code
from .choosing.plan import Plan, make_plan
from .choosing.report import summarize
from .choosing.search import Search, search
from .limits import check_table
from .messages import brief_errors, listing, printable, show
from .origin import Origin, find_origin
from .reading import Table, load, load_like
from .reading.cleaning import formats_of


@brief_errors
def choose_lambda(
    table: Table,
    target: str,
    l1_ratio: float = 0.0,
    *,
    use: str | Iterable[str] = (),
    leave_out: str | Iterable[str] = (),
    positive: Any = None,
    task: str | None = None,
    split: str | None = None,
) -> "Choice":
    """Choose λ by cross-validation for predicting the column `target` of a file or DataFrame, then test it once.

    l1_ratio   0 is ridge, 1 is the lasso, and between them is the elastic net.
    use        columns to keep as they are, though they look like ids, dates or free text, or hold a wild cell.
    leave_out  columns to ignore.
    positive   the class (or a list of classes) to predict, against all the others.
    task       "linear" treats a target of just two numbers as a quantity.
    split      "random", "time", or the column of ids or dates to split by, in place of what the rows suggest.
    """
    plan = plan_for(table, target, use=use, leave_out=leave_out, positive=positive, task=task, split=split)
    return Choice(table, plan, search(plan, l1_ratio))


def plan_for(table: Table, target: str, **keywords: Any) -> Plan:
    """Read or clean the table, and settle its rows and columns. The keywords are choose_lambda's."""
    if isinstance(table, pd.DataFrame):
        if table.empty:
            raise ValueError("The table is empty. Check the step that made it.")
        check_table(len(table), table.shape[1] - 1)  # before cleaning, which takes a while
    return make_plan(load(table), target, **keywords)


class Choice:
    """The chosen model. Its scores are R² or accuracy on the test rows, and it displays as a report."""

    def __init__(self, source: Table, plan: Plan, found: Search) -> None:
        self.plan, self.search, self._from_file = plan, found, not isinstance(source, pd.DataFrame)
        self.task, self.lam, self.labels, self.left_out = found.task, found.lam, found.labels, plan.columns.left_out
        self.weights = pd.Series(found.path.w[found.best], found.names, name="weight per standard deviation")

        # The one use of the test rows: they are predicted by the chosen model, by λ = 0, and by no model.
        X, mean = found.prepare.transform(plan.test[plan.columns.used]), plan.y_train.mean()
        baseline = np.full(len(X), np.log(mean / (1 - mean)) if self.task == "logistic" else mean)
        z = np.vstack([found.path.raw_score(X)[[found.best, 0]], baseline])
        scores, _ = score_and_loss(self.task, plan.y_test, z)
        self.test_score, self.unregularized_score, self.baseline_score = scores.tolist()
        printed = source.attrs.get("notes", []) if isinstance(source, pd.DataFrame) else []  # by read_table
        notes = [note for note in plan.table.attrs["notes"] if note not in printed]
        self._report = summarize(plan, found, z, self._place, notes)

    @cached_property
    def _origin(self) -> Origin:
        return find_origin(self.plan.table, self._from_file)

    def _place(self, position: int) -> str:
        lines = self._origin.lines
        row = f"row {position if self._from_file else self.plan.table.index[position]} of the table"
        return row if lines is None else f"line {lines[position]} of the file ({row})"

    @property
    def code(self) -> str:
        """A script that reads the table, splits it in the same way, and fits this model with scikit-learn."""
        return printable(write_code(self.plan, self.search, self._origin.code))

    @brief_errors
    def predict(self, new: Table, **options: Any) -> np.ndarray:
        """The target for each row of a file or DataFrame, read as the first table was. The options are read_table's."""
        pipeline = self.to_sklearn()
        return pipeline[1:].predict(read_new_rows(new, **pipeline["read"].kw_args, say_all=True, **options))

    def to_sklearn(self) -> Pipeline:
        """A fitted pipeline that predicts the target from the table's other columns."""
        plan, roles = self.plan, self.plan.columns
        first = plan.table[roles.used]
        seen = {name: set(plan.train[name].dropna().tolist()) for name in roles.pairs + roles.categories}
        ranges = plan.train[roles.numbers].astype(float).agg(["min", "max"]) if roles.numbers else pd.DataFrame()
        attrs = first.attrs | {"columns": list(plan.table), "target": plan.name}
        known = {"forms": formats_of(first), "first": attrs, "seen": seen, "ranges": ranges}
        read, prepare = FunctionTransformer(read_new_rows, kw_args=known), copy.deepcopy(self.search.prepare)
        return Pipeline([("read", read), *prepare.steps, ("model", fitted_model(plan, self.search))])

    def __repr__(self) -> str:
        return printable(self._report.as_text())

    def _repr_html_(self) -> str:
        return self._report.as_html(self.code)


def read_new_rows(
    new: Table, forms: dict, first: dict, seen: dict, ranges: pd.DataFrame, say_all: bool = False, **options: Any
) -> pd.DataFrame:
    """The pipeline's first step. It prints the values that the model has not met, for which it can only guess."""
    rows = load_like(new, forms, first, **options)
    if rows.empty:
        raise ValueError("There are no rows to predict for. Check the step that made them.")
    notes = [note for note in rows.attrs.pop("notes") if say_all or "became gaps" in note]
    for name, values in seen.items():
        if unknown := [value for value in rows[name].dropna().unique().tolist() if value not in values]:
            notes.append(f"Column {name!r}: {listing(unknown, 5)} is new to the model, which has no weight for it.")
    for name, (low, high) in ranges.items():
        if len(far := rows[name][(rows[name] - (low + high) / 2).abs() > 1.5 * (high - low)].unique()):
            notes.append(f"Column {name!r}: {listing(far, 5)} is new to the model, which saw only {low:g} to {high:g}.")
    show(notes)
    return rows
