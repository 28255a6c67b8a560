"""The least E that a linear layer can reach, by least squares."""

from dataclasses import dataclass

import numpy as np

from ..base.arrays import Floats, blocks, subsample
from ..base.stop import Stop
from .dataset import MOST_SOLVED_COLUMNS, Dataset
from .weights import layer_error

NEAR_FLOOR = 1.002
QUICK_QR_WORK = 5_000_000  # rows times the square of the columns
WELL_CONDITIONED = 1e7  # a Gram matrix then keeps nine digits of the weights


@dataclass(frozen=True, eq=False)
class LeastSquares:
    weights: Floats
    error: float
    condition: float
    """How many times slower the rule moves along its slowest direction than its fastest."""

    def beats(self, error: float, dataset: Dataset) -> bool:
        """Whether an error is above the floor by more than anyone would care about."""
        return not error <= self.error * NEAR_FLOOR + 1e-9 * dataset.baseline_error + 1e-14


def is_too_large(dataset: Dataset) -> bool:
    return bool(min(dataset.train.shape) > MOST_SOLVED_COLUMNS)


def least_squares(dataset: Dataset, stop: Stop) -> LeastSquares | None:
    """None if the activation is not linear or the table is too large both ways."""
    if not dataset.activation.is_linear or is_too_large(dataset):
        return None
    return dataset.once("least squares", lambda: _solve(dataset, stop))


@dataclass(frozen=True, eq=False)
class Decomposition:
    """Of the inputs, each brought to length 1 so that a small one is not taken for noise."""

    lengths: Floats
    sizes: Floats
    axes: Floats
    """The singular values that are not 0, the largest first, and a row for each."""
    aims: Floats
    """The targets along each axis."""

    @property
    def weights(self) -> Floats:
        weights = (self.aims / self.sizes) @ self.axes
        return np.divide(weights, self.lengths, out=np.zeros_like(weights), where=self.lengths > 0)


def decomposed_by_gram(dataset: Dataset, gram: Floats) -> Decomposition | None:
    """`gram` is of most of its rows, or all. None where it has lost digits that count."""
    width = dataset.width
    if not np.isfinite(gram).all():
        return None
    lengths = np.sqrt(np.maximum(np.diagonal(gram)[:width], 0))
    units = np.where(lengths > 0, lengths, 1.0)
    squares, columns = np.linalg.eigh(gram[:width, :width] / units / units[:, None])
    kept = squares > squares[-1] / WELL_CONDITIONED
    # The rest must be columns that add up exactly, as a category's do with the bias.
    rest = subsample(dataset.train, 2_000)[:, :width] @ (columns[:, ~kept] / units[:, None])
    is_exact = np.abs(rest).max(initial=0) * np.sqrt(len(dataset.train)) < 1e-10
    if not (kept.any() and is_exact and np.all(squares[~kept] < 1e-14 * squares[-1])):
        return None
    sizes, axes = np.sqrt(squares[kept])[::-1], columns[:, kept].T[::-1]
    return Decomposition(lengths, sizes, axes, gram[width:, :width] / units @ axes.T / sizes)


def _decomposed_by_qr(dataset: Dataset, stop: Stop) -> Decomposition:
    """It keeps the digits that the Gram matrix loses on collinear inputs."""
    reduced, columns = np.empty((0, dataset.train.shape[1])), dataset.train.shape[1]
    for block in blocks(len(dataset.train), columns, max(1024, 4 * columns)):
        stop.check()
        reduced = np.asarray(np.linalg.qr(np.vstack([reduced, dataset.train[block]]), mode="r"))
    inputs, targets = reduced[:, : dataset.width], reduced[:, dataset.width :]
    lengths = np.linalg.norm(inputs, axis=0)
    left, sizes, right = np.linalg.svd(inputs / np.where(lengths, lengths, 1), full_matrices=False)
    kept = sizes > sizes[0] * 1e-12
    return Decomposition(lengths, sizes[kept], right[kept], targets.T @ left[:, kept])


def _solve(dataset: Dataset, stop: Stop) -> LeastSquares:
    rows, columns = dataset.train.shape
    is_slow = rows > columns and rows * columns**2 > QUICK_QR_WORK
    found = decomposed_by_gram(dataset, dataset.gram(stop)) if is_slow else None
    found = found or _decomposed_by_qr(dataset, stop)
    weights = found.weights
    error = layer_error(dataset.train, weights, dataset.activation)
    if not len(found.sizes):  # no bias, and every input is 0
        return LeastSquares(weights, error, 1.0)
    return LeastSquares(weights, error, float(found.sizes[0] / found.sizes[-1]) ** 2)
