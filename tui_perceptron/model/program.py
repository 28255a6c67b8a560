"""All that a model does with a row, as steps of arithmetic that any language can spell."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from ..base.numbers import TIE
from ..base.text import fold
from ..options.expression import Call, Expression, Is, Named
from ..table.derived import Derived
from ..table.respelling import (
    contested_spellings,
    gap_spellings,
    has_truth_labels,
    label_spellings,
    may_be_retyped,
)
from ..table.terms import Categories, Gap, Number, Term
from ..table.variable import LARGEST_VALUE, UNSEEN, Label, Variable, label_text
from .equation import Equation, equations, origins_of
from .matching import Origin
from .perceptron import Perceptron

TERMS_A_STEP = 40  # compilers, databases and spreadsheets all limit an expression
WIDEST_POWER = 700.0  # of e; PostgreSQL and LibreOffice raise on underflow, as on overflow

ValueKind = Literal["number", "text", "truth"]


@dataclass(frozen=True)
class Operation:
    """One of an expression's, or:

    number, text      a column's cell, by its name
    truth_text        as text, in a column whose cells may be booleans
    no_number         whether the number in a cell is missing
    retyped           whether a cell of text has been made a date or a number
    unreadable        an error that names a column, in place of its text
    number_lacking, text_lacking      no answer
    like, exactly     whether a text is among the others, with case set aside or not
    sum, all, any     of any number of arguments, as max is here
    cases             a condition and its value, any number of times, and then the value otherwise
    clip, floor, and the comparisons > >= <= == !=
    """

    name: str
    arguments: tuple["Node", ...]


@dataclass(frozen=True, eq=False)
class Assignment:
    name: str
    value: "Node"
    kind: ValueKind


Node = float | str | Operation | Assignment


@dataclass(frozen=True)
class Program:
    variables: tuple[Variable, ...]
    answers: dict[str, Assignment]
    """By target."""
    origin: Origin
    """The table that the model was trained on, or that of a series' windows."""


def program_of(model: Perceptron) -> Program:
    inputs = _Inputs(model)
    lines = equations(model, inputs.origins)
    answers: dict[str, Assignment] = {}
    for target, span in zip(model.targets.variables, model.targets.spans, strict=True):
        sums = [inputs.total(f"s{at + 1}", lines[at]) for at in range(span.start, span.stop)]
        kind: ValueKind = "text" if target.is_text else "number"
        answer = _answer(model, target, lines[span.start], sums)
        value = _op("cases", inputs.unanswerable, _op(f"{kind}_lacking"), answer)
        answers[target.name] = Assignment(f"y{len(answers) + 1}", value, kind)
    variables, origin = model.inputs.variables, model.origin
    if model.settings.window:
        lags = tuple(each.name for each in variables)
        places = tuple(range(len(lags)))
        origin = replace(origin, columns=lags, named=True, sheet_columns=places, sheet_row=2)
    return Program(variables, answers, origin)


def in_order(answers: Sequence[Assignment]) -> list[list[Assignment]]:
    """All that these need, in groups. Each uses only those of the groups before its own."""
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


class _Inputs:
    """The units, before their scaling, from a row's cells."""

    def __init__(self, model: Perceptron) -> None:
        recipe = model.inputs
        self.origins = origins_of(recipe)
        self._cells: dict[str, Node] = {}
        self._held: dict[str, Node] = {}
        self._gaps: dict[str, Node] = {}
        self._spellings: dict[str, tuple[str, list[list[str]]]] = {}
        self._undefined: list[Node] = []
        for number, variable in enumerate(recipe.variables, 1):
            read = self._read_text if variable.is_text else self._read_number
            read(f"x{number}", variable)
        self._units = [feature for term in recipe.terms for feature in self._units_of(term)]
        gaps = [*self._gaps.values(), *([] if recipe.fills else self._undefined)]
        self.unanswerable = _in_parts("no_answer", "all" if recipe.fills else "any", gaps, "truth")
        # There an empty cell may stand for the one above it, which the code of one row cannot see.
        if merged := [
            self._gaps[it.name] for it in recipe.variables if it.notation.has_merged_cells
        ]:
            self.unanswerable = _in_parts("no_value", "any", [self.unanswerable, *merged], "truth")

    def total(self, name: str, line: Equation) -> Assignment:
        terms: list[Node] = [line.intercept]
        slopes = line.coefficients.values()
        for feature, slope, origin in zip(self._units, slopes, self.origins.tolist(), strict=True):
            terms += [_op("*", slope, _op("-", feature, origin) if origin else feature)] * (
                slope != 0
            )
        return _in_parts(name, "sum", terms, "number")

    def _read_text(self, name: str, variable: Variable) -> None:
        column, spellings, gaps = variable.name, label_spellings(variable), gap_spellings(variable)
        folded = [text for texts in spellings for text in {*map(fold, texts)}]
        test = "like" if len(set(folded)) == len(folded) else "exactly"
        self._spellings[column] = test, spellings
        text: Node = _op("truth_text" if has_truth_labels(variable) else "text", column)
        if may_be_retyped(variable):
            text = Assignment(f"{name}_text", text, "text")
            unclear = contested_spellings(variable)
            clear = (each for texts in spellings for each in texts if fold(each) not in unclear)
            known = _op("like", text, *clear, *gaps)
            checked = _op("cases", known, text, _op("unreadable", column))
            text = _op("cases", _op("retyped", column), checked, text)
        cell = self._cells[column] = Assignment(name, text, "text")
        self._gaps[column] = Assignment(f"{name}_gap", _op("like", cell, *gaps), "truth")

    def _read_number(self, name: str, variable: Variable) -> None:
        column = variable.name
        gap: Node = _op("no_number", column)
        number: Node = _op("number", column)
        if sentinels := variable.sentinels:
            number = Assignment(f"{name}_read", _op("cases", gap, sentinels[0], number), "number")
            gap = _op("any", *(_op("==", number, each) for each in sentinels))
        gap = self._gaps[column] = Assignment(f"{name}_gap", gap, "truth")
        # Among numbers that are labels, a gap is none of them.
        filling = 1 + 2 * abs(variable.maximum) if variable.labels else variable.median
        cell = self._cells[column] = Assignment(name, _op("cases", gap, filling, number), "number")
        held = _op("clip", cell, *variable.clip_range)
        self._held[column] = Assignment(f"{name}_held", held, "number")

    def _units_of(self, term: Term) -> Iterator[Node]:
        match term:
            case Number(variable):
                yield self._cells[variable.name]
            case Categories(variable):
                yield from (self._holds(variable, label) for label in variable.labels or ())
            case Gap(variable):
                yield _op("cases", self._gaps[variable.name], 1.0, 0.0)
            case Derived(variable):
                faults: list[Node] = []
                value = self._expression(term, term.tree, faults)
                # One fault at a time, as the next may not be worked out where this one holds.
                filled = _first_of(faults, variable.median, value)
                name = f"d{len(self._undefined) + 1}"
                self._undefined.append(_op("==", _first_of(faults, 1.0, 0.0), 1.0))
                yield Assignment(name, filled, "number")
                yield from [_first_of(faults, 1.0, 0.0)] * variable.marks_gaps

    def _holds(self, variable: Variable, label: Label) -> Node:
        cell, place = self._cells[variable.name], variable.place_of(label_text(label))
        if variable.is_text and place != UNSEEN:
            test, spellings = self._spellings[variable.name]
            return _op("cases", _op(test, cell, *spellings[place]), 1.0, 0.0)
        if variable.labels and place != UNSEEN:
            label = variable.labels[place]
        if isinstance(label, str) != variable.is_text:
            return 0.0
        return _op("cases", _op("like" if variable.is_text else "==", cell, label), 1.0, 0.0)

    def _expression(self, derived: Derived, tree: Expression, faults: list[Node]) -> Node:
        """It adds to `faults` the conditions under which there is no value, innermost first."""
        match tree:
            case Named(column):
                return (self._held if derived.tame else self._cells)[derived.sources[column].name]
            case Is(column, label):
                return self._holds(derived.sources[column], label)
            case Call(name, arguments):
                parts = [self._expression(derived, each, faults) for each in arguments]
                faults += _faults(name, *parts)
                if name == "exp":
                    return _op("cases", _op(">", -WIDEST_POWER, *parts), 0.0, _op(name, *parts))
                return _op(name, *parts)
        return tree


def _faults(name: str, first: Node, second: Node = 0.0) -> list[Node]:
    largest_power = math.log(LARGEST_VALUE)
    if name == "^" and not (isinstance(second, float) and second.is_integer() and 0 < second < 10):
        size = _op("log", _op("abs", first))
        power = _op("cases", _op("==", first, 0.0), 0.0, _op("*", second, size))
        return [
            _op("all", _op("==", first, 0.0), _op(">", 0.0, second)),
            _op("all", _op(">", 0.0, first), _op("!=", second, _op("floor", second))),
            _op(">", power, largest_power),
        ]
    fault = {
        "log": _op("<=", first, 0.0),
        "sqrt": _op(">", 0.0, first),
        "exp": _op(">", first, largest_power),
        "/": _op("==", second, 0.0),
    }.get(name)
    return [fault] if fault else []


def _answer(model: Perceptron, target: Variable, line: Equation, sums: list[Assignment]) -> Node:
    total, labels = sums[0], target.labels
    if labels and len(labels) > 2:
        top = Assignment(f"top_{total.name}", _op("-", _op("max", *sums), TIE), "number")
        pairs = zip(sums[:-1], labels, strict=False)
        tests = (part for each, label in pairs for part in (_op(">=", each, top), label))
        return _op("cases", *tests, labels[-1])
    low, high = (each if isinstance(each, float) else 0.0 for each in (line.low, line.high))
    if labels:
        cut = 0.0 if line.form == "score" else (low + high) / 2
        return _op("cases", _op(">=", total, cut - TIE), labels[1], labels[0])
    fading = _op("exp", _op("clip", _op("neg", total), -WIDEST_POWER, WIDEST_POWER))
    forms: dict[str, Node] = {
        "value": total,
        "clipped": _op("clip", total, low, high),
        "step": _op("cases", _op(">=", total, -TIE), high, low),
        "sigmoid": _op("+", low, _op("/", high - low, _op("+", 1.0, fading))),
    }
    number = forms[line.form]
    if model.targets.logs:
        number = _op("exp", _op("clip", number, -WIDEST_POWER, WIDEST_POWER))
    bounds = model.targets.bounds_of(target)
    return _op("clip", number, *bounds) if bounds else number


def _in_parts(name: str, operation: str, terms: Sequence[Node], kind: ValueKind) -> Assignment:
    if len(terms) > TERMS_A_STEP:
        terms = [
            Assignment(f"{name}_{part}", _op(operation, *terms[at : at + TERMS_A_STEP]), kind)
            for part, at in enumerate(range(0, len(terms), TERMS_A_STEP), 1)
        ]
    return Assignment(name, _op(operation, *terms), kind)


def _first_of(conditions: list[Node], value: Node, otherwise: Node) -> Node:
    for condition in reversed(conditions):
        otherwise = _op("cases", condition, value, otherwise)
    return otherwise


def _op(name: str, *arguments: Node) -> Operation:
    return Operation(name, arguments)
