"""Inputs that are worked out from the columns."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from ..base.arrays import Floats
from ..base.errors import refusal
from ..base.text import fold
from ..options.expression import Call, Expression, Is, Named, as_factor, columns_in, parse, written
from ..options.settings import Settings
from .table import Column, Columns
from .terms import Cells, Feature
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


def evaluate(tree: Expression, value_of: Callable[[Named | Is], Floats]) -> Floats:
    """NaN where any part of it has no value, or too large a one."""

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
class Derived:
    """One unit, and one more to mark its gaps if the training rows had enough of those."""

    variable: Variable
    """Of its own values. The name is its expression."""
    sources: Mapping[str, Variable]
    """By the names that the expression uses."""
    fills: bool
    tame: bool
    """Whether it takes a number beyond `Variable.clip_range` for the nearest one within it."""
    is_found: bool
    """Whether Improve chose it."""

    @cached_property
    def tree(self) -> Expression:
        return parse(self.variable.name)

    def features(self) -> list[Feature]:
        seen, name = self.variable, as_factor(self.variable.name)
        own = Feature(name, seen.minimum, seen.maximum, False, None, seen.median)
        return [own, *[Feature(f"{name}=(missing)", 0.0, 1.0, True, None)] * seen.marks_gaps]

    def values(self, cells: Cells) -> Floats:
        own = self.own_values(cells)
        return np.array([own, np.isnan(own)]) if self.variable.marks_gaps else own

    def own_values(self, cells: Cells) -> Floats:
        return evaluate(self.tree, partial(self._source_values, cells))

    def _source_values(self, cells: Cells, part: Named | Is) -> Floats:
        source = self.sources[part.column]
        values = cells[source.name]
        if source.labels is None and self.fills:
            values = np.where(np.isnan(values), source.median, values)
        if isinstance(part, Named):
            low, high = source.clip_range if self.tame else (-np.inf, np.inf)
            return np.minimum(np.maximum(values, low), high)
        wanted = source.place_of(label_text(part.label)) if source.labels else part.label
        holds = np.where(values == wanted, float(not source.labels or wanted != UNSEEN), 0.0)
        return holds if self.fills else np.where(np.isnan(values), np.nan, holds)


def derived_from(own: Variable, variables: Iterable[Variable], settings: Settings) -> Derived:
    """It refuses an expression that does not suit these variables."""
    by_name, sources = {each.name: each for each in variables}, {}
    for part in columns_in(parse(own.name)):
        source = sources[part.column] = by_name[column_meant(own.name, part.column, by_name)]
        if source.labels and isinstance(part, Named):
            example = Is(source.name, source.labels[0])
            raise refusal(
                "arithmetic_on_labels",
                expression=own.name,
                column=source.name,
                example=written(example),
            )
        if isinstance(part, Is) and isinstance(part.label, str) and not source.labels:
            raise refusal(
                "no_such_label", expression=own.name, column=source.name, label=part.label
            )
    return Derived(own, sources, settings.fills, settings.tame, own.name in settings.found)


def learn_derived(
    text: str, variables: Iterable[Variable], cells: Cells, settings: Settings
) -> Derived:
    """From the training rows' cells."""
    derived = derived_from(Variable(text, 0.0, 0.0, None), variables, settings)
    column = Column(text, derived.own_values(cells))
    if column.is_empty:
        raise refusal("never_defined", expression=text)
    return replace(
        derived, variable=learn_variable(text, column, np.arange(len(column.values)), False)
    )


def columns_used(texts: Iterable[str], columns: Columns, targets: Columns) -> Columns:
    """Those of a table's columns that the expressions name."""
    used = {}
    for text in texts:
        for part in columns_in(parse(text)):
            name = column_meant(text, part.column, columns)
            if name in targets:
                raise refusal("derived_from_target", expression=text, target=name)
            (column := columns[name]).require_no_fault()
            if isinstance(part, Is) and column.labels:
                known = Variable(name, 0.0, 0.0, column.labels)
                if known.place_of(label := label_text(part.label)) == UNSEEN:
                    raise refusal("no_such_label", expression=text, column=name, label=label)
            used[name] = column
    return used


def column_meant(text: str, name: str, names: Mapping[str, object]) -> str:
    found = name if name in names else next((it for it in names if fold(it) == fold(name)), None)
    if found is None:
        raise refusal("no_column_to_derive", expression=text, column=name, columns=list(names))
    return found
