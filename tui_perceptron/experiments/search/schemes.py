"""The ways to grow derived inputs: which are worth going on with, and which is the best."""

import math
from typing import NamedTuple

from ...base.arrays import Floats, Indices, renumber
from ...model.scores import is_lower

SIZES = (0, 1, 2, 4, 8, 14, 24, 40, 70, 130, 240)
PENALTIES = (0.5, 0.02, 0.0005)  # the decay times the rows
RELIEFS = (0.3, 3.0)

# Each of these is a share of a loss.
LEAST_GAIN = 0.01
LUCK = 3  # over the rows: what the best of many schemes gains by chance
FOR_A_LIGHT_DECAY = 2.0  # over the root of the rows: what it must gain on the heaviest
FOR_MORE_INPUTS = 0.01  # what it takes to have e times as many
NEGLIGIBLE, NO_LOSS = 1e-4, 1e-9  # of the plain layer's, and of the baseline's
OVERFITTED, HOPELESS = 1.1, 1.8

FEWEST_TRIED, FEW = 4, 24  # of the sizes


class Scheme(NamedTuple):
    logs: bool
    penalty: float
    size: int
    relief: float = 1.0
    """What the penalty is multiplied by, once the inputs are chosen."""


class Trial(NamedTuple):
    """A scheme, tried on each held-out row."""

    losses: Floats
    faults: Floats
    clusters: Indices | None = None
    """The group or stretch of each row, if rows err together."""


def plain_scheme(trials: dict[Scheme, Trial], rows: Indices | slice) -> Scheme:
    """The first trial has the targets in the form that the user gave."""
    logs = next(iter(trials)).logs
    unchanged = (scheme for scheme in trials if scheme.logs == logs and not scheme.size)
    return min(unchanged, key=lambda scheme: trials[scheme].losses[rows].mean())


def best_scheme(trials: dict[Scheme, Trial], rows: Indices | slice) -> Scheme | None:
    """As these held-out rows tell. None unless one is clearly better than the plain layer."""
    losses = {scheme: trial.losses[rows] for scheme, trial in trials.items()}
    plain = losses[plain_scheme(trials, rows)]
    floor = NEGLIGIBLE * float(plain.mean()) + NO_LOSS
    means = {scheme: float(its.mean()) + floor for scheme, its in losses.items()}
    # Few inputs at a light decay are often a fluke, but not where they remove most of the loss.
    left = min(means.values()) / (float(plain.mean()) + floor)
    doubt = left * math.log1p(FOR_A_LIGHT_DECAY / math.sqrt(len(plain)))

    def cost(scheme: Scheme) -> float:
        light = scheme.size > 0 and scheme.penalty < max(PENALTIES)
        return math.log(means[scheme]) + light * doubt + FOR_MORE_INPUTS * math.log1p(scheme.size)

    best = min(losses, key=cost)
    gain = plain.mean() - losses[best].mean()
    clear = gain > (LEAST_GAIN + LUCK / len(plain)) * plain.mean() + NO_LOSS
    clusters = None if (own := trials[best].clusters) is None else renumber(own[rows])
    return best if clear and is_lower(losses[best], plain, 1, clusters) else None


def is_promising(trials: dict[Scheme, Trial], way: tuple[bool, float], sizes: list[int]) -> bool:
    """Whether it has been followed so far, and more inputs may yet make it the best."""
    if Scheme(*way, size := sizes[-1]) not in trials:
        return False
    *earlier, last = (float(trials[Scheme(*way, each)].losses.mean()) for each in sizes)
    if last < NO_LOSS or size < FEWEST_TRIED:
        return last >= NO_LOSS
    for rival in (scheme for scheme in trials if scheme.size == size and scheme[:2] != way):
        if last > _leeway(Scheme(*way, size), rival) * trials[rival].losses.mean():
            return False
    if size < FEW:  # some products pay only once several are in
        return last < OVERFITTED * min(earlier)
    lately = last if size > 2 * FEW else min(last, earlier.pop())
    return lately < (1 - FOR_MORE_INPUTS) * min(earlier)


def _leeway(scheme: Scheme, rival: Scheme) -> float:
    """How far behind a rival of the same size it may be, and still catch up."""
    if scheme.size < FEW // 2:
        return math.inf
    if scheme.logs != rival.logs:
        return OVERFITTED if scheme.penalty == rival.penalty and scheme.size >= FEW else math.inf
    if scheme.penalty < rival.penalty:  # a lighter one only overfits more as it grows
        return 1.0
    return HOPELESS if scheme.size < 2 * FEW else math.sqrt(HOPELESS)
