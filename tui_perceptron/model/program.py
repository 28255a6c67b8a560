"""All that a model does with a row, as steps of arithmetic that any language can spell."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..base.arrays import Floats
from ..base.numbers import TIE
from ..table.lookup import Lookup
from ..table.recipe import Recipe
from ..table.row_code import RowCode
from ..table.syntax_tree import MAX_EXPONENT, Assignment, Node, Operation, ValueKind, op
from ..table.variable import Variable
from .equation import Equation, equations, origins_of
from .matching import Origin
from .perceptron import Perceptron

MAX_OPERANDS = 40  # compilers, databases and spreadsheets all limit an expression


@dataclass(frozen=True)
class Program:
    variables: tuple[Variable, ...]
    answers: dict[str, Assignment]
    """The last assignment for each target, by its name."""
    origin: Origin
    """The table that the model was trained on, or that of a series' windows."""


def program_of(model: Perceptron) -> Program:
    recipe, origins = model.inputs, origins_of(model.inputs)
    row = RowCode(recipe.used_variables)
    codes = [term.code(row) for term in recipe.terms]
    lines, unanswerable = equations(model, origins), _is_unanswerable(model.inputs, row)
    answers: dict[str, Assignment] = {}
    for target, span in zip(model.targets.variables, model.targets.spans, strict=True):
        sums = [
            _sum(
                model,
                f"s{at + 1}",
                lines[at],
                _products(recipe, row, codes, lines[at], origins, at),
            )
            for at in range(span.start, span.stop)
        ]
        kind: ValueKind = "text" if target.is_text else "number"
        answer = _answer(model, target, lines[span.start], sums)
        value = op("cases", unanswerable, op(f"{kind}_lacking"), answer)
        answers[target.name] = Assignment(f"y{len(answers) + 1}", value, kind)
    variables, origin = tuple(recipe.used_variables), model.origin
    if model.settings.window:
        lags = tuple(each.name for each in variables)
        places = tuple(range(len(lags)))
        origin = replace(origin, columns=lags, named=True, sheet_columns=places, sheet_row=2)
    return Program(variables, answers, origin)


def in_order(answers: Sequence[Assignment]) -> list[list[Assignment]]:
    """Sort all the assignments that these need into groups, each using only earlier groups."""
    depths: dict[Assignment, int] = {}

    def depth(node: Node) -> int:
        if isinstance(node, Operation):
            return max(map(depth, node.arguments), default=0)
        if isinstance(node, Assignment) and node not in depths:
            depths[node] = 1 + depth(node.value)
        return depths[node] if isinstance(node, Assignment) else 0

    deepest = max(map(depth, answers))
    depths |= dict.fromkeys(answers, deepest)
    return [[each for each in depths if depths[each] == at + 1] for at in range(deepest)]


def _is_unanswerable(recipe: Recipe, row: RowCode) -> Assignment:
    gaps = [*row.gaps.values(), *([] if recipe.fills else row.undefined)]
    if recipe.fills and recipe.unused:  # the row may have values in columns that are not read
        gaps = [op("==", 0.0, 1.0)]
    unanswerable = _in_parts("no_answer", "all" if recipe.fills else "any", gaps, "truth")
    # There an empty cell may stand for the one above it, which the code of one row cannot see.
    merged = [row.gaps[it.name] for it in recipe.used_variables if it.notation.has_merged_cells]
    if merged or row.bad_dates:
        return _in_parts("no_value", "any", [unanswerable, *merged, *row.bad_dates], "truth")
    return unanswerable


def _products(
    recipe: Recipe,
    row: RowCode,
    codes: list[list[Node]],
    line: Equation,
    origins: Floats,
    neuron: int,
) -> dict[str, list[Node]]:
    """Write what each term adds to a neuron's sum: its features' products, or one lookup."""
    slopes, by_term = np.array([*line.coefficients.values()]), dict[str, list[Node]]()
    for term, span, code in zip(recipe.terms, recipe.spans, codes, strict=True):
        parts = by_term.setdefault(term.name, [])
        if isinstance(term, Lookup):
            parts.append(term.lookup_code(row, slopes[span], f"s{neuron + 1}_at{span.start + 1}"))
        own = slice(span.stop - len(code), span.stop)
        for slope, origin, feature in zip(slopes[own], origins[own], code, strict=True):
            shifted = op("-", feature, float(origin)) if origin else feature
            parts += [op("*", float(slope), shifted)] * bool(slope)
    return by_term


def _sum(
    model: Perceptron, name: str, line: Equation, by_term: dict[str, list[Node]]
) -> Assignment:
    """Add up a neuron's terms. Each of Improve's gets a step of its own, under its name."""
    parts = [part for own in by_term.values() for part in own]
    if model.settings.improve:
        parts = [
            replace(_in_parts(f"{name}_term{at}", "sum", own, "number"), comment=term)
            for at, (term, own) in enumerate(by_term.items(), 1)
            if own
        ]
    return _in_parts(name, "sum", [line.intercept, *parts], "number")


def _answer(model: Perceptron, target: Variable, line: Equation, sums: list[Assignment]) -> Node:
    total, labels = sums[0], target.labels
    if labels and len(labels) > 2:
        top = Assignment(f"top_{total.name}", op("-", op("max", *sums), TIE), "number")
        pairs = zip(sums[:-1], labels, strict=False)
        tests = (part for each, label in pairs for part in (op(">=", each, top), label))
        return op("cases", *tests, labels[-1])
    low, high = (each if isinstance(each, float) else 0.0 for each in (line.low, line.high))
    if labels:
        cut = 0.0 if line.form == "score" else (low + high) / 2
        return op("cases", op(">=", total, cut - TIE), labels[1], labels[0])
    exponential = op("exp", op("clip", op("neg", total), -MAX_EXPONENT, MAX_EXPONENT))
    forms: dict[str, Node] = {
        "value": total,
        "clipped": op("clip", total, low, high),
        "step": op("cases", op(">=", total, -TIE), high, low),
        "sigmoid": op("+", low, op("/", high - low, op("+", 1.0, exponential))),
    }
    number = forms[line.form]
    if model.targets.logs:
        number = op("exp", op("clip", number, -MAX_EXPONENT, MAX_EXPONENT))
    bounds = model.targets.bounds_of(target)
    return op("clip", number, *bounds) if bounds else number


def _in_parts(name: str, operation: str, terms: Sequence[Node], kind: ValueKind) -> Assignment:
    if len(terms) > MAX_OPERANDS:
        terms = [
            Assignment(f"{name}_{part}", op(operation, *terms[at : at + MAX_OPERANDS]), kind)
            for part, at in enumerate(range(0, len(terms), MAX_OPERANDS), 1)
        ]
    return Assignment(name, op(operation, *terms), kind)
