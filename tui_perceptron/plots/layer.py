"""What the layer has learnt: output against target, the decision line, and the weights."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from ..base.arrays import Floats, Indices, thinned
from ..base.numbers import brief
from ..model.equation import net_input_line
from ..model.matched import MatchedTable
from ..model.perceptron import Perceptron
from ..table.variable import label_text
from .figure import Axis, Figure, Guide, Series, style

MOST_PLOTTED_ROWS = 300
MOST_CLASSES = 12


def fit_figure(matched: MatchedTable, rows: dict[str, Indices], neuron: int) -> Figure:
    model, series = matched.model, []
    for place, (name, all_rows) in enumerate(rows.items()):
        if len(some := thinned(all_rows, MOST_PLOTTED_ROWS)):
            wanted = model.targets.scaling.undo(model.targets.encode(matched.targets, some))
            got = model.targets.scaling.undo(
                model.activation(model.net_inputs(matched.inputs, some))
            )
            series.append(Series(name, wanted[:, neuron], got[:, neuron], *style(place)))
    targets = np.concatenate([np.asarray(each.x) for each in series])
    ends = [targets.min(), targets.max()]
    ideal = Series("ideal", ends, ends, "fine", "green", "line")
    return Figure(Axis(f"target {model.targets.names[neuron]}"), Axis("output"), (ideal, *series))


def bars_figure(model: Perceptron, neuron: int) -> Figure:
    weights = model.weights[neuron]
    offsets = np.linspace(-0.3, 0.3, max(1, 300 // len(weights)))
    places = (np.arange(len(weights))[:, None] + offsets).ravel()
    heights = np.repeat(weights, len(offsets))
    bars = tuple(
        Series("", places[side], heights[side], "block", colour, "bars")
        for side, colour in ((heights > 0, "cyan"), (heights < 0, "magenta"))
    )
    finite = weights[np.isfinite(weights)]
    return Figure(
        Axis(f"w0 to w{len(weights) - 1}", whole=True, limits=(-0.5, len(weights) - 0.5)),
        Axis(
            f"weight of {model.targets.names[neuron]}",
            limits=(finite.min(initial=0), finite.max(initial=0)),
            guides=(Guide("", 0.0, "solid", "default"),),
        ),
        bars,
    )


def line_figure(
    matched: MatchedTable,
    rows: Indices,
    axes: tuple[int, int],
    target: int,
    marked: int | None = None,
) -> Figure:
    """The decision line over two inputs, with any others at their means."""
    model = matched.model
    some = thinned(rows, MOST_PLOTTED_ROWS)
    units = model.inputs.unscaled(matched.inputs, some)
    if model.inputs.width == 1:
        return _curve_figure(matched, some, units, target)
    across, up = (_padded(units[:, axis]) for axis in axes)
    label = "line" if model.inputs.width == 2 else "line, other inputs at their means"
    lines = [
        Series("" if place else label, x, y, "fine", "yellow")
        for place, (x, y) in enumerate(_borders(model, units, axes, target, across, up))
    ] or [Series("line out of view", [np.nan], [np.nan], "fine", "yellow")]
    points = [
        Series(label, units[chosen, axes[0]], units[chosen, axes[1]], *style(place))
        for place, (label, chosen) in enumerate(_groups(matched, some, target))
    ]
    if marked is not None:
        row = model.inputs.unscaled(matched.inputs, np.array([marked]))
        points.append(Series("this row", row[:, axes[0]], row[:, axes[1]], "diamond", "red"))
    names = model.inputs.names
    return Figure(
        Axis(names[axes[0]], limits=across), Axis(names[axes[1]], limits=up), (*lines, *points)
    )


def telling_inputs(model: Perceptron) -> tuple[int, int]:
    """The two inputs with the largest weights, in their own order. Numbers go before labels."""
    if model.inputs.width <= 2:
        return 0, model.inputs.width - 1
    labelled = [unit.is_code for unit in model.inputs.units]
    sizes = np.abs(model.weights[:, 1:]).max(axis=0)
    first, second = sorted(np.lexsort((-sizes, labelled))[:2].tolist())
    return first, second


def _padded(values: Floats) -> tuple[float, float]:
    room = 0.15 * np.ptp(values) or 1.0
    return float(values.min() - room), float(values.max() + room)


def _groups(matched: MatchedTable, rows: Indices, target: int) -> Iterator[tuple[str, Indices]]:
    variable = matched.model.targets.variables[target]
    truths = matched.truths(rows)[:, target]
    if variable.labels:
        for place, label in enumerate(variable.labels[:MOST_CLASSES]):
            yield label_text(label), np.flatnonzero(truths == place)
    else:
        middle = (variable.minimum + variable.maximum) / 2
        yield f"{variable.name} < {brief(middle, 3)}", np.flatnonzero(truths < middle)
        yield "above", np.flatnonzero(truths >= middle)


def _borders(
    model: Perceptron,
    units: Floats,
    axes: tuple[int, int],
    target: int,
    across: tuple[float, float],
    up: tuple[float, float],
) -> Iterator[tuple[Floats, Floats]]:
    """Points along each border between two answers."""
    neurons = model.targets.spans[target]
    intercepts, slopes = (part[neurons] for part in net_input_line(model))
    others = units.mean(axis=0)
    others[list(axes)] = 0.0
    with np.errstate(all="ignore"):
        planes = np.column_stack([intercepts + slopes @ others, slopes[:, list(axes)]])
        if len(planes) == 1:  # it competes with the level at which the answer changes
            level = model.activation.net_for(model.targets.cuts[neurons.start])
            planes = np.vstack([planes, [level, 0.0, 0.0]])
        for first, second in combinations(range(min(len(planes), MOST_CLASSES)), 2):
            constant, by_x, by_y = planes[first] - planes[second]
            along_x, along_y = np.linspace(*across, 200), np.linspace(*up, 200)
            x = np.concatenate([along_x, -(constant + by_y * along_y) / by_x])
            y = np.concatenate([-(constant + by_x * along_x) / by_y, along_y])
            winners = (planes @ np.vstack([np.ones_like(x), x, y])).argmax(axis=0)
            inside = (across[0] <= x) & (x <= across[1]) & (up[0] <= y) & (y <= up[1])
            if (shown := inside & np.isin(winners, (first, second))).any():
                yield x[shown], y[shown]


def _curve_figure(matched: MatchedTable, rows: Indices, units: Floats, target: int) -> Figure:
    """With one input there is no plane to divide, so the answer is drawn over the rows."""
    model = matched.model
    along = np.linspace(*_padded(units[:, 0]), 200)
    with np.errstate(all="ignore"):
        intercepts, slopes = net_input_line(model)
        answers = model.answers(intercepts + along[:, None] * slopes.T)[:, target]
    return Figure(
        Axis(model.inputs.names[0]),
        Axis(model.targets.variables[target].name),
        (
            Series("answer", along, answers, "fine", "yellow", "line"),
            Series("rows", units[:, 0], matched.truths(rows)[:, target], *style(0)),
        ),
    )
