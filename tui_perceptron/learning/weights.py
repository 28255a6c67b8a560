"""A layer's weights, a row w0..wN a neuron: where they start and how good they are."""

import numpy as np

from ..base.arrays import Floats
from ..base.errors import refusal
from ..base.threads import by_blocks
from ..model.activation import Activation
from ..options.settings import Settings, uniform_range
from .sample import Sample


def initial_weights(sample: Sample, settings: Settings) -> Floats:
    weights = _as_set(sample, settings)
    if not sample.bias:
        weights[:, 0] = 0.0
    return weights


def _as_set(sample: Sample, settings: Settings) -> Floats:
    neurons, width = shape = sample.targets.width, sample.width
    if settings.init == "zeros":
        return np.zeros(shape)
    if settings.init == "ramp":
        return np.tile(np.arange(1, width + 1) / 6, (neurons, 1))
    if settings.init == "random":
        # Small enough that S starts near 0, whatever the size of unscaled inputs.
        size = min(0.05, 0.5 / np.sqrt(sample.longest_row or 1.0))
        weights = np.random.default_rng(settings.seed).uniform(-size, size, shape)
        weights[:, 1:][:, sample.inputs.scaling.reach == 0] = 0.0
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
    """E of some weights on rows laid out as `Sample.train` is."""
    neurons, width = weights.shape

    def squares_of(block: slice) -> float:
        with np.errstate(over="ignore", invalid="ignore"):
            outputs = activation(rows[block, :width] @ weights.T)
            return float(np.square(rows[block, width:] - outputs).sum())

    squares = sum(by_blocks(squares_of, *rows.shape))
    return float(np.sqrt(squares / (neurons * len(rows))))


def accuracy(sample: Sample, weights: Floats) -> float:
    """The share of training rows with every target right, where all targets are classes."""
    nets, targets = sample.train[:, : sample.width] @ weights.T, sample.train[:, sample.width :]
    outputs, choose = sample.activation(nets), sample.targets.choose
    right = [
        choose(span, nets, outputs) == choose(span, targets, targets)
        for span in sample.targets.spans
    ]
    return float(np.all(right, axis=0).mean())
