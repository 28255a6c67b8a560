"""The kinds of input. A term makes one unit or several, and is given every column that is read."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from ..base.arrays import Floats
from .variable import UNSEEN, Variable, label_text

Cells = Mapping[str, Floats]
"""What `Variable.read` gave, by the variable's name."""


class Feature(NamedTuple):
    """One number that a neuron takes or gives, with its range in the training rows."""

    name: str
    minimum: float
    maximum: float
    is_code: bool
    """Whether its values only stand for labels, and are not the user's own numbers."""
    column: str | None
    """The column that it stands for, if it is made from only one."""
    if_missing: float = 0.0
    """Its value where a gap is filled."""


class Term(Protocol):
    def features(self) -> list[Feature]: ...

    def values(self, cells: Cells) -> Floats:
        """Not yet scaled, and NaN where missing: a row for each unit."""


@dataclass(frozen=True)
class Number:
    variable: Variable

    def features(self) -> list[Feature]:
        seen = self.variable
        return [
            Feature(seen.name, seen.minimum, seen.maximum, seen.is_text, seen.name, seen.median)
        ]

    def values(self, cells: Cells) -> Floats:
        return cells[self.variable.name]


class Logarithm(Number):
    """Of a target that was above 0 in every training row."""

    def features(self) -> list[Feature]:
        seen = self.variable
        low, high = np.log([seen.minimum, seen.maximum]).tolist()
        return [Feature(f"log({seen.name})", low, high, False, seen.name)]

    def values(self, cells: Cells) -> Floats:
        numbers = super().values(cells)
        return np.log(np.where(numbers <= 0, self.variable.minimum, numbers))


class TwoClasses(Number):
    """One unit, at its minimum for the first label and at its maximum for the second."""

    def values(self, cells: Cells) -> Floats:
        places, first, second = super().values(cells), self.variable.minimum, self.variable.maximum
        coded = np.select([places == 0, places == 1], [first, second], (first + second) / 2)
        return np.where(np.isnan(places), np.nan, coded)


@dataclass(frozen=True)
class Categories:
    """A unit for each label: 1 where the row has it, else 0."""

    variable: Variable
    if_unseen: float

    def features(self) -> list[Feature]:
        name, labels = self.variable.name, self.variable.labels or ()
        marked = self.variable.marks_gaps
        least, gap = float(len(labels) == 1 and not marked), 0.0 if marked else self.if_unseen
        return [
            Feature(f"{name}={label_text(each)}", least, 1.0, True, name, gap) for each in labels
        ]

    def values(self, cells: Cells) -> Floats:
        places, known = cells[self.variable.name], np.arange(len(self.variable.labels or ()))
        coded: Floats = (places == known[:, None]).astype(np.float64)
        coded[:, places == UNSEEN], coded[:, np.isnan(places)] = self.if_unseen, np.nan
        return coded


@dataclass(frozen=True)
class Gap:
    """One unit: 1 where the row lacks the value, else 0."""

    variable: Variable

    def features(self) -> list[Feature]:
        return [Feature(f"{self.variable.name}=(missing)", 0.0, 1.0, True, self.variable.name)]

    def values(self, cells: Cells) -> Floats:
        return np.isnan(cells[self.variable.name]).astype(np.float64)
