"""The penalised solver, which serves the exact finish, the tuning, the folds and Improve.

It finds the weights W, of shape (neurons, width), at which the rule would come to rest:

    minimise   sum_i s_i * loss(W x_i, t_i) / sum_i s_i  +  decay / 2 * sum_j p_j * |W[:, j]|^2

s is the design's sample weight and p its penalty factors; the bias has no penalty. Squared error
is solved in closed form, as least squares or ridge regression. Any other loss is iterated on.
"""

from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from ..base.arrays import Floats, subsample
from ..base.stop import Stop
from ..base.threads import parallel_map
from ..table.splitters import Folds
from .design import Design
from .losses import Loss
from .optimizers import MAX_NEWTON_WEIGHTS, Objective, minimize
from .whitening import Whitening, fit_whitening

ROUGH, FINE = 1e-4, 1e-10  # tolerances: the share of the objective that may be left to gain
MIN_PENALTY = 1e-4  # on the summed loss; without it, separable classes have no best weights
SINGLE_PRECISION_CELLS = 8_000  # from which a rough solution is found in single precision
WARM_START_ROWS = 20_000  # from which the long first steps are taken on a tenth of the rows


@dataclass(frozen=True, eq=False)
class Solver:
    design: Design
    loss: Loss
    stop: Stop
    tolerance: float = FINE
    folds: Folds | None = None
    """If given, there is a fit on the training rows of each fold. Else there is one on all."""

    def solve(self, decay: float, start: Floats | None = None) -> Floats:
        """Return the weights, of shape (fits, neurons, width). `start` is a warm start."""
        if self.loss.is_quadratic:
            ridge = partial(_ridge, decay=decay, stop=self.stop)
            return np.array(parallel_map(ridge, self._designs, self.design.width**2))
        whitening, scale, solved = self._whitening, self.loss.net_scale, []
        for span, objective in zip(self.loss.spans, self._objectives(decay), strict=True):
            if start is None:
                first = self._cold_start(objective)
            else:
                first = whitening.to_coordinates(
                    start[:, span] * scale, self.design.penalty_factors
                )
            solved.append(minimize(objective, first, self.tolerance, self.stop))
        return whitening.to_weights(np.hstack(solved)) / scale

    def inverse_hessians(self, weights: Floats, decay: float) -> list[Floats]:
        """Invert the objective's Hessian at one fit's weights, for each of the loss's spans.

        Each is a square whose side is neurons * width. Where inputs depend on each other it is a
        generalised inverse.
        """
        whitening, scale, inverses = self._whitening, self.loss.net_scale, []
        coordinates = whitening.to_coordinates(weights * scale, self.design.penalty_factors)
        jacobian = whitening.to_weights(np.eye(len(whitening.variances))) / scale
        for span, objective in zip(self.loss.spans, self._objectives(decay), strict=True):
            predictions = objective.evaluate(coordinates[None, span]).predictions
            by_neuron = np.kron(np.eye(span.stop - span.start), jacobian)
            (hessian,) = objective.hessian(predictions, self.stop)
            inverses.append(by_neuron.T @ np.linalg.solve(hessian, by_neuron))
        return inverses

    @cached_property
    def _designs(self) -> list[Design]:
        """The training rows of each fit."""
        if (folds := self.folds) is None:
            return [self.design]
        designs = [self.design.take(fold.train) for fold in folds]
        if not folds.is_forward and folds.test_fold.max() < folds.count:
            # Each trains on the others' test rows, so one pass gives all their Gram matrices.
            grams = [self.design.take(fold.test).gram(self.stop) for fold in folds]
            for index, design in enumerate(designs):
                design.cache["gram"] = sum(grams[:index] + grams[index + 1 :])
        return designs

    @property
    def _whitening(self) -> Whitening:
        """The basis that all the fits of an iterative solution share."""
        return fit_whitening(self.design, True, self.stop)

    @cached_property
    def _unpenalized(self) -> list[Objective]:
        """The objective of each target, whose penalties are yet to be set."""
        design, whitening = self.design, self._whitening
        fits = (
            [np.arange(len(design))] if self.folds is None else [fold.train for fold in self.folds]
        )
        sample_weight = np.zeros((len(fits), len(design)))
        for fit_weight, rows in zip(sample_weight, fits, strict=True):
            fit_weight[rows] = 1.0
        sample_weight *= design.row_weights
        sample_weight /= sample_weight.sum(axis=1, keepdims=True)
        if not design.categories:  # a whitened copy of codes would expand them
            transform = partial(whitening.transform_design, design, self._dtype)
            design = design.cached(f"whitened {self._dtype}", transform)
        on_the_fly = whitening if design.categories else None
        targets = self.loss.encode_targets(self.design.targets).astype(design.dense.dtype)
        return [
            Objective(self.loss, design, on_the_fly, targets[span], sample_weight, np.empty(0))
            for span in self.loss.spans
        ]

    @property
    def _dtype(self) -> type[np.floating]:
        neurons = min(span.stop - span.start for span in self.loss.spans)
        # L-BFGS ends at seven digits anyway, which on a large table are not worth the wait.
        is_rough = self.tolerance >= ROUGH or (
            neurons * self.design.width > MAX_NEWTON_WEIGHTS
            and self.design.size > 100 * SINGLE_PRECISION_CELLS
        )
        return np.float32 if is_rough and self.design.size >= SINGLE_PRECISION_CELLS else np.float64

    def _objectives(self, decay: float) -> list[Objective]:
        least = 0.0 if self.loss.is_quadratic else MIN_PENALTY / len(self.design)
        penalties = np.maximum(decay * self.loss.decay_scale / self._whitening.variances, least)
        return [replace(objective, penalties=penalties) for objective in self._unpenalized]

    def _cold_start(self, objective: Objective) -> Floats:
        """Return zeros, or on many rows a rough solution for a tenth of them."""
        (fits, rows), penalties = objective.sample_weight.shape, objective.penalties
        zeros = np.zeros((fits, len(objective.targets), len(penalties)))
        if rows <= max(WARM_START_ROWS, 200 * zeros[0].size):
            return zeros
        tenth = objective.take(subsample(np.arange(rows), rows // 10))
        tenth = replace(
            tenth, penalties=np.append(penalties[0], np.maximum(penalties[1:], 10 / rows))
        )
        return minimize(tenth, self._cold_start(tenth), ROUGH, self.stop)


def _ridge(design: Design, decay: float, stop: Stop) -> Floats:
    whitening = fit_whitening(design, decay > 0, stop)
    return whitening.to_weights(whitening.projections * whitening.shrinkage(decay))


def release_copies(design: Design) -> None:
    """Free the whitened copies of the rows, which a result would otherwise keep in memory."""
    for dtype in (np.float32, np.float64):
        design.cache.pop(f"whitened {dtype}", None)
