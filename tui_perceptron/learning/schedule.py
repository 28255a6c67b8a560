"""The learning-rate schedule: halve the speed on a plateau, and stop when E has converged."""

import math

from ..base.arrays import Floats
from ..options.settings import Settings
from .dataset import Dataset
from .losses import SquaredError

HALVINGS = 10
STALLS_AT_FIXED_SPEED = 6
ROWS_IN_A_WINDOW = 4_000  # a window of epochs starts out showing about so many
MIN_GAIN_ON_CLASSES = 0.002  # of half the output range, in one window


class Schedule:
    """It compares the mean E of one window of epochs with the best window before it.

    Means see through the noise of shuffling. Windows grow while E improves, so that a slow
    crawl still shows as improvement.
    """

    def __init__(
        self, dataset: Dataset, settings: Settings, epochs: int, may_converge: bool
    ) -> None:
        self._halves = settings.speed is None
        self._may_converge = may_converge and (
            settings.stops_itself or (self._halves and bool(settings.epsilon))
        )
        self._negligible = 1e-13 * max(dataset.baseline_error, 1e-3)
        # On classes E creeps down for ever as the weights grow, long after the answers are fixed.
        creeps = dataset.target_recipe.only_classes and not isinstance(dataset.loss, SquaredError)
        half_range = (dataset.activation.high - dataset.activation.low) / 2
        self._min_gain = (
            MIN_GAIN_ON_CLASSES * half_range if creeps and settings.stops_itself else 0.0
        )
        self._tolerance = 3e-4 if self._halves else 1e-5
        self._longest = max(1, epochs // (2 * HALVINGS))
        self._window = min(math.ceil(ROWS_IN_A_WINDOW / len(dataset.train)), 50, self._longest)
        idle = settings.linear_speed or not (self._halves or self._may_converge)
        self.next_review = math.inf if idle else self._window
        self.speed_factor = 1.0
        self.converged = False
        self._best = math.inf
        self._total = 0.0
        self._stalls = 0
        self._improved = False

    def record(self, errors: Floats, epoch: int) -> None:
        """Take the errors up to `epoch`, which must not pass `next_review`."""
        if self.next_review == math.inf:
            return
        for error in errors.tolist():  # in order, so that rounds of any size add up alike
            self._total += error
        if epoch == self.next_review:
            self._review(self._total / self._window, errors[-1])
            self._total = 0.0
            is_over = self._stalls >= HALVINGS and not self._may_converge
            self.next_review += math.inf if is_over else self._window

    def _review(self, mean: float, latest: float) -> None:
        improved = mean < self._best * (1 - self._tolerance) - self._min_gain
        crawling = improved and self._improved
        self._improved = improved
        if (crawling or not self._halves) and not self._min_gain:
            self._window = min(math.ceil(self._window * 1.25), self._longest)
        if improved:
            self._best = mean
            self._stalls = self._stalls if self._halves else 0
        else:
            self._best = min(self._best, mean) if self._halves else self._best
            self._stalls += 1
            if self._halves and self._stalls <= HALVINGS:
                self.speed_factor /= 2
        patience = HALVINGS + 1 if self._halves else STALLS_AT_FIXED_SPEED
        self.converged = self._may_converge and (
            self._stalls >= patience or latest <= self._negligible
        )
