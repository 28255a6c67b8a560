"""The Widrow-Hoff rule. Training, sweeping and stepping all learn by `learn_row`.

S = w0*x0 + w1*x1 + ... + wN*xN, with x0 = 1
Y = f(S)
wi = wi + speed * (T - Y) * xi
"""

from typing import NamedTuple

from ..base.arrays import Floats
from ..model.activation import Activation, Packed, activate
from ..options.settings import Settings
from .native.compiling import inline
from .native.vectors import add_scaled, dot

_activate = inline(activate)


class Rule(NamedTuple):
    """Which variant of it, in numbers that compiled code can take."""

    f: Packed
    falls_over: int  # the epochs in which the speed falls to 0; 0 for a constant speed


@inline
def learn_row(weights: Floats, row: Floats, target: float, speed: float, rule: Rule) -> None:
    miss = target - output(weights, row, rule)
    add_scaled(weights, row, speed * miss)  # weights += speed * miss * row


@inline
def output(weights: Floats, row: Floats, rule: Rule) -> float:
    return float(_activate(rule.f, dot(weights, row)))


@inline
def speed_in_epoch(speed: float, epoch: int, rule: Rule) -> float:
    return speed * (1 - epoch / rule.falls_over) if rule.falls_over else speed


def rule_for(activation: Activation, settings: Settings) -> Rule:
    return Rule(activation.packed, settings.epoch_limit if settings.linear_speed else 0)


def safe_speed(slope: float, longest_row: float) -> float:
    """Below 2 / (slope of f * |x|^2) no update overshoots its row, so nothing can blow up."""
    return 2 / (slope * longest_row)
