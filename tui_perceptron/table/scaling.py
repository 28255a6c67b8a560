"""Between the user's units and labels, and the numbers that the neurons see."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..base.arrays import Floats, Indices
from ..base.numbers import in_full
from .cells import split_unit
from .labels import label_key
from .table import Column

Label = str | float
UNSEEN = -1
_TRUTH = dict.fromkeys(("true", "wahr", "vrai", "verdadero", "vero", "waar", "истина"), "1")
_TRUTH |= dict.fromkeys(("false", "falsch", "faux", "falso", "onwaar", "ложь"), "0")


@dataclass(frozen=True)
class Variable:
    """What the training rows showed of a column: its range, or its labels."""

    name: str
    minimum: float
    maximum: float
    labels: tuple[Label, ...] | None
    unit: str = ""

    @property
    def is_text(self) -> bool:
        return self.labels is not None and isinstance(self.labels[0], str)

    def read(self, column: Column, rows: Indices | slice) -> Floats:
        """The column's numbers, or each cell's place in `labels`: NaN if missing, or UNSEEN."""
        values = column.take(rows)
        if self.labels is None:
            return values
        distinct, inverse = np.unique(values, return_inverse=True)
        found = [
            value if np.isnan(value) else self.place_of(column.text_of(value)) for value in distinct
        ]
        return np.array(found, dtype=np.float64)[inverse]

    def place_of(self, text: str) -> int:
        """The label so spelled, or else the only one that it can be a respelling of."""
        if not self.is_text and (parts := split_unit(text)):  # the class 2, as "2 stars"
            text = parts[0]
        for places, key in zip(self._places, _keys(text), strict=True):
            if key in places:
                return places[key]
        return UNSEEN

    @cached_property
    def _places(self) -> list[dict[str, int]]:
        found: list[dict[str, int]] = [{}, {}, {}]
        for place, label in enumerate(self.labels or ()):
            for places, key in zip(found, _keys(label_text(label)), strict=True):
                places[key] = UNSEEN if key in places else place
        return found


def _keys(text: str) -> tuple[str, str, str]:
    return text, label_key(text), _meaning(label_key(text))


def _meaning(folded: str) -> str:
    """What is left of a label after a spreadsheet has respelled it.

    >>> _meaning("01"), _meaning("1,0"), _meaning("wahr"), _meaning("1.5")
    ('1', '1', '1', '1.5')
    """
    whole = re.fullmatch(r"(-?)0*(\d+)([.,]0{1,2})?", folded)
    return whole[1] + whole[2] if whole else _TRUTH.get(folded, folded)


def label_text(label: Label) -> str:
    return label if isinstance(label, str) else in_full(label)


@dataclass(frozen=True)
class Scaling:
    """One side of the layer: its inputs, or its targets.

    A number is one unit. Labels are one unit each, except that a target's two classes share one.
    """

    variables: tuple[Variable, ...]
    limits: tuple[float, float]
    minmax: bool
    is_target: bool

    @cached_property
    def spans(self) -> list[slice]:
        """The units of each variable."""
        ends = np.cumsum([self._width(variable) for variable in self.variables]).tolist()
        return [slice(start, end) for start, end in zip([0, *ends], ends, strict=False)]

    @property
    def width(self) -> int:
        return int(self.spans[-1].stop)

    @cached_property
    def unit_variables(self) -> list[Variable]:
        """The variable that each unit belongs to."""
        return [variable for variable in self.variables for _ in range(self._width(variable))]

    @cached_property
    def names(self) -> list[str]:
        return [
            name
            for variable in self.variables
            for name in (
                [f"{variable.name}={label_text(label)}" for label in variable.labels or ()]
                if self._is_one_hot(variable)
                else [variable.name]
            )
        ]

    @cached_property
    def line(self) -> tuple[Floats, Floats, Floats, Floats]:
        """For each unit (minimum, span, low, reach): scaled = low + reach * (x - minimum) / span"""
        lines = [self._line(variable) for variable in self.unit_variables]
        minimum, span, low, reach = np.array(lines).T.copy()
        return minimum, span, low, reach

    @cached_property
    def cuts(self) -> Floats:
        """For each unit, the scaled value midway between its lowest and its highest."""
        minimum, span, low, reach = self.line
        middles = [
            0.5 if self._is_one_hot(variable) else (variable.minimum + variable.maximum) / 2
            for variable in self.unit_variables
        ]
        return np.asarray(low + reach * (np.array(middles) - minimum) / span)

    def choose(self, span: slice, nets: Floats, outputs: Floats) -> Indices:
        """The class that these units stand for: by the cut for one, else the largest net input."""
        if span.stop - span.start == 1:
            return np.asarray(outputs[:, span.start] >= self.cuts[span.start], dtype=np.int64)
        return np.asarray(nets[:, span].argmax(axis=1))

    def units(self, values: Sequence[Floats]) -> Floats:
        """Rows of units, not yet scaled, from what `Variable.read` gave for each variable."""
        units = np.empty((self.width, len(values[0])))
        for variable, span, cells in zip(self.variables, self.spans, values, strict=True):
            if variable.labels is None:
                units[span] = cells
                continue
            if self._is_one_hot(variable):
                places = np.arange(len(variable.labels))[:, None]
                # An unseen category counts as the average of the known ones.
                unseen = 0.0 if self.is_target else 1 / len(places)
                coded = np.where(cells == UNSEEN, unseen, cells == places)
            else:
                first, second = variable.minimum, variable.maximum
                coded = np.select([cells == 0, cells == 1], [first, second], (first + second) / 2)
            units[span] = np.where(np.isnan(cells), np.nan, coded)
        return units.T

    def scale(self, units: Floats) -> Floats:
        minimum, span, low, reach = self.line
        with np.errstate(over="ignore", invalid="ignore"):
            scaled = units - minimum
            scaled /= span
            scaled *= reach
            scaled += low
        return scaled

    def unscale(self, scaled: Floats) -> Floats:
        minimum, span, low, reach = self.line
        gain = np.divide(span, reach, out=np.zeros_like(span), where=reach != 0)
        with np.errstate(over="ignore", invalid="ignore"):
            return (scaled - low) * gain + minimum

    def read(self, columns: Sequence[Column], rows: Indices | slice) -> Floats:
        """These rows of the variables' columns as units, not yet scaled."""
        pairs = zip(self.variables, columns, strict=True)
        return self.units([variable.read(column, rows) for variable, column in pairs])

    def encode(self, columns: Sequence[Column], rows: Indices | slice) -> Floats:
        return self.scale(self.read(columns, rows))

    def _is_one_hot(self, variable: Variable) -> bool:
        return variable.labels is not None and not (self.is_target and len(variable.labels) == 2)

    def _width(self, variable: Variable) -> int:
        return len(variable.labels or ()) if self._is_one_hot(variable) else 1

    def _line(self, variable: Variable) -> tuple[float, float, float, float]:
        low, high = self.limits
        one_hot = self._is_one_hot(variable)
        needs_codes = self.is_target and (one_hot or variable.is_text)
        if not self.minmax and not needs_codes:
            return 0.0, 1.0, 0.0, 1.0
        if variable.minimum == variable.maximum:
            # A constant input is 0, so that it has no influence.
            return variable.minimum, 1.0, (low + high) / 2 if self.is_target else 0.0, 0.0
        if one_hot:
            return 0.0, 1.0, low, high - low
        return variable.minimum, variable.maximum - variable.minimum, low, high - low
