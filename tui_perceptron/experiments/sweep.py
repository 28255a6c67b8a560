"""Epochs against speed: one run for each speed, all in one pass."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..base.findings import Finding
from ..base.numbers import round_up
from ..base.stop import Stop
from ..learning.dataset import Dataset
from ..learning.learning_curve import LearningCurve
from ..learning.training import Result, result_of_run, trial_run
from ..model.perceptron import Outcome
from ..options.settings import Settings

PATIENCE = 50  # times the best speed's epochs
NEAR_ENOUGH = 0.05  # over the least E, that still counts as having got there


@dataclass(frozen=True)
class SweepPoint:
    speed: float
    outcome: Outcome
    epochs: int
    error: float | None
    """The last E, or None if the run diverged."""


@dataclass(frozen=True)
class Sweep:
    settings: Settings
    """The settings have the Epsilon that was used, and no speed."""
    points: tuple[SweepPoint, ...]
    safe_speed: float | None
    findings: tuple[Finding, ...]
    met_untrained: bool
    """Whether the Epsilon that it chose is above the E of the initial weights, as on XOR."""
    trial_epoch: int | None = None
    """The epoch of the trial run that chooses Epsilon, while the sweep has not yet begun."""

    @property
    def chosen_epsilon(self) -> Finding | None:
        return next((each for each in self.findings if each.kind == "epsilon_chosen"), None)

    @property
    def best(self) -> SweepPoint | None:
        return None if self.met_untrained else best_point(self.points, self.settings)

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


def best_point(points: Sequence[SweepPoint], settings: Settings | None = None) -> SweepPoint | None:
    """Return the point that reaches Epsilon soonest, and of equals the slowest, as the safest.

    Where the settings give only a Stop change, it is the soonest to converge near the least E.
    """
    arrived = [point for point in points if point.outcome == "reached"]
    if settings and settings.stop_change is not None and not settings.epsilon:
        errors = {point: point.error or 0.0 for point in points if point.outcome == "settled"}
        near = (1 + NEAR_ENOUGH) * min(errors.values(), default=0.0)
        arrived = [point for point, error in errors.items() if error <= near]
    return min(arrived, key=lambda point: (point.epochs, point.speed), default=None)


def run_speeds(
    dataset: Dataset, settings: Settings, speeds: Sequence[float] | None, stop: Stop
) -> Iterator[Sweep]:
    """Yield the sweep so far after each round of epochs, and last the finished sweep."""
    from ..learning.parallel_runs import ParallelRuns  # numba is slow to import

    speeds = automatic_speeds(dataset) if speeds is None else speeds
    settings = replace(settings, speed=None, exact=None)
    notes: list[Finding] = []
    if chooses := settings.stops_itself:
        untried = tuple(SweepPoint(speed, "stopped", 0, None) for speed in speeds)
        for trial in trial_run(dataset, settings, stop):
            yield Sweep(settings, untried, dataset.speed_bound, (), False, trial.epochs)
        best_error = trial.error
        margin = max(NEAR_ENOUGH * best_error, 0.01 * dataset.baseline_error, 1e-9)
        epsilon = round_up(best_error + margin, 3)
        settings = replace(settings, epsilon=epsilon)
        notes.append(Finding("epsilon_chosen", epsilon=epsilon, error=best_error))
    runs = ParallelRuns(dataset, settings, speeds, stop)
    met = chooses and runs.initial_error < runs.plan.epsilon

    def so_far(unfinished: Outcome) -> Sweep:
        outcomes = [runs.outcome(run, unfinished) for run in range(len(speeds))]
        points = tuple(
            SweepPoint(speed, outcome, int(epochs), None if outcome == "diverged" else float(error))
            for speed, outcome, epochs, error in zip(
                speeds, outcomes, runs.state.epochs, runs.state.error, strict=True
            )
        )
        return Sweep(settings, points, dataset.speed_bound, (*notes, *dataset.notes), met)

    limit = settings.epoch_limit
    while len(runs.active) and not stop.requested:
        sweep = so_far("stopped")
        if settings.epochs is None:
            # Until a best is known it needs at least one epoch more, so no round overshoots.
            leader = best_point(sweep.points)
            fewest = leader.epochs if leader else runs.epoch + 1
            limit = min(settings.epoch_limit, PATIENCE * fewest)
        if runs.epoch >= limit:
            break
        yield sweep
        runs.advance(limit)
    if len(runs.active) and runs.epoch == limit < settings.epoch_limit:
        notes.append(Finding("slow_speeds", epochs=limit, times=PATIENCE))
    yield so_far("stopped" if stop.requested else "epoch-limit")


def can_run_in_parallel(each: Sequence[Settings]) -> bool:
    """Tell whether these differ in speed alone, and none needs a schedule or a finish."""
    alike = len({replace(settings, speed=None) for settings in each}) == 1
    given = all(settings.speed for settings in each) and not each[0].stops_itself
    return alike and given and not (each[0].exact or each[0].improve)


def train_in_parallel(
    dataset: Dataset, each: Sequence[Settings], stop: Stop
) -> Iterator[list[Result]]:
    """Train a run for each of the settings, which must pass `can_run_in_parallel`."""
    from ..learning.parallel_runs import ParallelRuns

    runs = ParallelRuns(dataset, each[0], [settings.speed or 0.0 for settings in each], stop)
    curves, limit = [LearningCurve()] * len(each), each[0].epoch_limit
    while len(runs.active) and runs.epoch < limit and not stop.requested:
        first = runs.epoch
        errors, epochs = runs.advance(limit), np.maximum(runs.state.epochs - first, 0)
        curves = [curve.append(errors[run, : epochs[run]]) for run, curve in enumerate(curves)]
        unfinished: Outcome = "epoch-limit" if runs.epoch == limit else "stopped"
        yield [
            result_of_run(runs, run, settings, curves[run], runs.outcome(run, unfinished))
            for run, settings in enumerate(each)
        ]


def automatic_speeds(dataset: Dataset) -> list[float]:
    """List round speeds, from too slow to learn in one epoch to too fast to settle."""
    inputs = dataset.train.subsample(10_000).inputs
    typical = 2 / (dataset.activation.slope * np.square(inputs).sum(axis=1).mean() or 1.0)
    lowest = min(dataset.safe_speed / 100, typical / (4 * len(dataset.train)))
    if dataset.batch:
        typical, lowest = dataset.safe_speed, dataset.safe_speed / 100
    # Bounded activations cannot blow up, and go on gaining from speeds well past the bound.
    highest = typical * (3 if dataset.activation.is_linear else 30)
    steps = (1, 1.5, 2, 3, 5, 7) if highest / lowest < 3e4 else (1, 2, 5)
    decades = range(math.floor(math.log10(lowest)), math.ceil(math.log10(highest)))
    speeds = (float(f"{step}e{decade}") for decade in decades for step in steps)
    return [speed for speed in speeds if lowest <= speed <= highest]
