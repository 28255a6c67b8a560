"""The Widrow-Hoff rule. Training, sweeping and stepping all learn by it.

S = w0*x0 + w1*x1 + ... + wN*xN, with x0 = 1
Y = f(S)
wi = wi + speed * ((T - Y) * xi - decay * wi), with no decay of w0

This is the delta rule, or LMS: stochastic gradient descent in which `speed` is the learning rate
and `decay` an L2 penalty. T is the target, S the net input and T - Y the residual.

A correction is worked out from the `reference` weights. Row by row those are the weights
themselves. In a batch they are those of the epoch's start, so the corrections add up.
Without a bias, x0 = 0.
"""

import math
from typing import NamedTuple

from ..base.arrays import Floats
from ..model.activation import Activation, ActivationTuple, activate
from ..options.settings import Settings
from .native.jit import inline
from .native.vectors import add_scaled, dot

_activate = inline(activate)


class Rule(NamedTuple):
    """The variant of the rule to use, in numbers that compiled code can take."""

    f: ActivationTuple
    anneal_epochs: int  # the epochs in which the speed falls to 0; 0 for a constant speed
    decays: Floats  # of w1..wN; empty for none
    batch: bool


@inline
def learn_row(
    weights: Floats, reference: Floats, row: Floats, target: float, speed: float, rule: Rule
) -> None:
    _correct(weights, reference, row, target - output(reference, row, rule), speed, rule)


@inline
def learn_row_jointly(
    layer: Floats, reference: Floats, row: Floats, outputs: Floats, speed: float, rule: Rule
) -> None:
    """Learn one row with softmax, where every neuron must answer before any of them learns."""
    neurons, width = layer.shape
    joint_outputs(reference, row, outputs)
    for neuron in range(neurons):
        residual = row[width + neuron] - outputs[neuron]
        _correct(layer[neuron], reference[neuron], row, residual, speed, rule)


@inline
def _correct(
    weights: Floats, reference: Floats, row: Floats, residual: float, speed: float, rule: Rule
) -> None:
    if rule.batch:
        for i in range(len(rule.decays)):
            weights[i + 1] -= speed * rule.decays[i] * reference[i + 1]
    else:  # the same, in a form that the compiler can see is safe to do many at a time
        for i in range(len(rule.decays)):
            weights[i + 1] *= 1 - speed * rule.decays[i]
    add_scaled(weights, row, speed * residual)  # weights += speed * residual * row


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
    return speed * (1 - epoch / rule.anneal_epochs) if rule.anneal_epochs else speed


def rule_for(activation: Activation, settings: Settings, decays: Floats, batch: bool) -> Rule:
    anneal_epochs = settings.epoch_limit if settings.linear_speed else 0
    return Rule(activation.as_tuple, anneal_epochs, decays, batch)


def safe_speed(slope: float, curvature: float, decay: float) -> float:
    """Return the stability limit 2 / L, below which no update can make its residual grow.

    For one row, `curvature` is its |x|^2. For a batch it is the largest eigenvalue of X'X, and
    `decay` is that of all its rows.
    """
    return 2 / (slope * curvature + decay or 1.0)
