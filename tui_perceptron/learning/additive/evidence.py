"""Bayesian fitting of some blocks: the weights' posterior, and the variances of their priors.

A block's weights have the prior N(0, variance * noise), so its penalty is 1 / variance. The
variances climb the marginal likelihood by MacKay's fixed-point updates. For classes that is the
Laplace approximation, with a noise of 1 and one Hessian that all the neurons share.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...base.arrays import Floats, Indices
from ...base.stop import Stop
from ..losses import Loss
from .blocks import Block

POOLING = 4.0  # the degrees of freedom with which a variance is pulled to that of its kind
BIAS_PENALTY = 1e-2
MIN_VARIANCE, MAX_LOGIT_VARIANCE = 1e-8, 1e3
MAX_CONDITION = 1e11  # the rows times a variance; a Cholesky factor needs some digits left
MAX_LEVERAGE, MAX_LEVERAGE_WORK = 0.999, 2_000_000_000  # beyond that all rows get the mean
CONJUGATE_STEPS = 6
STALE = 0.1  # the change in the rows' curvature from which the Hessian is made anew


class Targets(NamedTuple):
    """What is to be learnt: the values that the loss takes, of shape (neurons, rows)."""

    loss: Loss
    values: Floats
    sample_weight: Floats

    @property
    def free_neurons(self) -> int:
        """Count the neurons, less one for each softmax, whose probabilities add up to 1."""
        return sum(max(1, span.stop - span.start - 1) for span in self.loss.spans)

    def evaluate(self, nets: Floats) -> tuple[float, Floats]:
        """Return the summed loss and the predictions."""
        predictions, total = nets.copy(), 0.0
        for span in self.loss.spans:
            losses, predictions[span] = self.loss.evaluate(predictions[span], self.values[span])
            total += float(losses @ self.sample_weight)
        return total, predictions


@dataclass(frozen=True, eq=False)
class Posterior:
    """The normal posterior of the weights. The first is the bias, and the blocks' follow."""

    targets: Targets
    blocks: tuple[Block, ...]
    variances: Floats
    """The prior variance of each block's weights."""
    inputs: Floats
    """A row of ones and the blocks' features, of shape (width, rows)."""
    weights: Floats
    gram: Floats | None
    """The Hessian without the penalties, at `curvature`. None until it is fitted."""
    covariance: Floats
    """The inverse of the penalised Hessian. Times a neuron's noise, it is their covariance."""
    residuals: Floats
    """The targets less the predictions, of shape (neurons, rows)."""
    curvature: Floats
    """The weighted second derivative of each row's loss."""
    noise: Floats
    """The variance of each neuron's residuals, of shape (neurons, 1)."""

    @cached_property
    def indices(self) -> list[Indices]:
        """The indices of each block's weights."""
        return np.split(np.arange(1, len(self.inputs)), np.cumsum(_sizes(self.blocks))[:-1])

    @cached_property
    def leverage(self) -> Floats:
        width, rows = self.inputs.shape
        if rows * width**2 > MAX_LEVERAGE_WORK:
            penalties = _penalties(self.blocks, self.variances)
            return np.full(rows, (width - np.diagonal(self.covariance) @ penalties) / rows)
        spreads = np.einsum("ij,ij->j", self.covariance @ self.inputs, self.inputs)
        return np.asarray(np.minimum(spreads * self.curvature, MAX_LEVERAGE))

    @property
    def leave_one_out_residuals(self) -> Floats:
        return self.residuals / (1 - self.leverage)

    def with_blocks(self, blocks: Sequence[Block], variance: float) -> "Posterior":
        """Add blocks with weights of 0, as the start for `refit`."""
        added = np.zeros((len(self.weights), sum(_sizes(blocks))))
        return replace(
            self,
            blocks=(*self.blocks, *blocks),
            variances=np.append(self.variances, [variance] * len(blocks)),
            inputs=np.vstack([self.inputs, *(block.values for block in blocks)]),
            weights=np.hstack([self.weights, added]),
            gram=None,
        )

    def refit(self, steps: int, stop: Stop) -> "Posterior":
        """Solve for the weights so many times, and update the variances in between."""
        (loss, values, sample_weight), inputs, blocks = self.targets, self.inputs, self.blocks
        weights, variances, noise = self.weights, self.variances, self.noise
        gram, curvature, free = self.gram, self.curvature, self.targets.free_neurons
        value, predictions = self.targets.evaluate(weights @ inputs)
        # A stale Hessian only slows a Newton step, but it would falsify the closed form.
        stale = 0.0 if loss.is_quadratic else STALE
        for step in range(1, steps + 1):
            stop.check()
            now = loss.curvature(predictions).sum(axis=0) / free * sample_weight
            if gram is None or np.abs(now - curvature).sum() > stale * now.sum():
                weighted, curvature = inputs * np.sqrt(now), now
                gram = weighted @ weighted.T
            penalties = _penalties(blocks, variances)
            covariance = _invert_positive_definite(gram + np.diag(penalties))
            if loss.is_quadratic:
                weights = (values * sample_weight) @ inputs.T @ covariance
                predictions = weights @ inputs
                squares = np.square(values - predictions) @ sample_weight
                squares += np.square(weights) @ penalties
                noise = np.maximum(squares / (len(sample_weight) - 1), 1e-20)[:, None]
            else:
                at = _Point(weights, value, predictions)
                weights, value, predictions = _newton_step(self, penalties, covariance, at)
            if step == steps:
                break
            determined = 1 - np.diagonal(covariance) * penalties
            squares = (np.square(weights) / noise).sum(axis=0) / free
            most = MAX_CONDITION / len(now) if loss.is_quadratic else MAX_LOGIT_VARIANCE
            variances = _update_variances(blocks, squares, determined).clip(MIN_VARIANCE, most)
        residuals = values - predictions
        return Posterior(
            self.targets,
            blocks,
            variances,
            inputs,
            weights,
            gram,
            covariance,
            residuals,
            curvature,
            noise,
        )

    def log_bayes_factors(
        self, precision: Floats, score: Floats, scales: Floats, are_new: bool = True
    ) -> Floats:
        """Return what the log evidence gains from some features, at each prior variance.

        `precision` is their Hessian and `score` their gradient, with the other weights free.
        Several sets of one size may be stacked.
        """
        strengths, vectors = np.linalg.eigh(precision)
        ratios = scales[:, None] * np.maximum(strengths[..., None, :], 0)
        fits = scales[:, None] / (1 + ratios) @ (np.square(score @ vectors) / self.noise).mT
        if are_new and self.targets.loss.is_quadratic:  # they would lower the noise too
            rows = len(self.curvature) - 1
            fits = -rows * np.log(np.maximum(1 - fits / rows, 1e-9))
        complexity = self.targets.free_neurons * np.log1p(ratios).sum(axis=-1)
        return np.asarray((fits.sum(axis=-1) - complexity) / 2)


def empty_posterior(targets: Targets) -> Posterior:
    """Return the model of a bias of 0 alone, to which blocks can be added."""
    neurons, rows = targets.values.shape
    ones, zeros = np.ones((1, rows)), np.zeros((neurons, 1))
    residuals, curvature = targets.values, targets.sample_weight
    return Posterior(
        targets, (), np.empty(0), ones, zeros, None, np.eye(1), residuals, curvature, zeros + 1
    )


def _invert_positive_definite(matrix: Floats) -> Floats:
    """Invert it by its Cholesky factor, in under half the time of NumPy's general routine."""

    def invert_lower(lower: Floats) -> Floats:
        if (half := len(lower) // 2) < 24:
            return np.asarray(np.linalg.inv(lower))
        inverse = np.zeros_like(lower)
        first = inverse[:half, :half] = invert_lower(lower[:half, :half])
        second = inverse[half:, half:] = invert_lower(lower[half:, half:])
        inverse[half:, :half] = -second @ lower[half:, :half] @ first
        return inverse

    root = invert_lower(np.asarray(np.linalg.cholesky(matrix)))
    return root.T @ root


def _sizes(blocks: Sequence[Block]) -> list[int]:
    return [len(block.values) for block in blocks]


def _penalties(blocks: Sequence[Block], variances: Floats) -> Floats:
    return np.append(BIAS_PENALTY, np.repeat(1 / variances, _sizes(blocks)))


def _update_variances(blocks: Sequence[Block], squares: Floats, determined: Floats) -> Floats:
    """Divide each block's squared weights by its effective degrees of freedom.

    The blocks of a kind share a Student's t prior, so that few rows can tell their usual size,
    and one strong column does not loosen all the others.
    """
    starts = np.cumsum([1, *_sizes(blocks)])[:-1]
    squares = np.add.reduceat(squares, starts) + 1e-300
    degrees = np.maximum(np.add.reduceat(determined, starts), 1e-9)
    kinds = np.unique([block.kind for block in blocks], return_inverse=True)[1]
    trust = np.ones(len(blocks))
    for _ in range(5):
        usual = (np.bincount(kinds, trust * squares) / np.bincount(kinds, trust * degrees))[kinds]
        trust = (degrees + POOLING) / (squares / usual + POOLING)
    return np.asarray((squares + POOLING * usual) / (degrees + POOLING))


class _Point(NamedTuple):
    weights: Floats
    loss: float
    predictions: Floats


def _newton_step(posterior: Posterior, penalties: Floats, covariance: Floats, at: _Point) -> _Point:
    """Take a damped Newton step, by conjugate gradients with the shared Hessian to precondition."""
    (loss, values, sample_weight), inputs = posterior.targets, posterior.inputs

    def hessian_times(direction: Floats) -> Floats:
        changes = at.predictions * (direction @ inputs)
        for span in loss.spans:  # the Jacobian of a sigmoid or a softmax
            changes[span] -= at.predictions[span] * changes[span].sum(axis=0)
        return (changes * sample_weight) @ inputs.T + penalties * direction

    left = ((values - at.predictions) * sample_weight) @ inputs.T - penalties * at.weights
    step, direction = np.zeros_like(left), left @ covariance
    size = np.vdot(left, direction)
    for _ in range(CONJUGATE_STEPS):
        if size < 0.01:  # twice what is left to gain in log-likelihood
            break
        product = hessian_times(direction)
        length = size / np.vdot(direction, product)
        step, left = step + length * direction, left - length * product
        previous, size = size, np.vdot(left, preconditioned := left @ covariance)
        direction = preconditioned + size / previous * direction

    def objective(point: _Point) -> float:
        return float(point.loss + (np.square(point.weights) @ penalties).sum() / 2)

    for halvings in range(10):
        weights = at.weights + step / 2**halvings
        moved = _Point(weights, *posterior.targets.evaluate(weights @ inputs))
        if objective(moved) <= objective(at):
            return moved
    return at
