"""Grows derived inputs in every fold at once, and chooses how far to go by the held-out rows."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ...base.arrays import Floats, Indices
from ...base.stop import Stop
from ...learning.sample import Sample
from ...model.scores import is_lower
from ...options.settings import Settings
from ...table.split import by_class
from ..validation import Folds
from .growth import Growth
from .problem import Problem, problem_of

SIZES = (0, 1, 2, 4, 8, 14, 24, 40, 70, 130, 240)
PENALTIES = (0.5, 0.02, 0.0005)  # the decay times the rows
RELIEFS = (0.3, 3.0)
MOST_ROWS, MOST_OUTPUTS = 6_000, 20_000  # that a fold learns from: rows, and rows times neurons
MOST_FOUND_CELLS = 40_000_000  # rows of the table times derived inputs
LOPSIDED = 2  # a target's largest value over its least, below which a log changes little
FOR_A_LIGHT_DECAY = 2.0  # over the root of the rows: what it must gain on the heaviest
FOR_MORE_INPUTS = 0.01  # the gain that it takes to have e times as many
LEAST_GAIN, LUCK = 0.01, 3
LEAST_ERRORS = 1
FEWEST_TRIED, FEW = 4, 24  # of the sizes
OVERFITTED, HOPELESS = 1.1, 1.8  # times a loss
NO_LOSS = 1e-9  # a loss below it is no loss
NEGLIGIBLE = 1e-4  # of the plain loss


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


@dataclass(frozen=True, eq=False)
class Search:
    """A search so far."""

    sample: Sample
    settings: Settings
    folds: Folds
    growths: dict[tuple[bool, float], list[Growth]]
    """By a scheme's logs and penalty, one for each fold."""
    fold_of: Indices
    """Of the rows in a trial."""
    trials: dict[Scheme, Trial]
    share: float = 0.0

    def plain(self, rows: Indices | slice = slice(None)) -> Scheme:
        logs = self.settings.log_target
        unchanged = (scheme for scheme in self.trials if scheme.logs == logs and not scheme.size)
        return min(unchanged, key=lambda scheme: self.trials[scheme].losses[rows].mean())

    def best(self, rows: Indices | slice = slice(None)) -> Scheme | None:
        """As these held-out rows tell. None unless one is clearly better than the plain layer."""
        losses = {scheme: trial.losses[rows] for scheme, trial in self.trials.items()}
        plain = losses[self.plain(rows)]

        floor = NEGLIGIBLE * float(plain.mean()) + NO_LOSS
        means = {scheme: float(its.mean()) + floor for scheme, its in losses.items()}
        # Few inputs at a light decay are often a fluke, but not where they remove most of the loss.
        left = min(means.values()) / means[self.plain(rows)]
        doubt = left * math.log1p(FOR_A_LIGHT_DECAY / math.sqrt(len(plain)))

        def cost(scheme: Scheme) -> float:
            light = scheme.size > 0 and scheme.penalty < max(PENALTIES)
            return (
                math.log(means[scheme]) + light * doubt + FOR_MORE_INPUTS * math.log1p(scheme.size)
            )

        best = min(losses, key=cost)
        gain = plain.mean() - losses[best].mean()
        clear = gain > (LEAST_GAIN + LUCK / len(plain)) * plain.mean() + NO_LOSS
        return best if clear and is_lower(losses[best], plain, LEAST_ERRORS) else None

    def for_the_whole(self, scheme: Scheme, stop: Stop) -> Settings:
        """The scheme, carried out on all the training rows."""
        rows = self.sample.split.train
        some = rows[_some_of(self.sample.classes, self.sample)]
        problem = problem_of(self.sample, self.settings, some, some[:0], stop).with_logs(
            scheme.logs
        )
        growth = Growth(problem, scheme.penalty, stop)
        for size in SIZES[: SIZES.index(scheme.size) + 1]:
            growth.grow(size, stop)
        return self._settings_for(scheme, growth, len(rows))

    def for_each_fold(self) -> list[Settings]:
        """A fold's own rows have no say in its inputs, nor in its scheme."""
        found = []
        for fold in range(self.folds.count):
            if scheme := self.best(np.flatnonzero(self.fold_of != fold)):
                rows = np.count_nonzero(self.folds.fold_of != fold)
                found.append(self._settings_for(scheme, self.growths[scheme[:2]][fold], int(rows)))
            else:
                found.append(self.settings)
        return found

    def _settings_for(self, scheme: Scheme, growth: Growth, rows: int) -> Settings:
        settings, f = self.settings, growth.problem.sample.activation
        found = replace(
            settings.with_found(growth.texts(scheme.size)), log_target=scheme.logs, tame=True
        )
        # Cross-validation would choose too light a decay for inputs that were chosen on its rows.
        as_searched = (
            settings.automatic and self.sample.inputs.minmax and self.sample.activation == f
        )
        if found.found and settings.decay is None and as_searched:
            decay = scheme.penalty * scheme.relief / rows * (1 if f.is_linear else f.high - f.low)
            return replace(found, decay=float(f"{decay:.2g}"))
        return found


def searching(sample: Sample, settings: Settings, folds: Folds, stop: Stop) -> Iterator[Search]:
    problems = [_problem(sample, settings, folds, fold, stop) for fold in range(folds.count)]
    fold_of = np.repeat(np.arange(folds.count), [len(each.sample.test) for each in problems])
    search = Search(sample, settings, folds, {}, fold_of, {})
    for logs in _forms(sample, settings):
        in_form = [each.with_logs(logs) for each in problems]
        for penalty in PENALTIES:
            search.growths[logs, penalty] = [Growth(each, penalty, stop) for each in in_form]
    most = min(MOST_FOUND_CELLS // len(sample.table), 2 * problems[0].training)
    sizes, trials = [size for size in SIZES if size <= max(most, 16)], dict[Scheme, Trial]()
    for step, size in enumerate(sizes):
        for way, growths in search.growths.items():
            if size and not _is_promising(trials, way, sizes[:step]):
                continue
            for growth in growths:
                growth.grow(size, stop)
            trials[Scheme(*way, size)] = _tried(growths, [each.held_nets for each in growths])
            if size:
                yield replace(search, trials=dict(trials), share=step / len(sizes))
    if (best := replace(search, trials=trials).best()) and best.size:
        for scheme in (best._replace(relief=each) for each in RELIEFS):
            growths = search.growths[scheme[:2]]
            nets = [each.held_nets_with(scheme.size, scheme.relief, stop) for each in growths]
            trials[scheme] = _tried(growths, nets)
    yield replace(search, trials=trials, share=1.0)


def _tried(growths: list[Growth], nets: list[Floats]) -> Trial:
    held = [
        (each.problem, its, bool(each.products)) for each, its in zip(growths, nets, strict=True)
    ]
    return Trial(
        np.concatenate([problem.held_losses(its, grown) for problem, its, grown in held]),
        np.concatenate([problem.held_faults(its, grown) for problem, its, grown in held]),
    )


def _is_promising(trials: dict[Scheme, Trial], way: tuple[bool, float], sizes: list[int]) -> bool:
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


def _forms(sample: Sample, settings: Settings) -> list[bool]:
    """With and without the logarithm of the targets, where both are open."""
    numbers = [each for each in sample.targets.variables if each.labels is None]
    positive = all(each.minimum > 0 for each in numbers)
    lopsided = any(each.maximum > LOPSIDED * each.minimum for each in numbers)
    return [settings.log_target, *[True] * (positive and lopsided and not settings.log_target)]


def _problem(sample: Sample, settings: Settings, folds: Folds, fold: int, stop: Stop) -> Problem:
    train, held = (
        folds.rows[side][_some_of(folds.classes[side], sample)]
        for side in (folds.fold_of != fold, folds.fold_of == fold)
    )
    return problem_of(sample, settings, train, held, stop)


def _some_of(classes: Indices, sample: Sample) -> Indices:
    """Places of as many rows as a search can afford, with a share of each class, however rare."""
    most = min(MOST_ROWS, max(MOST_OUTPUTS // sample.targets.width, 500))
    if len(classes) <= most:
        return np.arange(len(classes))
    sizes = np.bincount(classes)
    ranks = np.arange(len(classes)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    return np.sort(by_class(classes, 0)[ranks < np.repeat(sizes * most / len(classes), sizes)])
