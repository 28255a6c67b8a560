"""Axis scales, round ticks and downsampling, which keep plotext's input finite and small."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..base.arrays import Floats
from ..base.numbers import brief
from .figure import Axis, Figure, Series

MAX_MAGNITUDE = 1e100


def axis_positions(axis: Axis, values: ArrayLike) -> Floats:
    """Return the coordinates of values on an axis, with NaN for those that cannot be drawn."""
    array = np.asarray(values, dtype=np.float64)
    array = np.where(np.abs(array) < MAX_MAGNITUDE, array, np.nan)
    if not axis.log:
        return array
    # plotext's own log scale fails on a repaint. An E of 0 lies at the bottom.
    return np.log10(np.maximum(array, 1e-16))


def series_positions(figure: Figure, series: Series) -> tuple[Floats, Floats]:
    return axis_positions(figure.x, series.x), axis_positions(figure.y, series.y)


def downsample(x: Floats, y: Floats, max_points: int) -> tuple[Floats, Floats]:
    """Keep at most `max_points`: both ends, and the minimum and maximum of each bucket."""
    if len(x) <= max_points:
        return x, y
    bucket = np.arange(len(x)) * (max_points // 2 - 1) // len(x)
    by_height, starts = np.lexsort((y, bucket)), np.flatnonzero(np.diff(bucket, prepend=-1))
    kept = np.unique([0, *by_height[starts], *by_height[starts - 1], len(x) - 1])
    return x[kept], y[kept]


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    ticks: list[float]
    labels: list[str]
    named: bool = False

    def normalize(self, positions: ArrayLike) -> Floats:
        return (np.asarray(positions, dtype=np.float64) - self.low) / (self.high - self.low)


def fit_scale(axis: Axis, data: list[Floats], max_ticks: int) -> Scale:
    if axis.names:
        slots = range(len(axis.names))
        return Scale(-0.5, len(slots) - 0.5, list(map(float, slots)), list(axis.names), named=True)
    guides = axis_positions(axis, [guide.value for guide in axis.guides])
    values = axis_positions(axis, axis.limits) if axis.limits else np.concatenate([*data, guides])
    values = values[np.isfinite(values)]
    low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 1.0)
    if high - low <= 1e-9 * max(abs(low), abs(high), 1e-90):
        margin = 0.5 if axis.log else max(abs(low) / 2, float(axis.whole)) or 1.0
        low, high = low - margin, high + margin
    if axis.log and high - low > 0.7:
        ticks = _log_ticks(low, high, max_ticks)
    else:
        ends = (10**low, 10**high) if axis.log else (low, high)
        ticks = _linear_ticks(*ends, max_ticks, axis.whole)
    for digits in range(4, 16):  # the fewest that tell the ticks apart
        if len({*(labels := [brief(tick, digits) for tick in ticks])}) == len(ticks):
            break
    return Scale(low, high, axis_positions(axis, ticks).tolist(), labels)


def _linear_ticks(low: float, high: float, max_ticks: int, whole: bool) -> list[float]:
    magnitude = 10.0 ** math.floor(math.log10((high - low) / max_ticks))
    ticks: list[float] = []
    for factor in (1, 2, 5, 10, 20):
        step = max(magnitude * factor, float(whole))
        multiples = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
        if ticks and len(multiples) < 2:
            break
        ticks = [multiple * step for multiple in multiples]
        if len(ticks) <= max_ticks:
            break
    return ticks


def _log_ticks(low: float, high: float, max_ticks: int) -> list[float]:
    decades = range(math.floor(low), math.ceil(high) + 1)
    ticks: list[float] = []
    for factors in ((1, 2, 5), (1, 3), (1,)):
        candidates = (float(f"{factor}e{decade}") for decade in decades for factor in factors)
        inside = [tick for tick in candidates if low - 1e-9 <= math.log10(tick) <= high + 1e-9]
        if ticks and len(inside) < 2:
            break
        ticks = inside
        if len(ticks) <= max_ticks:
            break
    return ticks[:: math.ceil(len(ticks) / max_ticks) or 1]
