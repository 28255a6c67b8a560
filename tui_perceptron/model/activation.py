"""The five functions f in Y = f(S)."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..base.arrays import Floats
from ..base.numbers import brief
from ..options.settings import ACTIVATIONS

LINEAR_THRESHOLD, TANH, SIGMOID, LINEAR, STEP = range(len(ACTIVATIONS))
OWN_LIMITS = {"tanh": (-1.0, 1.0), "sigmoid": (0.0, 1.0)}
TIE = 1e-10  # 0.2 - 0.1 - 0.1 is 0 on paper, and the step must not let rounding say otherwise

Packed = tuple[int, float, float, float, float, float]


def activate(activation: Packed, net: Any) -> Any:
    """f(net) for a number or an array. The kernel compiles this same function."""
    kind, b0, b1, alpha, low, high = activation
    if kind == LINEAR:
        return net
    if kind == LINEAR_THRESHOLD:
        return np.minimum(np.maximum(b0 + b1 * net, low), high)
    if kind == STEP:
        return high * (net >= -TIE) + low * (net < -TIE)
    sigmoid = 1 / (1 + np.exp(np.minimum(-alpha * net, 700.0)))  # exp(710) overflows
    return sigmoid if kind == SIGMOID else 2 * sigmoid - 1


@dataclass(frozen=True)
class Activation:
    name: str
    b0: float
    b1: float
    alpha: float
    low: float
    high: float

    def __call__(self, net: Floats) -> Floats:
        with np.errstate(over="ignore", invalid="ignore"):
            return np.asarray(activate(self.packed, net))

    @property
    def packed(self) -> Packed:
        return ACTIVATIONS.index(self.name), self.b0, self.b1, self.alpha, self.low, self.high

    @property
    def slope(self) -> float:
        """The steepest slope of f. The step has none, and 1 serves."""
        slopes = {"linear-threshold": self.b1, "tanh": self.alpha / 2, "sigmoid": self.alpha / 4}
        return slopes.get(self.name, 1.0)

    def as_on_paper(self, values: Floats) -> Floats:
        """Weights or net inputs of the step, with 0 where only rounding is left."""
        return np.where((np.abs(values) < TIE / 1000) & (self.name == "step"), 0.0, values)

    def net_for(self, output: float) -> float:
        """The net input at which f passes an output."""
        if self.name == "linear":
            return output
        if self.name == "linear-threshold":
            return (output - self.b0) / self.b1
        if self.name == "step":
            return 0.0
        share = np.clip((output - self.low) / (self.high - self.low), 1e-15, 1 - 1e-15)
        return float(np.log(share / (1 - share)) / self.alpha)

    @property
    def formula(self) -> str:
        b0, b1, alpha, low, high = (brief(value, 6) for value in self.packed[1:])
        return {
            "linear-threshold": f"clip({b0} + {b1}*S, {low}, {high})",
            "tanh": f"tanh({alpha}*S / 2)",
            "sigmoid": f"1 / (1 + exp(-{alpha}*S))",
            "linear": "S",
            "step": f"{high} if S >= 0, else {low}",
        }[self.name]
