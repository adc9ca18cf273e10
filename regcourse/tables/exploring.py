"""The live view of a learner's table. Like the search behind it, it never looks at the test rows."""

from typing import Any

from ..live import Live
from ..scene import Scene, number
from ..style import MODEL, TRAIN, VALIDATION
from ..views import panels
from ..views.common import PENALTIES
from .planning import Table, make_plan
from .searching import search


def explore(table: Table, target: str, **overrule: Any) -> Live:
    """Drag λ and watch the predictions, the weights and the scores. Takes the keywords of choose_lambda's columns."""
    plan = make_plan(table, target, **overrule)

    def draw(l1_ratio: float) -> Scene:
        found = search(plan, l1_ratio)
        scene = Scene(f"Predicting {panels.brief(found.target, 36)}", found.lams, start=found.best, results=found)
        left, middle, right = scene.axes
        if found.labels:
            classes = [str(label) for label in found.labels]
            base_rate = plan.y_train.mean()
            panels.probabilities(scene, left, found.y_shown, found.predictions_shown, classes, base_rate, "held-out")
        else:
            rows = {"held-out rows": (found.y_shown, found.predictions_shown, VALIDATION)}
            panels.predictions(scene, left, found.target, rows)
        panels.weights(scene, middle, found.path, found.names)
        scores = {
            "train": (found.train_score, found.train_loss, TRAIN),
            "folds": (found.cv_score, found.cv_loss, VALIDATION),
        }
        x = panels.scores(scene, right, found.task, "", scores, f"Scores (★ chosen λ: {number(found.lam)})")
        right.plot(x[found.best], 0.04, "*", color=MODEL["color"], ms=10, transform=right.get_xaxis_transform())
        return scene

    return Live(draw, l1_ratio=PENALTIES)
