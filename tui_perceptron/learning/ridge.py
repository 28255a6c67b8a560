"""Least squares with a decay, or with rows that count unequally."""

import numpy as np

from ..base.arrays import Floats
from .sample import Sample
from .whitening import Whitened, whitened


def ridge_weights(sample: Sample) -> Floats:
    pulls = sample.pulls if len(sample.pulls) else None
    inputs, targets = whitened(sample, pulls), sample.train[:, sample.width :]
    weighted = targets if pulls is None else targets * pulls[:, None]
    slopes = (inputs.rows @ weighted).T / len(targets) * _shrinking(inputs, sample.decay)
    return inputs.weights_for_inputs(weighted.mean(axis=0) * sample.bias, slopes)


def left_out_losses(sample: Sample, inputs: Whitened, decays: Floats) -> Floats:
    """For each decay, each row's squared miss by the weights that all the other rows give."""
    targets, rows = sample.train[:, sample.width :], len(sample.train)
    shrinking = _shrinking(inputs, decays[:, None])
    squares = np.zeros((len(decays), rows))
    for centred in (targets - targets.mean(axis=0) * sample.bias).T:
        squares += np.square(centred - (shrinking * (inputs.rows @ centred / rows)) @ inputs.rows)
    freedom = 1 - (sample.bias + shrinking @ np.square(inputs.rows)) / rows
    losses = squares / np.square(np.maximum(freedom, 1e-9))
    # A row that alone decides a weight leaves 0 / 0, whose limit the next decay up comes near.
    for place in range(1, len(decays)):
        np.copyto(losses[place], losses[place - 1], where=freedom[place] < 1e-9)
    return losses


def later_losses(sample: Sample, earlier: int, decays: Floats) -> Floats:
    """For each decay, each later row's squared miss by the weights that the earlier rows give."""
    inputs = whitened(sample.only(np.arange(earlier)))
    taught, (later, wanted) = (
        sample.train[:earlier, sample.width :],
        np.hsplit(sample.train[earlier:], [sample.width]),
    )
    biases, slopes = taught.mean(axis=0) * sample.bias, (inputs.rows @ taught).T / earlier
    layers = (inputs.weights_for_inputs(biases, slopes * _shrinking(inputs, it)) for it in decays)
    return np.array([np.square(wanted - later @ weights.T).sum(axis=1) for weights in layers])


def _shrinking(inputs: Whitened, decay: Floats | float) -> Floats:
    return inputs.variances / (inputs.variances + decay)
