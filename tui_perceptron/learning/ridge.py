"""Least squares with a decay, or with rows that count unequally."""

import numpy as np

from ..base.arrays import Floats
from ..base.stop import Stop
from .dataset import Dataset
from .whitening import Whitened, whitened


def ridge_weights(dataset: Dataset, stop: Stop) -> Floats:
    sample_weight = dataset.sample_weight if len(dataset.sample_weight) else None
    inputs, targets = whitened(dataset, stop, sample_weight), dataset.train[:, dataset.width :]
    if inputs.is_by_gram:
        return ridge_by_gram(dataset, inputs, dataset.gram(stop), len(targets))
    weighted = targets if sample_weight is None else targets * sample_weight[:, None]
    slopes = (inputs.rows @ weighted).T / len(targets) * _shrinking(inputs, dataset.decay)
    return inputs.weights_for_inputs(weighted.mean(axis=0) * dataset.bias, slopes)


def ridge_by_gram(dataset: Dataset, inputs: Whitened, gram: Floats, rows: int) -> Floats:
    biases, slopes = _aims(dataset, inputs, gram, rows)
    return inputs.weights_for_inputs(biases, slopes * _shrinking(inputs, dataset.decay))


def estimated_losses(dataset: Dataset, inputs: Whitened, decays: Floats, stop: Stop) -> Floats:
    """The means of `left_out_losses`, as if every row swayed the weights as much as any other."""
    gram, rows = dataset.gram(stop), len(dataset.train)
    biases, slopes = _aims(dataset, inputs, gram, rows)
    spread = np.trace(gram[dataset.width :, dataset.width :]) / rows - biases @ biases
    shrinking = _shrinking(inputs, decays[:, None])
    explained = (shrinking * (2 - shrinking)) @ np.square(slopes).sum(axis=0)
    freedom = 1 - (dataset.bias + shrinking.sum(axis=1)) / rows
    return np.asarray(np.maximum(spread - explained, 0) / np.square(freedom))


def _aims(dataset: Dataset, inputs: Whitened, gram: Floats, rows: int) -> tuple[Floats, Floats]:
    """Each target's mean, and its slopes along the axes."""
    moments = gram[dataset.width :, : dataset.width] / rows
    covariances = (moments[:, 1:] - np.outer(moments[:, 0], inputs.means)) / inputs.units
    return moments[:, 0], covariances @ inputs.axes.T / np.sqrt(inputs.variances)


def left_out_losses(dataset: Dataset, inputs: Whitened, decays: Floats) -> Floats:
    """For each decay, each row's squared miss by the weights that all the other rows give."""
    targets, rows = dataset.train[:, dataset.width :], len(dataset.train)
    shrinking = _shrinking(inputs, decays[:, None])
    squares = np.zeros((len(decays), rows))
    for centred in (targets - targets.mean(axis=0) * dataset.bias).T:
        squares += np.square(centred - (shrinking * (inputs.rows @ centred / rows)) @ inputs.rows)
    freedom = 1 - (dataset.bias + shrinking @ np.square(inputs.rows)) / rows
    losses = squares / np.square(np.maximum(freedom, 1e-9))
    # A row that alone decides a weight leaves 0 / 0, whose limit the next decay up comes near.
    for place in range(1, len(decays)):
        np.copyto(losses[place], losses[place - 1], where=freedom[place] < 1e-9)
    return losses


def later_losses(dataset: Dataset, earlier: int, decays: Floats, stop: Stop) -> Floats:
    """For each decay, each later row's squared miss by the weights that the earlier rows give."""
    inputs = whitened(dataset.only(np.arange(earlier)), stop)
    taught, (later, wanted) = (
        dataset.train[:earlier, dataset.width :],
        np.hsplit(dataset.train[earlier:], [dataset.width]),
    )
    biases, slopes = taught.mean(axis=0) * dataset.bias, (inputs.rows @ taught).T / earlier
    layers = (inputs.weights_for_inputs(biases, slopes * _shrinking(inputs, it)) for it in decays)
    return np.array([np.square(wanted - later @ weights.T).sum(axis=1) for weights in layers])


def _shrinking(inputs: Whitened, decay: Floats | float) -> Floats:
    return inputs.variances / (inputs.variances + decay)
