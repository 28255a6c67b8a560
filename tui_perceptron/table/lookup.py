"""The terms that Improve learns: a curve over one column, or a surface over a pair.

Each is a fixed unit in front of the layer. It looks its features up in a table of shapes, with
linear interpolation between the knots and the end values beyond them.
"""

from dataclasses import dataclass, replace
from functools import cached_property, reduce
from itertools import product
from typing import Any

import numpy as np

from ..base.arrays import Floats, Indices
from .date_term import CYCLE_LABELS
from .dates import cycle_values
from .row_code import RowCode
from .syntax_tree import Assignment, Node, op
from .terms import Cells, Feature, Term
from .variable import Variable, label_text

PAIR_SIGN = " × "
FAR_OUT = 5  # times the span of the inner knots
MAX_INLINE_CELLS = 64  # of a table in exported code; a larger one has a step for each row


@dataclass(frozen=True)
class TableAxis:
    """One side of a lookup table: a number's knots, or some of a column's labels."""

    variable: Variable
    points: tuple[float, ...]
    """The knots, the labels' codes or the cycle's values, in rising order."""
    cycle: str = ""
    """The weekday, month or hour, if the axis runs over that part of a date."""

    @property
    def name(self) -> str:
        return f"{self.cycle}({self.variable.name})" if self.cycle else self.variable.name

    @property
    def is_discrete(self) -> bool:
        return bool(self.cycle or self.variable.labels)

    @property
    def usual_range(self) -> tuple[float, float]:
        """The range to draw: the data's, but for an end that lies far from all other knots."""
        low, high = self.variable.minimum, self.variable.maximum
        inner = [point for point in self.points if low < point < high]
        if len(inner) < 2:
            return low, high
        first, last = inner[0], inner[-1]
        reach = FAR_OUT * (last - first)
        return (first if first - low > reach else low), (last if high - last > reach else high)

    def text_of(self, point: float) -> str:
        if labels := CYCLE_LABELS.get(self.cycle) or self.variable.labels:
            return label_text(labels[int(point)])
        return self.variable.text_of(point)

    def neighbours(self, cells: Cells) -> list[tuple[Indices, Floats]]:
        """Return the indices of the points that each row lies between, with their weights.

        A missing number counts as the median. A label that is not among the points weighs 0.
        """
        values, points = cells[self.variable.name], np.array(self.points)
        if self.cycle:
            values = np.where(np.isnan(values), np.nan, cycle_values(self.cycle, values))
        if self.is_discrete:
            index = np.minimum(points.searchsorted(values), len(points) - 1)
            return [(index, 1.0 * (points[index] == values))]
        values = np.where(np.isnan(values), self.variable.median, values)
        position = np.interp(values, points, np.arange(len(points)))
        below = np.minimum(position.astype(np.int64), len(points) - 2)
        return [(below, below + 1 - position), (below + 1, position - below)]

    def code(self, row: RowCode, values: list[Node]) -> Node:
        """Write the code that looks a row up among these values, one for each point."""
        name, pairs = self.variable.name, zip(self.points, values, strict=True)
        if not self.is_discrete:
            return op("lookup", row.cells[name], *(each for pair in pairs for each in pair))
        cases: list[Node] = []
        for point, value in pairs:
            if self.cycle:
                cases += [op("==", row.cycles[name][self.cycle], point), value]
            else:
                label = (self.variable.labels or ())[int(point)]
                cases += [row.is_label(self.variable, label), value]
        return op("cases", *cases, 0.0)


def look_up(axes: tuple[TableAxis, ...], table: Floats, cells: Cells) -> Floats:
    """Interpolate a table of shape (shapes, *points) at some rows, into (shapes, rows)."""
    flat, corners = table.reshape(len(table), -1), []
    for corner in product(*(axis.neighbours(cells) for axis in axes)):
        indices, weights = zip(*corner, strict=True)
        index = np.ravel_multi_index(indices, table.shape[1:])
        corners.append(flat.take(index, axis=1) * reduce(np.multiply, weights))
    return np.asarray(reduce(np.add, corners))


@dataclass(frozen=True, eq=False)
class Lookup(Term):
    """It adds to the columns' own terms: as a pair, or as the bend of a trend in time."""

    axes: tuple[TableAxis, ...]
    table: Floats
    """Each shape's values at the points, of shape (shapes, *points). One neuron needs one."""

    is_own = False

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Lookup) and self.record() == other.record()

    __hash__ = Term.__hash__

    @property
    def name(self) -> str:
        return PAIR_SIGN.join(axis.name for axis in self.axes)

    @property
    def columns(self) -> list[str]:
        return [axis.variable.name for axis in self.axes]

    @property
    def is_pair(self) -> bool:
        return len(self.axes) > 1

    @property
    def symbol(self) -> str:
        """What stands for it in an equation."""
        names = ", ".join(axis.name for axis in self.axes)
        return f"{'pair' if self.is_pair else 'curve'}({names})"

    @cached_property
    def origins(self) -> Floats:
        """What each shape is measured from, so that a curve is 0 at its column's median."""
        if self.is_pair:
            return np.zeros(len(self.table))
        return look_up(self.axes, self.table, {self.variable.name: np.array([np.nan])})[:, 0]

    def value_features(self) -> list[Feature]:
        return self._shape_features(first=0)

    def values(self, cells: Cells) -> Floats:
        return look_up(self.axes, self.table, cells)

    def effects(self, slopes: Floats) -> Floats:
        """Return the one table that its features' slopes make of its shapes."""
        slopes = slopes[: len(self.table)]
        return np.asarray(np.tensordot(slopes, self.table, 1) - slopes @ self.origins)

    def value_code(self, row: RowCode) -> tuple[list[Node], Node]:
        return [], op("cases", row.gaps[self.variable.name], 1.0, 0.0)

    def lookup_code(self, row: RowCode, slopes: Floats, name: str) -> Node:
        """Write one lookup in `effects`, which takes the place of a product for each shape."""
        effects = self.effects(slopes)
        if not self.is_pair:
            return self.axes[0].code(row, effects.tolist())
        inner, outer = self.axes
        rows = [inner.code(row, each) for each in effects.T.tolist()]
        if effects.size > MAX_INLINE_CELLS:
            rows = [
                Assignment(f"{name}_{at}", it, "number", f"{self.name}, at {outer.text_of(point)}")
                for at, (it, point) in enumerate(zip(rows, outer.points, strict=True), 1)
            ]
        return outer.code(row, rows)

    def record(self) -> dict[str, Any]:
        axes = [
            {"column": axis.variable.name, "points": axis.points, "cycle": axis.cycle}
            for axis in self.axes
        ]
        shapes = self.table.reshape(len(self.table), -1).tolist()
        return {"axes": axes, "shapes": shapes, "is_own": self.is_own}

    def _shape_features(self, first: int) -> list[Feature]:
        is_single = len(self.table) - first == 1
        return [
            Feature(
                self.symbol if is_single else f"{self.symbol}[{number}]",
                float(shape.min()),
                float(shape.max()),
                False,
                None,
                float(origin),
            )
            for number, (shape, origin) in enumerate(
                zip(self.table[first:], self.origins[first:], strict=True), 1
            )
        ]


class Curve(Lookup):
    """It is a column's own term. Its first shape is the number itself, which is held with it."""

    is_own = True

    def value_features(self) -> list[Feature]:
        seen = self.variable
        number = Feature(seen.name, seen.minimum, seen.maximum, False, seen.name, seen.median)
        return [number, *self._shape_features(first=1)]

    def values(self, cells: Cells) -> Floats:
        return np.where(np.isnan(cells[self.variable.name]), np.nan, super().values(cells))


def lookup_term(axes: tuple[TableAxis, ...], table: Floats, is_own: bool) -> Lookup:
    if is_own:
        return Curve(axes[0].variable, axes, table)
    return Lookup(replace(axes[0].variable, marks_gaps=False), axes, table)
