"""Newton's method and L-BFGS, on a penalised loss in whitened coordinates.

Several fits, such as the folds of a cross-validation, differ only in their sample weights and
advance together in one matrix product. Coordinates have the shape (fits, neurons, axes).
"""

from collections import deque
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..base.arrays import Floats, Indices, blocks
from ..base.stop import Stop
from ..base.threads import map_blocks
from .design import Design
from .losses import Loss
from .whitening import Whitening

MAX_NEWTON_WEIGHTS = 200  # a step costs the square of this for each row
MAX_ITERATIONS = 300
MAX_HALVINGS = 30
LBFGS_MEMORY = 10


class Iterate(NamedTuple):
    """A point on the way: its coordinates, with each fit's objective, gradient and predictions."""

    coordinates: Floats
    value: Floats
    gradient: Floats
    predictions: Floats


@dataclass(frozen=True, eq=False)
class Objective:
    """One target's objective is sum(sample_weight * loss) + sum(penalties * coordinates^2) / 2."""

    loss: Loss
    design: Design
    whitening: Whitening | None
    """The map to apply on the fly, if the design is not whitened already."""
    targets: Floats
    """The targets as the loss takes them, of shape (neurons, rows)."""
    sample_weight: Floats
    """The weights of the rows, of shape (fits, rows). Those of each fit add up to 1."""
    penalties: Floats

    @property
    def rounding_error(self) -> float:
        return 1e-12 if self.design.dense.dtype == np.float64 else 1e-6

    def take(self, rows: Indices) -> "Objective":
        weights = self.sample_weight[:, rows]
        return replace(
            self,
            design=self.design.take(rows),
            targets=self.targets[:, rows],
            sample_weight=weights / weights.sum(axis=1, keepdims=True),
        )

    def evaluate(self, coordinates: Floats) -> Iterate:
        weights = self.whitening.to_weights(coordinates) if self.whitening else coordinates

        def of_block(rows: slice) -> tuple[Floats, Floats, Floats]:
            design, targets = self.design.take(rows), self.targets[:, rows]
            losses, predictions = self.loss.evaluate(design.net_inputs(weights), targets)
            residuals = self.loss.gradient(predictions, targets)
            residuals *= self.sample_weight[:, None, rows].astype(residuals.dtype, copy=False)
            value = np.vecdot(losses, self.sample_weight[:, rows])
            return value, design.weighted_sums(residuals), predictions

        work_a_row = self.design.dense.shape[1] // 2 + coordinates[..., 0].size
        parts = map_blocks(of_block, len(self.design), work_a_row)
        value, gradient, predictions = parts[0]
        if len(parts) > 1:
            values, gradients, by_block = zip(*parts, strict=True)
            value, gradient = np.sum(values, axis=0), np.sum(gradients, axis=0)
            predictions = np.concatenate(by_block, axis=2)
        penalty_gradient = self.penalties * coordinates
        return Iterate(
            coordinates,
            value + (penalty_gradient * coordinates).sum(axis=(1, 2)) / 2,
            (self.whitening.transform(gradient) if self.whitening else gradient) + penalty_gradient,
            predictions,
        )

    def hessian(self, predictions: Floats, stop: Stop) -> Floats:
        """Return each fit's Hessian, a square whose side is neurons * axes."""
        fits, neurons, rows = predictions.shape
        side = neurons * len(self.penalties)
        hessian = np.zeros((fits, side, side))
        diagonal = np.einsum("fii->fi", hessian).reshape(fits, neurons, -1)  # a view
        diagonal += np.maximum(self.penalties, self.rounding_error)
        for block in blocks(rows, fits * side):
            stop.check()
            inputs = self.design.take(block).inputs
            inputs = self.whitening.transform(inputs) if self.whitening else inputs
            weights = self.sample_weight[:, block]
            hessian += self.loss.hessian(inputs.T, predictions[:, :, block], weights)
        return hessian


def minimize(objective: Objective, start: Floats, tolerance: float, stop: Stop) -> Floats:
    """Iterate until less than the share `tolerance` of each fit's objective is left to gain."""
    method = _newton if start[0].size <= MAX_NEWTON_WEIGHTS else _lbfgs
    return method(objective, objective.evaluate(start), tolerance, stop).coordinates


def _line_search(objective: Objective, at: Iterate, step: Floats) -> Iterate:
    """Backtrack: halve each fit's step downhill until it does not raise the objective."""
    step = step.reshape(at.coordinates.shape).copy()
    for _ in range(MAX_HALVINGS):
        moved = objective.evaluate(at.coordinates - step)
        if not (overshot := ~(moved.value <= at.value + objective.rounding_error)).any():
            break
        step[overshot] /= 2
    return moved


def _newton(objective: Objective, at: Iterate, tolerance: float, stop: Stop) -> Iterate:
    for _ in range(MAX_ITERATIONS):
        gradient = at.gradient.reshape(len(at.gradient), -1, 1)
        step = np.asarray(np.linalg.solve(objective.hessian(at.predictions, stop), gradient))
        # Half the Newton decrement is what is left to gain, and this last step will square it.
        converged = (gradient * step).sum(axis=(1, 2)) <= 2 * np.sqrt(tolerance) * at.value
        at = _line_search(objective, at, step)
        if converged.all():
            break
    return at


class _Correction(NamedTuple):
    """One pair of L-BFGS's memory, with a row for each fit."""

    step: Floats
    gradient_change: Floats
    curvature: Floats
    """The dot product of the two."""


def _lbfgs(objective: Objective, at: Iterate, tolerance: float, stop: Stop) -> Iterate:
    # SciPy's takes one fit at a time, and its BLAS threads fight NumPy's for the cores.
    fits, neurons, _ = at.coordinates.shape
    # On whitened inputs the Hessian is nearly this diagonal.
    diagonal = np.tile(
        objective.loss.curvature(at.predictions).mean() + objective.penalties, neurons
    )
    memory = deque[_Correction](maxlen=LBFGS_MEMORY)
    for _ in range(MAX_ITERATIONS):
        stop.check()
        direction = _two_loop_recursion(at.gradient.reshape(fits, -1), diagonal, memory)
        before, at = at, _line_search(objective, at, direction)
        step = (at.coordinates - before.coordinates).reshape(fits, -1)
        change = (at.gradient - before.gradient).reshape(fits, -1)
        memory.append(_Correction(step, change, np.maximum(_row_dots(step, change), 1e-30)))
        if np.all(before.value - at.value <= max(tolerance, 1e-7) * at.value.mean()):
            break
    return at


def _two_loop_recursion(gradient: Floats, diagonal: Floats, memory: deque[_Correction]) -> Floats:
    """Multiply the gradient by L-BFGS's estimate of the inverse Hessian."""
    direction, alphas = gradient.copy(), []
    for step, change, curvature in reversed(memory):
        alphas.append(_row_dots(step, direction) / curvature)
        direction -= alphas[-1] * change
    direction /= diagonal
    if memory:
        _, change, curvature = memory[-1]
        direction *= curvature / np.maximum(_row_dots(change, change / diagonal), 1e-30)
    for step, change, curvature in memory:
        direction += (alphas.pop() - _row_dots(change, direction) / curvature) * step
    return direction


def _row_dots(one: Floats, other: Floats) -> Floats:
    return np.asarray(np.vecdot(one, other))[:, None]
