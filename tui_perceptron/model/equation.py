"""The weights restated in the user's own names and units."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..base.arrays import Floats
from ..base.numbers import round_near
from ..table.lookup import Lookup
from ..table.recipe import Recipe
from ..table.variable import Variable, label_text
from .activation import EquationForm
from .perceptron import Perceptron

FAR = 1_000  # times its own range from 0: such an input is measured from a round number near it


@dataclass(frozen=True)
class Equation:
    """A neuron as intercept + sum(coefficient * input). `form` says what that is to the target.

    value    the target itself; of two classes `low` and `high`, the nearer one
    clipped  the target, once clipped to `low`..`high`
    sigmoid  the target is low + (high - low) / (1 + exp(-sum))
    step     the target is `high` if the sum is at least 0, else `low`
    score    of the class `high`: against 0 if `low` names the other class, else the largest wins
    """

    name: str
    form: EquationForm
    intercept: float
    coefficients: dict[str, float]
    low: float | str | None = None
    high: float | str | None = None


@dataclass(frozen=True)
class TermSummary:
    columns: tuple[str, ...]
    """The column that it is made of, or the two of a pair, or a derived input's expression."""
    kind: str
    """One of line, curve, labels, date, pair and derived."""
    importance: float


def terms_of(model: Perceptron, importance: Mapping[str, float]) -> list[TermSummary]:
    """Describe the terms that have this importance, in its order."""
    found = {}
    for term in model.inputs.terms:
        columns, seen = (term.name,), term.variable
        kind = "date" if seen.calendar else "labels" if seen.labels else "line"
        if isinstance(term, Lookup):
            found[term.name] = (*term.columns,), "pair" if term.is_pair else "curve"
        else:
            found[term.name] = columns, kind if term.is_own else "derived"
    return [TermSummary(*found[name], share) for name, share in importance.items()]


def origins_of(inputs: Recipe) -> Floats:
    """Return what to subtract from each feature before it is multiplied, to lose no digits.

    A curve is measured from its value at the median, so that it reads as a change from there.
    """

    def origin(low: float, high: float) -> float:
        far = low < high and abs(low) > FAR * (high - low)
        return round_near(low, high - low) if far else 0.0

    origins = np.array([origin(feature.minimum, feature.maximum) for feature in inputs.features])
    for term, span in zip(inputs.terms, inputs.spans, strict=True):
        if isinstance(term, Lookup):
            origins[span][: len(term.table)] = term.origins
    return origins


def net_input_line(model: Perceptron, origins: Floats | float = 0.0) -> tuple[Floats, Floats]:
    """Return each neuron's intercept and slopes of S, in unscaled inputs less their origins."""
    scaling, weights = model.inputs.scaling, model.weights[:, 1:]
    with np.errstate(over="ignore", invalid="ignore"):
        slopes = weights * scaling.reach / scaling.span
        intercepts = model.weights[:, 0] + weights @ scaling.low
        intercepts -= slopes @ (scaling.minimum - origins)
    return intercepts, slopes


def equations(model: Perceptron, origins: Floats | float = 0.0) -> list[Equation]:
    """Return each neuron's equation, in which a category is 1 where the row has it, else 0."""
    intercepts, slopes = net_input_line(model, origins)
    for term, span in zip(model.inputs.terms, model.inputs.spans, strict=True):
        intercepts += term.centre(slopes[:, span])
    found = []
    for target, neurons in zip(model.targets.variables, model.targets.spans, strict=True):
        for neuron in range(neurons.start, neurons.stop):
            form, gain, offset, bounds = _interpret(model, target, neuron, neuron - neurons.start)
            scaled = [gain * slope for slope in slopes[neuron].tolist()]
            found.append(
                Equation(
                    model.targets.names[neuron],
                    form,
                    gain * float(intercepts[neuron]) + offset,
                    dict(zip(model.inputs.names, scaled, strict=True)),
                    *bounds,
                )
            )
    return found


def _interpret(
    model: Perceptron, target: Variable, neuron: int, code: int
) -> tuple[EquationForm, float, float, tuple[float | str | None, float | str | None]]:
    """Return the form, the gain and offset that turn S into its sum, and its bounds."""
    activation, scaling = model.activation, model.targets.scaling
    if target.labels and len(target.labels) > 2:
        return "score", 1.0, 0.0, (None, label_text(target.labels[code]))
    moved = model.targets.threshold != 0.5
    if target.labels and (target.is_text or moved or not activation.is_linear):
        first, second = map(label_text, target.labels)
        cut = float(model.targets.cuts[neuron])
        if not activation.is_linear and not activation.low < cut <= activation.high:
            return "score", 0.0, activation.low - cut, (first, second)  # f never crosses the cut
        return "score", 1.0, -activation.inverse(cut), (first, second)
    gain = float(scaling.gain[neuron])
    offset = float(scaling.minimum[neuron]) - float(scaling.low[neuron]) * gain
    bounds = offset + gain * activation.low, offset + gain * activation.high
    inner_gain, inner_offset = activation.inner
    if activation.form not in ("value", "clipped"):  # the sum is not in the target's units
        return activation.form, inner_gain, inner_offset, bounds
    classes = (target.minimum, target.maximum) if target.labels else (None, None)
    return (
        activation.form,
        gain * inner_gain,
        offset + gain * inner_offset,
        classes if activation.is_linear else bounds,
    )
