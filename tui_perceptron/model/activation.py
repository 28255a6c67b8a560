"""The functions f in Y = f(S)."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Literal

import numpy as np

from ..base.arrays import Floats
from ..base.errors import refusal
from ..base.numbers import TIE, brief
from ..options.settings import ACTIVATIONS, DEFAULT_LIMITS, MAX_LIMIT, Settings
from ..table.variable import Variable

LINEAR_THRESHOLD, TANH, SIGMOID, LINEAR, STEP, SOFTMAX = range(len(ACTIVATIONS))
EquationForm = Literal["value", "clipped", "sigmoid", "step", "score"]

ActivationTuple = tuple[int, float, float, float, float, float]


def activate(activation: ActivationTuple, net: Any) -> Any:
    """Apply f to a net input or to an array of them. The rule compiles this same function."""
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
    """A subclass states what sets its function apart, so that no caller goes by its name."""

    b0: float
    b1: float
    alpha: float
    low: float
    high: float

    name: ClassVar[str]
    form: ClassVar[EquationForm]
    own_range: ClassVar[tuple[float, float] | None] = None
    """The range of its outputs, or None where the Limits set it."""
    is_linear: ClassVar[bool] = False
    """Whether f(S) = S, so that it has no bounds."""
    gives_probabilities: ClassVar[bool] = False
    is_joint: ClassVar[bool] = False
    """Whether each neuron's output depends on the net inputs of all."""
    jumps: ClassVar[bool] = False
    """Whether it gives only `low` or `high`, so that no speed can make it overshoot."""
    _formula: ClassVar[str]

    def __call__(self, net: Floats) -> Floats:
        with np.errstate(over="ignore", invalid="ignore"):
            return np.asarray(activate(self.as_tuple, net))

    @property
    def as_tuple(self) -> ActivationTuple:
        return ACTIVATIONS.index(self.name), self.b0, self.b1, self.alpha, self.low, self.high

    @property
    def input_limits(self) -> tuple[float, float]:
        return self.low, self.high

    @property
    def formula(self) -> str:
        return self._formula.format(**{name: brief(value, 6) for name, value in vars(self).items()})

    @property
    def inner(self) -> tuple[float, float]:
        """The (gain, offset) of the line offset + gain * S, which f applies first."""
        return 1.0, 0.0

    @property
    def slope(self) -> float:
        """The steepest slope of f. A jump has none, and 1 serves."""
        return self.inner[0]

    def inverse(self, output: float) -> float:
        """Invert f: return the net input at which it passes this output."""
        gain, offset = self.inner
        return 0.0 if self.jumps else (output - offset) / gain

    def as_on_paper(self, values: Floats) -> Floats:
        """Zero the weights or net inputs of a step function where only rounding is left."""
        return np.where((np.abs(values) < TIE / 1000) & self.jumps, 0.0, values)


class Linear(Activation):
    name, form, is_linear = "linear", "value", True
    _formula = "S"


class LinearThreshold(Activation):
    name, form = "linear-threshold", "clipped"
    _formula = "clip({b0} + {b1}*S, {low}, {high})"

    @property
    def inner(self) -> tuple[float, float]:
        return self.b1, self.b0


class Heaviside(Activation):
    name, form, jumps = "step", "step", True
    _formula = "{high} if S >= 0, else {low}"


class Sigmoid(Activation):
    name, form, own_range, gives_probabilities = "sigmoid", "sigmoid", (0.0, 1.0), True
    _formula = "1 / (1 + exp(-{alpha}*S))"

    @property
    def inner(self) -> tuple[float, float]:
        return self.alpha, 0.0

    @property
    def slope(self) -> float:
        return self.alpha * (self.high - self.low) / 4

    def inverse(self, output: float) -> float:
        share = np.clip((output - self.low) / (self.high - self.low), 1e-15, 1 - 1e-15)
        return float(np.log(share / (1 - share)) / self.alpha)


class Tanh(Sigmoid):
    """The sigmoid, stretched to twice its range."""

    name, own_range = "tanh", (-1.0, 1.0)
    _formula = "tanh({alpha}*S / 2)"


class Softmax(Activation):
    """The class probabilities of one target with three or more classes."""

    name, form, own_range, gives_probabilities, is_joint = (
        "softmax",
        "score",
        (0.0, 1.0),
        True,
        True,
    )
    _formula = "exp(S) / (sum of each neuron's exp(S))"

    def __call__(self, net: Floats) -> Floats:
        return softmax(net, axis=-1)

    @property
    def input_limits(self) -> tuple[float, float]:
        return -1.0, 1.0  # the rule learns faster from inputs around 0

    @property
    def slope(self) -> float:
        return 0.5


def softmax(nets: Floats, axis: int) -> Floats:
    with np.errstate(over="ignore", invalid="ignore"):
        powers = np.exp(nets - nets.max(axis=axis, keepdims=True))
        return np.asarray(powers / powers.sum(axis=axis, keepdims=True))


FUNCTIONS: dict[str, type[Activation]] = {
    each.name: each for each in (LinearThreshold, Tanh, Sigmoid, Linear, Heaviside, Softmax)
}


def choose_activation(settings: Settings, targets: Sequence[Variable]) -> Activation:
    function = FUNCTIONS.get(settings.activation) or _suitable(settings, targets)
    alpha = 1.0 if function.is_joint else settings.alpha
    if function.is_joint and (len(targets) > 1 or targets[0].labels is None):
        raise refusal("softmax_needs_classes")
    if function.is_joint and len(targets[0].labels or ()) < 3:
        function = Sigmoid  # the same probabilities, from one neuron
    limits = function.own_range or settings.limits or _suitable_limits(function, settings, targets)
    return function(settings.b0, settings.b1, alpha, *limits)


def _suitable_limits(
    function: type[Activation], settings: Settings, targets: Sequence[Variable]
) -> tuple[float, float]:
    """Return the range of the targets that stay unscaled, since a bounded f has to reach them."""
    ends = [
        math.log(end) if settings.log_target and not target.labels else end
        for target in targets
        if not target.is_text and len(target.labels or ()) <= 2
        for end in (target.minimum, target.maximum)
    ]
    if settings.scale != "none" or function.is_linear or len({*ends}) < 2:
        return DEFAULT_LIMITS
    return (min(ends), max(ends)) if max(map(abs, ends)) < MAX_LIMIT else DEFAULT_LIMITS


def _suitable(settings: Settings, targets: Sequence[Variable]) -> type[Activation]:
    if any(target.labels is None for target in targets):
        return Linear
    if settings.automatic and len(targets) == 1 and len(targets[0].labels or ()) > 2:
        return Softmax
    # Unscaled, two numeric labels are the codes, and f has to be able to reach them.
    codes = {
        target.labels
        for target in targets
        if settings.scale == "none" and not target.is_text and len(target.labels or ()) == 2
    }
    return next((each for each in (Tanh, Sigmoid) if codes <= {each.own_range}), Linear)
