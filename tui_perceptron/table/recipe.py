"""The one way from a table's columns to the numbers that the neurons see.

A recipe is fitted on the training rows and stored in the model. It reads its `variables` from
the columns, makes units of them by its `terms`, and scales those. So whatever concerns columns
goes by `variables`, and whatever concerns weights by `features`.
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
from .scaling import Scaling
from .table import Column, Columns, distinct_names
from .terms import Categories, Cells, Feature, Gap, Number, Term
from .variable import Variable, learn_variable

# A category's input lies at the limits, about four times as far out as a usual scaled number.
CATEGORY_DECAY = 16.0
FOUND_DECAY = 32.0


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
    def features(self) -> list[Feature]:
        return [feature for features in self._features_by_term for feature in features]

    @cached_property
    def names(self) -> list[str]:
        names = [feature.name for feature in self.features]
        return names if len(set(names)) == len(names) else distinct_names(names)

    @cached_property
    def features_by_column(self) -> dict[str | None, list[int]]:
        places: dict[str | None, list[int]] = {}
        for place, feature in enumerate(self.features):
            places.setdefault(feature.column, []).append(place)
        return places

    @cached_property
    def features_reading(self) -> dict[str, list[int]]:
        """For each column, its own units and those of the derived inputs that use it."""
        places = {
            each.name: [*self.features_by_column.get(each.name, ())] for each in self.variables
        }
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
        return len(self.features)

    @cached_property
    def spans(self) -> list[slice]:
        """The units of each term."""
        ends = accumulate(map(len, self._features_by_term), initial=0)
        return [slice(start, end) for start, end in pairwise(ends)]

    @cached_property
    def decay_factors(self) -> Floats:
        """What the decay is multiplied by for each unit's weight."""
        factors = np.array(
            [CATEGORY_DECAY if feature.is_code else 1.0 for feature in self.features]
        )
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
        return np.array([[feature.if_missing] for feature in self.features])

    @cached_property
    def _features_by_term(self) -> list[list[Feature]]:
        return [term.features() for term in self.terms]

    def _scale_of(self, place: int) -> tuple[float, float, float, float]:
        """A unit's entries in `Scaling`."""
        (low, high), feature = self.limits, self.features[place]
        if not self._is_scaled(feature):
            return 0.0, 1.0, 0.0, 1.0
        if feature.minimum == feature.maximum:
            return feature.minimum, 1.0, self._constant(), 0.0
        if self.moments and not self._is_class(place) and self.moments[place][1]:
            return *self.moments[place], 0.0, 1.0
        return feature.minimum, feature.maximum - feature.minimum, low, high - low

    def _is_class(self, place: int) -> bool:
        """Such a unit stays at the limits among z-scores."""
        return self.features[place].is_code

    def _is_scaled(self, feature: Feature) -> bool:
        return self.scale != "none"

    def _constant(self) -> float:
        return 0.0  # so that such an input has no influence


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
