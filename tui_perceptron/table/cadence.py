"""How far apart the times of a series are, so that a skipped one shows and the next is known."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..base.arrays import Floats, Indices
from .dates import SECONDS_A_DAY, first_days, months_since_1970

MAX_SHORT_STEPS = 0.1  # of all steps; with more that are much shorter than most, it is uneven
MAX_STEPS_A_WEEK, MIN_WEEKS = 2_016, 3  # for a part of the week to be known as closed


@dataclass(frozen=True)
class Cadence:
    step: float
    """The usual time from one row to the next, or 0 if the times are not evenly spaced."""
    in_months: bool = False
    """Whether the step counts calendar months, and not days or the column's own unit."""
    closed: tuple[int, ...] = ()
    """The steps of a week that never have a row, such as weekends. They are no gaps."""

    def steps_between(self, times: Floats) -> Floats:
        """Count the steps from each of these rising times to the next."""
        if not self.step:
            return np.ones(len(times) - 1)
        counts = (months_since_1970(times) if self.in_months else times) / self.step
        if self.closed:
            weeks, slots = _weeks_and_slots(times, self.step)
            counts = counts - weeks * len(self.closed) - np.searchsorted(self.closed, slots)
        return np.maximum(np.round(np.diff(counts)), 1)

    def foretells(self, times: Floats) -> bool:
        """Tell whether it gives most of these rising times from the one before, or is only near."""
        adjacent = np.flatnonzero(self.steps_between(times) == 1)
        misses = [abs(self.following(times[at], 1)[0] - times[at + 1]) for at in adjacent]
        return 4 * sum(miss > min(0.5, self.step / 4) for miss in misses) <= len(misses)

    def following(self, last: float, count: int) -> Floats:
        """Return the next so many times."""
        if self.in_months:
            months = months_since_1970(np.array([last])) + int(self.step) * np.arange(count + 1)
            starts, ends = first_days(months), first_days(months + 1) - 1
            return (ends if last >= ends[0] else np.minimum(starts + last - starts[0], ends))[1:]
        if not self.closed:
            return last + self.step * np.arange(1, count + 1)
        a_week = round(7 / self.step)
        weeks = count // (a_week - len(self.closed)) + 1
        times = last + self.step * np.arange(1, weeks * a_week + 1)
        return times[~np.isin(_weeks_and_slots(times, self.step)[1], self.closed)][:count]


def fit_cadence(times: Floats, goes_on: NDArray[np.bool_], are_dates: bool) -> Cadence:
    """Learn it from times that rise wherever a series `goes_on` from one to the next."""
    if not len(gaps := np.diff(times)[goes_on]):
        return Cadence(0.0)
    in_months = bool(are_dates and gaps.min() >= 25 and np.any(gaps % 7))
    if in_months:
        gaps = np.diff(months_since_1970(times))[goes_on].astype(np.float64)
    step = float(np.quantile(gaps, 0.5, method="lower"))
    if not step or np.mean(gaps < 0.75 * step) > MAX_SHORT_STEPS:
        return Cadence(0.0)
    if in_months or not are_dates:
        return Cadence(step, in_months)
    seconds = step * SECONDS_A_DAY
    step = (round(seconds) if seconds > 2 else round(seconds, 6)) / SECONDS_A_DAY or step
    a_week = round(7 / step)
    is_weekly = abs(a_week * step - 7) < 1e-9 and a_week <= MAX_STEPS_A_WEEK
    if not is_weekly or np.ptp(times) < 7 * MIN_WEEKS - 3:
        return Cadence(step)
    closed = np.setdiff1d(np.arange(a_week), _weeks_and_slots(times, step)[1])
    return Cadence(step, closed=tuple(closed.tolist()))


def _weeks_and_slots(times: Floats, step: float) -> tuple[Indices, Indices]:
    return np.divmod(np.floor(times / step + 1e-6).astype(np.int64), round(7 / step))
