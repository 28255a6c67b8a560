"""Finds the pairs of columns whose interaction raises the evidence."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...base.arrays import Floats, subsample
from ...base.stop import Stop
from ...model.scores import is_lower
from ...options.settings import Settings
from ...table.term_names import is_listed
from .blocks import Components, Smoother, TableBlock, pair_block
from .evidence import MAX_LEVERAGE, Posterior

MIN_GAIN = 3.0  # in log evidence, beyond the log of the number of pairs that there are to try
SHORTLIST, MIN_SCREENED_GAIN = 5, 1.0  # the screen underrates a pair of correlated columns
MAX_FEATURES = 150  # of one pair
MAX_CURVED_COLUMNS = 60  # with more, a pair must first show as the product of two lines
SCREENING_WORK = 4_000_000_000  # multiplications
_VARIANCES = np.array([1, 3, 10, 30, 100, 300, 1e3, 1e4, 1e5, 1e7])  # times the rows


class _Candidate(NamedTuple):
    """A pair's features, beside what the model can already make of them."""

    block: TableBlock
    gain: float
    variance: float
    cross: Floats
    own: Floats
    """These two are their parts of the Hessian: with the model's features, and with each other."""
    projection: Floats
    """Their regression on the model's features, of shape (features, width)."""
    precision: Floats
    score: Floats


def add_pairs(
    posterior: Posterior,
    smoothers: Sequence[Smoother],
    settings: Settings,
    stop: Stop,
) -> Posterior:
    """Add pairs by forward selection. Each round screens them all, and weighs the best exactly."""
    if len(smoothers) < 2 or not (most := settings.max_pairs):
        return posterior
    min_gain, taken = MIN_GAIN + math.log(math.comb(len(smoothers), 2)), set[frozenset[str]]()

    def is_open(one: Smoother, other: Smoother) -> bool:
        is_new = one.variable is not other.variable and {one.name, other.name} not in taken
        return is_new and not is_listed(settings.without_term, one.name, other.name)

    while len(taken) < most:
        start = posterior
        candidates = [_weigh(posterior, it) for it in _shortlist(posterior, smoothers, is_open)]
        while len(taken) < most and (candidates := [it for it in candidates if it.gain > min_gain]):
            stop.check()
            best = candidates.pop(int(np.argmax([it.gain for it in candidates])))
            names = frozenset(axis.name for axis in best.block.axes)
            if names not in taken and (extended := _extend(posterior, best)):
                taken.add(names)
                posterior = extended
                candidates = [_weigh(posterior, it.block) for it in candidates]
        if posterior is start:
            break
        posterior = posterior.refit(2, stop)
    return posterior


def _shortlist(
    posterior: Posterior,
    smoothers: Sequence[Smoother],
    is_open: Callable[[Smoother, Smoother], bool],
) -> Iterator[TableBlock]:
    """Yield the likeliest pairs, each as a product of lines and as a smooth surface."""
    gains = _screen(posterior, [each.straight_factor for each in smoothers])
    if len(smoothers) <= MAX_CURVED_COLUMNS and any(each.can_bend for each in smoothers):
        gains = np.maximum(gains, _screen(posterior, [each.curved_factor for each in smoothers]))
    first, second = np.triu_indices(len(smoothers), 1)
    left = SHORTLIST
    for at in np.argsort(-gains[first, second], kind="stable"):
        one, other = smoothers[first[at]], smoothers[second[at]]
        if gains[first[at], second[at]] < MIN_SCREENED_GAIN:
            return
        if not is_open(one, other):
            continue
        forms = [(one.straight_factor, other.straight_factor)]
        forms += [(one.curved_factor, other.curved_factor)] * (one.can_bend or other.can_bend)
        yield from (
            pair_block(a, b) for a, b in forms if 0 < len(a.table) * len(b.table) <= MAX_FEATURES
        )
        if not (left := left - 1):
            return


def _screen(posterior: Posterior, factors: list[Components]) -> Floats:
    """Estimate every pair's gain by a score test that takes its features to be uncorrelated."""
    owners = np.repeat(np.arange(len(factors)), [len(each.values) for each in factors])
    neurons, rows = posterior.residuals.shape
    most = max(500, SCREENING_WORK // (neurons * len(owners) ** 2))
    some = subsample(np.arange(rows), most) if rows > most else slice(None)
    values = np.vstack([each.values[:, some] for each in factors], dtype=np.float32)
    residuals = posterior.residuals * posterior.targets.sample_weight / np.sqrt(posterior.noise)
    scores = sum(
        np.square((values * it) @ values.T) for it in residuals[:, some].astype(np.float32)
    )
    squares = np.square(values) * np.float32(np.sqrt(posterior.curvature[some]))
    information = squares @ squares.T
    by_owner = np.float32(owners == np.arange(len(factors))[:, None])
    best = np.full((len(factors),) * 2, -np.inf)
    for variance in (_VARIANCES[1::2] / max(1.0, posterior.curvature[some].sum())).tolist():
        ratios = 1 + variance * information
        gains = variance * scores / ratios - posterior.targets.free_neurons * np.log(ratios)
        best = np.maximum(best, by_owner @ gains @ by_owner.T / 2)
    return best


def _weigh(posterior: Posterior, block: TableBlock) -> _Candidate:
    weighted = block.values * posterior.curvature
    cross = weighted @ posterior.inputs.T
    projection = cross @ posterior.covariance
    own = weighted @ block.values.T
    precision = own - projection @ cross.T
    score = (posterior.residuals * posterior.targets.sample_weight) @ block.values.T
    variances = _VARIANCES / max(1.0, posterior.curvature.sum())
    gains = posterior.log_bayes_factors(precision, score, variances)
    gain, variance = gains.max(), variances[gains.argmax()]
    return _Candidate(block, gain, variance, cross, own, projection, precision, score)


def _extend(posterior: Posterior, pair: _Candidate) -> Posterior | None:
    """Add a pair by the block inverse, unless its gain on numbers rests on a few rows."""
    own = np.linalg.inv(pair.precision + np.eye(len(pair.precision)) / pair.variance)
    weights, novel = pair.score @ own, pair.block.values - pair.projection @ posterior.inputs
    row_weights = posterior.targets.sample_weight
    residuals = posterior.residuals - weights @ novel * posterior.curvature / row_weights
    noise, cross = posterior.noise, -own @ pair.projection
    if posterior.targets.loss.is_quadratic:
        leverage = posterior.leverage + np.einsum("ij,ij->j", own @ novel, novel) * row_weights
        after = np.square(residuals / (1 - np.minimum(leverage, MAX_LEVERAGE)))
        before = np.square(posterior.leave_one_out_residuals)
        if not is_lower((after / noise).sum(axis=0), (before / noise).sum(axis=0), errors=1):
            return None
        explained = np.vecdot(weights, pair.score)[:, None] / (len(leverage) - 1)
        noise = np.maximum(noise - explained, 1e-9 * noise)
    assert posterior.gram is not None
    return replace(
        posterior.with_blocks([pair.block], pair.variance),
        gram=np.block([[posterior.gram, pair.cross.T], [pair.cross, pair.own]]),
        weights=np.hstack([posterior.weights - weights @ pair.projection, weights]),
        covariance=np.block(
            [[posterior.covariance - pair.projection.T @ cross, cross.T], [cross, own]]
        ),
        residuals=residuals,
        noise=noise,
    )
