"""Whitening: a change of basis in which the inputs are uncorrelated and have variance 1.

In that basis least squares is a projection, an L2 penalty acts on each coordinate alone, and the
log-loss is well conditioned. The axes come from the eigenvectors of the Gram matrix. Where that
would lose digits, they come from a QR decomposition of the rows and its SVD.
"""

from dataclasses import dataclass

import numpy as np

from ..base.arrays import Floats, blocks
from ..base.stop import Stop
from ..base.threads import map_blocks
from .design import Design

MAX_VARIANCE_RATIO = 1e6  # among the inputs; beyond it their products lose too many digits
MAX_GRAM_CONDITION = 1e7  # with no penalty; the Gram matrix then keeps nine digits of the weights
QUICK_QR_WORK = 5_000_000  # rows times the square of the columns


@dataclass(frozen=True, eq=False)
class Whitening:
    """The map z = basis @ (x - x0 * means). The coefficients of z are called coordinates."""

    means: Floats
    basis: Floats
    """A row for the bias, then one for each axis. If only 1-D, it is a diagonal that rescales."""
    variances: Floats
    """The variance along each axis before whitening. It is infinite for the bias."""
    projections: Floats
    """The least-squares coordinates of the targets, of shape (neurons, axes); empty if 1-D."""

    @property
    def condition(self) -> float:
        """The ratio of the largest variance along an axis to the smallest that was kept."""
        variances = self.variances[1:]
        return float(variances.max() / variances.min()) if len(variances) else 1.0

    def shrinkage(self, decay: Floats | float) -> Floats:
        """Return what ridge regression multiplies each least-squares coordinate by."""
        return 1 / (1 + decay / self.variances)

    def transform(self, inputs: Floats) -> Floats:
        """Whiten rows of shape (..., width). It also takes a gradient to the coordinates."""
        return self._project(inputs - inputs[..., :1] * self.means)

    def to_weights(self, coordinates: Floats) -> Floats:
        weights = coordinates @ self.basis if self.basis.ndim == 2 else coordinates * self.basis
        weights[..., 0] -= weights @ self.means
        return weights

    def to_coordinates(self, weights: Floats, penalty_factors: Floats) -> Floats:
        """Invert `to_weights`, for a whitening that was made for these penalty factors."""
        scaled = weights * np.append(0.0, penalty_factors)
        coordinates = self._project(scaled)
        coordinates[..., 1:] *= self.variances[1:]
        coordinates[..., 0] = weights[..., 0] + weights @ self.means
        return coordinates

    def transform_design(self, design: Design, dtype: type[np.floating]) -> Design:
        """Return a whitened copy of the inputs, stored column by column for quick products."""
        columns = np.empty((len(self.variances), len(design)), dtype)
        basis = self.basis.astype(dtype if self.condition < MAX_VARIANCE_RATIO else np.float64)

        def fill(block: slice) -> None:
            centred = (design.take(block).inputs - self.means).T.astype(basis.dtype, copy=False)
            columns[:, block] = basis @ centred if basis.ndim == 2 else basis[:, None] * centred

        map_blocks(fill, len(design), design.width)
        return Design(columns.T, 1 / self.variances[1:])

    def _project(self, rows: Floats) -> Floats:
        return rows @ self.basis.T if self.basis.ndim == 2 else rows * self.basis


def fit_whitening(design: Design, penalized: bool, stop: Stop) -> Whitening:
    """Whiten the design's inputs under its sample weights.

    If `penalized`, they are centred and divided by the roots of their penalty factors, so that
    the penalty on a coordinate is decay / variance, and the bias stays apart and free. Otherwise
    x0 is one more input, and each is brought to length 1 so that a small one is not taken for
    noise. Axes with no variance are dropped, which gives the solution of least norm.
    """

    def fit() -> Whitening:
        if not design.is_decomposable:
            return _standardize(design, stop)
        # QR keeps every digit, and with no penalty that shows: an exact line has an E of 0.
        by_gram = len(design) > design.width and (
            penalized or design.size * design.width > QUICK_QR_WORK
        )
        found = _from_gram(design, penalized, stop) if by_gram else None
        return found or _from_qr(design, penalized, stop)

    return design.cached(f"whitening {penalized}", fit)


def _from_gram(design: Design, penalized: bool, stop: Stop) -> Whitening | None:
    """Take the eigenvectors of the covariance matrix, or return None if it has lost digits."""
    moments, width = design.gram(stop) / design.total_weight, design.width
    if not np.isfinite(moments).all():
        return None
    means = np.append(0.0, moments[0, 1:width] * penalized)
    gains = _column_gains(design, np.diagonal(moments)[:width], penalized)
    squares = np.diagonal(moments)[:width] * gains * gains
    used = np.flatnonzero(squares)
    covariance = moments[used][:, used] - np.outer(means[used], means[used])
    covariance *= gains[used]
    covariance *= gains[used, None]
    if not 0 < squares.max() < MAX_VARIANCE_RATIO * np.diagonal(covariance).min(initial=np.inf):
        return None
    variances, vectors = np.linalg.eigh(covariance)
    axes = np.zeros((width, len(used))).T
    axes[:, used] = vectors.T * gains[used]
    if penalized:
        kept = variances > 1e-13 * max(variances[-1], squares.max())
    else:
        kept = variances > variances[-1] / MAX_GRAM_CONDITION
        # The rest must be columns that add up exactly, as a category's do with the bias.
        some = design.subsample(2_000)
        residue = np.abs(some.net_inputs(axes[~kept]) * (some.row_weights > 0)).max(initial=0)
        if residue >= 1e-10 or np.any(variances[~kept] >= 1e-14 * variances[-1]):
            return None
    axes = axes[kept] / np.sqrt(variances[kept, None])
    target_means = moments[width:, 0]
    projections = (moments[width:, :width] - np.outer(target_means, means)) @ axes.T
    return _with_bias(means, axes, variances[kept], projections, target_means, penalized)


def _from_qr(design: Design, penalized: bool, stop: Stop) -> Whitening:
    """Take the SVD of the rows' triangular factor, which keeps the digits of collinear inputs."""
    shares, width = design.row_weights / design.total_weight, design.width
    means = _column_means(design) * penalized
    target_means = shares @ design.targets * (design.has_bias and penalized)
    centre = np.append(means, target_means)
    triangle = np.empty((0, len(centre)))
    for block in blocks(len(design), len(centre), max(1024, 4 * len(centre))):
        stop.check()
        rows = (design.take(block).matrix - centre) * np.sqrt(shares[block, None])
        triangle = np.vstack([triangle, rows])
        if len(triangle) > len(centre):  # a wide matrix would only get no shorter
            triangle = np.asarray(np.linalg.qr(triangle, mode="r"))
    inputs, targets = np.hsplit(triangle, [width])
    gains = _column_gains(design, np.square(inputs).sum(axis=0), penalized)
    left, singular_values, right = np.linalg.svd(inputs * gains, full_matrices=False)
    kept = singular_values > singular_values[0] * 1e-12
    axes = right[kept] * gains / singular_values[kept, None]
    variances, projections = singular_values[kept] ** 2, targets.T @ left[:, kept]
    return _with_bias(means, axes, variances, projections, target_means, penalized)


def _standardize(design: Design, stop: Stop) -> Whitening:
    """Only centre and rescale the inputs, where there are too many to rotate."""
    shares, means = design.row_weights / design.total_weight, _column_means(design)
    variances = np.zeros(design.width)
    for block in blocks(len(design), design.width):
        stop.check()
        variances += shares[block] @ np.square(design.take(block).inputs - means)
    gains = _column_gains(design, variances, penalized=True)
    varies = gains * variances > 0
    basis = 1 / np.sqrt(np.where(varies, variances, np.inf))
    variances = np.where(varies, variances * gains * gains, 1.0)
    basis[0], variances[0] = 1.0, np.inf
    return Whitening(means, basis, variances, np.empty(0))


def _column_means(design: Design) -> Floats:
    """Return what centres each input. With no bias to take up a shift, nothing may be centred."""
    means = design.weighted_sums(design.row_weights) / design.total_weight
    return np.append(0.0, means[1:] * design.has_bias)


def _column_gains(design: Design, mean_squares: Floats, penalized: bool) -> Floats:
    """Return what each input is multiplied by before the rotation, or 0 to leave it out."""
    if penalized:
        scales = np.append(0.0, np.sqrt(design.penalty_factors))
        scales[design.constant_columns() & design.has_bias] = 0.0
    else:
        scales = np.sqrt(mean_squares)
    return 1 / np.where(scales > 0, scales, np.inf)


def _with_bias(
    means: Floats,
    axes: Floats,
    variances: Floats,
    projections: Floats,
    target_means: Floats,
    penalized: bool,
) -> Whitening:
    """Put the bias's coordinate first. With no penalty it is unused, as x0 is among the axes."""
    basis = np.vstack([np.eye(1, len(means)) * penalized, axes])
    projections = np.column_stack([target_means, projections])
    return Whitening(means, basis, np.append(np.inf, variances), projections)
