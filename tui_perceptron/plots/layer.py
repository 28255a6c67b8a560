"""What the layer has learnt: output against target, the decision line, and the weights."""

from collections.abc import Iterator

import numpy as np

from ..base.arrays import Floats, Indices, thinned
from ..base.numbers import brief
from ..model.equation import net_input_line
from ..model.matched import MatchedTable
from ..model.perceptron import Perceptron
from ..table.variable import label_text
from .boundary import MOST_CLASSES, borders
from .effects import MOST_PLOTTED_ROWS, effects_figure
from .figure import Axis, Figure, Guide, Series, style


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
    if model.inputs.derived and len(model.inputs.variables) == 1:
        return effects_figure(matched, rows, 0, model.targets.spans[target].start)
    across, up = (_padded(units[:, axis]) for axis in axes)
    label = "line" if max(model.inputs.plain_width, 2) == 2 else "line, other inputs at their means"
    lines = [
        Series("" if place else label, x, y, "fine", "yellow")
        for place, (x, y) in enumerate(borders(model, units, axes, target, across, up))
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
    """The two inputs with the largest weights, in their own order. Numbers go before labels, and
    columns before what is derived from them.
    """
    inputs = model.inputs
    if inputs.width <= 2:
        return 0, inputs.width - 1
    sizes = np.abs(model.weights[:, 1:]).max(axis=0)
    if inputs.derived:  # a column may count only through these
        reading = (inputs.units_reading.get(unit.column or "", []) for unit in inputs.units)
        sizes = np.array([sizes[units].sum() for units in reading]) + sizes / 100
    labelled = np.array([unit.is_code for unit in inputs.units])
    derived = np.arange(inputs.width) >= inputs.plain_width
    first, second = sorted(np.lexsort((-sizes, labelled, derived))[:2].tolist())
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
