"""The losses that the rule descends, for the activations whose optimum can be solved for.

Each is paired with its canonical link, so its gradient in S is prediction - target: the rule's
own T - Y, but for the sign. There is one exception. On three or more classes the loss is always
multinomial (softmax), while the rule with a sigmoid or tanh learns each class against the rest.

Net inputs and predictions have the shape (..., neurons, rows), and targets (neurons, rows).
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ..base.arrays import Floats
from ..model.activation import Activation
from ..table.targets import TargetRecipe


@dataclass(frozen=True, eq=False)
class Loss(ABC):
    spans: list[slice]
    """The neurons of each target. The methods below take those of one target at a time."""
    net_scale: float = 1.0
    """What S is multiplied by to give the loss its argument, such as the logit."""
    decay_scale: float = 1.0
    """The penalty on this loss whose optimum is where the rule comes to rest with a decay of 1."""

    is_quadratic: ClassVar[bool] = False
    """Whether its optimum has a closed form."""

    @abstractmethod
    def evaluate(self, nets: Floats, targets: Floats) -> tuple[Floats, Floats]:
        """Return each row's loss and the predictions, which may take the place of `nets`."""

    @abstractmethod
    def curvature(self, predictions: Floats) -> Floats:
        """Return the second derivative of each row's loss in each neuron's net input."""

    def gradient(self, predictions: Floats, targets: Floats) -> Floats:
        """Return the derivative of each row's loss in each neuron's net input."""
        return predictions - targets

    def hessian(self, inputs: Floats, predictions: Floats, sample_weight: Floats) -> Floats:
        """Return the Hessian in the weights of one target, summed over weighted rows.

        `inputs` is (width, rows) and `sample_weight` is (fits, rows). The result has a square
        for each fit, whose side is neurons * width.
        """
        scaled = np.sqrt(self.curvature(predictions) * sample_weight[:, None]) * inputs
        return np.asarray(scaled @ scaled.transpose(0, 2, 1))

    def encode_targets(self, scaled: Floats) -> Floats:
        """Turn a design matrix's targets, of shape (rows, neurons), into those of this loss."""
        return scaled.T

    def row_losses(self, nets: Floats, scaled_targets: Floats) -> Floats:
        """Return each row's loss over all the targets, from the layer's S and scaled targets."""
        nets, targets = nets * self.net_scale, self.encode_targets(scaled_targets)
        return np.asarray(sum(self.evaluate(nets[span], targets[span])[0] for span in self.spans))


class SquaredError(Loss):
    """The loss of least squares and of ridge regression is (S - T)^2 / 2."""

    is_quadratic = True

    def evaluate(self, nets: Floats, targets: Floats) -> tuple[Floats, Floats]:
        return np.square(nets - targets).sum(axis=-2) / 2, nets

    def curvature(self, predictions: Floats) -> Floats:
        return np.ones_like(predictions)


@dataclass(frozen=True, eq=False, kw_only=True)
class LogLoss(Loss):
    """The loss is -log P(true class): binomial for one neuron, and multinomial for more."""

    cuts: Floats
    """The scaled target of each neuron above which a row is of its class."""

    def evaluate(self, nets: Floats, targets: Floats) -> tuple[Floats, Floats]:
        is_binary = len(targets) == 1  # the other class then has a logit of 0
        # Log-sum-exp, shifted by the largest logit so that nothing overflows.
        largest = np.maximum(nets, 0) if is_binary else nets.max(axis=-2, keepdims=True)
        losses = largest[..., 0, :] - np.einsum("...kn,kn->...n", nets, targets)
        powers = np.exp(np.subtract(nets, largest, out=nets), out=nets)
        totals = powers + np.exp(-largest) if is_binary else powers.sum(axis=-2, keepdims=True)
        return losses + np.log(totals[..., 0, :]), np.divide(powers, totals, out=powers)

    def curvature(self, predictions: Floats) -> Floats:
        return predictions * (1 - predictions)

    def hessian(self, inputs: Floats, predictions: Floats, sample_weight: Floats) -> Floats:
        fits, neurons, rows = predictions.shape
        if neurons == 1:
            return super().hessian(inputs, predictions, sample_weight)
        # Softmax couples the neurons: a row adds the Kronecker product of diag(p) - pp' and xx'.
        weighted, width = np.sqrt(sample_weight)[:, None] * inputs, len(inputs)
        scaled = (predictions[:, :, None] * weighted[:, None]).reshape(fits, -1, rows)
        hessian = -(scaled @ scaled.transpose(0, 2, 1))
        diagonal_blocks = scaled @ weighted.transpose(0, 2, 1)
        for first in range(0, neurons * width, width):
            square = slice(first, first + width)
            hessian[:, square, square] += diagonal_blocks[:, square]
        return np.asarray(hessian)

    def encode_targets(self, scaled: Floats) -> Floats:
        return np.asarray((scaled > self.cuts).T, scaled.dtype, order="C")


def choose_loss(f: Activation, targets: TargetRecipe) -> Loss | None:
    """Return the loss that the rule descends with this activation, if there is a solver for it."""
    if f.is_linear:
        return SquaredError([slice(neuron, neuron + 1) for neuron in range(targets.width)])
    if f.gives_probabilities and targets.only_classes:
        return LogLoss(targets.spans, f.alpha, 1 / (f.high - f.low) / f.alpha, cuts=targets.cuts)
    return None
