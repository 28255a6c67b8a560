"""The one way from a table's columns to the numbers that the neurons see.

A recipe is fitted on the training rows and stored in the model. It reads its `variables` from
the columns, makes units of them by its `terms`, and scales those. So whatever concerns columns
goes by `variables`, and whatever concerns weights by `units`.
"""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Self

import numpy as np

from ..base.arrays import Floats, Indices, blocks
from ..base.stop import Stop
from ..options.settings import Settings
from .derived import Derived, learn_derived
from .one_hot import joined
from .scaling import Scaling
from .table import Column, Columns, distinct_names
from .terms import Categories, Cells, Gap, Logarithm, Number, Term, TwoClasses, Unit
from .variable import MOST_LABELS, Variable, learn_variable

# A category's input lies at the limits, about four times as far out as a usual scaled number.
CATEGORY_DECAY = 16.0
FOUND_DECAY = 32.0
# How far a tame answer may go beyond its range, in such ranges. An exponential of derived inputs
# runs off sooner.
LEEWAY, LEEWAY_OF_LOGS = 1.0, 0.05


@dataclass(frozen=True)
class Recipe:
    variables: tuple[Variable, ...]
    limits: tuple[float, float]
    scale: str
    """As the setting names it."""
    fills: bool = False
    """Whether a row with some of its values gets the others filled in."""
    derived: tuple[Derived, ...] = ()
    only_sources: frozenset[str] = frozenset()
    """The variables that are read for the derived inputs, and are no inputs themselves."""
    fills_empty_rows: bool = False
    moments: tuple[tuple[float, float], ...] = ()
    """For z-scores, each unit's mean and standard deviation."""

    @cached_property
    def terms(self) -> list[Term]:
        terms: list[Term] = []
        for each in self.plain_variables:
            # An unseen category counts as the average of the known ones.
            terms.append(Categories(each, 1 / len(each.labels)) if each.labels else Number(each))
            terms += [Gap(each)] * each.marks_gaps
        return [*terms, *self.derived]

    @property
    def plain_variables(self) -> list[Variable]:
        return [each for each in self.variables if each.name not in self.only_sources]

    def encode(self, columns: Columns, rows: Indices | slice) -> Floats:
        return self.scaling.apply(self.unscaled(columns, rows))

    def cells(self, columns: Columns, rows: Indices | slice) -> Cells:
        return {each.name: each.read(columns[each.name], rows) for each in self.variables}

    def derived_columns(self, columns: Columns, rows: Indices | slice) -> list[Column]:
        """With a gap wherever one has no value."""
        cells = self.cells(columns, rows) if self.derived else {}
        return [Column(each.variable.name, each.own_values(cells)) for each in self.derived]

    def unscaled(self, columns: Columns, rows: Indices | slice) -> Floats:
        cells = self.cells(columns, rows)
        values = np.empty((self.width, len(cells[self.variables[0].name])))
        for term, span in zip(self.terms, self.spans, strict=True):
            values[span] = term.values(cells)
        if self.fills and (self.derived or any(columns[name].missing for name in cells)):
            np.copyto(values, self._if_missing, where=np.isnan(values))
            if not self.fills_empty_rows:
                values[:, np.isnan(list(cells.values())).all(axis=0)] = np.nan
        return values.T

    @cached_property
    def units(self) -> list[Unit]:
        return [unit for units in self._units_by_term for unit in units]

    @cached_property
    def names(self) -> list[str]:
        names = [unit.name for unit in self.units]
        return names if len(set(names)) == len(names) else distinct_names(names)

    @cached_property
    def units_by_column(self) -> dict[str | None, list[int]]:
        places: dict[str | None, list[int]] = {}
        for place, unit in enumerate(self.units):
            places.setdefault(unit.column, []).append(place)
        return places

    @cached_property
    def units_reading(self) -> dict[str, list[int]]:
        """For each column, its own units and those of the derived inputs that use it."""
        places = {each.name: [*self.units_by_column.get(each.name, ())] for each in self.variables}
        for derived, span in self.derived_spans:
            for name in {each.name for each in derived.sources.values()}:
                places[name] += range(span.start, span.stop)
        return places

    @property
    def derived_spans(self) -> list[tuple[Derived, slice]]:
        return list(
            zip(self.derived, self.spans[len(self.spans) - len(self.derived) :], strict=True)
        )

    @property
    def plain_width(self) -> int:
        """How many units come before the derived ones."""
        return self.derived_spans[0][1].start if self.derived else self.width

    @property
    def width(self) -> int:
        return len(self.units)

    @cached_property
    def spans(self) -> list[slice]:
        """The units of each term."""
        ends = accumulate(map(len, self._units_by_term), initial=0)
        return [slice(start, end) for start, end in pairwise(ends)]

    @cached_property
    def decay_factors(self) -> Floats:
        """What the decay is multiplied by for each unit's weight."""
        factors = np.array([CATEGORY_DECAY if unit.is_code else 1.0 for unit in self.units])
        for derived, span in self.derived_spans:
            factors[span.start] = FOUND_DECAY if derived.is_found else 1.0
        return factors

    @cached_property
    def scaling(self) -> Scaling:
        return Scaling(*np.array(list(map(self._scale_of, range(self.width)))).T.copy())

    def with_moments(self, columns: Columns, rows: Indices) -> Self:
        """Those of these rows, if it makes z-scores."""
        if self.scale != "zscore":
            return self
        parts = [rows[block] for block in blocks(len(rows), self.width)]
        means = sum(self.unscaled(columns, part).sum(axis=0) for part in parts) / len(rows)
        squares = (np.square(self.unscaled(columns, part) - means) for part in parts)
        deviations = np.sqrt(sum((each / len(rows)).sum(axis=0) for each in squares))
        return replace(self, moments=tuple(map(tuple, np.c_[means, deviations].tolist())))

    @cached_property
    def _if_missing(self) -> Floats:
        return np.array([[unit.if_missing] for unit in self.units])

    @cached_property
    def _units_by_term(self) -> list[list[Unit]]:
        return [term.units() for term in self.terms]

    def _scale_of(self, place: int) -> tuple[float, float, float, float]:
        """A unit's entries in `Scaling`."""
        (low, high), unit = self.limits, self.units[place]
        if not self._is_scaled(unit):
            return 0.0, 1.0, 0.0, 1.0
        if unit.minimum == unit.maximum:
            return unit.minimum, 1.0, self._constant(), 0.0
        if self.moments and not self._is_class(place) and self.moments[place][1]:
            return *self.moments[place], 0.0, 1.0
        return unit.minimum, unit.maximum - unit.minimum, low, high - low

    def _is_class(self, place: int) -> bool:
        """Such a unit stays at the limits among z-scores."""
        return self.units[place].is_code

    def _is_scaled(self, unit: Unit) -> bool:
        return self.scale != "none"

    def _constant(self) -> float:
        return 0.0  # so that such an input has no influence


@dataclass(frozen=True)
class TargetRecipe(Recipe):
    """Each target is one term, so that the neurons' outputs can be turned back into answers."""

    threshold: float = 0.5
    one_hot: tuple[str, ...] = ()
    """The columns that its only target is joined from, one for each class, if it is."""
    logs: bool = False
    """Whether the neurons learn the logarithms of the numeric targets."""
    leeway: float | None = None
    """How far its answers may go beyond their range, if they are tame."""

    @property
    def sources(self) -> tuple[Variable, ...]:
        """The columns that a table holds its targets in."""
        return tuple(Variable(name, -1.0, 1.0, None) for name in self.one_hot) or self.variables

    def gathered(self, sources: Columns) -> Columns:
        """A column for each target."""
        name = self.variables[0].name
        return {name: joined(name, sources)} if self.one_hot else sources

    @property
    def short_names(self) -> list[str]:
        """The neurons of a lone target go by their labels."""
        prefix = f"{self.variables[0].name}=" * (len(self.variables) == 1 < self.width)
        return [name.removeprefix(prefix) for name in self.names]

    @cached_property
    def has_classes(self) -> bool:
        return any(each.labels for each in self.variables)

    @cached_property
    def only_classes(self) -> bool:
        return all(each.labels for each in self.variables)

    @property
    def has_two_classes(self) -> bool:
        """Whether any target has, so that the threshold counts."""
        return any(len(each.labels or ()) == 2 for each in self.variables)

    @cached_property
    def terms(self) -> list[Term]:
        return [_target_term(each, self.logs) for each in self.variables]

    def numbers(self, outputs: Floats) -> Floats:
        """What the neurons' outputs stand for, in the user's units."""
        numbers = self.scaling.undo(outputs)
        for target, span in zip(self.variables, self.spans, strict=True):
            if self.logs and not target.labels:
                with np.errstate(over="ignore"):
                    numbers[:, span] = np.exp(numbers[:, span])
            if bounds := self.bounds_of(target):
                numbers[:, span] = np.clip(numbers[:, span], *bounds)
        return numbers

    def bounds_of(self, target: Variable) -> tuple[float, float] | None:
        """Of a tame answer. A target that never was below 0 stays so."""
        if target.labels or self.leeway is None:
            return None
        room = self.leeway * (target.maximum - target.minimum)
        low = target.minimum - room
        return max(low, 0.0) if target.minimum >= 0 else low, target.maximum + room

    @cached_property
    def cuts(self) -> Floats:
        """For each unit, the scaled value that divides its answers: midway, or the threshold."""
        shares = [self.threshold if len(t.labels or ()) == 2 else 0.5 for t in self.neuron_targets]
        low, high = self._unscaled_ends
        return self.scaling.apply(low * np.subtract(1, shares) + high * shares)

    @cached_property
    def ends(self) -> Floats:
        """Two rows: each unit's lowest and highest, scaled."""
        return self.scaling.apply(self._unscaled_ends)

    @property
    def _unscaled_ends(self) -> Floats:
        return np.array([(unit.minimum, unit.maximum) for unit in self.units]).T

    @cached_property
    def neuron_targets(self) -> list[Variable]:
        spans = zip(self.variables, self.spans, strict=True)
        return [target for target, span in spans for _ in range(span.start, span.stop)]

    def truths(self, columns: Columns, rows: Indices) -> Floats:
        """For each row and target, its number or its place in the labels."""
        return np.column_stack([each.read(columns[each.name], rows) for each in self.variables])

    def classes_of(self, truths: Floats) -> Indices:
        """A number from 0 for each row's class, or combination of classes."""
        joint = np.zeros(len(truths), dtype=np.int64)
        for places in truths.T[[each.labels is not None for each in self.variables]]:
            joint = np.unique(joint * (MOST_LABELS + 1) + places, return_inverse=True)[1]
        return joint

    def choose(self, span: slice, nets: Floats, outputs: Floats) -> Indices:
        """The class that these units stand for: by the cut for one, else the largest net input."""
        if span.stop - span.start == 1:
            return np.asarray(outputs[:, span.start] >= self.cuts[span.start], dtype=np.int64)
        return np.asarray(nets[:, span].argmax(axis=1))

    def _is_scaled(self, unit: Unit) -> bool:
        return self.scale != "none" or unit.is_code  # f has to be able to reach a code

    def _is_class(self, place: int) -> bool:
        return self.neuron_targets[place].labels is not None

    def _constant(self) -> float:
        return sum(self.limits) / 2


def fit_recipe(
    columns: Columns,
    rows: Indices,
    limits: tuple[float, float],
    settings: Settings,
    stop: Stop,
    only_sources: Collection[str] = (),
) -> Recipe:
    variables = []
    for name, column in columns.items():
        stop.check()
        variables.append(learn_variable(name, column, rows, column.is_text or column.is_category))
    recipe = Recipe(
        tuple(variables),
        limits,
        settings.scale,
        settings.fills,
        only_sources=frozenset(only_sources),
    )
    cells, derived = recipe.cells(columns, rows) if settings.expressions else {}, []
    for text in settings.expressions:
        stop.check()
        derived.append(learn_derived(text, variables, cells, settings))
    return replace(recipe, derived=tuple(derived))


def target_recipe(
    variables: tuple[Variable, ...],
    limits: tuple[float, float],
    settings: Settings,
    one_hot: tuple[str, ...],
) -> TargetRecipe:
    return TargetRecipe(
        variables,
        limits,
        settings.scale,
        leeway=leeway_for(settings.log_target, bool(settings.expressions))
        if settings.tame
        else None,
        threshold=settings.threshold,
        one_hot=one_hot,
        logs=settings.log_target,
    )


def leeway_for(logs: bool, derives: bool) -> float:
    return LEEWAY_OF_LOGS if logs and derives else LEEWAY


def _target_term(target: Variable, logs: bool) -> Term:
    if target.labels is None:
        return Logarithm(target) if logs else Number(target)
    return TwoClasses(target) if len(target.labels) == 2 else Categories(target, 0.0)
