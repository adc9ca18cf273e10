"""The panels that the lessons share: the fit, the weights and the scores."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from ..costs import sigmoid
from ..experiments import Sweep
from ..inputs import Matrix, Vector
from ..models import Path
from ..scene import Scene, number
from ..split import Split
from ..style import CLASSES, GUIDE, MODEL, TEST, TRAIN, TRUTH, Look
from . import marks
from .marks import Series, frame, span

MOST_NAMES = 9  # that fit in a panel of weights
MOST_DOTS = 150  # more would only add bytes


def named(name: str, unit: str) -> str:
    return name if unit in ("", name) else unit if name in unit else f"{name} ({unit})"


def brief(name: str, letters: int = 28) -> str:
    """A user's name for something, on one line that fits a panel."""
    name = " ".join(name.split())
    return name if len(name) <= letters else name[: letters - 9] + "…" + name[-8:]


def backdrop(data: Split) -> Matrix:
    """The inputs at which a fit is drawn: a line of them for one input, a square for two."""
    raw = np.vstack([data.raw_train, data.raw_test])
    if raw.shape[1] == 1:
        return np.linspace(raw.min(), raw.max(), 121)[:, None]
    x, y = np.meshgrid(*(np.linspace(*span(column, 0.04), 36) for column in raw.T))
    return np.column_stack([x.ravel(), y.ravel()])


def fit(scene: Scene, ax: Axes, run: Sweep) -> None:
    """The best picture of a fit that its number of inputs allows."""
    data, inputs = run.data, len(run.data.names)
    if (data.task, inputs) in (("linear", 1), ("logistic", 2)):
        shape(scene, ax, data, run.path.raw_score(data.columns(backdrop(data))))
    elif data.task == "linear":
        groups = {"train": (data.y_train, run.train.z, TRAIN), "test": (data.y_test, run.test.z, TEST)}
        predictions(scene, ax, named(data.target, data.unit), groups)
    else:
        probabilities(scene, ax, data.y_test, sigmoid(run.test.z), data.classes, data.y_train.mean())


def shape(scene: Scene, ax: Axes, data: Split, z: Matrix, title: str = "") -> None:
    """The curve or the boundary whose raw scores on the backdrop are z."""
    if data.task == "logistic":
        boundary(scene, ax, data, z)
    else:
        points(scene, ax, data, title or "The fit")
        marks.curve(scene, ax, backdrop(data)[:, 0], z, MODEL)


def points(scene: Scene, ax: Axes, data: Split, title: str, test: bool = True, margin: float = 0.15) -> None:
    """One input against the target, with the truth if it is known."""
    x, y = backdrop(data), np.concatenate([data.y_train, data.y_test])
    frame(ax, data.names[0], span(x, 0.03), named(data.target, data.unit), span(y, margin))
    scene.heading(ax, title)
    key = {"━ fit": MODEL["color"], "● train": TRAIN["color"]}
    if test:
        step = -(-len(data.y_test) // 60)
        ax.plot(data.raw_test[::step], data.y_test[::step], "x", color=TEST["color"], ms=3, mew=0.7, alpha=0.75)
        key["× test"] = TEST["color"]
    ax.plot(data.raw_train, data.y_train, "o", color=TRAIN["color"], ms=5 if len(data.y_train) < 60 else 2.2, mew=0)
    if data.truth:
        ax.plot(x, data.truth(x), **TRUTH)
        key["- - truth"] = TRUTH["color"]
    scene.key(ax, key)


def boundary(scene: Scene, ax: Axes, data: Split, z: Matrix) -> None:
    grid = backdrop(data)
    x, y = np.unique(grid[:, 0]), np.unique(grid[:, 1])
    z = z.reshape(-1, len(y), len(x))
    frame(ax, data.names[0], (x[0], x[-1]), data.names[1], (y[0], y[-1]))
    for label, look in enumerate(CLASSES):
        ax.plot(*data.raw_train[data.y_train == label].T, linestyle="", ms=4.5, mew=0.4, mec="white", **look)
        for sure in 0.7, 0.9:
            level = np.log(sure / (1 - sure))
            marks.shade_above(scene, ax, x, y, z if label else -z, level, color=look["color"], alpha=0.16)
    marks.contour_lines(scene, ax, x, y, z, [0], **MODEL)
    scene.heading(ax, "The boundary")
    key = {f"● {data.classes[0]}": CLASSES[0]["color"], f"▲ {data.classes[1]}": CLASSES[1]["color"]}
    if data.truth:
        truth = data.truth(grid).reshape(z.shape[1:])
        ax.contour(x, y, truth, [0], colors=TRUTH["color"], linewidths=TRUTH["linewidth"], linestyles="dashed")
        key["- - truth"] = TRUTH["color"]
    scene.key(ax, key)
    scene.heading(ax, "pale: over 70% sure, dark: over 90%")


def predictions(scene: Scene, ax: Axes, target: str, groups: dict[str, tuple[Vector, Matrix, Look]]) -> None:
    """Predicted against actual values, for each named group of rows. The first group's dots are the largest."""
    low, high = limits = span(np.concatenate([y for y, _, _ in groups.values()]), 0.12)
    frame(ax, f"actual {brief(target, 22)}", limits, f"predicted {brief(target, 22)}", limits)
    ax.plot(limits, limits, **GUIDE)
    scene.heading(ax, "Predicted against actual")
    key, outside = {}, np.zeros(len(scene.stops), int)
    for (name, (y, z, look)), size, dot in zip(groups.items(), (4.5, 2.6), "●•", strict=False):
        marks.dots(scene, ax, y[:MOST_DOTS], np.clip(z[:, :MOST_DOTS], low, high), look, size, alpha=0.8)
        key[f"{dot} {name}"] = look["color"]
        outside += np.sum((z < low) | (z > high), axis=1)
    scene.key(ax, key)
    scene.heading(ax, [f"{count} off the scale, held at its edge" if count else "" for count in outside])


def histogram(scene: Scene, ax: Axes, y: Vector, values: Matrix, centres: Vector, classes: Sequence[str]) -> None:
    """Class 1 above the line and class 0 below. The end bars take in all values beyond them."""
    bins = np.digitize(values, (centres[1:] + centres[:-1]) / 2)
    for label, look in enumerate(CLASSES):
        counts = np.array([np.bincount(row[y == label], minlength=len(centres)) for row in bins])
        share = 100 * counts / max(np.sum(y == label), 1)
        marks.segments(scene, ax, centres, 0, centres, share if label else -share, color=look["color"], linewidth=5.5)
        words = f"truly {brief(classes[label], 18)}"
        ax.text(0.02, 0.02 + 0.94 * label, words, color=look["color"], transform=ax.transAxes)
    ax.axhline(0, **GUIDE)
    ax.set_yticks([-100, -50, 0, 50, 100], ["100", "50", "0", "50", "100"])
    ax.set_ylim(-122, 122)


def probabilities(
    scene: Scene, ax: Axes, y: Vector, f: Matrix, classes: Sequence[str], base_rate: float, rows: str = "test"
) -> None:
    frame(ax, f"probability of {brief(classes[1], 16)}", (-0.04, 1.04), "% of the class", None)
    histogram(scene, ax, y, f, np.linspace(0, 1, 21), classes)
    ax.plot([base_rate] * 2, [-104, 104], **TRUTH)
    scene.heading(ax, f"Probabilities ({rows} rows)")
    scene.heading(ax, [f"from {row.min():.2f} to {row.max():.2f}" for row in f])
    scene.heading(ax, f"- - base rate {base_rate:.2f}", color=TRUTH["color"])


def weight_scale(w: Matrix, scale: Matrix) -> tuple[Matrix, Vector, list[str], str]:
    """Where to draw w on an axis that suits `scale`, with that axis's ticks and name.

    An overfitted model's weights can be a million times a good one's. To show both, the axis is then squeezed.
    """
    largest = np.abs(scale).max(axis=1)
    top = float(largest.max()) or 1.0
    modest = np.quantile(largest[largest > 0].tolist() or [1.0], 0.3)
    if top < 60 * modest:
        power = 10 ** np.floor(np.log10(top))
        ticks = np.array([-1, -0.5, 0, 0.5, 1]) * power * next(k for k in (1, 2, 3, 4, 6, 10) if 1.1 * k * power > top)
        return w, ticks, [marks.short(tick) for tick in ticks], "weight"
    unit = 10 ** np.floor(np.log10(modest) + 0.3)
    decades = int(min(np.ceil(np.log10(top / unit)), 4))
    sizes = unit * 10.0 ** np.arange(decades, 0, -1)
    ticks = np.concatenate([-sizes, [0], sizes[::-1]])
    labels = [marks.short(tick) for tick in ticks]
    return np.arcsinh(w / unit), np.arcsinh(ticks / unit), labels, "weight (squeezed scale)"


def weight_readouts(scene: Scene, ax: Axes, w: Matrix, separable: Sequence[bool] | np.ndarray, zeros: bool) -> None:
    largest = np.abs(w).max(axis=1)
    scene.heading(ax, [f"largest size: {number(size)}" for size in largest])
    notes = [f"{np.sum(row == 0)} of {len(row)} are exactly 0" if zeros else "" for row in w]
    scene.heading(ax, ["no minimum: they grow for ever" if s else n for s, n in zip(separable, notes, strict=True)])


def bars(scene: Scene, ax: Axes, w: Matrix, xlabel: str = "column", scale: Matrix | None = None) -> None:
    """One upright bar a weight. The axis suits `scale`, which is w unless given."""
    n = w.shape[1]
    heights, ticks, labels, ylabel = weight_scale(w, w if scale is None else scale)
    frame(ax, xlabel, (0.3, n + 0.7), ylabel, None)
    if n <= 6:
        ax.set_xticks(range(1, n + 1), map(str, range(1, n + 1)))
    ax.set_yticks(ticks, labels)
    ax.set_ylim(1.12 * ticks[0], 1.12 * ticks[-1])
    ax.axhline(0, **GUIDE)
    x, shown = np.arange(1, n + 1), np.clip(heights, *ax.get_ylim())
    marks.segments(scene, ax, x, 0, x, np.where(w != 0, shown, np.nan), **MODEL | {"linewidth": min(100 / n, 16)})
    marks.off_scale(scene, ax, x, heights, MODEL)


def named_bars(scene: Scene, ax: Axes, w: Matrix, names: Sequence[str], scale: Matrix | None = None) -> None:
    """One level bar a weight, under its name."""
    lengths, ticks, labels, xlabel = weight_scale(w, w if scale is None else scale)
    frame(ax, xlabel, None, "", None)
    keep = [0, len(ticks) // 2, -1]
    ax.set_xticks(ticks[keep], [labels[i] for i in keep])
    edge, rows = 1.12 * ticks[-1], np.arange(len(names))
    ax.set(xlim=(-edge, edge), ylim=(len(names) - 0.6, -0.75), yticks=[])
    ax.spines["left"].set_visible(False)
    ax.plot([0, 0, np.nan] * len(names), np.add.outer(rows, [-0.17, 0.17, 0]).ravel(), **GUIDE)
    for row, name in enumerate(names):
        ax.text(0, row - 0.24, brief(name), ha="center", size=8.5)
    ends = np.where(w != 0, np.clip(lengths, -edge, edge), np.nan)
    marks.segments(scene, ax, 0, rows, ends, rows, **MODEL | {"linewidth": min(40 / len(names), 10)})
    for beyond, marker in (lengths > edge, ">"), (lengths < -edge, "<"):
        if beyond.any():
            x = np.where(beyond, 1.06 * ends, np.nan)
            scene.line(ax, x, [rows] * len(x), linestyle="", marker=marker, color=MODEL["color"], clip_on=False)


def weights(scene: Scene, ax: Axes, path: Path, names: Sequence[str] = (), xlabel: str = "column") -> None:
    """Named bars if there are names, for the largest weights if there are many."""
    scale = path.w[~path.separable]
    if len(names) > MOST_NAMES:
        scene.heading(ax, f"The {MOST_NAMES} largest of {len(names):,} weights")
    else:
        scene.heading(ax, "The weights")
    if names:
        size = np.abs(path.w[scene.start])
        # Ties, such as the lasso's zeros, go to the weights that were largest at some other λ.
        order = np.lexsort((-np.abs(scale).sum(axis=0), -size)) if len(names) > MOST_NAMES else np.arange(len(names))
        shown = order[:MOST_NAMES]
        named_bars(scene, ax, path.w[:, shown], [names[j] for j in shown], scale[:, shown])
    else:
        bars(scene, ax, path.w, xlabel, scale)
    weight_readouts(scene, ax, path.w, path.separable, path.l1_ratio > 0)


def sweep_weights(scene: Scene, ax: Axes, run: Sweep) -> None:
    data = run.data
    plain = data.degree == 1 and len(data.names) <= MOST_NAMES
    weights(scene, ax, run.path, data.names if plain else (), column_label(data))


def column_label(data: Split) -> str:
    return f"power of {data.names[0]}" if len(data.names) == 1 else "column"


def scores(
    scene: Scene,
    ax: Axes,
    task: str,
    unit: str,
    rows: dict[str, tuple[Vector, Vector, Look]],
    title: str = "The scores",
) -> Vector:
    """R² or accuracy against the slider, from each named set of rows' scores and losses."""
    series = []
    for name, (score, loss, look) in rows.items():
        if task == "logistic":
            words = [f"{name} {s:.1%}, log-loss {figure(e)}" for s, e in zip(score, loss, strict=True)]
        else:
            loss = np.where(loss > 1e-9 * loss.max(), loss, 0)  # a perfect fit leaves only rounding error
            words = [f"{name} R² {figure(s)}, error {number(e)} {unit}" for s, e in zip(score, loss, strict=True)]
        series.append(Series(name, 100 * score if task == "logistic" else score, look, words))
    if task == "logistic":
        low = min(80, *(one.values.min() - 6 for one in series))
        return marks.against_slider(scene, ax, title, "accuracy (%)", (low, 100 + (100 - low) / 10), *series)
    return marks.against_slider(scene, ax, title, "R² (1 is perfect)", (-0.2, 1.12), *series)


def sweep_scores(scene: Scene, ax: Axes, run: Sweep) -> None:
    rows = {"train": (run.train.score, run.train.loss, TRAIN), "test": (run.test.score, run.test.loss, TEST)}
    scores(scene, ax, run.data.task, run.data.unit, rows)


def figure(value: float) -> str:
    """Two decimals, so that a readout keeps its width, unless the number is large."""
    return f"{value:z.2f}".replace("-", "−") if abs(value) < 100 else number(value, 2)
