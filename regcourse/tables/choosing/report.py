"""What a choice of λ means, in words: written once, then laid out as text or as HTML."""

import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from html import escape

import numpy as np
import pandas as pd

from ...formatting import number
from ...inputs import Matrix
from ...scores import score_and_loss
from ..messages import listing, quote
from .columns import MAX_CATEGORIES
from .groups import look_like_ids
from .plan import Plan
from .search import Search
from .suspects import giveaways
from .verdicts import verdicts


@dataclass(frozen=True)
class Report:
    title: str
    warnings: list[str]  # to read before the scores
    scores: pd.DataFrame
    findings: list[str]
    details: list[str]

    def as_text(self) -> str:
        bullets = "\n".join(textwrap.fill(f"- {line}", 110, subsequent_indent="  ") for line in self.details)
        warnings, findings = ([textwrap.fill(line, 110) for line in lines] for lines in (self.warnings, self.findings))
        return "\n\n".join([self.title, *warnings, self.scores.to_string(), *findings, bullets])

    def as_html(self, code: str) -> str:
        """No colours are set, so it suits any theme. The classes keep MathJax from reading $...$ as maths."""

        def each(tag: str, lines: list[str]) -> str:
            return "".join(f"<{tag}>{escape(line)}</{tag}>" for line in lines)

        return (
            '<div class="tex2jax_ignore mathjax_ignore" style="max-width: 60em">'
            f"<p>{each('b', [self.title])}</p>{each('p', self.warnings)}"
            f'<div style="overflow-x: auto">{self.scores.to_html(border=0)}</div>'
            f"{each('p', self.findings)}<ul>{each('li', self.details)}</ul>"
            f'<details><summary style="cursor: pointer">scikit-learn code to paste</summary>{each("pre", [code])}'
            "</details></div>"
        )


def summarize(plan: Plan, found: Search, z: Matrix, place: Callable[[int], str], notes: list[str]) -> Report:
    """z holds the test rows' decision values from the three models. `place` says where a learner can find a row."""
    goal, ratio = repr(found.target), found.path.l1_ratio
    if found.labels:
        goal = f"whether {goal} is {found.labels[1]!r} rather than {found.labels[0]!r}"
    penalty = {0.0: "ridge", 1.0: "lasso"}.get(ratio, f"elastic net (l1_ratio {ratio:g})")
    wild = [
        f"Check {place(cell.position)}: {cell.column!r} is {quote(cell.value)}, while its other values lie between "
        f"{quote(cell.low)} and {quote(cell.high)}. It was treated as a gap. If it is right, add use=[{cell.column!r}]."
        for cell in plan.wild
    ]
    return Report(
        f"Predicting {goal}: {found.task} regression, {penalty} penalty, λ = {number(found.lam)}",
        wild if len(wild) <= 5 else [*wild[:5], f"{len(wild) - 5:,} more such cells were treated as gaps."],
        score_table(plan, found, z),
        verdicts(plan, found, z) + cautions(plan, found),
        [*details(plan, found), *notes, "To change the choice of columns, name them in use=[...] or leave_out=[...]."],
    )


def score_table(plan: Plan, found: Search, z: Matrix) -> pd.DataFrame:
    score, loss, form, guess = (
        ("accuracy", "log-loss", ".1%", "most common class") if found.labels else ("R²", "RMSE", "z.3f", "mean")
    )
    pair, table = [found.best, 0], {}
    results = {
        "cross-validated": (found.cv_score[pair], found.cv_loss[pair]),
        "test": score_and_loss(found.task, plan.y_test, z),
    }
    for rows, (scores, losses) in results.items():
        table[f"{rows} {score}"] = [*(format(value, form).replace("-", "−") for value in scores), "–"][:3]
        table[f"{rows} {loss}"] = [*map(number, losses if found.labels else np.sqrt(losses)), "–"][:3]
    return pd.DataFrame(
        table, [f"chosen, λ = {number(found.lam)}", "no regularization, λ = 0", f"baseline: always the {guess}"]
    )


def cautions(plan: Plan, found: Search) -> list[str]:
    said = []
    if leaks := giveaways(plan.train, plan.y_train, plan.columns, found.task):
        said.append(
            f"Check {listing(leaks)}: {'each' if leaks[1:] else 'it'} is almost a copy of the target. If a column "
            "is computed from the target, or is known only later, the scores are too good. "
            f"Then add leave_out={leaks[:12]!r}."
        )
    for name in look_like_ids(plan.train[plan.columns.categories], plan.y_train)[:1]:
        said.append(
            f"Rows with the same {name!r} have a similar target. If each value is one person or thing, and you will "
            f"predict for new ones, the scores are too good. Then add split={name!r}."
        )
    if found.path.separable[0]:
        said.append(
            "The training classes are separable, wholly or in part (a text value seen in one class only is enough). "
            "So at λ = 0 the cost has no minimum, and its scores are from where the solver stopped."
        )
    if found.best == 1:
        said.append("The chosen λ is the smallest tried above 0, so this table needs almost no penalty.")
    if found.best == len(found.lams) - 1:
        said.append("The chosen λ is the largest tried. The model is flat there, so a larger one would change nothing.")
    if found.labels and (rare := min(plan.y_train.mean(), 1 - plan.y_train.mean())) < 0.1:
        said.append(
            f"One class is rare ({rare:.1%} of the rows), so even the baseline has a high accuracy. Compare log-losses."
        )
    if not found.labels and (count := plan.target.values.nunique()) <= 10:
        said.append(
            f"The target takes only {count} values, which were read as quantities. If they are codes for classes, "
            f"predict one against the rest, as in positive={quote(plan.target.values.mode()[0])}. "
            "If one of them means that the value is unknown, give it to read_table in gaps=[...]."
        )
    return said


def details(plan: Plan, found: Search) -> list[str]:
    """What was done with the rows and the columns."""
    roles, w = plan.columns, found.path.w[found.best]
    largest = np.argsort(-np.abs(w).round(10), kind="stable")[:5]
    weights = ", ".join(f"{found.names[j]!r} {'+' if w[j] > 0 else ''}{number(w[j])}" for j in largest if w[j])
    zeros = f" Exactly 0: {np.sum(w == 0):,} of {len(w):,}." if found.path.l1_ratio else ""
    gaps = (plan.train.isna().any() | plan.test.isna().any()).to_dict()
    crowded = [name for name in roles.categories if plan.train[name].nunique(dropna=False) >= MAX_CATEGORIES]
    groups = {
        "Used as numbers": roles.numbers,
        "Used as categories": roles.pairs + roles.categories,
        "Gaps filled with the training mean": [name for name in roles.numbers if gaps[name]],
        "Coded as 0 or 1, with gaps filled by the mean of those codes": [name for name in roles.pairs if gaps[name]],
        "Gaps kept as a category of their own": [name for name in roles.categories if gaps[name]],
        "Rarer values grouped as (other)": crowded,
    }
    for name, why in roles.left_out.items():
        groups.setdefault(f"Left out ({why})", []).append(name)
    return [
        plan.notes[0],
        f"Rows: {len(plan.train):,} to train on and to choose λ by {len(plan.folds)}-fold cross-validation (the lowest "
        f"{'log-loss' if found.labels else 'MSE'} wins), and {len(plan.test):,} kept for the test.",
        f"Largest weights, per standard deviation: {weights or 'none'}.{zeros}",
        *(f"{heading}: {listing(names)}." for heading, names in groups.items() if names),
        *plan.notes[1:],
    ]
