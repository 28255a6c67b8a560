"""The leave-one-out error of ridge regression for many decays, with no refitting.

These stand in for a splitter's folds where the rows are independent. Like `SquaredError`, they
give half the squared residual, summed over the neurons, times the row's sample weight.
"""

import numpy as np

from ..base.arrays import Floats
from .design import Design
from .whitening import Whitening

MAX_LEVERAGE = 1 - 1e-9


def leave_one_out_losses(design: Design, whitening: Whitening, decays: Floats) -> Floats:
    """Return the losses of residual / (1 - leverage), in shape (decays, rows). Decays must fall."""
    inputs = whitening.transform_design(design, np.float64).dense.T
    shrinkage = whitening.shrinkage(decays[:, None])
    squares = np.zeros((len(decays), len(design)))
    for targets, projection in zip(design.targets.T, whitening.projections, strict=True):
        squares += np.square(targets - (shrinkage * projection) @ inputs)
    leverage = shrinkage @ (np.square(inputs) * (design.row_weights / design.total_weight))
    losses = squares / np.square(np.maximum(1 - leverage, 1 - MAX_LEVERAGE))
    # A row that alone decides a weight leaves 0 / 0, whose limit the next decay up comes near.
    for index in np.flatnonzero(leverage[1:].max(axis=1) > MAX_LEVERAGE) + 1:
        np.copyto(losses[index], losses[index - 1], where=leverage[index] > MAX_LEVERAGE)
    losses *= design.row_weights / 2
    return np.asarray(losses)


def gcv_losses(design: Design, whitening: Whitening, decays: Floats) -> Floats:
    """Estimate the mean of those losses for each decay, by generalised cross-validation (GCV).

    It gives every row the mean leverage, and so needs no pass over the inputs.
    """
    means, slopes = whitening.projections[:, 0], whitening.projections[:, 1:]
    variance = design.row_weights @ np.square(design.targets - means) / design.total_weight
    shrinkage = whitening.shrinkage(decays[:, None])[:, 1:]
    explained = (shrinkage * (2 - shrinkage)) @ np.square(slopes).sum(axis=0)
    mean_leverage = (design.has_bias + shrinkage.sum(axis=1)) / len(design)
    return np.asarray(np.maximum(variance.sum() - explained, 0) / np.square(1 - mean_leverage) / 2)
