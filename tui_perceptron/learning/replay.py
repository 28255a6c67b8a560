"""What a run did not keep, got by running it again: it gives the same bits every time."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..base.arrays import Floats
from ..base.errors import refusal
from ..base.stop import Stop
from ..options.settings import Settings
from .dataset import Dataset
from .learning_curve import LearningCurve
from .stepping import ROWS_IN_A_PATH, Stepper
from .training import Trainer
from .weights import accuracy, initial_weights

MOST_LISTED_EPOCHS = 1_000_000
MOST_COUNTED_EPOCHS = 10_000  # of more, only some have their mistakes counted
MOST_PLOTTED_EPOCHS = 300


@dataclass(frozen=True, eq=False)
class Replay:
    dataset: Dataset
    settings: Settings
    epochs: int

    def mistakes(self, stop: Stop) -> LearningCurve:
        """How many training rows are wrong after an epoch, in the place of E."""
        if not self.dataset.targets.only_classes:
            raise refusal("mistakes_need_classes")
        stations = self._stations(MOST_PLOTTED_EPOCHS, stop)
        points = [(epoch, self._wrong(weights), np.nan) for epoch, weights, _ in stations]
        return LearningCurve(np.array(points).reshape(-1, 3))

    def every_epoch(self, stop: Stop) -> Floats:
        """Rows of (epoch, E, E on the test rows, mistakes), with NaN for what is not known."""
        if self.epochs > MOST_LISTED_EPOCHS:
            raise refusal("too_many_epochs", epochs=self.epochs, limit=MOST_LISTED_EPOCHS)
        rows = np.full((self.epochs, 4), np.nan)
        rows[:, 0] = np.arange(1, self.epochs + 1)
        counts = self.dataset.targets.only_classes
        for epoch, weights, errors in self._stations(MOST_COUNTED_EPOCHS if counts else 2, stop):
            rows[epoch - len(errors) : epoch, 1:3] = errors
            rows[epoch - 1, 3] = self._wrong(weights) if counts else np.nan
        return rows

    def path(self, stop: Stop) -> Floats:
        """The weights from the start: after each of the first few rows, and then after epochs."""
        stepper = Stepper(self.dataset, self.settings)
        early = min(self.epochs, ROWS_IN_A_PATH // stepper.rows)
        steps = (step.after for step in stepper.steps(early * stepper.rows))
        stations = self._stations(MOST_PLOTTED_EPOCHS, stop)
        later = (weights.copy() for epoch, weights, _ in stations if epoch > early)
        return np.array([initial_weights(self.dataset, self.settings), *steps, *later])

    def _stations(self, most: int, stop: Stop) -> Iterator[tuple[int, Floats, Floats]]:
        """At most so many epochs, each with its weights and the errors since the one before."""
        trainer = Trainer(self.dataset, self.settings, stop)
        wanted = np.arange(1, min(self.epochs, most) + 1)
        if self.epochs > most:
            wanted = np.unique(np.geomspace(1, self.epochs, most).round())
        for epoch in map(int, wanted):
            errors = []
            while trainer.parallel_runs.epoch < epoch and trainer.outcome is None:
                errors.append(trainer.advance(epoch))
            stop.check()
            if errors:
                yield (
                    trainer.parallel_runs.epoch,
                    trainer.parallel_runs.runs.weights[0],
                    np.vstack(errors),
                )

    def _wrong(self, weights: Floats) -> float:
        with np.errstate(over="ignore", invalid="ignore"):
            return float(round((1 - accuracy(self.dataset, weights)) * len(self.dataset.train)))
