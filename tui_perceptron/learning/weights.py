"""A layer's weights, of shape (neurons, width): where they start and how good they are."""

import numpy as np

from ..base.arrays import Floats
from ..base.errors import refusal
from ..base.threads import map_blocks
from ..model.activation import Activation
from ..options.settings import Settings, uniform_range
from .dataset import Dataset
from .design import Design


def initial_weights(dataset: Dataset, settings: Settings) -> Floats:
    weights = _weights_from_setting(dataset, settings)
    if not dataset.bias:
        weights[:, 0] = 0.0
    return weights


def _weights_from_setting(dataset: Dataset, settings: Settings) -> Floats:
    neurons, width = shape = dataset.n_neurons, dataset.n_weights
    if settings.init == "zeros":
        return np.zeros(shape)
    if settings.init == "ramp":
        return np.tile(np.arange(1, width + 1) / 6, (neurons, 1))
    if settings.init == "random":
        # Small enough that S starts near 0, whatever the size of unscaled inputs.
        size = min(0.05, 0.5 / np.sqrt(dataset.max_squared_norm or 1.0))
        weights = np.random.default_rng(settings.seed).uniform(-size, size, shape)
        weights[:, 1:][:, dataset.input_recipe.scaling.reach == 0] = 0.0
        return weights
    if isinstance(settings.init, str):
        return np.random.default_rng(settings.seed).uniform(*uniform_range(settings.init), shape)
    given = np.array(settings.init, dtype=np.float64)
    if given.shape not in (shape, (1, width)):
        raise refusal(
            "init_shape", rows=len(given), columns=given.shape[1], neurons=neurons, weights=width
        )
    return np.broadcast_to(given, shape).copy()


def layer_error(design: Design, weights: Floats, activation: Activation) -> float:
    """Return E: the root of the mean squared residual T - Y, over all rows and neurons."""
    inputs, targets = design.inputs, design.targets

    @np.errstate(over="ignore", invalid="ignore")
    def sum_of_squares(block: slice) -> float:
        return float(np.square(targets[block] - activation(inputs[block] @ weights.T)).sum())

    return float(np.sqrt(sum(map_blocks(sum_of_squares, *design.matrix.shape)) / targets.size))


def accuracy(dataset: Dataset, weights: Floats) -> float:
    """Return the share of training rows with every target right, where all targets are classes."""
    nets, targets = dataset.train.inputs @ weights.T, dataset.train.targets
    outputs, choose = dataset.activation(nets), dataset.target_recipe.predict_class
    right = [
        choose(span, nets, outputs) == choose(span, targets, targets)
        for span in dataset.target_recipe.spans
    ]
    return float(np.all(right, axis=0).mean())
