"""The one way from a table's columns to the numbers that the neurons see.

A recipe is fitted on the training rows and stored in the model. It reads its `variables` from
the columns, makes units of them by its `terms`, and scales those. So whatever concerns columns
goes by `variables`, and whatever concerns weights by `units`.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise

import numpy as np

from ..base.arrays import Floats, Indices
from ..base.stop import Stop
from ..options.settings import Settings
from .scaling import Scaling
from .table import Columns
from .terms import Categories, Number, Term, TwoClasses, Unit
from .variable import Variable, learn_variable


@dataclass(frozen=True)
class Recipe:
    variables: tuple[Variable, ...]
    limits: tuple[float, float]
    minmax: bool

    @cached_property
    def terms(self) -> list[Term]:
        # An unseen category counts as the average of the known ones.
        return [
            Categories(each, 1 / len(each.labels)) if each.labels else Number(each)
            for each in self.variables
        ]

    def encode(self, columns: Columns, rows: Indices | slice) -> Floats:
        return self.scaling.apply(self.unscaled(columns, rows))

    def unscaled(self, columns: Columns, rows: Indices | slice) -> Floats:
        cells = {each.name: each.read(columns[each.name], rows) for each in self.variables}
        values = np.empty((self.width, len(cells[self.variables[0].name])))
        for term, span in zip(self.terms, self.spans, strict=True):
            values[span] = term.values(cells)
        return values.T

    @cached_property
    def units(self) -> list[Unit]:
        return [unit for units in self._units_by_term for unit in units]

    @cached_property
    def names(self) -> list[str]:
        return [unit.name for unit in self.units]

    @property
    def width(self) -> int:
        return len(self.units)

    @cached_property
    def spans(self) -> list[slice]:
        """The units of each term."""
        ends = accumulate(map(len, self._units_by_term), initial=0)
        return [slice(start, end) for start, end in pairwise(ends)]

    @cached_property
    def scaling(self) -> Scaling:
        return Scaling(*np.array([self._scale_of(unit) for unit in self.units]).T.copy())

    @cached_property
    def _units_by_term(self) -> list[list[Unit]]:
        return [term.units() for term in self.terms]

    def _scale_of(self, unit: Unit) -> tuple[float, float, float, float]:
        """Its entries in `Scaling`."""
        low, high = self.limits
        if not self._is_scaled(unit):
            return 0.0, 1.0, 0.0, 1.0
        if unit.minimum == unit.maximum:
            return unit.minimum, 1.0, self._constant(), 0.0
        return unit.minimum, unit.maximum - unit.minimum, low, high - low

    def _is_scaled(self, unit: Unit) -> bool:
        return self.minmax

    def _constant(self) -> float:
        return 0.0  # so that such an input has no influence


class TargetRecipe(Recipe):
    """Each target is one term, so that the neurons' outputs can be turned back into answers."""

    @cached_property
    def terms(self) -> list[Term]:
        return [_target_term(each) for each in self.variables]

    @cached_property
    def cuts(self) -> Floats:
        """For each unit, the scaled value midway between its lowest and its highest."""
        return self.scaling.apply(np.array([(u.minimum + u.maximum) / 2 for u in self.units]))

    @cached_property
    def neuron_targets(self) -> list[Variable]:
        spans = zip(self.variables, self.spans, strict=True)
        return [target for target, span in spans for _ in range(span.start, span.stop)]

    def choose(self, span: slice, nets: Floats, outputs: Floats) -> Indices:
        """The class that these units stand for: by the cut for one, else the largest net input."""
        if span.stop - span.start == 1:
            return np.asarray(outputs[:, span.start] >= self.cuts[span.start], dtype=np.int64)
        return np.asarray(nets[:, span].argmax(axis=1))

    def _is_scaled(self, unit: Unit) -> bool:
        return self.minmax or unit.is_code  # f has to be able to reach a code

    def _constant(self) -> float:
        return sum(self.limits) / 2


def fit_recipe(
    columns: Columns, rows: Indices, limits: tuple[float, float], settings: Settings, stop: Stop
) -> Recipe:
    variables = []
    for name, column in columns.items():
        stop.check()
        variables.append(learn_variable(name, column, rows, column.is_text or column.is_category))
    return Recipe(tuple(variables), limits, settings.scale == "minmax")


def _target_term(target: Variable) -> Term:
    if target.labels is None:
        return Number(target)
    return TwoClasses(target) if len(target.labels) == 2 else Categories(target, 0.0)
