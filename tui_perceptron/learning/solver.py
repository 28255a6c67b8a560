"""The penalised solver, which serves the exact finish, the tuning, the folds and Improve.

It finds the weights W, of shape (neurons, width), at which the rule would come to rest:

    minimise   sum_i s_i * loss(V x_i, t_i) / sum_i s_i  +  d / 2 * sum_j p_j * |V[:, j]|^2

Here s is the design's sample weight and p its penalty factors, with none for the bias;
V = W * loss.net_scale, and d = decay * loss.decay_scale. On n rows with every p at 1, that is
scikit-learn's Ridge with alpha = n * d, or its LogisticRegression with C = 1 / (n * d). Squared
error has a closed form. The log-loss is iterated on, with at least MIN_PENALTY on each coordinate.
"""

from dataclasses import replace
from functools import partial

import numpy as np

from ..base.arrays import Floats, subsample
from ..base.stop import Stop
from ..base.threads import parallel_map
from ..table.splitters import Folds
from .design import Design
from .losses import Loss
from .optimizers import MAX_NEWTON_WEIGHTS, Objective, minimize
from .whitening import fit_whitening

ROUGH, FINE = 1e-4, 1e-10  # tolerances: the share of the objective that may be left to gain
MIN_PENALTY = 1e-4  # on the summed loss; without it, separable classes have no best weights
SINGLE_PRECISION_CELLS = 8_000  # from which a rough solution is found in single precision
WARM_START_ROWS = 20_000  # from which the long first steps are taken on a tenth of the rows


class Solver:
    """It makes one fit on all of a design's rows, or one on the training rows of each fold."""

    def __init__(
        self,
        design: Design,
        loss: Loss,
        stop: Stop,
        tolerance: float = FINE,
        folds: Folds | None = None,
    ) -> None:
        self.design = design
        self.loss = loss
        self.tolerance = tolerance
        self.folds = folds
        self._stop = stop
        self._by_target: list[Objective] = []

    def solve(self, decay: float, start: Floats | None = None) -> Floats:
        """Return the weights, of shape (fits, neurons, width). `start` is a warm start."""
        if self.loss.is_quadratic:
            return self.ridge_path(np.array([decay]))[:, 0]
        whitening, scale = fit_whitening(self.design, True, self._stop), self.loss.net_scale
        if start is not None:
            start = whitening.to_coordinates(start * scale, self.design.penalty_factors)
        solved = []
        for span, objective in zip(self.loss.spans, self._objectives(decay), strict=True):
            first = self._cold_start(objective) if start is None else start[:, span]
            solved.append(minimize(objective, first, self.tolerance, self._stop))
        return whitening.to_weights(np.hstack(solved)) / scale

    def ridge_path(self, decays: Floats) -> Floats:
        """Solve squared error for many decays at once, in shape (fits, decays, neurons, width)."""

        def fit(design: Design) -> Floats:
            whitening = fit_whitening(design, bool(decays.any()), self._stop)
            shrinkage = whitening.shrinkage(decays[:, None, None])
            return whitening.to_weights(whitening.projections * shrinkage)

        return np.array(parallel_map(fit, self._training_designs(), self.design.width**2))

    def inverse_hessians(self, weights: Floats, decay: float) -> list[Floats]:
        """Invert the objective's Hessian at one fit's weights, for each of the loss's spans.

        Each is a square whose side is neurons * width. Where inputs depend on each other it is a
        generalised inverse.
        """
        whitening, scale = fit_whitening(self.design, True, self._stop), self.loss.net_scale
        coordinates = whitening.to_coordinates(weights * scale, self.design.penalty_factors)
        jacobian, inverses = whitening.to_weights(np.eye(len(whitening.variances))) / scale, []
        for span, objective in zip(self.loss.spans, self._objectives(decay), strict=True):
            predictions = objective.evaluate(coordinates[None, span]).predictions
            by_neuron = np.kron(np.eye(span.stop - span.start), jacobian)
            (hessian,) = objective.hessian(predictions, self._stop)
            inverses.append(by_neuron.T @ np.linalg.solve(hessian, by_neuron))
        return inverses

    def _training_designs(self) -> list[Design]:
        if self.folds is None:
            return [self.design]
        if not self.folds.is_partition:
            return [self.design.take(fold.train) for fold in self.folds]
        # Each trains on the others' test rows, so one pass gives all their Gram matrices.
        grams = [self.design.take(fold.test).gram(self._stop) for fold in self.folds]
        designs = [replace(self.design, sample_weight=each) for each in self._sample_weights()]
        for index, design in enumerate(designs):
            design.cache["gram"] = sum(grams[:index] + grams[index + 1 :])
        return designs

    def _sample_weights(self) -> Floats:
        """Weigh the rows for each fit, in shape (fits, rows). A held-out row weighs 0."""
        return self.design.row_weights[None] * (self.folds.train_mask if self.folds else 1)

    def _objectives(self, decay: float) -> list[Objective]:
        """Return the objective of each target, in the whitened basis that all the fits share."""
        design, whitening = self.design, fit_whitening(self.design, True, self._stop)
        least = 0.0 if self.loss.is_quadratic else MIN_PENALTY / len(design)
        penalties = np.maximum(decay * self.loss.decay_scale / whitening.variances, least)
        if not self._by_target:
            sample_weight = self._sample_weights()
            sample_weight /= sample_weight.sum(axis=1, keepdims=True)
            # A whitened copy of coded categories would expand them.
            on_the_fly = whitening if design.categories else None
            if not on_the_fly:
                transform = partial(whitening.transform_design, design, self._dtype)
                design = design.cached(f"whitened {self._dtype}", transform)
            targets = np.asarray(self.loss.encode_targets(self.design.targets), design.dense.dtype)
            self._by_target = [
                Objective(self.loss, design, on_the_fly, targets[span], sample_weight, penalties)
                for span in self.loss.spans
            ]
        return [replace(objective, penalties=penalties) for objective in self._by_target]

    @property
    def _dtype(self) -> type[np.floating]:
        neurons = min(span.stop - span.start for span in self.loss.spans)
        # L-BFGS ends at seven digits anyway, which on a large table are not worth the wait.
        is_rough = self.tolerance >= ROUGH or (
            neurons * self.design.width > MAX_NEWTON_WEIGHTS
            and self.design.size > 100 * SINGLE_PRECISION_CELLS
        )
        return np.float32 if is_rough and self.design.size >= SINGLE_PRECISION_CELLS else np.float64

    def _cold_start(self, objective: Objective) -> Floats:
        """Return zeros, or on many rows a rough solution for a tenth of them."""
        fits, rows = objective.sample_weight.shape
        zeros = np.zeros((fits, len(objective.targets), len(objective.penalties)))
        if rows <= max(WARM_START_ROWS, 200 * zeros[0].size):
            return zeros
        tenth = objective.take(subsample(np.arange(rows), rows // 10))
        # So few rows may be separable, and would then send the weights far off.
        floor = np.append(0.0, np.full(len(tenth.penalties) - 1, 10 / rows))
        tenth = replace(tenth, penalties=np.maximum(tenth.penalties, floor))
        return minimize(tenth, self._cold_start(tenth), ROUGH, self._stop)


def held_out_ridge_losses(
    design: Design, loss: Loss, folds: Folds, decays: Floats, stop: Stop
) -> Floats:
    """Return the weighted losses of the folds' test rows in turn, of shape (decays, rows)."""
    paths = Solver(design, loss, stop, folds=folds).ridge_path(decays)
    tests = (design.take(fold.test) for fold in folds)
    return np.hstack(
        [
            loss.evaluate(test.net_inputs(path), test.targets.T)[0] * test.row_weights
            for test, path in zip(tests, paths, strict=True)
        ]
    )


def release_copies(design: Design) -> None:
    """Free the whitened copies of the rows, which a result would otherwise keep in memory."""
    for dtype in (np.float32, np.float64):
        design.cache.pop(f"whitened {dtype}", None)
