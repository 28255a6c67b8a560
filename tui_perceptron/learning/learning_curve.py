"""The learning curve: E after each epoch, in bounded memory."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from ..base.arrays import Floats, Indices

POINTS_PER_DOUBLING = 128


@dataclass(frozen=True, eq=False)
class LearningCurve:
    """It holds the first 256 epochs, the latest, and 128 of each later doubling of the count.

    That is 3,100 points for a billion epochs.
    """

    points: Floats = field(default_factory=lambda: np.empty((0, 3)))
    """Each row holds an epoch, E on the training rows, and E on the test rows or NaN."""

    @property
    def epochs(self) -> Floats:
        return self.points[:, 0]

    @property
    def train(self) -> Floats:
        return self.points[:, 1]

    @property
    def test(self) -> Floats:
        return self.points[:, 2]

    def append(self, errors: Floats) -> "LearningCurve":
        """Return this curve with the (train, test) errors of the epochs that follow it."""
        if not len(errors):
            return self
        epochs = np.arange(1, len(errors) + 1) + (int(self.epochs[-1]) if len(self.points) else 0)
        kept = _on_grid(epochs)
        kept[-1] = True
        earlier = self.points[_on_grid(self.epochs.astype(np.int64))]
        return LearningCurve(np.vstack([earlier, np.column_stack([epochs[kept], errors[kept]])]))


def _on_grid(epochs: Indices) -> NDArray[np.bool_]:
    doublings = np.frexp(epochs // (2 * POINTS_PER_DOUBLING))[1]
    return np.asarray(epochs & ((1 << doublings) - 1) == 0)
