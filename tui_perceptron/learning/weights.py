"""A layer's weights, a row w0..wN a neuron: where they start and how good they are."""

import numpy as np

from ..base.arrays import Floats
from ..base.errors import refusal
from ..base.threads import map_blocks
from ..model.activation import Activation
from ..options.settings import Settings, uniform_range
from .dataset import Dataset


def initial_weights(dataset: Dataset, settings: Settings) -> Floats:
    weights = _as_set(dataset, settings)
    if not dataset.bias:
        weights[:, 0] = 0.0
    return weights


def _as_set(dataset: Dataset, settings: Settings) -> Floats:
    neurons, width = shape = dataset.targets.width, dataset.width
    if settings.init == "zeros":
        return np.zeros(shape)
    if settings.init == "ramp":
        return np.tile(np.arange(1, width + 1) / 6, (neurons, 1))
    if settings.init == "random":
        # Small enough that S starts near 0, whatever the size of unscaled inputs.
        size = min(0.05, 0.5 / np.sqrt(dataset.longest_row or 1.0))
        weights = np.random.default_rng(settings.seed).uniform(-size, size, shape)
        weights[:, 1:][:, dataset.inputs.scaling.reach == 0] = 0.0
        return weights
    if isinstance(settings.init, str):
        return np.random.default_rng(settings.seed).uniform(*uniform_range(settings.init), shape)
    given = np.array(settings.init, dtype=np.float64)
    if given.shape not in (shape, (1, width)):
        raise refusal(
            "init_shape", rows=len(given), columns=given.shape[1], neurons=neurons, weights=width
        )
    return np.broadcast_to(given, shape).copy()


def layer_error(rows: Floats, weights: Floats, activation: Activation) -> float:
    """E of some weights on rows laid out as `Dataset.train` is."""
    neurons, width = weights.shape

    def squares_of(block: slice) -> float:
        with np.errstate(over="ignore", invalid="ignore"):
            outputs = activation(rows[block, :width] @ weights.T)
            return float(np.square(rows[block, width:] - outputs).sum())

    squares = sum(map_blocks(squares_of, *rows.shape))
    return float(np.sqrt(squares / (neurons * len(rows))))


def accuracy(dataset: Dataset, weights: Floats) -> float:
    """The share of training rows with every target right, where all targets are classes."""
    nets, targets = dataset.train[:, : dataset.width] @ weights.T, dataset.train[:, dataset.width :]
    outputs, choose = dataset.activation(nets), dataset.targets.choose
    right = [
        choose(span, nets, outputs) == choose(span, targets, targets)
        for span in dataset.targets.spans
    ]
    return float(np.all(right, axis=0).mean())
