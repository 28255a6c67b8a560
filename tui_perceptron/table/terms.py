"""The kinds of term. A term turns columns into one feature or several.

It owns all that is particular to its kind: its features, their values, the penalty on their
weights, the record that a model file keeps of it, and its exported code.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np

from ..base.arrays import Floats, Indices
from .row_code import RowCode
from .syntax_tree import Node, op
from .table import Column
from .variable import UNSEEN, Variable, label_text

# By default an indicator lies at the limits, about four times as far out as a usual number.
INDICATOR_PENALTY = 16.0

Cells = Mapping[str, Floats]
"""The values that `Variable.read` gave for some rows, by the variable's name."""


class Feature(NamedTuple):
    """One number that a neuron takes or gives, with its range in the training rows."""

    name: str
    minimum: float
    maximum: float
    is_indicator: bool
    """Whether its values only stand for labels or gaps, and are not the user's own numbers."""
    column: str | None
    """The column that it stands for, if it is made from only one."""
    fill_value: float = 0.0
    """The value that is imputed where a row has none."""
    penalty_factor: float = 1.0
    """What the decay is multiplied by for its weight."""


def indicator(name: str, column: str | None, low: float = 0.0, fill_value: float = 0.0) -> Feature:
    return Feature(name, low, 1.0, True, column, fill_value, INDICATOR_PENALTY)


@dataclass(frozen=True)
class Term(ABC):
    variable: Variable
    """All that the term has learnt from the training rows."""

    is_own: ClassVar[bool] = True
    """Whether it is a column's own term, and not one that is added to those."""

    @property
    def name(self) -> str:
        return self.variable.name

    @property
    def columns(self) -> list[str]:
        """The names of the columns that it reads."""
        return [self.variable.name]

    @abstractmethod
    def value_features(self) -> list[Feature]:
        """Describe the features that hold its values."""

    @abstractmethod
    def values(self, cells: Cells) -> Floats:
        """Return those features unscaled, of shape (features, rows), with NaN for a gap."""

    @abstractmethod
    def value_code(self, row: RowCode) -> tuple[list[Node], Node]:
        """Write the code of those features, and the code that gives 1 for a gap and else 0."""

    def features(self) -> list[Feature]:
        """Describe the value features, and an indicator of gaps if training had enough of them."""
        features = self.value_features()
        if self.variable.marks_gaps:
            column = features[0].column
            features.append(indicator(f"{column or features[0].name}=(missing)", column))
        return features

    def transform(self, cells: Cells) -> Floats:
        values = self.values(cells)
        return np.vstack([values, np.isnan(values[0])]) if self.variable.marks_gaps else values

    def code(self, row: RowCode) -> list[Node]:
        values, is_gap = self.value_code(row)
        return values + [is_gap] * self.variable.marks_gaps

    def centre(self, slopes: Floats) -> Floats:
        """Take from its slopes, of shape (neurons, features), what belongs in the intercepts."""
        return np.zeros(len(slopes))

    def record(self) -> dict[str, Any]:
        return self.variable.record()


class Number(Term):
    def value_features(self) -> list[Feature]:
        seen = self.variable
        return [
            Feature(seen.name, seen.minimum, seen.maximum, seen.is_text, seen.name, seen.median)
        ]

    def values(self, cells: Cells) -> Floats:
        return cells[self.variable.name][None]

    def value_code(self, row: RowCode) -> tuple[list[Node], Node]:
        return [row.cells[self.variable.name]], op("cases", row.gaps[self.variable.name], 1.0, 0.0)


@dataclass(frozen=True)
class Category(Term):
    """One-hot encoding, with a feature for each label: 1 where the row has it, else 0."""

    if_unseen: float
    """The value of every feature for a label that the training rows lacked."""

    def value_features(self) -> list[Feature]:
        name, labels = self.variable.name, self.variable.labels or ()
        marked = self.variable.marks_gaps
        low, fill = float(len(labels) == 1 and not marked), 0.0 if marked else self.if_unseen
        return [indicator(f"{name}={label_text(each)}", name, low, fill) for each in labels]

    def values(self, cells: Cells) -> Floats:
        codes, known = cells[self.variable.name], np.arange(len(self.variable.labels or ()))
        one_hot: Floats = (codes == known[:, None]).astype(np.float64)
        one_hot[:, codes == UNSEEN], one_hot[:, np.isnan(codes)] = self.if_unseen, np.nan
        return one_hot

    def value_code(self, row: RowCode) -> tuple[list[Node], Node]:
        values = [row.has_label(self.variable, label) for label in self.variable.labels or ()]
        return values, op("cases", row.gaps[self.variable.name], 1.0, 0.0)

    def centre(self, slopes: Floats) -> Floats:
        """Take out what all the labels share, since a row has just one of them."""
        shared: Floats = slopes[:, : len(self.variable.labels or ())].mean(axis=1)
        slopes -= shared[:, None]
        return shared

    def codes(self, column: Column, rows: Indices) -> Indices:
        """Return the index of the one feature that is 1 in each of these training rows."""
        codes = self.variable.read(column, rows)
        return np.nan_to_num(codes, nan=len(self.variable.labels or ())).astype(np.int64)
