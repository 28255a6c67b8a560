"""The Widrow-Hoff rule. Training, sweeping and stepping all learn by it.

S = w0*x0 + w1*x1 + ... + wN*xN, with x0 = 1
Y = f(S)
wi = wi + speed * ((T - Y) * xi - decay * wi), with no decay of w0
"""

import math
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
    decays: Floats  # of w1..wN; empty for none


@inline
def learn_row(weights: Floats, row: Floats, target: float, speed: float, rule: Rule) -> None:
    _correct(weights, row, target - output(weights, row, rule), speed, rule)


@inline
def learn_row_jointly(
    layer: Floats, row: Floats, outputs: Floats, speed: float, rule: Rule
) -> None:
    """With softmax, every neuron must answer before any of them learns."""
    neurons, width = layer.shape
    joint_outputs(layer, row, outputs)
    for neuron in range(neurons):
        _correct(layer[neuron], row, row[width + neuron] - outputs[neuron], speed, rule)


@inline
def _correct(weights: Floats, row: Floats, miss: float, speed: float, rule: Rule) -> None:
    for i in range(len(rule.decays)):
        weights[i + 1] *= 1 - speed * rule.decays[i]
    add_scaled(weights, row, speed * miss)  # weights += speed * miss * row


@inline
def output(weights: Floats, row: Floats, rule: Rule) -> float:
    return float(_activate(rule.f, dot(weights, row)))


@inline
def joint_outputs(layer: Floats, row: Floats, outputs: Floats) -> None:
    largest, total = -math.inf, 0.0
    for neuron in range(len(layer)):
        outputs[neuron] = dot(layer[neuron], row)
        largest = max(largest, outputs[neuron])
    for neuron in range(len(layer)):
        outputs[neuron] = math.exp(outputs[neuron] - largest)
        total += outputs[neuron]
    for neuron in range(len(layer)):
        outputs[neuron] /= total


@inline
def speed_in_epoch(speed: float, epoch: int, rule: Rule) -> float:
    return speed * (1 - epoch / rule.falls_over) if rule.falls_over else speed


def rule_for(activation: Activation, settings: Settings, decays: Floats) -> Rule:
    return Rule(activation.packed, settings.epoch_limit if settings.linear_speed else 0, decays)


def safe_speed(slope: float, longest_row: float, decay: float) -> float:
    """Below 2 / (slope of f * |x|^2 + decay) no update overshoots, so nothing can blow up."""
    return 2 / (slope * longest_row + decay)
