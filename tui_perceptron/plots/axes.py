"""The guard between data and plotext: finite, within the axes, few, and with round ticks."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..base.arrays import Floats
from ..base.numbers import brief
from .figure import Axis

LARGEST = 1e100


def positions(axis: Axis, values: ArrayLike) -> Floats:
    """Where values stand on an axis; NaN for those that have no place."""
    array = np.asarray(values, dtype=np.float64)
    array = np.where(np.abs(array) < LARGEST, array, np.nan)
    if not axis.log:
        return array
    # plotext's own log scale fails on a repaint. An E of 0 lies at the bottom.
    return np.log10(np.maximum(array, 1e-16))


def thin(x: Floats, y: Floats, most: int) -> tuple[Floats, Floats]:
    """At most so many, keeping the ends and each stretch's lowest and highest."""
    if len(x) <= most:
        return x, y
    stretch = np.arange(len(x)) * (most // 2 - 1) // len(x)
    by_height, starts = np.lexsort((y, stretch)), np.flatnonzero(np.diff(stretch, prepend=-1))
    kept = np.unique([0, *by_height[starts], *by_height[starts - 1], len(x) - 1])
    return x[kept], y[kept]


@dataclass(frozen=True)
class Span:
    low: float
    high: float
    ticks: list[float]
    labels: list[str]
    named: bool = False

    def shares(self, positions: ArrayLike) -> Floats:
        return (np.asarray(positions, dtype=np.float64) - self.low) / (self.high - self.low)


def span(axis: Axis, data: list[Floats], most_ticks: int) -> Span:
    if axis.names:
        places = range(len(axis.names))
        return Span(-0.5, len(places) - 0.5, list(map(float, places)), list(axis.names), named=True)
    guided = positions(axis, [guide.value for guide in axis.guides])
    values = positions(axis, axis.limits) if axis.limits else np.concatenate([*data, guided])
    values = values[np.isfinite(values)]
    low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 1.0)
    if high - low <= 1e-9 * max(abs(low), abs(high), 1e-90):
        room = 0.5 if axis.log else max(abs(low) / 2, float(axis.whole)) or 1.0
        low, high = low - room, high + room
    if axis.log and high - low > 0.7:
        marks = _round_powers(low, high, most_ticks)
    else:
        ends = (10**low, 10**high) if axis.log else (low, high)
        marks = _round_steps(*ends, most_ticks, axis.whole)
    digits = next((n for n in range(4, 15) if len({brief(m, n) for m in marks}) == len(marks)), 15)
    return Span(low, high, positions(axis, marks).tolist(), [brief(m, digits) for m in marks])


def _round_steps(low: float, high: float, most: int, whole: bool) -> list[float]:
    unit = 10.0 ** math.floor(math.log10((high - low) / most))
    marks: list[float] = []
    for factor in (1, 2, 5, 10, 20):
        step = max(unit * factor, float(whole))
        multiples = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
        if marks and len(multiples) < 2:
            break
        marks = [multiple * step for multiple in multiples]
        if len(marks) <= most:
            break
    return marks


def _round_powers(low: float, high: float, most: int) -> list[float]:
    decades = range(math.floor(low), math.ceil(high) + 1)
    marks: list[float] = []
    for factors in ((1, 2, 5), (1, 3), (1,)):
        everything = (float(f"{factor}e{decade}") for decade in decades for factor in factors)
        found = [mark for mark in everything if low - 1e-9 <= math.log10(mark) <= high + 1e-9]
        if marks and len(found) < 2:
            break
        marks = found
        if len(marks) <= most:
            break
    return marks[:: math.ceil(len(marks) / most) or 1]
