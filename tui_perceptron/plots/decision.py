"""Where the answer changes, with the rows on either side.

With more than two inputs, a line over two of them would put rows on its wrong side that the model
gets right. So those are drawn over the net inputs, which alone decide the answer.
"""

from collections.abc import Iterator

import numpy as np

from ..base.arrays import Floats, Indices, subsample
from ..base.numbers import brief
from ..model.equation import net_input_line
from ..model.matched import MatchedTable
from ..model.perceptron import Perceptron
from ..table.variable import label_text
from .boundary import MOST_CLASSES, Plane, Range, plane_of, rivals
from .effects import MOST_PLOTTED_ROWS, cloud, effects_figure
from .figure import Axis, Figure, Guide, Regions, Series, style

MOST_JUDGED_ROWS, MOST_JUDGED_CELLS = 5_000, 200_000
FEWEST_MARKED = 10  # mistakes, however small their share
SHADED_GRID = 200


def line_figure(
    matched: MatchedTable,
    rows: Indices,
    axes: tuple[int, int] | None,
    target: int,
    marked: int | None = None,
) -> Figure:
    """Over these two inputs, or else over what shows every answer as it is."""
    model = matched.model
    if model.inputs.width == 1:
        return _curve_figure(matched, subsample(rows, MOST_PLOTTED_ROWS), target)
    if model.inputs.derived and len(model.inputs.variables) == 1:
        return effects_figure(matched, rows, 0, model.targets.spans[target].start)
    shown = _Shown(matched, rows, target, marked)
    is_flat = model.inputs.plain_width == 2 and not model.inputs.only_sources
    if axes or is_flat or not shown.labels:
        axes = axes or telling_inputs(model)
        return _over_inputs(shown, axes, is_whole=is_flat and max(axes) < 2)
    return _margins(shown) if len(shown.labels) > 3 else _over_nets(shown)


def telling_inputs(model: Perceptron) -> tuple[int, int]:
    """The two inputs with the largest weights, in their own order. Numbers go before labels, and
    columns before what is derived from them.
    """
    inputs = model.inputs
    if inputs.width <= 2:
        return 0, inputs.width - 1
    sizes = np.abs(model.weights[:, 1:]).max(axis=0)
    if inputs.derived:  # a column may count only through these
        reading = (
            inputs.features_reading.get(feature.column or "", []) for feature in inputs.features
        )
        sizes = np.array([sizes[features].sum() for features in reading]) + sizes / 100
    labelled = np.array([feature.is_indicator for feature in inputs.features])
    derived = np.arange(inputs.width) >= inputs.plain_width
    first, second = sorted(np.lexsort((-sizes, labelled, derived))[:2].tolist())
    return first, second


class _Shown:
    """The rows that are drawn, with mistakes in their true share. A marked one comes last."""

    def __init__(self, matched: MatchedTable, rows: Indices, target: int, marked: int | None):
        self.model, self.target, self.is_marked = matched.model, target, marked is not None
        self.variable = self.model.targets.variables[target]
        self.labels = [label_text(label) for label in self.variable.labels or ()]
        most = max(MOST_PLOTTED_ROWS, MOST_JUDGED_CELLS // self.model.inputs.width)
        judged = subsample(rows, min(most, MOST_JUDGED_ROWS))
        wrong = matched.answers(judged)[:, target] != matched.y_true(judged)[:, target]
        wrong &= bool(self.labels)
        self.mistakes = f"{wrong.sum():,} wrong"
        if len(judged) < len(rows):
            self.mistakes = f"about {brief(100 * wrong.mean(), 2)}% wrong"
        marks = max(FEWEST_MARKED, round(MOST_PLOTTED_ROWS * wrong.mean()))
        right = subsample(judged[~wrong], max(FEWEST_MARKED, MOST_PLOTTED_ROWS - marks))
        parts = (
            right,
            subsample(judged[wrong], marks),
            np.array([marked] * self.is_marked, np.int64),
        )
        some = np.concatenate(parts)
        self.is_right, self.is_wrong = (
            np.repeat(range(3), [*map(len, parts)]) == it for it in (0, 1)
        )
        self.y_true = matched.y_true(some)[:, target]
        self.features = self.model.inputs.unscaled(matched.inputs, some)
        nets = self.model.net_inputs(matched.inputs, some)[:, self.model.targets.spans[target]]
        self.nets = np.nan_to_num(rivals(self.model, nets.T, target), posinf=1e30, neginf=-1e30)

    def series(self, x: Floats, y: Floats) -> Iterator[Series]:
        if self.labels:
            names = [*self.labels[: MOST_CLASSES - 1], "others"]
            names = self.labels if len(self.labels) <= MOST_CLASSES else names
            groups = np.minimum(self.y_true, MOST_CLASSES - 1)
        else:
            middle = (self.variable.minimum + self.variable.maximum) / 2
            names = [f"{self.variable.name} < {brief(middle, 3)}", "above"]
            groups = 1.0 * (self.y_true >= middle)
        for place, name in enumerate(names):
            right, wrong = (it & (groups == place) for it in (self.is_right, self.is_wrong))
            yield Series(name, _or_nowhere(x[right]), _or_nowhere(y[right]), *style(place), "rows")
            yield Series("", x[wrong], y[wrong], *style(place), "rows", is_wrong=True)
        if self.is_wrong.any():
            yield Series(self.mistakes, [np.nan], [np.nan], "cross", "default", "rows", True)
        yield from self.this_row(x, y)

    def this_row(self, x: Floats, y: Floats) -> list[Series]:
        return [Series("row", x[-1:], y[-1:], "diamond", "yellow")] * self.is_marked

    def regions(self, plane: Plane) -> Regions | None:
        if not 0 < len(self.labels) <= MOST_CLASSES:
            return None
        return Regions(plane.answers, tuple(style(at)[1] for at in range(len(self.labels))))


def _or_nowhere(values: Floats) -> Floats:
    """So that a class keeps its place in the legend."""
    return values if len(values) else np.array([np.nan])


def _borders(plane: Plane, label: str = "") -> list[Series]:
    return [
        Series("" if place else label, x, y, "fine", "default")
        for place, (x, y) in enumerate(plane.borders())
    ]


def _over_inputs(shown: _Shown, axes: tuple[int, int], is_whole: bool) -> Figure:
    x, y = (shown.features[:, axis] for axis in axes)
    across, up = _padded(x), _padded(y)
    plane = plane_of(shown.model, shown.features, axes, shown.target, across, up)
    names = shown.model.inputs.names
    lines = _borders(plane, "" if is_whole else "slice")
    return Figure(
        Axis(names[axes[0]] + ", others at their means" * (not is_whole), limits=across),
        Axis(names[axes[1]], limits=up),
        (*lines, *shown.series(x, y)),
        shown.regions(plane) if is_whole else None,
    )


def _over_nets(shown: _Shown) -> Figure:
    """Two classes differ in one net input, and three in two differences."""
    nets, labels = shown.nets, shown.labels
    if len(labels) == 2:
        axis = _spreading_input(shown)
        x, y, names = nets[1], shown.features[:, axis], ("S", shown.model.inputs.names[axis])
    else:
        x, y = nets[2] - nets[0], nets[1] - (nets[0] + nets[2]) / 2
        names = "S3 - S1", "S2 - (S1 + S3)/2"
    across, up = _padded(x), _padded(y)
    on_x, on_y = np.meshgrid(np.linspace(*across, SHADED_GRID), np.linspace(*up, SHADED_GRID))
    if len(labels) == 2:
        plane = Plane(on_x, on_y, np.array([np.full_like(on_x, nets[0, 0]), on_x]))
    else:
        plane = Plane(on_x, on_y, np.array([-on_x / 2, on_y, on_x / 2]))
    return Figure(
        Axis(names[0], limits=across),
        Axis(names[1], limits=up),
        (*_borders(plane), *shown.series(x, y)),
        shown.regions(plane),
    )


def _spreading_input(shown: _Shown) -> int:
    """Of the two that matter most, that with more values, so that the rows spread out."""
    return max(telling_inputs(shown.model), key=lambda at: len(np.unique(shown.features[:, at])))


def _margins(shown: _Shown) -> Figure:
    """Of many classes: how far each row's own neuron is ahead of the best of the others."""
    own = np.arange(len(shown.labels))[:, None] == shown.y_true
    ahead = np.where(own, shown.nets, 0).sum(axis=0) - np.where(own, -np.inf, shown.nets).max(
        axis=0
    )
    ahead = np.where(own.any(axis=0), ahead, np.nan)
    x = shown.y_true + np.random.default_rng(0).uniform(-0.3, 0.3, len(ahead))
    up, right, wrong = _padded(np.append(ahead, 0)), shown.is_right, shown.is_wrong
    return Figure(
        Axis(shown.variable.name, names=tuple(shown.labels)),
        Axis("its S - the best other", limits=up, guides=(Guide("", 0, "solid", "default"),)),
        (
            Series("right", x[right], ahead[right], "dot", "green", "rows"),
            Series(shown.mistakes, x[wrong], ahead[wrong], "cross", "red", "rows", is_wrong=True),
            *shown.this_row(x, ahead),
        ),
        Regions(1 * (np.linspace(*up, SHADED_GRID)[:, None] > 0), ("red", "green")),
    )


def _padded(values: Floats) -> Range:
    values = values[np.isfinite(values)] if np.isfinite(values).any() else np.zeros(1)
    room = 0.1 * np.ptp(values) or 1.0
    return float(values.min() - room), float(values.max() + room)


def _curve_figure(matched: MatchedTable, rows: Indices, target: int) -> Figure:
    """With one input there is no plane to divide, so the answer is drawn over the rows."""
    model = matched.model
    x = model.inputs.unscaled(matched.inputs, rows)[:, 0]
    along = np.linspace(*_padded(x), SHADED_GRID)
    with np.errstate(all="ignore"):
        intercepts, slopes = net_input_line(model)
        answers = model.answers(intercepts + along[:, None] * slopes.T)[:, target]
    variable = model.targets.variables[target]
    return Figure(
        Axis(model.inputs.names[0]),
        Axis(variable.name, names=tuple(map(label_text, variable.labels or ()))),
        (
            Series("answer", along, answers, "fine", "yellow", "line"),
            cloud("rows", x, matched.y_true(rows)[:, target]),
        ),
    )
