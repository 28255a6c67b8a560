"""What can be computed about a finished run, for the verdict to draw on."""

from dataclasses import dataclass, replace
from functools import cached_property

from ..base.stop import Stop
from ..learning.dataset import Dataset
from ..learning.exact import LeastSquares, least_squares
from ..learning.training import Result, trial_run
from ..learning.weights import accuracy
from ..model.perceptron import Perceptron
from ..options.settings import DEFAULT_EPOCHS
from .inspection import importance
from .sweep import SweepPoint, best_point, run_speeds

TRIAL_WORK = 300_000_000  # multiplications in a trial run: a fraction of a second


@dataclass(frozen=True)
class Floor:
    """The least E that the layer can reach."""

    error: float
    exact: bool
    """Whether it was solved for. If not, it is the E that the rule reaches in an automatic run."""

    def beaten_by(self, error: float) -> bool:
        """Tell whether a run has shown the estimate to be too high."""
        return not self.exact and error < 0.98 * self.error


@dataclass(eq=False)
class Facts:
    """Each fact is computed when it is first asked for, as some cost a trial run."""

    result: Result
    stop: Stop

    @property
    def dataset(self) -> Dataset:
        return self.result.dataset

    @property
    def model(self) -> Perceptron:
        return self.result.model

    @property
    def by_rule(self) -> Perceptron:
        return self.result.by_rule or self.model

    @cached_property
    def solution(self) -> LeastSquares | None:
        return least_squares(self.dataset, self.stop)

    @cached_property
    def floor(self) -> Floor:
        if self.solution:
            return Floor(self.solution.error, exact=True)
        settings = self.model.settings
        automatic = replace(
            settings,
            speed=None,
            epsilon=None,
            epochs=None,
            stop_change=None,
            linear_speed=False,
            update="row",
            order="shuffle",
            init="random",
        )
        if automatic == settings:
            return Floor(min(self.by_rule.error, self.model.error), exact=False)
        trial = replace(automatic, epochs=self._affordable(DEFAULT_EPOCHS, runs=1))
        *_, settled = trial_run(replace(self.dataset, batch=False), trial, self.stop)
        return Floor(settled.error, exact=False)

    @cached_property
    def accuracy(self) -> float | None:
        usable = self.dataset.target_recipe.only_classes and self.model.outcome != "diverged"
        return accuracy(self.dataset, self.model.weights) if usable else None

    @cached_property
    def importance(self) -> dict[str, float]:
        return importance(self.dataset, self.model, self.dataset.input_recipe.features_reading)

    @cached_property
    def term_importance(self) -> dict[str, float]:
        if (recipe := self.dataset.input_recipe).features_by_term == recipe.features_reading:
            return self.importance
        return importance(self.dataset, self.model, recipe.features_by_term)

    @property
    def is_improvable(self) -> bool:
        """Whether Improve is yet to be tried, and has something to try on a table of this size."""
        if self.result.improvement or self.model.settings.improve or self.dataset.is_series:
            return False
        return self.dataset.target_recipe.only_classes or not self.result.too_few_rows

    @property
    def above_floor(self) -> bool:
        """Whether the rule fell short of an E that it was aiming for."""
        if not self.dataset.seeks_least_error:
            return False
        if self.solution:  # by more than rounding, or than anyone would care about
            near_floor = 1.002 * self.solution.error + 1e-9 * self.dataset.baseline_error + 1e-14
            return not self.by_rule.error <= near_floor
        return not self.by_rule.error <= 1.02 * self.floor.error + 1e-9

    @cached_property
    def slower_trial(self) -> SweepPoint | None:
        """The best of a few lower speeds, tried for no more epochs than the run was allowed."""
        settings = self.model.settings
        start = min(self.result.speed, self.dataset.safe_speed) / 2
        speeds = [float(f"{start / 4**step:.1g}") for step in range(5)]
        trial = replace(
            settings,
            epsilon=settings.epsilon or 0.0,
            epochs=self._affordable(settings.epoch_limit, runs=len(speeds)),
        )
        *_, sweep = run_speeds(self.dataset, trial, [speed for speed in speeds if speed], self.stop)
        self.stop.check()
        sound = [point for point in sweep.points if point.error is not None]
        lowest = min((point.error or 0.0 for point in sound), default=0.0)
        nearly_lowest = (point for point in sound if (point.error or 0.0) <= 1.01 * lowest + 1e-9)
        return best_point(sweep.points) or next(nearly_lowest, None)

    def _affordable(self, epochs: int, runs: int) -> int:
        return min(epochs, DEFAULT_EPOCHS, max(5, TRIAL_WORK // (runs * self.dataset.epoch_work)))
