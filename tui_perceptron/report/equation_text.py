"""Formats equations with as many digits as it takes to reproduce the model's predictions."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ..base.arrays import Floats
from ..base.numbers import brief, format_exact
from ..model.equation import Equation, equations, origins_of
from ..model.perceptron import Perceptron
from ..table.lookup import Lookup
from ..table.recipe import Recipe
from ..table.variable import Variable
from .formatting import list_text

MAX_DIGITS = 17
MIN_CLASS_DIGITS = 6  # near the decision boundary, a small error would change the whole answer


@dataclass(frozen=True, eq=False)
class RoundedEquation:
    equation: Equation
    origins: Floats
    """Each of these is subtracted from its input before the multiplication."""
    digits: int
    recipe: Recipe

    def line(self, max_terms: int | None = None) -> str:
        """Format the equation with at most `max_terms` of its input terms."""
        equation, total = self.equation, self._sum(max_terms)
        name = equation.name
        low, high = (
            self._number(bound) if isinstance(bound, float) else bound
            for bound in (equation.low, equation.high)
        )
        if equation.form == "clipped":
            return f"{name} = clip({total}, {low}, {high})"
        if equation.form == "sigmoid":
            return f"{name} = {low} + ({high} - {low}) / (1 + exp(-({total})))"
        if low is None:
            return f"{name} = {total}" if equation.form == "value" else f"score({name}) = {total}"
        cut = "0"
        if equation.form == "value":
            first, second = float(equation.low or 0), float(equation.high or 0)
            low, high, cut = map(format_exact, (first, second, (first + second) / 2))
        return f"{name} = {high} if {total} >= {cut}, else {low}"

    def table_lines(self) -> Iterator[str]:
        """Yield each curve's values at its knots, and a pair's at each of its second points."""
        slopes = np.array([*self.equation.coefficients.values()])
        for term, span in zip(self.recipe.terms, self.recipe.spans, strict=True):
            if not isinstance(term, Lookup):
                continue
            (first, *others), effects = term.axes, term.effects(slopes[span])
            titles = [f" at {it.name} = {it.text_of(at)}" for it in others for at in it.points]
            for title, values in zip(titles or [""], np.atleast_2d(effects.T), strict=True):
                points = zip(
                    map(first.text_of, first.points), map(self._number, values), strict=True
                )
                yield f"  {term.symbol}{title}: {', '.join(map(': '.join, points))}"

    def _sum(self, max_terms: int | None) -> str:
        terms, parts = [*self.equation.coefficients.items()], []
        for term, span in zip(self.recipe.terms, self.recipe.spans, strict=True):
            shapes = len(term.table) if isinstance(term, Lookup) else 0
            parts += [f" + {term.symbol}"] if isinstance(term, Lookup) else []
            for at in range(span.start + shapes, span.stop):
                (name, value), origin = terms[at], self.origins[at]
                shifted = f"({name} {'+' if origin < 0 else '-'} {format_exact(abs(origin))})"
                sign = "-" if value < 0 else "+"
                parts.append(f" {sign} {self._number(abs(value))}*{shifted if origin else name}")
        total = self._number(self.equation.intercept) + "".join(parts[:max_terms])
        if max_terms is not None and len(parts) > max_terms:
            total += f" + {len(parts) - max_terms:,} more terms"
        return total

    def _number(self, value: float) -> str:
        return format_exact(value) if self.digits == MAX_DIGITS else brief(value, self.digits)


def equation_lines(
    model: Perceptron, digits: int = 6, max_terms: int | None = None, with_tables: bool = False
) -> list[str]:
    """Format each neuron's equation, with its curves' tables if they are asked for."""
    lines = []
    for each in round_equations(model, digits):
        lines += [each.line(max_terms), *(each.table_lines() if with_tables else ())]
    clipping = (each for each in model.inputs.derived if each.clips)
    used = {it.name: it for each in clipping for it in each.sources.values()}
    inside = [_range_text(it, *it.clip_range, digits) for it in used.values() if not it.labels]
    bounds = ((each, model.targets.bounds_of(each)) for each in model.targets.variables)
    answers = [_range_text(target, *limits, digits) for target, limits in bounds if limits]
    for opening, held in (("In derived inputs, columns are", inside), ("Answers are", answers)):
        lines += [f"{opening} held to: {list_text(held, max_terms or len(held))}"] * bool(held)
    return lines


def round_equations(model: Perceptron, digits: int) -> list[RoundedEquation]:
    """Round each equation so that it predicts to `digits` of its range over the training range."""
    low, high = np.array([(it.minimum, it.maximum) for it in model.inputs.features]).T
    origins = origins_of(model.inputs)
    sizes = np.maximum(np.abs(low - origins), np.abs(high - origins))
    neurons = equations(model, origins), model.targets.neuron_targets, model.targets.features
    formatted = []
    for exact, target, output in zip(*neurons, strict=True):
        equation = _zero_rounding_noise(exact, sizes, high - low)
        target_range = output.maximum - output.minimum
        needed = _digits_needed(equation, target, target_range, sizes, high - low, digits)
        formatted.append(RoundedEquation(equation, origins, needed, model.inputs))
    return formatted


def _range_text(variable: Variable, low: float, high: float, digits: int) -> str:
    return f"{brief(low, digits)} <= {variable.name} <= {brief(high, digits)}"


def _zero_rounding_noise(equation: Equation, sizes: Floats, ranges: Floats) -> Equation:
    """Set to 0 the terms that are only floating-point noise."""
    slopes = np.array(list(equation.coefficients.values()))
    with np.errstate(all="ignore"):
        tolerance = np.nan_to_num(1e-14 * np.abs(slopes) @ ranges, posinf=0)
        slopes[np.abs(slopes) * sizes < tolerance] = 0.0
    return replace(
        equation,
        intercept=0.0 if abs(equation.intercept) < tolerance else equation.intercept,
        coefficients=dict(zip(equation.coefficients, slopes.tolist(), strict=True)),
    )


def _digits_needed(
    equation: Equation,
    target: Variable,
    target_range: float,
    sizes: Floats,
    ranges: Floats,
    min_digits: int,
) -> int:
    slopes = np.array(list(equation.coefficients.values()))
    bounds = [bound for bound in (equation.low, equation.high) if isinstance(bound, float)]
    if target.labels or equation.form == "step":
        min_digits = max(min_digits, MIN_CLASS_DIGITS)
    allowed = 5 * 10.0**-min_digits
    with np.errstate(all="ignore"):
        in_own_units = equation.form in ("value", "clipped")
        sum_range = target_range if in_own_units else min(np.abs(slopes) @ ranges, 10.0)
        for digits in range(min_digits, MAX_DIGITS):
            error = _rounding_errors([equation.intercept, *slopes], digits) @ [1.0, *sizes]
            bounds_fit = np.all(_rounding_errors(bounds, digits) <= allowed * target_range)
            if error <= allowed * (sum_range or abs(equation.intercept)) and bounds_fit:
                return digits
    return MAX_DIGITS


def _rounding_errors(values: list[float], digits: int) -> Floats:
    """Return each value's absolute error when it is rounded to `digits` significant digits."""
    sizes = np.abs(values)
    step = 10.0 ** (np.floor(np.log10(np.where(sizes, sizes, 1.0))) + 1 - digits)
    return np.asarray(np.abs(np.round(sizes / step) * step - sizes))
