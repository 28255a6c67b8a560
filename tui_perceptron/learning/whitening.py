"""The inputs along their principal axes, where a decay acts on each axis by itself."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..base.arrays import Floats, Indices
from .least_squares import is_too_large
from .sample import Sample

UNEVEN = 1e6  # a ratio of variances beyond which their products lose too many digits


@dataclass(frozen=True, eq=False)
class Whitened:
    rows: Floats
    """A row for each axis, with mean 0 and variance 1, and a column for each training row."""
    variances: Floats
    """Of the inputs along each axis. Axes along which they do not vary are left out."""
    axes: Floats | Indices
    """A row for each; or just the inputs' places, if there are too many to rotate."""
    means: Floats
    units: Floats
    """What each input was divided by, so that one decay suits them all."""

    def weights_for_inputs(self, biases: Floats, slopes: Floats) -> Floats:
        """A row w0..wN for each neuron, from its weights on these axes."""
        slopes, weights = slopes / np.sqrt(self.variances), np.zeros((len(slopes), len(self.means)))
        if self.axes.ndim == 2:
            weights = slopes @ self.axes
        else:
            weights[:, self.axes.astype(np.int64)] = slopes
        weights /= self.units
        return np.column_stack([biases - weights @ self.means, weights])

    def weights_on_axes(self, weights: Floats) -> Floats:
        """The other way, for rotated axes: a bias and then the slopes, for each neuron."""
        slopes = (weights[:, 1:] * self.units) @ self.axes.T * np.sqrt(self.variances)
        return np.column_stack([weights[:, 0] + weights[:, 1:] @ self.means, slopes])


def whitened(sample: Sample, pulls: Floats | None = None) -> Whitened:
    """With `pulls`, the means and variances are weighted by them. With no bias, the means stay."""
    inputs, factors = sample.train[:, 1 : sample.width], sample.inputs.decay_factors
    constant = [sample.bias and unit.minimum == unit.maximum for unit in sample.inputs.units]
    return along_axes(inputs, factors, pulls, constant, not is_too_large(sample), sample.bias)


def along_axes(
    inputs: Floats,
    decay_factors: Floats,
    pulls: Floats | None = None,
    constant: Sequence[bool] = (),
    rotates: bool = True,
    centres: bool = True,
) -> Whitened:
    means = np.average(inputs, axis=0, weights=pulls) if centres else np.zeros(inputs.shape[1])
    centred, units = inputs - means, np.sqrt(decay_factors)
    centred /= units
    centred[:, np.flatnonzero(constant)] = 0.0
    weighted = centred if pulls is None else centred * np.sqrt(pulls)[:, None]
    own = np.einsum("ij,ij->j", weighted, weighted) / len(inputs)
    if not (rotates and own.any()):
        places = np.flatnonzero(own)
        return Whitened(
            (centred[:, places] / np.sqrt(own[places])).T, own[places], places, means, units
        )
    if own.max() > UNEVEN * own[own > 0].min() or len(own) > len(inputs):
        _, sizes, axes = np.linalg.svd(weighted, full_matrices=False)
        variances, least = sizes**2 / len(inputs), 1e-24
    else:
        variances, columns = np.linalg.eigh(weighted.T @ weighted / len(inputs))
        axes, least = columns.T, 1e-13
    kept = variances > least * variances.max()
    axes, variances = axes[kept] * (own > 0), variances[kept]
    return Whitened((axes / np.sqrt(variances)[:, None]) @ centred.T, variances, axes, means, units)
