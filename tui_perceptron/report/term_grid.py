"""A model as a table with a row for each term: its shape, its effect and its share."""

from collections.abc import Iterator, Mapping

import numpy as np

from ..base.arrays import Floats
from ..base.numbers import brief, round_near
from ..model.equation import equations
from ..model.perceptron import Perceptron
from ..table.date_term import CYCLE_LABELS, DateTerm
from ..table.lookup import Lookup, TableAxis, look_up
from ..table.terms import Term
from ..table.variable import label_text
from .grid import Cell, Grid, grid_of

HEIGHTS = "▁▂▃▄▅▆▇"  # a full block would touch the row above
SPARK_WIDTH = 9


def terms_grid(model: Perceptron, importance: Mapping[str, float], neuron: int = 0) -> Grid:
    """List the terms by falling importance, with what each adds to one neuron's sum."""
    line, recipe = equations(model)[neuron], model.inputs
    slopes, described = np.array([*line.coefficients.values()]), dict[str, tuple[str, str]]()
    for term, span in zip(recipe.terms, recipe.spans, strict=True):
        own = slopes[span]
        if isinstance(term, Lookup):
            # The bend of a trend is drawn with that trend, which is the first of its features.
            is_bend = term.name in described
            trend = slopes[recipe.features_by_term[term.name][0]] * is_bend
            described[term.name] = _describe_lookup(term, own, trend)
        else:
            described[term.name] = _describe_plain(term, own)
        if term.variable.marks_gaps:
            (shape, effect), gap = described[term.name], f"{_signed(own[-1])} for a gap"
            reach = np.abs(own[:-1]) @ [it.maximum - it.minimum for it in term.value_features()]
            parts = (gap, effect) if abs(own[-1]) > reach else (effect, gap)
            described[term.name] = shape, "; ".join(parts)
    rows: list[list[Cell]] = []
    for name in terms_in_order(model, importance):
        shape, effect = described.get(name, ("", "sum of the terms"))
        share = f"{importance[name]:4.0%}" if name in importance else ""
        rows.append([name, shape, *[share] * bool(importance), effect])
    subject = f"Effect on {subject_of(model, neuron)}"
    return grid_of(["Term", "Shape", *["Share"] * bool(importance), subject], rows)


def subject_of(model: Perceptron, neuron: int) -> str:
    """Name what a neuron's terms add up to."""
    name, labels = model.targets.names[neuron], model.targets.neuron_targets[neuron].labels
    if labels and equations(model)[neuron].form == "score":
        return f"score({name}={label_text(labels[1])})" if len(labels) == 2 else f"score({name})"
    return name if model.activation.form in ("value", "clipped") else f"S of {name}"


def terms_in_order(model: Perceptron, importance: Mapping[str, float]) -> list[str]:
    """Name the terms by falling importance, and last a logarithm that Improve chose to take."""
    names = sorted(model.inputs.features_by_term, key=lambda name: -importance.get(name, 0))
    is_chosen = model.targets.logs and not model.settings.log_target
    return names + [
        f"log({it.name})" for it in model.targets.variables if is_chosen and not it.labels
    ]


def sparkline(*curves: Floats) -> str:
    """Draw some curves side by side, on one scale.

    >>> sparkline(np.array([0, 1, 6]), np.array([4, 4]))
    '▁▂▇ ▅▅'
    """
    low, span = min(map(np.min, curves)), np.ptp(np.concatenate(curves)) or 1.0
    levels = (np.nan_to_num((curve - low) / span * (len(HEIGHTS) - 1)).round() for curve in curves)
    return " ".join("".join(HEIGHTS[int(level)] for level in each) for each in levels)


def _describe_plain(term: Term, slopes: Floats) -> tuple[str, str]:
    if labels := term.variable.labels:
        return _describe_labels([*map(label_text, labels)], slopes[: len(labels)])
    if not isinstance(term, DateTerm):
        return _describe_line(slopes[0], f"for each 1 {term.variable.unit}".strip())
    parts = list(_describe_date(term, slopes))
    return parts[-1][0], "; ".join(effect for _, effect in parts)


def _describe_line(slope: float, unit: str) -> tuple[str, str]:
    return sparkline(np.sign(slope) * np.arange(len(HEIGHTS))), f"{_signed(slope)} {unit}"


def _describe_labels(labels: list[str], effects: Floats) -> tuple[str, str]:
    """Draw the labels in their order or, if they are many, in order of size."""
    shown = effects if len(effects) <= 12 else np.quantile(effects, np.linspace(0, 1, SPARK_WIDTH))
    return sparkline(shown), _extremes(labels, effects)


def _describe_date(term: DateTerm, slopes: Floats) -> Iterator[tuple[str, str]]:
    for part, span in term.parts():
        if part == "trend":
            yield _describe_line(slopes[0], "a day")
        else:
            names = [CYCLE_LABELS[part][it] for it in dict(term.calendar.cycles)[part]]
            spark = sparkline(slopes[span][:: 1 + (len(names) > 12)])
            yield (
                spark,
                _extremes([f"{it}:00" if part == "hour" else it for it in names], slopes[span]),
            )


def _describe_lookup(term: Lookup, slopes: Floats, trend: float) -> tuple[str, str]:
    """Draw a curve across its column, and a pair so at each end of its second column."""
    (first, *others), table = term.axes, term.effects(slopes)
    if not others:
        seen = first.variable
        table = table + trend * (np.array(first.points) - seen.median)
        inside = [at for at, it in enumerate(first.points) if seen.minimum <= it <= seen.maximum]
        places = [_place_text(first, first.points[at]) for at in inside]
        return sparkline(*_along(first, table[None], SPARK_WIDTH)), _extremes(places, table[inside])
    curves = _along(first, table.T, SPARK_WIDTH // 2)
    ends, (second,) = [0, len(curves) - 1], others
    if second.is_discrete and len(curves) > 2:  # the two labels whose curves differ most
        distances = np.square(curves[:, None] - curves).sum(axis=2)
        ends = sorted(divmod(int(distances.argmax()), len(curves)))
    low, high = (_place_text(second, second.points[end]) for end in ends)
    reach = f"{_signed(table.min())} to {_signed(table.max())}"
    return sparkline(*curves[ends]), f"{reach}; shapes at {second.name} {low} and {high}"


def _extremes(places: list[str], effects: Floats) -> str:
    ends = sorted({int(effects.argmin()), int(effects.argmax())})
    return ", ".join(f"{_signed(effects[at])} at {places[at]}" for at in ends)


def _place_text(axis: TableAxis, point: float) -> str:
    if axis.is_discrete or axis.variable.calendar:
        return axis.text_of(point)
    low, high = axis.usual_range
    return brief(round_near(point, (high - low) / 100), 12)


def _along(axis: TableAxis, table: Floats, count: int) -> Floats:
    """Read each row of a table at so many even steps across the axis's training range."""
    if axis.is_discrete:
        return table[:, :: -(-len(axis.points) // count)]
    steps = np.linspace(*axis.usual_range, count)
    return look_up((axis,), table, {axis.variable.name: steps})


def _signed(value: float) -> str:
    return "+" * bool(value > 0) + brief(value, 3)
