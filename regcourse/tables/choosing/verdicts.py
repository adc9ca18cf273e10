"""Whether the chosen model beats the baseline and λ = 0, and how sure that is."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ...inputs import Matrix
from ...scores import row_losses, score_and_loss
from .plan import Plan
from .search import Search

WORTHWHILE = 0.02  # a smaller share off the MSE or log-loss is no gain to speak of
ENOUGH = 20  # test rows, or groups of them, to tell whether a model is of use
CHOSEN, UNREGULARIZED, BASELINE = range(3)


class Lead(NamedTuple):
    """Where the chosen model's loss is below a rival's."""

    on_test: bool
    on_folds: bool
    sure_on_folds: bool
    clear: bool  # on both, and beyond luck. The folds chose λ, so they cannot vouch for it alone


def find_lead(losses: Matrix, rival: int, is_test: np.ndarray, blocks: np.ndarray) -> Lead:
    """losses has a row for each of the three models, and a column for each row that they were not trained on."""

    def leads(rows: np.ndarray) -> bool:
        return bool(losses[CHOSEN, rows].mean() < (1 - WORTHWHILE) * losses[rival, rows].mean())

    def beyond_luck(rows: np.ndarray | slice) -> bool:  # rows of one block are not separate evidence
        saved = pd.Series(losses[rival, rows] - losses[CHOSEN, rows]).groupby(blocks[rows]).sum()
        return bool(saved.mean() > 2 * saved.sem())

    on_test, on_folds = leads(is_test), leads(~is_test)
    return Lead(on_test, on_folds, on_folds and beyond_luck(~is_test), on_test and on_folds and beyond_luck(np.s_[:]))


def verdicts(plan: Plan, found: Search, z: Matrix) -> list[str]:
    """z holds the test rows' decision values from the chosen model, from λ = 0 and from the baseline."""
    held_out = np.vstack([found.held_out, np.full(len(found.held_rows), z[BASELINE, 0])])
    losses = row_losses(found.task, np.append(plan.y_train[found.held_rows], plan.y_test), np.hstack([held_out, z]))
    blocks = np.append(plan.train_blocks[found.held_rows], plan.test_blocks)
    if plan.rule.time:  # neighbours in a series are alike, so it counts as a few long stretches
        blocks = 6 * (blocks - blocks.min()) // (np.ptp(blocks) + 1)
    is_test, (scores, _) = np.arange(len(blocks)) >= len(found.held_rows), score_and_loss(found.task, plan.y_test, z)
    return [
        against_baseline(plan, scores, find_lead(losses, BASELINE, is_test, blocks)),
        against_zero(found, scores, find_lead(losses, UNREGULARIZED, is_test, blocks)),
    ]


def against_baseline(plan: Plan, scores: np.ndarray, lead: Lead) -> str:
    classes, count = plan.target.labels, len(np.unique(plan.test_blocks))
    kind = "row" if count == len(plan.test) else "date" if plan.rule.time else "group"
    few = f"only {count} {kind}{'s' * (count > 1)} to test on"
    if not lead.on_test and lead.sure_on_folds:
        said = "The model is no better than the baseline on the test rows, though it is in cross-validation."
        said += " The test rows differ from the rest, or a few extreme ones decide their score."
    elif not lead.on_test:
        nothing = ": it found little or nothing of use in these columns."
        said = "The model is no better than the baseline" + (" on the test rows." if count < ENOUGH else nothing)
    elif not classes and scores[CHOSEN] <= 0:
        said = "The model is of no use on the test rows: its R² is below 0, so their own mean would fit them better."
    elif classes and plan.rule.time and scores[CHOSEN] <= max(plan.y_test.mean(), 1 - plan.y_test.mean()):
        said = "The model is of no use on the test rows: always guessing their own most common class is as accurate."
    elif not lead.clear:
        said = "The model does better than the baseline on the test rows, but that could be luck."
    elif classes and scores[CHOSEN] <= scores[BASELINE]:
        return "The model gives better probabilities than the baseline (a lower log-loss), but is no more accurate."
    else:
        return "The model beats the baseline." + (f" With {few}, its test score is not exact." if count < 10 else "")
    return f"There are too few test rows to tell whether the model is of use: {few}. {said}" if count < ENOUGH else said


def against_zero(found: Search, scores: np.ndarray, lead: Lead) -> str:
    loss = "log-loss" if found.labels else "RMSE"
    if found.lam == 0:
        return "Regularizing gained nothing: cross-validation did best with none, at λ = 0."
    if not lead.on_test:
        return f"Regularizing gained nothing: on the test rows, λ = 0 has about the same {loss}, or less."
    if not lead.on_folds:
        return "Regularizing gained almost nothing in cross-validation, so its better test result may be luck."
    if found.labels and scores[CHOSEN] <= scores[UNREGULARIZED]:
        sure = "" if lead.clear else ", though that could be luck"
        return f"Regularizing gained nothing in accuracy. It did give better probabilities (a lower log-loss){sure}."
    if not found.labels and scores[CHOSEN] <= 0:
        return "Regularizing made a bad model less bad: λ = 0 is even worse."
    if lead.clear:
        return f"Regularizing helped: the {loss} is lower than at λ = 0, in cross-validation and on the test rows."
    return f"Regularizing may have helped: the {loss} is lower than at λ = 0, but that could be luck."
