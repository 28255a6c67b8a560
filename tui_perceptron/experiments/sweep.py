"""Epochs against speed: one run for each speed, all in one pass."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..base.arrays import thinned
from ..base.findings import Finding
from ..base.numbers import round_up
from ..base.stop import Stop
from ..learning.sample import Sample
from ..learning.training import train_to_end
from ..model.perceptron import Outcome
from ..options.settings import Settings

PATIENCE = 50  # times the best speed's epochs


@dataclass(frozen=True)
class Point:
    speed: float
    outcome: Outcome
    epochs: int
    error: float | None
    """None where it diverged."""


@dataclass(frozen=True)
class Sweep:
    settings: Settings
    """With the Epsilon that was used, and no speed."""
    points: tuple[Point, ...]
    safe_speed: float | None
    findings: tuple[Finding, ...]
    met_untrained: bool
    """Whether the Epsilon that it chose is above the E of the initial weights, as on XOR."""

    @property
    def chosen_epsilon(self) -> Finding | None:
        return next((each for each in self.findings if each.kind == "epsilon_chosen"), None)

    @property
    def best(self) -> Point | None:
        return None if self.met_untrained else best_point(self.points)

    @property
    def finished(self) -> int:
        return sum(point.outcome != "stopped" for point in self.points)

    @property
    def stopped(self) -> bool:
        return self.finished < len(self.points)

    @property
    def missed(self) -> bool:
        diverged = all(point.outcome == "diverged" for point in self.points)
        return diverged or (bool(self.settings.epsilon) and best_point(self.points) is None)


def best_point(points: Sequence[Point]) -> Point | None:
    """The fewest epochs to reach Epsilon; of equals, the slowest speed, which is the safest."""
    reached = [point for point in points if point.outcome == "reached"]
    return min(reached, key=lambda point: (point.epochs, point.speed), default=None)


def sweeping(
    sample: Sample, settings: Settings, speeds: Sequence[float] | None, stop: Stop
) -> Iterator[Sweep]:
    from ..learning.lanes import Lanes  # numba is slow to import

    speeds = automatic_speeds(sample) if speeds is None else speeds
    settings = replace(settings, speed=None, exact=None)
    notes: list[Finding] = []
    if chooses := settings.epsilon is None:
        epsilon, best_error = _reachable_epsilon(sample, settings, stop)
        settings = replace(settings, epsilon=epsilon)
        notes.append(Finding("epsilon_chosen", epsilon=epsilon, error=best_error))
    lanes = Lanes(sample, settings, speeds, stop)
    met = chooses and lanes.initial_error < lanes.plan.epsilon

    def so_far(unfinished: Outcome) -> Sweep:
        outcomes = [lanes.outcome(run, unfinished) for run in range(len(speeds))]
        points = tuple(
            Point(speed, outcome, int(epochs), None if outcome == "diverged" else float(error))
            for speed, outcome, epochs, error in zip(
                speeds, outcomes, lanes.runs.epochs, lanes.errors, strict=True
            )
        )
        return Sweep(settings, points, sample.speed_bound, (*notes, *sample.notes), met)

    limit = settings.epoch_limit
    while len(lanes.active) and not stop.requested:
        sweep = so_far("stopped")
        if settings.epochs is None:
            # Until a best is known it needs at least one epoch more, so no round overshoots.
            leader = best_point(sweep.points)
            fewest = leader.epochs if leader else lanes.epoch + 1
            limit = min(settings.epoch_limit, PATIENCE * fewest)
        if lanes.epoch >= limit:
            break
        yield sweep
        lanes.advance(limit)
    if len(lanes.active) and lanes.epoch == limit < settings.epoch_limit:
        notes.append(Finding("slow_speeds", epochs=limit, times=PATIENCE))
    yield so_far("stopped" if stop.requested else "epoch-limit")


def automatic_speeds(sample: Sample) -> list[float]:
    """Round speeds, from too slow to learn in one epoch to too fast to settle."""
    inputs = thinned(sample.train, 10_000)[:, : sample.width]
    typical = 2 / (sample.activation.slope * np.square(inputs).sum(axis=1).mean())
    # Bounded activations cannot blow up, and go on gaining from speeds well past the bound.
    highest = typical * (3 if sample.activation.is_linear else 30)
    lowest = min(sample.safe_speed / 100, typical / (4 * len(sample.train)))
    steps = (1, 1.5, 2, 3, 5, 7) if highest / lowest < 3e4 else (1, 2, 5)
    decades = range(math.floor(math.log10(lowest)), math.ceil(math.log10(highest)))
    speeds = (float(f"{step}e{decade}") for decade in decades for step in steps)
    return [speed for speed in speeds if lowest <= speed <= highest]


def _reachable_epsilon(sample: Sample, settings: Settings, stop: Stop) -> tuple[float, float]:
    best = train_to_end(
        sample, replace(settings, linear_speed=False, exact=False), stop
    ).model.error
    margin = max(0.05 * best, 0.01 * sample.spread, 1e-9)
    return round_up(best + margin, 3), best
