"""Logistic and softmax regression: where the rule is heading on classes, solved for directly."""

from collections import deque
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..base.arrays import Floats, Indices, blocks, subsample
from ..base.stop import Stop
from ..base.threads import map_blocks
from .dataset import Dataset
from .whitening import Whitened, whitened

LEAST_PENALTY = 1e-4  # in all: without it, separable classes have no best weights
MOST_NEWTON_WEIGHTS = 200  # a step costs the square of this for each row
MOST_STEPS = 300
REMEMBERED_STEPS = 10
SINGLE_FROM = 8_000  # cells, from which rough answers are worked out in single precision
ROUGH, FINE = 1e-4, 1e-10  # the share of the loss that may be left to gain


@dataclass(frozen=True, eq=False)
class LogisticObjective:
    """Of one target. Several fits, which differ in how much each row counts, advance together."""

    inputs: Floats
    """A row of ones, then `Whitened.rows`."""
    wanted: Floats
    """1 or 0, by neuron and row."""
    counts: Floats
    """By fit and row. Each fit's add up to 1."""

    @property
    def _noise(self) -> float:
        """In the objective, from rounding."""
        return 1e-12 if self.inputs.dtype == np.float64 else 1e-6

    @property
    def zeros(self) -> Floats:
        """Weights by fit, neuron and input."""
        return np.zeros((len(self.counts), len(self.wanted), len(self.inputs)))

    def losses(self, weights: Floats, rows: slice = slice(None)) -> tuple[Floats, Floats]:
        """The log-loss by fit and row, and the probabilities by fit, neuron and row."""
        flat = weights.reshape(-1, len(self.inputs)).astype(self.inputs.dtype, copy=False)
        nets = (flat @ self.inputs[:, rows]).reshape(*weights.shape[:2], -1)
        # A lone neuron stands against a net input of 0.
        lone = len(self.wanted) == 1
        largest = np.maximum(nets, 0) if lone else nets.max(axis=1, keepdims=True)
        losses = largest[:, 0] - np.einsum("fkn,kn->fn", nets, self.wanted[:, rows])
        powers = np.exp(np.subtract(nets, largest, out=nets), out=nets)
        totals = powers + np.exp(-largest) if lone else powers.sum(axis=1, keepdims=True)
        return losses + np.log(totals[:, 0]), np.divide(powers, totals, out=powers)

    def only(self, rows: Indices) -> "LogisticObjective":
        counts = self.counts[:, rows]
        return LogisticObjective(
            self.inputs[:, rows], self.wanted[:, rows], counts / counts.sum(axis=1, keepdims=True)
        )

    def solved(self, start: Floats, penalties: Floats, tolerance: float, stop: Stop) -> Floats:
        """The weights with the least mean loss + the sum of penalty * weight^2 / 2."""
        penalties = np.maximum(np.append(0.0, penalties), LEAST_PENALTY / self.inputs.shape[1])
        solve = self._by_newton if start[0].size <= MOST_NEWTON_WEIGHTS else self._by_lbfgs
        return solve(start, penalties, tolerance, stop)

    def _measured(self, weights: Floats, penalties: Floats) -> tuple[Floats, Floats, Floats]:
        """Each fit's objective, gradient and probabilities."""

        def of_block(rows: slice) -> tuple[Floats, Floats, Floats]:
            (losses, chances), counts = self.losses(weights, rows), self.counts[:, rows]
            misses = chances - self.wanted[:, rows]
            misses *= counts[:, None].astype(misses.dtype, copy=False)
            gradient = misses.reshape(-1, losses.shape[1]) @ self.inputs[:, rows].T
            return np.vecdot(losses, counts), gradient.astype(np.float64, copy=False), chances

        width = len(self.inputs) // 2 + weights[..., 0].size
        losses, gradients, chances = zip(
            *map_blocks(of_block, self.inputs.shape[1], width), strict=True
        )
        pulled = penalties * weights
        objective = sum(losses) + (pulled * weights).sum(axis=(1, 2)) / 2
        return (
            objective,
            np.sum(gradients, axis=0).reshape(weights.shape) + pulled,
            np.concatenate(chances, axis=2),
        )

    def _down(
        self, weights: Floats, step: Floats, objective: Floats, penalties: Floats
    ) -> tuple[Floats, Floats, Floats, Floats]:
        """The weights after as much of the step as does not overshoot, and their measures."""
        step = step.reshape(weights.shape).copy()
        for _ in range(30):
            lower, gradient, chances = self._measured(moved := weights - step, penalties)
            if not (overshot := ~(lower <= objective + self._noise)).any():
                break
            step[overshot] /= 2
        return moved, lower, gradient, chances

    def _by_newton(
        self, weights: Floats, penalties: Floats, tolerance: float, stop: Stop
    ) -> Floats:
        objective, gradient, chances = self._measured(weights, penalties)
        diagonal = np.diag(np.tile(np.maximum(penalties, self._noise), len(self.wanted)))
        for _ in range(MOST_STEPS):
            flat = gradient.reshape(len(weights), -1, 1)
            step = np.asarray(np.linalg.solve(self._hessians(chances, stop) + diagonal, flat))
            near = (flat * step).sum(axis=(1, 2)) <= 2 * np.sqrt(tolerance) * objective
            weights, objective, gradient, chances = self._down(weights, step, objective, penalties)
            if near.all():  # each step squares what is left
                break
        return weights

    def _hessians(self, chances: Floats, stop: Stop) -> Floats:
        fits, neurons, rows = chances.shape
        width = len(self.inputs)
        hessians = np.zeros((fits, neurons * width, neurons * width))
        for block in blocks(rows, fits * neurons * width):
            stop.check()
            part, roots = chances[:, :, block], np.sqrt(self.counts[:, None, block])
            if neurons == 1:
                scaled = np.sqrt(part * (1 - part)) * roots * self.inputs[:, block]
                hessians += scaled @ scaled.transpose(0, 2, 1)
                continue
            scaled = ((part * roots)[:, :, None] * self.inputs[:, block]).reshape(
                fits, -1, part.shape[2]
            )
            hessians -= scaled @ scaled.transpose(0, 2, 1)
            own = scaled @ (roots * self.inputs[:, block]).transpose(0, 2, 1)
            for first in range(0, neurons * width, width):
                square = slice(first, first + width)
                hessians[:, square, square] += own[:, square]
        return hessians

    def _by_lbfgs(self, weights: Floats, penalties: Floats, tolerance: float, stop: Stop) -> Floats:
        # SciPy's takes one fit at a time, and its BLAS threads fight NumPy's for the cores.
        objective, gradient, chances = self._measured(weights, penalties)
        # On whitened inputs, the loss curves about this much along each.
        curvature = np.mean(chances * (1 - chances)) + penalties
        history = deque[tuple[Floats, Floats, Floats]](maxlen=REMEMBERED_STEPS)
        for _ in range(MOST_STEPS):
            stop.check()
            step = _remembering_step(gradient, curvature, history)
            moved, lower, turned, _ = self._down(weights, step, objective, penalties)
            move, turn = (it.reshape(len(it), -1) for it in (moved - weights, turned - gradient))
            history.append((move, turn, np.maximum(_dots(move, turn), 1e-30)))
            near = objective - lower <= max(tolerance, 1e-7) * lower.mean()
            weights, objective, gradient = moved, lower, turned
            if near.all():
                break
        return weights


def _remembering_step(
    gradient: Floats, curvature: Floats, history: deque[tuple[Floats, Floats, Floats]]
) -> Floats:
    """L-BFGS's two loops, from the last moves of the weights and the gradient's turns."""
    step, shares = gradient.reshape(len(gradient), -1).copy(), []
    curvature = np.tile(curvature, gradient.shape[1])
    for move, turn, bend in reversed(history):
        shares.append(_dots(move, step) / bend)
        step -= shares[-1] * turn
    step /= curvature
    if history:
        _, turn, bend = history[-1]
        step *= bend / np.maximum(_dots(turn, turn / curvature), 1e-30)
    for move, turn, bend in history:
        step += (shares.pop() - _dots(turn, step) / bend) * move
    return step


def _dots(one: Floats, other: Floats) -> Floats:
    """For each fit."""
    return np.asarray(np.vecdot(one, other))[:, None]


def regressions(
    dataset: Dataset, used: NDArray[np.bool_], stop: Stop, tolerance: float = ROUGH
) -> list[LogisticObjective]:
    """One for each target. `used` says, by fit, which rows it learns from."""
    counts = np.where(used, dataset.sample_weight if len(dataset.sample_weight) else 1.0, 0.0)
    counts /= counts.sum(axis=1, keepdims=True)
    # L-BFGS ends at seven digits anyway, which on a large table are not worth the wait.
    fewest = dataset.width * min(span.stop - span.start for span in dataset.targets.spans)
    is_rough = tolerance >= ROUGH or (
        fewest > MOST_NEWTON_WEIGHTS and dataset.train.size > 100 * SINGLE_FROM
    )
    kind: Any = np.float32 if is_rough and dataset.train.size >= SINGLE_FROM else np.float64
    inputs = whitened(dataset, stop)
    rows = dataset.once(f"whitened {kind}", lambda: inputs.with_bias(float(dataset.bias), kind))
    wanted: Floats = np.asarray(
        (dataset.train[:, dataset.width :] > dataset.targets.cuts).T, kind, order="C"
    )
    return [LogisticObjective(rows, wanted[span], counts) for span in dataset.targets.spans]


def penalties_for(dataset: Dataset, inputs: Whitened, decay: float) -> Floats:
    """Those at which the rule, with this decay, comes to rest."""
    f = dataset.activation
    return decay / (f.high - f.low) / f.alpha / inputs.variances


def logistic_weights(
    dataset: Dataset, used: NDArray[np.bool_], tolerance: float, stop: Stop
) -> list[Floats]:
    """A layer for each fit."""
    inputs = whitened(dataset, stop)
    penalties = penalties_for(dataset, inputs, dataset.decay)
    each_target = regressions(dataset, used, stop, tolerance)
    fits = np.hstack([_from_scratch(each, penalties, tolerance, stop) for each in each_target])
    return [
        inputs.weights_for_inputs(it[:, 0], it[:, 1:]) / dataset.activation.alpha for it in fits
    ]


def _from_scratch(
    whole: LogisticObjective, penalties: Floats, tolerance: float, stop: Stop
) -> Floats:
    """On many rows, the long first steps are taken on a tenth of them."""
    start, rows = whole.zeros, whole.inputs.shape[1]
    if rows > max(20_000, 200 * start[0].size):
        part = whole.only(subsample(np.arange(rows), rows // 10))
        start = _from_scratch(part, np.maximum(penalties, 10 / rows), ROUGH, stop)
    return whole.solved(start, penalties, tolerance, stop)
