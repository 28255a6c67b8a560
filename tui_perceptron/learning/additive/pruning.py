"""Backward elimination of the curves, and then the columns, that the evidence does not support."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from ...base.arrays import Floats, Indices
from ...base.stop import Stop
from .blocks import TableBlock
from .evidence import Posterior

# Each of these is a gain in log evidence. Terms that gain less than CERTAIN are doubtful. They
# stay if they gain TOGETHER as a set, as many weak effects do, but for those below USELESS.
CERTAIN, TOGETHER, USELESS = 5.0, 2.0, -3.0
NEGLIGIBLE = 0.04  # of the sum's deviation; doubtful terms that move it less go anyway
_AS_FITTED, _SCALES = np.ones(1), np.array([0.01, 0.03, 0.1, 0.3, 1, 3])  # of the prior variances


def prune(posterior: Posterior, kept: Collection[str], stop: Stop) -> Posterior:
    """Straighten curves, and then drop the columns that have no curve, no pair and no effect."""
    elimination, blocks = _Elimination(posterior), posterior.blocks
    elimination.run([at for at, it in enumerate(blocks) if it.kind in ("smooth", "rough")])
    left = (block for at, block in enumerate(blocks) if at not in elimination.dropped)
    needed = {
        axis.variable.name for block in left if isinstance(block, TableBlock) for axis in block.axes
    }
    plain = (at for at, it in enumerate(blocks) if it.kind in ("line", "labels"))
    bends = {*elimination.dropped}
    elimination.run([at for at in plain if blocks[at].name not in (*needed, *kept)])
    # A layer needs some input, so where nothing has an effect the lines stay.
    dropped = elimination.dropped if len(elimination.dropped) < len(blocks) else bends
    if not dropped:
        return posterior
    chosen = [at for at in range(len(blocks)) if at not in dropped]
    own = np.append(0, elimination.indices_of(chosen))
    return replace(
        posterior,
        blocks=tuple(blocks[at] for at in chosen),
        variances=posterior.variances[chosen],
        inputs=posterior.inputs[own],
        weights=elimination.weights[:, own],
        gram=None if posterior.gram is None else posterior.gram[own][:, own],
    ).refit(2, stop)


class _Elimination:
    """The posterior, conditioned on the weights of the dropped blocks being 0."""

    def __init__(self, posterior: Posterior) -> None:
        self.posterior, self.dropped = posterior, set[int]()
        self.weights, self._covariance = posterior.weights, posterior.covariance
        sizes = list(map(len, posterior.indices))
        self._deviations = np.sqrt(np.append(1.0, np.repeat(posterior.variances, sizes)))

    def indices_of(self, blocks: list[int]) -> Indices:
        return np.concatenate([self.posterior.indices[at] for at in blocks])

    def run(self, blocks: list[int]) -> None:
        """Judge these blocks, with those of one term together."""
        terms: dict[str, list[int]] = {}
        for at in blocks:
            terms.setdefault(self.posterior.blocks[at].name, []).append(at)
        by_size: dict[int, list[list[int]]] = {}
        for term in terms.values():
            by_size.setdefault(len(self.indices_of(term)), []).append(term)
        ranked = sorted(
            pair
            for alike in by_size.values()
            for pair in zip(self._gains(alike), alike, strict=True)
        )
        if not (doubtful := [at for gain, term in ranked if gain < CERTAIN for at in term]):
            return
        if self._gains([doubtful], _SCALES)[0] < TOGETHER or self._is_negligible(doubtful):
            self._drop(doubtful)
            return
        for gain, term in ranked:
            if gain < USELESS and self._gains([term])[0] < USELESS:  # its twin may have gone since
                self._drop(term)

    def _gains(self, terms: list[list[int]], scales: Floats = _AS_FITTED) -> Floats:
        """Return what each of some terms of one size adds to the log evidence (Savage-Dickey)."""
        own = np.array([self.indices_of(term) for term in terms])
        deviations = self._deviations[own][:, None]
        covariance = self._covariance[own[:, :, None], own[:, None]] / deviations / deviations.mT
        precision = np.asarray(np.linalg.inv(covariance))
        score = self.weights[:, own].swapaxes(0, 1) / deviations @ precision
        precision -= np.eye(own.shape[1])
        gains = self.posterior.log_bayes_factors(precision, score, scales, are_new=False)
        return np.asarray(gains.max(axis=1))

    def _is_negligible(self, blocks: list[int]) -> bool:
        own, inputs = self.indices_of(blocks), self.posterior.inputs
        change = self.weights[:, own] @ self._regression_on(own) @ inputs
        whole = self.weights @ inputs
        return bool(np.all(change.std(axis=1) < NEGLIGIBLE * whole.std(axis=1)))

    def _regression_on(self, own: Indices) -> Floats:
        """Return how all the weights move with these, of shape (these, all)."""
        return np.asarray(np.linalg.solve(self._covariance[own][:, own], self._covariance[own]))

    def _drop(self, blocks: list[int]) -> None:
        own = self.indices_of(blocks)
        regression = self._regression_on(own)
        self.weights = self.weights - self.weights[:, own] @ regression
        self._covariance = self._covariance - self._covariance[:, own] @ regression
        self.dropped.update(blocks)
