"""The least E that a linear layer can reach, by least squares."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from ..base.arrays import Floats, blocks
from ..base.stop import Stop
from .sample import MOST_SOLVED_COLUMNS, Sample
from .weights import layer_error

NEAR_FLOOR = 1.002


@dataclass(frozen=True, eq=False)
class LeastSquares:
    weights: Floats
    error: float
    condition: float
    """How many times slower the rule moves along its slowest direction than its fastest."""
    slowest: Floats
    """That direction, as weights."""

    def beats(self, error: float, sample: Sample) -> bool:
        """Whether an error is above the floor by more than anyone would care about."""
        return not error <= self.error * NEAR_FLOOR + 1e-9 * sample.spread + 1e-14


_solved: WeakKeyDictionary[Sample, LeastSquares] = WeakKeyDictionary()


def is_too_large(sample: Sample) -> bool:
    return bool(min(sample.train.shape) > MOST_SOLVED_COLUMNS)


def least_squares(sample: Sample, stop: Stop) -> LeastSquares | None:
    """None if the activation is not linear or the table is too large both ways."""
    if not sample.activation.is_linear or is_too_large(sample):
        return None
    if sample not in _solved:
        _solved[sample] = _solve(sample, stop)
    return _solved[sample]


def _solve(sample: Sample, stop: Stop) -> LeastSquares:
    # QR, block by block, keeps the digits that the normal equations lose on collinear inputs.
    reduced = np.empty((0, sample.train.shape[1]))
    for block in blocks(*sample.train.shape):
        stop.check()
        reduced = np.asarray(np.linalg.qr(np.vstack([reduced, sample.train[block]]), mode="r"))
    inputs, targets = reduced[:, : sample.width], reduced[:, sample.width :]
    # Columns of one length, so that an unscaled small one is not taken for rounding noise.
    lengths = np.linalg.norm(inputs, axis=0)
    unused = lengths == 0
    lengths[unused] = 1.0
    left, sizes, right = np.linalg.svd(inputs / lengths, full_matrices=False)
    if not (kept := sizes > sizes[0] * 1e-12).any():  # no bias, and every input is 0
        zeros = np.zeros((targets.shape[1], sample.width))
        error = layer_error(sample.train, zeros, sample.activation)
        return LeastSquares(zeros, error, 1.0, zeros[0])
    weights = (targets.T @ left[:, kept] / sizes[kept]) @ right[kept] / lengths
    weights[:, unused] = 0.0
    return LeastSquares(
        weights,
        layer_error(sample.train, weights, sample.activation),
        float(sizes[0] / sizes[kept][-1]) ** 2,
        right[kept][-1],
    )
