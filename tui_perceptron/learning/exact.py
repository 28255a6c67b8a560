"""The exact finish, in which the solver's weights replace the rule's, and the floor of E."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from ..base.arrays import Floats
from ..base.errors import refusal
from ..base.stop import Stop
from ..base.threads import limit_blas_threads
from ..options.settings import Settings
from .dataset import Dataset
from .design import MAX_DECOMPOSED
from .losses import LogLoss
from .solver import FINE, Solver
from .weights import layer_error
from .whitening import fit_whitening

BRIEF_EPOCHS = range(3, 200)  # run for the learning curve, before the solver takes over
BRIEF_WORK = 12_000_000  # multiplications in those


class Finish(NamedTuple):
    """How a run is to end, as far as is known before its first epoch."""

    weights_from: Literal["rule", "solver", "solver_if_separating"]
    """In the last case, the solver's are kept if the rule leaves a mistake and they leave none."""
    max_epochs: int | None = None
    """The epoch at which the rule stops early, as it need not crawl toward a known optimum."""


def plan_finish(dataset: Dataset, settings: Settings) -> Finish:
    """Decide between the rule's weights and the solver's.

    `settings.exact` decides if it is True or False. If it is None, a run that is not automatic
    keeps the rule's. An automatic one takes the solver's, unless the tuning found the rule's
    better, or it is on classes with too few rows for the tuning to judge.
    """
    loss = dataset.solvable_loss
    if settings.exact and loss is None:
        raise refusal("too_wide_to_solve", limit=MAX_DECOMPOSED)
    if loss is None or settings.exact is False or not settings.automatic:
        return Finish("solver" if settings.exact else "rule")
    if isinstance(loss, LogLoss) and not dataset.can_hold_out:
        return Finish("solver" if settings.exact else "solver_if_separating")
    epochs = np.clip(BRIEF_WORK // dataset.epoch_work, BRIEF_EPOCHS.start, BRIEF_EPOCHS.stop)
    return Finish("rule" if dataset.keeps_rule_weights else "solver", int(epochs))


def exact_weights(dataset: Dataset, stop: Stop, tolerance: float = FINE) -> Floats:
    assert dataset.loss is not None
    with limit_blas_threads(dataset.train.size):
        return np.asarray(
            Solver(dataset.train, dataset.loss, stop, tolerance).solve(dataset.decay)[0]
        )


@dataclass(frozen=True, eq=False)
class LeastSquares:
    """The weights with the least E, which is the floor of a linear layer."""

    weights: Floats
    error: float
    condition: float
    """The condition number of X'X with each column at length 1, a measure of collinearity."""


def least_squares(dataset: Dataset, stop: Stop) -> LeastSquares | None:
    """Solve with no decay and no sample weights, or return None if there is no closed form."""
    loss, design = dataset.solvable_loss, dataset.train.unweighted()
    if loss is None or not loss.is_quadratic:
        return None
    (weights,) = Solver(design, loss, stop).solve(decay=0.0)
    error = layer_error(dataset.train, weights, dataset.activation)
    return LeastSquares(weights, error, fit_whitening(design, False, stop).condition)
