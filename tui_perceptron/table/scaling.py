"""The straight line between each feature's own values and those that the neurons see."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..base.arrays import Floats


@dataclass(frozen=True, eq=False)
class Scaling:
    """The map scaled = low + reach * (value - minimum) / span, with an entry for each feature."""

    minimum: Floats
    span: Floats
    low: Floats
    reach: Floats

    @cached_property
    def gain(self) -> Floats:
        """How far a value moves when its scaled one moves by 1."""
        return np.divide(self.span, self.reach, out=np.zeros_like(self.span), where=self.reach != 0)

    def apply(self, values: Floats) -> Floats:
        with np.errstate(over="ignore", invalid="ignore"):
            scaled = values - self.minimum
            scaled /= self.span
            scaled *= self.reach
            scaled += self.low
        return scaled

    def undo(self, scaled: Floats) -> Floats:
        with np.errstate(over="ignore", invalid="ignore"):
            return (scaled - self.low) * self.gain + self.minimum
