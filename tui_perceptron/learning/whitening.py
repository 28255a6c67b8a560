"""The inputs along their principal axes, where a decay acts on each axis by itself."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..base.arrays import Floats, Indices
from ..base.stop import Stop
from ..base.threads import map_blocks
from .dataset import Dataset
from .least_squares import is_too_large

UNEVEN = 1e6  # a ratio of variances beyond which their products lose too many digits
MANY_CELLS = 200_000  # from which the Gram matrix is worth its checks


@dataclass(frozen=True, eq=False)
class Whitened:
    inputs: Floats
    variances: Floats
    """Of the inputs along each axis. Axes along which they do not vary are left out."""
    axes: Floats | Indices
    """A row for each; or just the inputs' places, if there are too many to rotate."""
    means: Floats
    units: Floats
    """What each input was divided by, so that one decay suits them all."""
    is_by_gram: bool = False

    @cached_property
    def rows(self) -> Floats:
        """A row for each axis, with mean 0 and variance 1, and a column for each training row."""
        return self.with_bias(1.0, np.float64)[1:]

    def with_bias(self, x0: float, kind: type[np.floating]) -> Floats:
        """As `rows`, under a first row for the bias."""
        made = np.empty((1 + len(self.variances), len(self.inputs)), dtype=kind)
        made[0], deviations = x0, np.sqrt(self.variances)[:, None]
        rotates = self.axes.ndim == 2
        turning = self.axes / deviations / self.units if rotates else np.empty(0)
        is_even = self.variances.max(initial=0) < UNEVEN * self.variances.min(initial=np.inf)
        turning = turning.astype(kind if is_even else np.float64)

        def fill(block: slice) -> None:
            centred = (self.inputs[block] - self.means).T
            if rotates:
                made[1:, block] = turning @ centred.astype(turning.dtype, copy=False)
            else:
                made[1:, block] = (centred / self.units[:, None])[
                    self.axes.astype(np.int64)
                ] / deviations

        map_blocks(fill, *self.inputs.shape)
        return made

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


def whitened(dataset: Dataset, stop: Stop, sample_weight: Floats | None = None) -> Whitened:
    """With `sample_weight`, the means and variances are weighted by them. With no bias, the means stay."""
    inputs, rotates = dataset.train[:, 1 : dataset.width], not is_too_large(dataset)

    def made() -> Whitened:
        is_tall = rotates and sample_weight is None and len(inputs) > dataset.width
        by_gram = is_tall and inputs.size > MANY_CELLS
        if by_gram and (found := whitened_by_gram(dataset, dataset.gram(stop), len(inputs))):
            return found
        factors = dataset.inputs.decay_factors
        return along_axes(inputs, factors, sample_weight, _constant(dataset), rotates, dataset.bias)

    return dataset.once("whitened", made) if sample_weight is None else made()


def whitened_by_gram(dataset: Dataset, gram: Floats, rows: int) -> Whitened | None:
    """`gram` is of so many of its rows. None where that has lost too many digits."""
    units, width = np.sqrt(dataset.inputs.decay_factors), dataset.width
    means, squares = gram[0, 1:width] / rows, gram[1:width, 1:width] / rows
    with np.errstate(over="ignore", invalid="ignore"):
        covariances = (squares - np.outer(means, means)) / units / units[:, None]
    own = np.diagonal(covariances) * ~_constant(dataset)
    sizes = np.diagonal(squares) / units**2
    if rows < len(dataset.train):  # an input may vary only in the other rows
        own = own * (own > 1e-12 * sizes)
    varies = own != 0
    if not (varies.any() and sizes[varies].max() < UNEVEN * own[varies].min()):
        return None
    variances, columns = np.linalg.eigh(covariances * varies * varies[:, None])
    kept = variances > 1e-13 * max(variances.max(), sizes[varies].max())
    axes = columns.T[kept] * varies
    return Whitened(dataset.train[:, 1:width], variances[kept], axes, means, units, is_by_gram=True)


def _constant(dataset: Dataset) -> NDArray[np.bool_]:
    return np.array(
        [dataset.bias and unit.minimum == unit.maximum for unit in dataset.inputs.features]
    )


def along_axes(
    inputs: Floats,
    decay_factors: Floats,
    sample_weight: Floats | None = None,
    constant: ArrayLike = (),
    rotates: bool = True,
    centres: bool = True,
) -> Whitened:
    means = (
        np.average(inputs, axis=0, weights=sample_weight) if centres else np.zeros(inputs.shape[1])
    )
    centred, units = inputs - means, np.sqrt(decay_factors)
    centred /= units
    centred[:, np.flatnonzero(constant)] = 0.0
    weighted = centred if sample_weight is None else centred * np.sqrt(sample_weight)[:, None]
    own = np.einsum("ij,ij->j", weighted, weighted) / len(inputs)
    if not (rotates and own.any()):
        places = np.flatnonzero(own)
        return Whitened(inputs, own[places], places, means, units)
    if own.max() > UNEVEN * own[own > 0].min() or len(own) > len(inputs):
        _, sizes, axes = np.linalg.svd(weighted, full_matrices=False)
        variances, least = sizes**2 / len(inputs), 1e-24
    else:
        variances, columns = np.linalg.eigh(weighted.T @ weighted / len(inputs))
        axes, least = columns.T, 1e-13
    kept = variances > least * variances.max()
    axes, variances = axes[kept] * (own > 0), variances[kept]
    return Whitened(inputs, variances, axes, means, units)
