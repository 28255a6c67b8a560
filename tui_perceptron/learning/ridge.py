"""Least squares with a decay, or with rows that count unequally."""

import numpy as np

from ..base.arrays import Floats
from ..base.stop import Stop
from .sample import Sample
from .whitening import Whitened, whitened


def ridge_weights(sample: Sample, stop: Stop) -> Floats:
    pulls = sample.pulls if len(sample.pulls) else None
    inputs, targets = whitened(sample, stop, pulls), sample.train[:, sample.width :]
    if inputs.is_by_gram:
        return ridge_by_gram(sample, inputs, sample.gram(stop), len(targets))
    weighted = targets if pulls is None else targets * pulls[:, None]
    slopes = (inputs.rows @ weighted).T / len(targets) * _shrinking(inputs, sample.decay)
    return inputs.weights_for_inputs(weighted.mean(axis=0) * sample.bias, slopes)


def ridge_by_gram(sample: Sample, inputs: Whitened, gram: Floats, rows: int) -> Floats:
    biases, slopes = _aims(sample, inputs, gram, rows)
    return inputs.weights_for_inputs(biases, slopes * _shrinking(inputs, sample.decay))


def estimated_losses(sample: Sample, inputs: Whitened, decays: Floats, stop: Stop) -> Floats:
    """The means of `left_out_losses`, as if every row swayed the weights as much as any other."""
    gram, rows = sample.gram(stop), len(sample.train)
    biases, slopes = _aims(sample, inputs, gram, rows)
    spread = np.trace(gram[sample.width :, sample.width :]) / rows - biases @ biases
    shrinking = _shrinking(inputs, decays[:, None])
    explained = (shrinking * (2 - shrinking)) @ np.square(slopes).sum(axis=0)
    freedom = 1 - (sample.bias + shrinking.sum(axis=1)) / rows
    return np.asarray(np.maximum(spread - explained, 0) / np.square(freedom))


def _aims(sample: Sample, inputs: Whitened, gram: Floats, rows: int) -> tuple[Floats, Floats]:
    """Each target's mean, and its slopes along the axes."""
    moments = gram[sample.width :, : sample.width] / rows
    covariances = (moments[:, 1:] - np.outer(moments[:, 0], inputs.means)) / inputs.units
    return moments[:, 0], covariances @ inputs.axes.T / np.sqrt(inputs.variances)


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


def later_losses(sample: Sample, earlier: int, decays: Floats, stop: Stop) -> Floats:
    """For each decay, each later row's squared miss by the weights that the earlier rows give."""
    inputs = whitened(sample.only(np.arange(earlier)), stop)
    taught, (later, wanted) = (
        sample.train[:earlier, sample.width :],
        np.hsplit(sample.train[earlier:], [sample.width]),
    )
    biases, slopes = taught.mean(axis=0) * sample.bias, (inputs.rows @ taught).T / earlier
    layers = (inputs.weights_for_inputs(biases, slopes * _shrinking(inputs, it)) for it in decays)
    return np.array([np.square(wanted - later @ weights.T).sum(axis=1) for weights in layers])


def _shrinking(inputs: Whitened, decay: Floats | float) -> Floats:
    return inputs.variances / (inputs.variances + decay)
