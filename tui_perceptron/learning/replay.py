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

MAX_LISTED_EPOCHS = 1_000_000
MAX_COUNTED_EPOCHS = 10_000  # of more, only some have their mistakes counted
MAX_PLOTTED_EPOCHS = 300


@dataclass(frozen=True, eq=False)
class Replay:
    dataset: Dataset
    settings: Settings
    epochs: int

    def mistakes(self, stop: Stop) -> LearningCurve:
        """Return a curve of how many training rows are wrong after an epoch, in place of E."""
        if not self.dataset.target_recipe.only_classes:
            raise refusal("mistakes_need_classes")
        checkpoints = self._checkpoints(MAX_PLOTTED_EPOCHS, stop)
        points = [
            (epoch, self._count_mistakes(weights), np.nan) for epoch, weights, _ in checkpoints
        ]
        return LearningCurve(np.array(points).reshape(-1, 3))

    def every_epoch(self, stop: Stop) -> Floats:
        """Return rows of (epoch, E, E on the test rows, mistakes), with NaN where unknown."""
        if self.epochs > MAX_LISTED_EPOCHS:
            raise refusal("too_many_epochs", epochs=self.epochs, limit=MAX_LISTED_EPOCHS)
        rows = np.full((self.epochs, 4), np.nan)
        rows[:, 0] = np.arange(1, self.epochs + 1)
        counts = self.dataset.target_recipe.only_classes
        for epoch, weights, errors in self._checkpoints(MAX_COUNTED_EPOCHS if counts else 2, stop):
            rows[epoch - len(errors) : epoch, 1:3] = errors
            rows[epoch - 1, 3] = self._count_mistakes(weights) if counts else np.nan
        return rows

    def path(self, stop: Stop) -> Floats:
        """Return the weights at the start, after each of the first rows, and then after epochs."""
        stepper = Stepper(self.dataset, self.settings)
        early = min(self.epochs, ROWS_IN_A_PATH // stepper.rows)
        steps = (step.after for step in stepper.steps(early * stepper.rows))
        checkpoints = self._checkpoints(MAX_PLOTTED_EPOCHS, stop)
        later = (weights.copy() for epoch, weights, _ in checkpoints if epoch > early)
        return np.array([initial_weights(self.dataset, self.settings), *steps, *later])

    def _checkpoints(self, most: int, stop: Stop) -> Iterator[tuple[int, Floats, Floats]]:
        """Yield at most so many epochs, each with its weights and the errors since the last."""
        trainer = Trainer(self.dataset, self.settings, stop)
        epochs = np.arange(1, min(self.epochs, most) + 1)
        if self.epochs > most:
            epochs = np.unique(np.geomspace(1, self.epochs, most).round())
        for epoch in map(int, epochs):
            errors = []
            while trainer.runs.epoch < epoch and trainer.outcome is None:
                errors.append(trainer.advance(epoch))
            stop.check()
            if errors:
                yield (
                    trainer.runs.epoch,
                    trainer.runs.state.weights[0],
                    np.vstack(errors),
                )

    def _count_mistakes(self, weights: Floats) -> float:
        with np.errstate(over="ignore", invalid="ignore"):
            return float(round((1 - accuracy(self.dataset, weights)) * len(self.dataset.train)))
