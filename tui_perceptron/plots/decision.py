"""The decision boundary, with the rows on either side.

With more than two inputs, a line over two of them would put rows on its wrong side that the model
gets right. So those are drawn over the net inputs, which alone decide the answer.
"""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..base.arrays import Floats, Indices, subsample
from ..base.numbers import brief
from ..model.equation import net_input_line
from ..model.matched import MatchedTable
from ..model.perceptron import Perceptron
from ..table.derived import Derived
from ..table.lookup import Lookup
from ..table.recipe import Recipe
from ..table.variable import Variable, label_text
from .effects import MAX_PLOTTED_ROWS, effects_figure, scatter_series
from .figure import MAX_CLASSES, Axis, Figure, Guide, Regions, Series, series_style

MAX_SCORED_ROWS, MAX_SCORED_CELLS = 5_000, 200_000
MIN_MARKED = 10  # mistakes are drawn, however small their fraction
SHADED_GRID = 200
FINE_GRID, COARSE_GRID = 200, 100  # points along each axis
MAX_FINE_TERMS = 14  # features that follow from others, plus neurons
Range = tuple[float, float]


class DecisionGrid(NamedTuple):
    """The competing class scores `nets`, of shape (classes, y, x), over a mesh grid."""

    x: Floats
    y: Floats
    nets: Floats

    @property
    def answers(self) -> Indices:
        return np.asarray(self.nets.argmax(axis=0))

    def boundaries(self) -> Iterator[tuple[Floats, Floats]]:
        """Yield the x and y of points on the boundary between each pair of classes."""
        winners, points = self.answers, np.array([self.x, self.y])
        for first, second in combinations(np.unique(winners)[:MAX_CLASSES].tolist(), 2):
            with np.errstate(all="ignore"):
                margin = self.nets[first] - self.nets[second]
                contested = (winners == first) | (winners == second)
                vertical = _crossings(margin, contested, points)
                horizontal = _crossings(margin.T, contested.T, points.transpose(0, 2, 1))
            x, y = np.hstack([vertical, horizontal])
            if len(x):
                yield x, y


def decision_figure(
    matched: MatchedTable,
    rows: Indices,
    axes: tuple[int, int] | None,
    target: int,
    marked: int | None = None,
) -> Figure:
    """Plot the boundary over the features `axes`, or else in a view that is true to every row."""
    model = matched.model
    inputs, (first, *others) = model.inputs, model.inputs.used_variables
    if not others and (first.calendar or ((inputs.derived or inputs.lookups) and inputs.width > 1)):
        return effects_figure(matched, rows, first.name, model.targets.spans[target].start)
    if model.inputs.width == 1:
        return _curve_figure(matched, subsample(rows, MAX_PLOTTED_ROWS), target)
    plotted = _PlottedRows(matched, rows, target, marked)
    is_flat = len(inputs.plain_features) == 2 and not inputs.only_sources
    if axes or is_flat or not plotted.labels:
        axes = axes or top_features(model)
        return _feature_figure(
            plotted, axes, is_complete=is_flat and {*axes} == {*inputs.plain_features}
        )
    return _margin_figure(plotted) if len(plotted.labels) > 3 else _net_input_figure(plotted)


def top_features(model: Perceptron) -> tuple[int, int]:
    """Return the two features with the largest weights, in index order.

    Numeric features rank above categories, and columns above what is derived from them.
    """
    inputs = model.inputs
    if inputs.width <= 2:
        return 0, inputs.width - 1
    sizes = np.abs(model.weights[:, 1:]).max(axis=0)
    if inputs.derived or inputs.lookups:  # a column may count only through these
        dependents = (inputs.features_reading.get(it.column or "", []) for it in inputs.features)
        sizes = np.array([sizes[features].sum() for features in dependents]) + sizes / 100
    labelled = np.array([feature.is_indicator for feature in inputs.features])
    derived = ~np.isin(np.arange(inputs.width), inputs.plain_features)
    first, second = sorted(np.lexsort((-sizes, labelled, derived))[:2].tolist())
    return first, second


class _PlottedRows:
    """A subsample of rows that keeps the true error rate. Any marked row comes last."""

    def __init__(self, matched: MatchedTable, rows: Indices, target: int, marked: int | None):
        self.model, self.target, self.is_marked = matched.model, target, marked is not None
        self.variable = self.model.targets.variables[target]
        self.labels = [label_text(label) for label in self.variable.labels or ()]
        limit = max(MAX_PLOTTED_ROWS, MAX_SCORED_CELLS // self.model.inputs.width)
        scored = subsample(rows, min(limit, MAX_SCORED_ROWS))
        wrong = matched.answers(scored)[:, target] != matched.y_true(scored)[:, target]
        wrong &= bool(self.labels)
        self.mistakes = f"{wrong.sum():,} wrong"
        if len(scored) < len(rows):
            self.mistakes = f"about {brief(100 * wrong.mean(), 2)}% wrong"
        marks = max(MIN_MARKED, round(MAX_PLOTTED_ROWS * wrong.mean()))
        right = subsample(scored[~wrong], max(MIN_MARKED, MAX_PLOTTED_ROWS - marks))
        mistaken = subsample(scored[wrong], marks)
        kept = np.concatenate([right, mistaken, np.array([marked] * self.is_marked, np.int64)])
        groups = np.repeat(range(3), [len(right), len(mistaken), self.is_marked])
        self.is_right, self.is_wrong = groups == 0, groups == 1
        self.y_true = matched.y_true(kept)[:, target]
        self.features = self.model.inputs.unscaled(matched.inputs, kept)
        nets = self.model.net_inputs(matched.inputs, kept)[:, self.model.targets.spans[target]]
        scores = class_scores(self.model, nets.T, target)
        self.nets = np.nan_to_num(scores, posinf=1e30, neginf=-1e30)

    def series(self, x: Floats, y: Floats) -> Iterator[Series]:
        if self.labels:
            names = [*self.labels[: MAX_CLASSES - 1], "others"]
            names = self.labels if len(self.labels) <= MAX_CLASSES else names
            groups = np.minimum(self.y_true, MAX_CLASSES - 1)
        else:
            middle = (self.variable.minimum + self.variable.maximum) / 2
            names = [f"{self.variable.name} < {brief(middle, 3)}", "above"]
            groups = 1.0 * (self.y_true >= middle)
        for index, name in enumerate(names):
            right, wrong = (it & (groups == index) for it in (self.is_right, self.is_wrong))
            yield Series(name, _or_nan(x[right]), _or_nan(y[right]), *series_style(index), "rows")
            yield Series("", x[wrong], y[wrong], *series_style(index), "rows", is_wrong=True)
        if self.is_wrong.any():
            yield Series(self.mistakes, [np.nan], [np.nan], "cross", "default", "rows", True)
        yield from self.marked_series(x, y)

    def marked_series(self, x: Floats, y: Floats) -> list[Series]:
        return [Series("row", x[-1:], y[-1:], "diamond", "yellow")] * self.is_marked

    def regions(self, plane: DecisionGrid) -> Regions | None:
        if not 0 < len(self.labels) <= MAX_CLASSES:
            return None
        return Regions(plane.answers, tuple(series_style(at)[1] for at in range(len(self.labels))))


def _or_nan(values: Floats) -> Floats:
    """Replace an empty array with one NaN, so that its class stays in the legend."""
    return values if len(values) else np.array([np.nan])


def _boundary_series(plane: DecisionGrid, label: str = "") -> list[Series]:
    return [
        Series("" if index else label, x, y, "fine", "default")
        for index, (x, y) in enumerate(plane.boundaries())
    ]


def _feature_figure(plotted: _PlottedRows, axes: tuple[int, int], is_complete: bool) -> Figure:
    x, y = (plotted.features[:, axis] for axis in axes)
    x_range, y_range = _padded_range(x), _padded_range(y)
    plane = decision_grid(plotted, axes, x_range, y_range)
    names = plotted.model.inputs.names
    lines = _boundary_series(plane, "" if is_complete else "slice")
    return Figure(
        Axis(names[axes[0]] + ", others at their means" * (not is_complete), limits=x_range),
        Axis(names[axes[1]], limits=y_range),
        (*lines, *plotted.series(x, y)),
        plotted.regions(plane) if is_complete else None,
    )


def _net_input_figure(plotted: _PlottedRows) -> Figure:
    """Plot two classes over their one net input, or three over two differences of theirs."""
    nets, labels = plotted.nets, plotted.labels
    if len(labels) == 2:
        # The feature with more distinct values spreads the rows out better.
        features, model = plotted.features, plotted.model
        axis = max(top_features(model), key=lambda at: len(np.unique(features[:, at])))
        x, y, names = nets[1], features[:, axis], ("S", model.inputs.names[axis])
    else:
        x, y = nets[2] - nets[0], nets[1] - (nets[0] + nets[2]) / 2
        names = "S3 - S1", "S2 - (S1 + S3)/2"
    x_range, y_range = _padded_range(x), _padded_range(y)
    grid_x, grid_y = np.meshgrid(*(np.linspace(*it, SHADED_GRID) for it in (x_range, y_range)))
    if len(labels) == 2:
        plane = DecisionGrid(grid_x, grid_y, np.array([np.full_like(grid_x, nets[0, 0]), grid_x]))
    else:
        plane = DecisionGrid(grid_x, grid_y, np.array([-grid_x / 2, grid_y, grid_x / 2]))
    return Figure(
        Axis(names[0], limits=x_range),
        Axis(names[1], limits=y_range),
        (*_boundary_series(plane), *plotted.series(x, y)),
        plotted.regions(plane),
    )


def _margin_figure(plotted: _PlottedRows) -> Figure:
    """Plot each row's multiclass margin: its own class's net input minus the best other one."""
    own = np.arange(len(plotted.labels))[:, None] == plotted.y_true
    best_other = np.where(own, -np.inf, plotted.nets).max(axis=0)
    margins = np.where(own, plotted.nets, 0).sum(axis=0) - best_other
    margins[~own.any(axis=0)] = np.nan
    x = plotted.y_true + np.random.default_rng(0).uniform(-0.3, 0.3, len(margins))
    y_range, right, wrong = _padded_range(np.append(margins, 0)), plotted.is_right, plotted.is_wrong
    return Figure(
        Axis(plotted.variable.name, names=tuple(plotted.labels)),
        Axis("its S - the best other", limits=y_range, guides=(Guide("", 0, "solid", "default"),)),
        (
            Series("right", x[right], margins[right], "dot", "green", "rows"),
            Series(plotted.mistakes, x[wrong], margins[wrong], "cross", "red", "rows", True),
            *plotted.marked_series(x, margins),
        ),
        Regions(1 * (np.linspace(*y_range, SHADED_GRID)[:, None] > 0), ("red", "green")),
    )


def _padded_range(values: Floats) -> Range:
    values = values[np.isfinite(values)] if np.isfinite(values).any() else np.zeros(1)
    padding = 0.1 * np.ptp(values) or 1.0
    return float(values.min() - padding), float(values.max() + padding)


def _curve_figure(matched: MatchedTable, rows: Indices, target: int) -> Figure:
    """Plot the prediction over the rows, as a single feature has no plane to divide."""
    model = matched.model
    x = model.inputs.unscaled(matched.inputs, rows)[:, 0]
    grid = np.linspace(*_padded_range(x), SHADED_GRID)
    with np.errstate(all="ignore"):
        intercepts, slopes = net_input_line(model)
        answers = model.answers(intercepts + grid[:, None] * slopes.T)[:, target]
    variable = model.targets.variables[target]
    return Figure(
        Axis(model.inputs.names[0]),
        Axis(variable.name, names=tuple(map(label_text, variable.labels or ()))),
        (
            Series("answer", grid, answers, "fine", "yellow", "line"),
            scatter_series("rows", x, matched.y_true(rows)[:, target]),
        ),
    )


def class_scores(model: Perceptron, nets: Floats, target: int) -> Floats:
    """Turn a target's net inputs, along axis 0, into a score for each class: the largest wins.

    A lone neuron competes with the level at which its answer changes.
    """
    if len(nets) > 1:
        return nets
    level = model.activation.inverse(model.targets.cuts[model.targets.spans[target].start])
    return np.array([np.full_like(nets[0], level), nets[0]])


def decision_grid(plotted: _PlottedRows, axes: tuple[int, int], *ranges: Range) -> DecisionGrid:
    """Score the classes over two features' ranges, with the other plain ones at their means."""
    model, target = plotted.model, plotted.target
    terms = model.inputs.width - len(model.inputs.plain_features) + len(model.weights)
    size = COARSE_GRID if terms > MAX_FINE_TERMS else FINE_GRID
    x, y = np.meshgrid(*(np.linspace(*ends, size) for ends in ranges))
    neurons = model.targets.spans[target]
    intercepts, slopes = (part[neurons] for part in net_input_line(model))
    means = plotted.features.mean(axis=0)
    varying = _varying_features(model.inputs, means, dict(zip(axes, (x, y), strict=True)))
    means[list(varying)] = 0.0
    with np.errstate(all="ignore"):
        nets = np.tensordot(slopes[:, list(varying)], np.array(list(varying.values())), 1)
        nets += (intercepts + slopes @ means)[:, None, None]
    return DecisionGrid(x, y, class_scores(model, nets, target))


def _crossings(margin: Floats, mask: NDArray[np.bool_], points: Floats) -> Floats:
    """Interpolate the points where `margin` crosses 0 between neighbouring rows of the grid."""
    before, after = margin[:-1], margin[1:]
    crossed = ((before > 0) != (after > 0)) & mask[:-1] & mask[1:]
    fraction = before[crossed] / (before - after)[crossed]
    start, end = points[:, :-1][:, crossed], points[:, 1:][:, crossed]
    return np.asarray(start * (1 - fraction) + end * fraction)


def _varying_features(recipe: Recipe, means: Floats, axes: dict[int, Floats]) -> dict[int, Floats]:
    """Return the grid of values of the axes' features, and of those that follow, by index.

    For those, a column that is no axis has its mean, or else its commonest label.
    """
    grid, varying = next(iter(axes.values())), dict(axes)

    def cells_of(variable: Variable) -> Floats:
        indices = recipe.features_by_column.get(variable.name)
        if not indices or variable.calendar:
            return np.full(grid.size, variable.median)
        own = indices[: len(variable.labels or [None])]
        values = np.array(
            [np.broadcast_to(axes.get(at, means[at]), grid.shape).ravel() for at in own]
        )
        return np.asarray(1.0 * values.argmax(axis=0) if variable.labels else values[0])

    for term, span in zip(recipe.terms, recipe.spans, strict=True):
        if isinstance(term, Derived | Lookup):
            cells = {it.name: cells_of(it) for it in recipe.variables if it.name in term.columns}
            for at, values in enumerate(term.transform(cells), span.start):
                filled = np.nan_to_num(values, nan=recipe.features[at].fill_value)
                varying.setdefault(at, filled.reshape(grid.shape))
    return varying
