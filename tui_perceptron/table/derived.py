"""The term of an input that is worked out from the columns by an expression."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from ..base.arrays import Floats
from ..base.errors import refusal
from ..base.text import fold
from ..options.expression import (
    Call,
    ColumnName,
    Equals,
    Expression,
    as_factor,
    columns_in,
    parse,
    unparse,
)
from ..options.settings import Settings
from .row_code import RowCode
from .syntax_tree import MAX_EXPONENT, Assignment, Node, op
from .table import Column, Columns
from .terms import Cells, Feature, Term
from .variable import LARGEST_VALUE, UNSEEN, Variable, label_text, learn_variable

_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": lambda base, power: np.where(np.isnan(base + power), np.nan, np.power(base, power)),
    "neg": np.negative,
    "log": np.log,
    "exp": np.exp,
    "sqrt": np.sqrt,
    "abs": np.abs,
    "sin": np.sin,
    "cos": np.cos,
    "min": np.minimum,
    "max": np.maximum,
}


def evaluate(tree: Expression, value_of: Callable[[ColumnName | Equals], Floats]) -> Floats:
    """Evaluate an expression, with NaN where any part of it has no value or too large a one."""

    def value(part: Expression) -> Any:
        if not isinstance(part, Call):
            return part if isinstance(part, float) else value_of(part)
        result = _FUNCTIONS[part.name](*map(value, part.arguments))
        if part.name in ("/", "^", "log", "exp") or part is tree:
            return np.where(np.abs(result) <= LARGEST_VALUE, result, np.nan)
        return result

    with np.errstate(all="ignore"):
        return np.asarray(value(tree), dtype=np.float64)


@dataclass(frozen=True)
class Derived(Term):
    """Its `variable` describes its own values, and has the expression for a name."""

    sources: Mapping[str, Variable]
    """The columns that it reads, by the names that the expression uses."""
    fills: bool
    clips: bool
    """Whether it first clips each number to `Variable.clip_range`, as in models of format 2."""

    is_own = False

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(each.name for each in self.sources.values()))

    @cached_property
    def tree(self) -> Expression:
        return parse(self.variable.name)

    def value_features(self) -> list[Feature]:
        seen = self.variable
        return [Feature(as_factor(seen.name), seen.minimum, seen.maximum, False, None, seen.median)]

    def values(self, cells: Cells) -> Floats:
        return evaluate(self.tree, partial(self._source_values, cells))[None]

    def value_code(self, row: RowCode) -> tuple[list[Node], Node]:
        faults: list[Node] = []
        value = self._expression_code(row, self.tree, faults)
        indicator: Node = 0.0
        # One fault at a time, as the next may not be worked out where this one holds.
        for fault in reversed(faults):
            value = op("cases", fault, self.variable.median, value)
            indicator = op("cases", fault, 1.0, indicator)
        row.undefined.append(op("==", indicator, 1.0))
        return [Assignment(f"d{len(row.undefined)}", value, "number")], indicator

    def _expression_code(self, row: RowCode, tree: Expression, faults: list[Node]) -> Node:
        """Add to `faults` the conditions under which the code has no value, innermost first."""
        match tree:
            case ColumnName(column):
                return (row.clipped if self.clips else row.cells)[self.sources[column].name]
            case Equals(column, label):
                return row.has_label(self.sources[column], label)
            case Call(name, arguments):
                parts = [self._expression_code(row, each, faults) for each in arguments]
                faults += _domain_faults(name, *parts)
                if name == "exp":
                    return op("cases", op(">", -MAX_EXPONENT, *parts), 0.0, op(name, *parts))
                return op(name, *parts)
        return tree

    def _source_values(self, cells: Cells, part: ColumnName | Equals) -> Floats:
        source = self.sources[part.column]
        values = cells[source.name]
        if source.labels is None and self.fills:
            values = np.where(np.isnan(values), source.median, values)
        if isinstance(part, ColumnName):
            low, high = source.clip_range if self.clips else (-np.inf, np.inf)
            return np.minimum(np.maximum(values, low), high)
        holds = 1.0 * (values == source.value_of(part.label))
        return holds if self.fills else np.where(np.isnan(values), np.nan, holds)


def _domain_faults(name: str, first: Node, second: Node = 0.0) -> list[Node]:
    """Write the conditions under which an operation on these arguments has no value."""
    largest_power = math.log(LARGEST_VALUE)
    if name == "^" and not (isinstance(second, float) and second.is_integer() and 0 < second < 10):
        size = op("log", op("abs", first))
        power = op("cases", op("==", first, 0.0), 0.0, op("*", second, size))
        return [
            op("all", op("==", first, 0.0), op(">", 0.0, second)),
            op("all", op(">", 0.0, first), op("!=", second, op("floor", second))),
            op(">", power, largest_power),
        ]
    fault = {
        "log": op("<=", first, 0.0),
        "sqrt": op(">", 0.0, first),
        "exp": op(">", first, largest_power),
        "/": op("==", second, 0.0),
    }.get(name)
    return [fault] if fault else []


def derived_term(own: Variable, variables: Iterable[Variable], settings: Settings) -> Derived:
    """Make the term that `own` describes, or refuse an expression that the variables misfit."""
    by_name, sources = {each.name: each for each in variables}, {}
    for part in columns_in(parse(own.name)):
        source = sources[part.column] = by_name[column_meant(own.name, part.column, by_name)]
        if source.labels and isinstance(part, ColumnName):
            example = Equals(source.name, source.labels[0])
            raise refusal(
                "arithmetic_on_labels",
                expression=own.name,
                column=source.name,
                example=unparse(example),
            )
        if (
            isinstance(part, Equals)
            and not source.labels
            and math.isnan(source.value_of(part.label))
        ):
            raise refusal(
                "no_such_label", expression=own.name, column=source.name, label=part.label
            )
    return Derived(own, sources, settings.fills, clips=False)


def fit_derived(
    text: str, variables: Iterable[Variable], cells: Cells, settings: Settings
) -> Derived:
    """Learn the range, median and gaps of an expression from the training rows' cells."""
    derived = derived_term(Variable(text, 0.0, 0.0, None), variables, settings)
    column = Column(text, derived.values(cells)[0])
    if column.is_empty:
        raise refusal("never_defined", expression=text)
    return replace(
        derived, variable=learn_variable(text, column, np.arange(len(column.values)), False)
    )


def columns_used(texts: Iterable[str], columns: Columns, targets: Columns) -> Columns:
    """Return those of a table's columns that the expressions name."""
    used = {}
    for text in texts:
        for part in columns_in(parse(text)):
            name = column_meant(text, part.column, columns)
            if name in targets:
                raise refusal("derived_from_target", expression=text, target=name)
            (column := columns[name]).require_no_fault()
            if isinstance(part, Equals) and column.labels and not column.as_dates:
                known = Variable(name, 0.0, 0.0, column.labels)
                if known.code_of(label := label_text(part.label)) == UNSEEN:
                    raise refusal("no_such_label", expression=text, column=name, label=label)
            used[name] = column
    return used


def column_meant(text: str, name: str, names: Mapping[str, object]) -> str:
    found = name if name in names else next((it for it in names if fold(it) == fold(name)), None)
    if found is None:
        raise refusal("no_column_to_derive", expression=text, column=name, columns=list(names))
    return found
