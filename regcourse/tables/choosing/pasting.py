"""The chosen model in scikit-learn's terms, fitted or as code. A learner's text enters code only through repr."""

import textwrap
from pprint import pformat
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LassoLars

from ...solvers.convert import sklearn_model, sklearn_params
from .columns import MAX_CATEGORIES
from .plan import Plan
from .search import Search
from .splitting import SEED, TEST_SHARE, SplitRule

FEATURES = "numbers + pairs + categories"
TEMPLATE = """\
import numpy as np
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.{module} import {model_name}
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder, StandardScaler

import regcourse as rc

{reading}
target = {target!r}
numbers = {numbers}
pairs = {pairs}  # text with two values
categories = {categories}  # other text

{rows}
{split}

fill = SimpleImputer(keep_empty_features=True)
zero_or_one = make_pipeline(OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=np.nan), fill)
one_hot = OneHotEncoder(handle_unknown="infrequent_if_exist", max_categories={most}, sparse_output=False)
model = make_pipeline(
    ColumnTransformer([("numbers", fill, numbers), ("pairs", zero_or_one, pairs), ("categories", one_hot, categories)]),
    StandardScaler(),
{model},
)
model.fit(X_train, y_train)
print("Test score:", model.score(X_test, y_test))
# For new rows: model.predict(rc.read_table("new.csv", like=table[numbers + pairs + categories]))
"""


def stock_model(plan: Plan, found: Search) -> Any:
    """The unfitted scikit-learn model that arrives at the chosen weights."""
    m, l1_ratio, kept = len(plan.train), found.path.l1_ratio, found.path.w[found.best] != 0
    if found.task == "linear" and l1_ratio == 1 and found.lam > 0 and kept.any():
        X = found.prepare.transform(plan.train)[:, kept]
        if np.linalg.cond(X) > 200:  # on columns this alike, Lasso is still far off after a million passes
            return LassoLars(**sklearn_params(found.lam, m, "linear", 1), max_iter=100_000)
    if found.task == "logistic" and not kept.any():
        # saga stops as soon as every weight is 0, before it has fitted b. What is left is the base rate.
        return DummyClassifier()
    return sklearn_model(found.lam, m, found.task, l1_ratio)


def fitted_model(plan: Plan, found: Search) -> Any:
    """The minimum is known already, and scikit-learn can take minutes to find it again, so we hand it over."""
    model, w, b = clone(stock_model(plan, found)), found.path.w[[found.best]], found.path.b[[found.best]]
    model.n_features_in_ = w.size
    if not found.labels:
        model.coef_, model.intercept_ = w[0], b[0]
    elif isinstance(model, DummyClassifier):
        model.fit(None, [found.labels[int(label)] for label in plan.y_train])
    else:
        model.classes_ = np.unique(plan.target.values)
        sign = 1 if model.classes_[1] == found.labels[1] else -1  # its positive class is the one that sorts last
        model.coef_, model.intercept_ = sign * w, sign * b
    return model


def write_code(plan: Plan, found: Search, reading: str) -> str:
    """Code that follows `reading`, repeats the split, fits a pipeline named model, and prints its test score."""
    model = stock_model(plan, found)
    code = TEMPLATE.format(
        module="dummy" if isinstance(model, DummyClassifier) else "linear_model",
        model_name=type(model).__name__,
        model=textwrap.indent(repr(model).replace("=inf", "=np.inf"), "    "),
        reading=reading,
        target=plan.name,
        **{role: pformat(names, width=105, compact=True) for role, names in vars(plan.columns).items()},
        rows=rows_code(plan),
        split=split_code(plan),
        most=MAX_CATEGORIES,
    )
    unused = "" if plan.rule == SplitRule() else "from sklearn.model_selection import train_test_split\n"
    return code.replace(unused, "", 1)


def rows_code(plan: Plan) -> str:
    lines, target = ["rows = table.copy()"], plan.target
    for column, value in ((f"rows[{cell.column!r}]", cell.value) for cell in plan.wild):
        lines.append(f"{column} = {column}.mask({column} == {value!r})  # a wild cell")
    if len(target.values) < len(plan.table):
        lines.append("rows = rows.dropna(subset=[target])")
    lines.append("X, y = rows.drop(columns=target), rows[target]")
    if target.labels and target.recoded:
        lines.append(f"y = y.isin({target.recoded!r}).map({{False: {target.labels[0]!r}, True: {target.labels[1]!r}}})")
    return "\n".join(lines)


def split_code(plan: Plan) -> str:
    stratify = ", stratify=y" if plan.target.labels else ""
    if plan.rule == SplitRule():
        arguments = f"X, y, test_size={TEST_SHARE}, random_state={SEED}{stratify}"
        return f"X_train, X_test, y_train, y_test = train_test_split({arguments})"
    short = {repr(plan.columns.used): FEATURES, repr([*plan.columns.used, plan.name]): f"{FEATURES} + [target]"}
    arguments = ", ".join(
        f"{key}={short.get(repr(value), repr(value))}" for key, value in vars(plan.rule).items() if value
    )
    return (
        f"train, test = rc.split_rows(rows, {arguments}{stratify})\n"
        "X_train, X_test, y_train, y_test = X.iloc[train], X.iloc[test], y.iloc[train], y.iloc[test]"
    )
