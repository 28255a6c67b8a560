"""The one way from a table's columns to the numbers that the neurons see.

A recipe is the preprocessing pipeline: it is fitted on the training rows and stored in the model.
It reads its `variables` from the columns, makes features of them by its `terms`, imputes the gaps
and scales the result. So columns go by `variables`, and weights go by `features`.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Self

import numpy as np

from ..base.arrays import Floats, Indices, blocks
from ..base.stop import Stop
from ..options.settings import Settings
from .date_term import DateTerm, learn_date_variable
from .derived import Derived, fit_derived
from .lookup import Lookup
from .table import Column, Columns, distinct_names
from .terms import Category, Cells, Feature, Number, Term
from .variable import Variable, learn_variable


@dataclass(frozen=True, eq=False)
class Scaling:
    """The map scaled = low + reach * (value - minimum) / span, with an entry for each feature."""

    minimum: Floats
    span: Floats
    low: Floats
    reach: Floats

    @cached_property
    def gain(self) -> Floats:
        """How far a value moves when its scaled one moves by 1."""
        return np.divide(self.span, self.reach, out=np.zeros_like(self.span), where=self.reach != 0)

    def apply(self, values: Floats) -> Floats:
        with np.errstate(over="ignore", invalid="ignore"):
            scaled = values - self.minimum
            scaled /= self.span
            scaled *= self.reach
            scaled += self.low
        return scaled

    def undo(self, scaled: Floats) -> Floats:
        with np.errstate(over="ignore", invalid="ignore"):
            return (scaled - self.low) * self.gain + self.minimum


@dataclass(frozen=True)
class Recipe:
    variables: tuple[Variable, ...]
    terms: tuple[Term, ...]
    """The columns' own terms, then the derived inputs, and then any pairs."""
    limits: tuple[float, float]
    scale: str
    """The kind of scaling, as the setting names it."""
    fills: bool = False
    """Whether a row with some of its values gets the others imputed."""
    fills_empty_rows: bool = False
    moments: tuple[tuple[float, float], ...] = ()
    """Each feature's mean and standard deviation, if they are made z-scores."""

    def encode(self, columns: Columns, rows: Indices | slice) -> Floats:
        """Return the scaled features of these rows, of shape (rows, features)."""
        return self.scaling.apply(self.unscaled(columns, rows))

    def unscaled(self, columns: Columns, rows: Indices | slice) -> Floats:
        cells = self.cells(columns, rows)
        values = np.empty((self.width, len(next(iter(cells.values())))))
        for term, span in zip(self.terms, self.spans, strict=True):
            values[span] = term.transform(cells)
        if self.fills and (self.derived or any(columns[name].missing for name in cells)):
            np.copyto(values, self._fill_values[:, None], where=np.isnan(values))
            if not self.fills_empty_rows:
                is_empty = np.isnan(list(cells.values())).all(axis=0)
                for name in self.unused if is_empty.any() else ():
                    is_empty &= np.isnan(columns[name].take(rows))
                values[:, is_empty] = np.nan
        return values.T

    def cells(self, columns: Columns, rows: Indices | slice) -> Cells:
        return {each.name: each.read(columns[each.name], rows) for each in self.used_variables}

    def derived_columns(self, columns: Columns, rows: Indices | slice) -> list[Column]:
        """Evaluate the derived inputs, with a gap wherever one has no value."""
        cells = self.cells(columns, rows) if self.derived else {}
        return [Column(each.variable.name, each.values(cells)[0]) for each in self.derived]

    def without(self, dropped: Collection[int]) -> Self:
        """Return this recipe without the terms at these indices."""
        kept = [index for index in range(len(self.terms)) if index not in dropped]
        moments = tuple(each for index in kept for each in self.moments[self.spans[index]])
        return replace(self, terms=tuple(self.terms[index] for index in kept), moments=moments)

    @cached_property
    def features(self) -> list[Feature]:
        return [feature for features in self._features_by_term for feature in features]

    @property
    def width(self) -> int:
        """The number of features, without the bias."""
        return len(self.features)

    @cached_property
    def spans(self) -> list[slice]:
        """The slice of the features that each term makes."""
        ends = accumulate(map(len, self._features_by_term), initial=0)
        return [slice(start, end) for start, end in pairwise(ends)]

    @cached_property
    def names(self) -> list[str]:
        names = [feature.name for feature in self.features]
        return names if len(set(names)) == len(names) else distinct_names(names)

    @cached_property
    def derived(self) -> list[Derived]:
        return [term for term in self.terms if isinstance(term, Derived)]

    @cached_property
    def lookups(self) -> list[Lookup]:
        return [term for term in self.terms if isinstance(term, Lookup)]

    @property
    def plain_variables(self) -> list[Variable]:
        """The variables that have a term of their own."""
        return [term.variable for term in self.terms if term.is_own]

    @cached_property
    def used_variables(self) -> list[Variable]:
        """The variables that any term reads. Improve may have dropped the others."""
        names = {name for term in self.terms for name in term.columns}
        return [each for each in self.variables if each.name in names]

    @cached_property
    def unused(self) -> set[str]:
        return {each.name for each in self.variables} - {it.name for it in self.used_variables}

    @cached_property
    def only_sources(self) -> set[str]:
        """The names of the variables that are read for the derived inputs alone."""
        own = {each.name for each in self.plain_variables}
        return {each.name for each in self.used_variables} - own

    @cached_property
    def plain_features(self) -> list[int]:
        """The indices of the features that are a column's own value, label or gap."""
        return [at for at, feature in enumerate(self.features) if feature.column is not None]

    @cached_property
    def features_by_term(self) -> dict[str, list[int]]:
        """The features of each term by its name. A trend in time and its bend count as one."""
        indices: dict[str, list[int]] = {}
        for term, span in zip(self.terms, self.spans, strict=True):
            indices.setdefault(term.name, []).extend(range(span.start, span.stop))
        return indices

    @cached_property
    def features_by_column(self) -> dict[str | None, list[int]]:
        indices: dict[str | None, list[int]] = {}
        for index, feature in enumerate(self.features):
            indices.setdefault(feature.column, []).append(index)
        return indices

    @cached_property
    def features_reading(self) -> dict[str, list[int]]:
        """Each column's own features, and those of the derived inputs and pairs that use it."""
        indices: dict[str, list[int]] = {each.name: [] for each in self.variables}
        for term, span in zip(self.terms, self.spans, strict=True):
            for name in term.columns:
                indices[name] += range(span.start, span.stop)
        return indices

    @cached_property
    def penalty_factors(self) -> Floats:
        return np.array([feature.penalty_factor for feature in self.features])

    @cached_property
    def scaling(self) -> Scaling:
        entries = list(map(self._scaling_of, range(self.width)))
        return Scaling(*np.reshape(entries, (-1, 4)).T.copy())

    def fit_moments(self, columns: Columns, rows: Indices) -> Self:
        """Learn the means and standard deviations from these rows, if it makes z-scores."""
        if self.scale != "zscore":
            return self
        parts = [rows[block] for block in blocks(len(rows), self.width)]
        means = sum(self.unscaled(columns, part).sum(axis=0) for part in parts) / len(rows)
        squares = (np.square(self.unscaled(columns, part) - means) for part in parts)
        deviations = np.sqrt(sum((each / len(rows)).sum(axis=0) for each in squares))
        return replace(self, moments=tuple(map(tuple, np.c_[means, deviations].tolist())))

    @cached_property
    def _features_by_term(self) -> list[list[Feature]]:
        return [term.features() for term in self.terms]

    @cached_property
    def _fill_values(self) -> Floats:
        return np.array([feature.fill_value for feature in self.features])

    def _scaling_of(self, index: int) -> tuple[float, float, float, float]:
        """Return a feature's entries in `Scaling`."""
        (low, high), feature = self.limits, self.features[index]
        if not self._is_scaled(feature):
            return 0.0, 1.0, 0.0, 1.0
        if feature.minimum == feature.maximum:
            return feature.minimum, 1.0, self._constant(), 0.0
        if self.moments and not self._is_class(index) and self.moments[index][1]:
            return *self.moments[index], 0.0, 1.0
        return feature.minimum, feature.maximum - feature.minimum, low, high - low

    def _is_class(self, index: int) -> bool:
        """Tell whether a feature stands for a class, and so stays at the limits among z-scores."""
        return self.features[index].is_indicator

    def _is_scaled(self, feature: Feature) -> bool:
        """Tell whether to scale a feature. `TargetRecipe` overrides this and its neighbours."""
        return self.scale != "none"

    def _constant(self) -> float:
        return 0.0  # so that such an input has no influence


def column_term(variable: Variable) -> Term:
    """Return the term of an input column, in which an unseen label is the average of the known."""
    if variable.calendar:
        return DateTerm(variable)
    return Category(variable, 1 / len(variable.labels)) if variable.labels else Number(variable)


def input_recipe(
    variables: Iterable[Variable],
    derived: Iterable[Derived],
    limits: tuple[float, float],
    settings: Settings,
    termless: Collection[str],
    lookups: Sequence[Lookup] = (),
) -> Recipe:
    """Assemble a recipe from parts that were just fitted, or were read from a model file."""
    variables, curves = tuple(variables), {each.name: each for each in lookups if each.is_own}
    own = (curves.get(it.name) or column_term(it) for it in variables if it.name not in termless)
    terms = (*own, *derived, *(each for each in lookups if not each.is_own))
    return Recipe(variables, terms, limits, settings.scale, settings.fills)


def without_date_parts(recipe: Recipe, dropped: Collection[tuple[str, str]]) -> Recipe:
    """Drop parts of dates, each given as its column and its name. A date with none left goes."""
    terms = [
        DateTerm(term.without({part for name, part in dropped if name == term.variable.name}))
        if isinstance(term, DateTerm)
        else term
        for term in recipe.terms
    ]
    terms = [term for term in terms if term.value_features()]
    sources = {each.name: each for term in recipe.derived for each in term.sources.values()}
    read = sources | {it.variable.name: it.variable for it in terms if not isinstance(it, Derived)}
    variables = tuple(read[each.name] for each in recipe.variables if each.name in read)
    return replace(recipe, variables=variables, terms=tuple(terms))


def fit_recipe(
    columns: Columns,
    rows: Indices,
    limits: tuple[float, float],
    settings: Settings,
    stop: Stop,
    only_sources: Collection[str] = (),
) -> Recipe:
    """Learn the inputs' ranges, medians and labels from these rows alone."""
    variables, derived = [], []
    for name, column in columns.items():
        stop.check()
        as_labels = column.is_text or column.is_category
        variables.append(
            learn_date_variable(name, column, rows)
            if column.as_dates
            else learn_variable(name, column, rows, as_labels)
        )
    cells = {it.name: it.read(columns[it.name], rows) for it in variables if settings.derive}
    for text in settings.derive:
        stop.check()
        derived.append(fit_derived(text, variables, cells, settings))
    return input_recipe(variables, derived, limits, settings, only_sources)
