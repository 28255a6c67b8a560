"""The blocks of features that an additive model is made of, each with one prior variance."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from ...base.arrays import Floats, Indices
from ...base.numbers import round_near
from ...table.date_term import DateTerm
from ...table.lookup import PAIR_SIGN, TableAxis, look_up
from ...table.recipe import Recipe
from ...table.terms import Cells
from ...table.variable import Variable

CURVE_KNOTS, PAIR_KNOTS = 20, 12
SMOOTH_COMPONENTS, PAIR_COMPONENTS = 3, 6  # a curve's other components are its rough part
MAX_PAIRED_LABELS = 12  # the commonest
# The prior measures distance mostly in ranks, so that it suits a skewed column too.
SHARE_OF_VALUES, ROUGHNESS = 0.3, 0.2
# Beyond its data a curve goes on as its outer third ran, for half its range, and is then held.
OUTER_SHARE, REACH = 1 / 3, 0.5

Kind = Literal["line", "labels", "smooth", "rough", "pair"]


@dataclass(frozen=True, eq=False)
class Block:
    name: str
    """The name of the term that it is a part of."""
    kind: Kind
    values: Floats
    """The features, of shape (features, rows), on a scale that all blocks of its kind share."""


@dataclass(frozen=True, eq=False)
class PlainBlock(Block):
    """It holds some of the plain layer's features, centred and then divided by `scale`."""

    features: Indices
    scale: float


@dataclass(frozen=True, eq=False)
class TableBlock(Block):
    """Its features are looked up in a table, of shape (features, *points)."""

    axes: tuple[TableAxis, ...]
    table: Floats


class Components(NamedTuple):
    """Centred functions of one column, whose variances add up to 1. The smoothest comes first."""

    axis: TableAxis
    table: Floats
    values: Floats


def plain_blocks(recipe: Recipe, features: Floats) -> list[PlainBlock]:
    """Cut the plain layer's unscaled features into lines and sets of labels."""
    centred, blocks = features - features.mean(axis=1, keepdims=True), []
    variances = np.vecdot(centred, centred) / features.shape[1] * (np.ptp(features, axis=1) > 0)
    for term, span in zip(recipe.terms, recipe.spans, strict=True):
        own = np.arange(span.start, span.stop)
        parts = [own]
        if not term.variable.labels:
            spans = [it for _, it in term.parts()] if isinstance(term, DateTerm) else [slice(1)]
            parts = [own[it] for it in spans] + [own[-1:]] * term.variable.marks_gaps
        for part in parts:
            if scale := float(np.sqrt(variances[part].sum())):
                kind: Kind = "line" if len(part) <= 2 else "labels"
                blocks.append(PlainBlock(term.name, kind, centred[part] / scale, part, scale))
    return blocks


@dataclass(frozen=True, eq=False)
class Smoother:
    """It makes the bases of one column, or of one cycle of a date, from the training rows."""

    variable: Variable
    cells: Cells
    cycle: str = ""

    @property
    def name(self) -> str:
        return TableAxis(self.variable, (), self.cycle).name

    @property
    def is_discrete(self) -> bool:
        return bool(self.cycle or self.variable.labels)

    @cached_property
    def numbers(self) -> Floats:
        values = self.cells[self.variable.name]
        return np.where(np.isnan(values), self.variable.median, values)

    @cached_property
    def can_bend(self) -> bool:
        numbers = self.numbers
        is_between = (numbers > numbers.min()) & (numbers < numbers.max())
        return not self.is_discrete and bool(is_between.any())

    def curve_blocks(self, count: int, reaches_out: bool) -> Iterator[TableBlock]:
        """Yield the smooth part of its curve and the rough part, of so many components in all."""
        axis, table, values = self._smooth_components(CURVE_KNOTS, count)
        if reaches_out:
            axis, table = _extend(axis, table)
        smooth, rough = slice(SMOOTH_COMPONENTS), slice(SMOOTH_COMPONENTS, None)
        yield TableBlock(self.name, "smooth", values[smooth], (axis,), table[smooth])
        if len(table) > SMOOTH_COMPONENTS:
            yield TableBlock(self.name, "rough", values[rough], (axis,), table[rough])

    @cached_property
    def straight_factor(self) -> Components:
        """Its side of a pair in which each column changes only the slope of the other."""
        if not self.is_discrete:
            ends = np.array([self.numbers.min(), self.numbers.max()])
            mean, deviation = self.numbers.mean(), self.numbers.std()
            axis = TableAxis(self.variable, tuple(ends.tolist()))
            return Components(
                axis, (ends[None] - mean) / deviation, (self.numbers[None] - mean) / deviation
            )
        if calendar := self.variable.calendar:
            points = np.array(dict(calendar.cycles)[self.cycle])
        else:
            codes = self.cells[self.variable.name]
            sizes = np.bincount(codes[codes >= 0].astype(np.int64))
            points = np.sort(np.argsort(-sizes, kind="stable")[:MAX_PAIRED_LABELS])
        axis = TableAxis(self.variable, tuple((1.0 * points).tolist()), self.cycle)
        return _principal_components(axis, np.eye(len(points)), len(points), self.cells)

    @cached_property
    def curved_factor(self) -> Components:
        """Its side of a pair that may be any smooth surface."""
        if not self.can_bend:
            return self.straight_factor
        return self._smooth_components(PAIR_KNOTS, PAIR_COMPONENTS)

    @cached_property
    def _places(self) -> tuple[Floats, Floats]:
        """Return the different numbers, and where each lies for the prior, from about 0 to 1."""
        distinct, counts = np.unique(self.numbers, return_counts=True)
        ranks = (np.cumsum(counts) - counts / 2) / len(self.numbers)
        values = (distinct - distinct[0]) / (distinct[-1] - distinct[0])
        return distinct, (1 - SHARE_OF_VALUES) * ranks + SHARE_OF_VALUES * values

    def _smooth_components(self, max_knots: int, count: int) -> Components:
        """Take a Matérn 3/2 prior, with a little roughness, on the values at some knots."""
        distinct, places = self._places
        if len(distinct) > max_knots:
            chosen = _spread_evenly(places, max_knots)
            distinct, places = distinct[chosen], places[chosen]
        distances = np.abs(places[:, None] - places)
        prior = (1 + 3**0.5 * distances) * np.exp(-(3**0.5) * distances)
        prior += ROUGHNESS * np.exp(-4 * distances)
        axis = TableAxis(self.variable, tuple(distinct.tolist()))
        return _principal_components(axis, np.asarray(np.linalg.cholesky(prior)), count, self.cells)


def smoothers_of(recipe: Recipe, cells: Cells) -> list[Smoother]:
    """Return one for each column that varies in these rows, and for each cycle of a date."""
    smoothers = []
    for variable in recipe.plain_variables:
        known = cells[variable.name][~np.isnan(cells[variable.name])]
        if not len(known) or known.min() == known.max():
            continue
        if calendar := variable.calendar:
            smoothers += [Smoother(variable, cells, cycle) for cycle, _ in calendar.cycles]
        if not calendar or calendar.has_trend:
            smoothers.append(Smoother(variable, cells))
    return smoothers


def pair_block(one: Components, other: Components) -> TableBlock:
    """Multiply each component of one column by each of the other's: a tensor product basis."""
    if (one.axis.is_discrete, -len(one.table)) > (other.axis.is_discrete, -len(other.table)):
        one, other = other, one  # a plot runs along the first, with a curve for each of the second
    size, axes = len(one.table) * len(other.table), (one.axis, other.axis)
    values = (one.values[:, None] * other.values).reshape(size, -1)
    table = np.einsum("ai,bj->abij", one.table, other.table)
    name = PAIR_SIGN.join(axis.name for axis in axes)
    return TableBlock(name, "pair", values, axes, table.reshape(size, *table.shape[2:]))


def _spread_evenly(places: Floats, count: int) -> Indices:
    """Choose at most so many of some rising places. A wide gap, as ties leave, wastes none."""
    steps = np.diff(places)
    spread = np.append(0.0, np.cumsum(np.minimum(steps, 1 / count)))
    return np.unique(spread.searchsorted(np.arange(count) / (count - 1) * spread[-1]))


def _principal_components(axis: TableAxis, root: Floats, count: int, cells: Cells) -> Components:
    """Keep what varies most over the rows, of functions whose prior covariance is root @ root.T."""
    neighbours = axis.neighbours(cells)
    weights = np.zeros((len(axis.points), len(neighbours[0][0])))
    for indices, shares in neighbours:
        weights[indices, np.arange(len(indices))] = shares
    means = weights.mean(axis=1)
    centred = root - means @ root / (means.sum() or 1.0)
    moments = centred.T @ (weights @ weights.T / weights.shape[1]) @ centred
    variances, vectors = np.linalg.eigh(moments)
    kept = np.flatnonzero(variances > 1e-10)[::-1][:count]
    table = (centred @ vectors[:, kept]).T / np.sqrt(variances[kept].sum())
    return Components(axis, table, table @ weights)


def _extend(axis: TableAxis, table: Floats) -> tuple[TableAxis, Floats]:
    """Add a knot beyond each end, but none below 0 for a column that never was."""
    low, high = axis.points[0], axis.points[-1]
    span, name = high - low, axis.variable.name
    ends = np.array([low, high])
    inner = ends + np.array([1, -1]) * OUTER_SHARE * span
    slopes = (table[:, [0, -1]] - look_up((axis,), table, {name: inner})) / (ends - inner)
    outer = [round_near(it, span / 20) for it in (low - REACH * span, high + REACH * span)]
    outer[0] = max(outer[0], 0.0) if low >= 0 else outer[0]
    before, after = (table[:, [0, -1]] + slopes * (np.array(outer) - ends)).T
    points, first = np.unique([*axis.points, *outer], return_index=True)
    extended = np.column_stack([table, before, after])[:, first]
    return TableAxis(axis.variable, tuple(points.tolist())), extended
