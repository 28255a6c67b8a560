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
ROUNDING = 1e-9  # a loss below it is no loss


class Plan(NamedTuple):
    logs: bool
    penalty: float
    size: int
    relief: float = 1.0
    """What the penalty is multiplied by, once the inputs are chosen."""


class Trial(NamedTuple):
    """A plan, tried on each held-out row."""

    losses: Floats
    faults: Floats


@dataclass(frozen=True, eq=False)
class Search:
    """A search so far."""

    sample: Sample
    settings: Settings
    folds: Folds
    growths: dict[tuple[bool, float], list[Growth]]
    """By a plan's logs and penalty, one for each fold."""
    fold_of: Indices
    """Of the rows in a trial."""
    trials: dict[Plan, Trial]
    share: float = 0.0

    def plain(self, rows: Indices | slice = slice(None)) -> Plan:
        logs = self.settings.log_target
        unchanged = (plan for plan in self.trials if plan.logs == logs and not plan.size)
        return min(unchanged, key=lambda plan: self.trials[plan].losses[rows].mean())

    def best(self, rows: Indices | slice = slice(None)) -> Plan | None:
        """As these held-out rows tell. None unless one is clearly better than the plain layer."""
        losses = {plan: trial.losses[rows] for plan, trial in self.trials.items()}
        plain = losses[self.plain(rows)]

        def cost(plan: Plan) -> float:
            light = plan.size > 0 and plan.penalty < max(PENALTIES)
            margin = light * math.log1p(FOR_A_LIGHT_DECAY / math.sqrt(len(plain)))
            loss = math.log(losses[plan].mean() + ROUNDING)
            return loss + margin + FOR_MORE_INPUTS * math.log1p(plan.size)

        best = min(losses, key=cost)
        gain = plain.mean() - losses[best].mean()
        clear = gain > (LEAST_GAIN + LUCK / len(plain)) * plain.mean() + ROUNDING
        return best if clear and is_lower(losses[best], plain, LEAST_ERRORS) else None

    def for_the_whole(self, plan: Plan, stop: Stop) -> Settings:
        """The plan, carried out on all the training rows."""
        rows = self.sample.split.train
        some = rows[_some_of(self.sample.classes, self.sample)]
        problem = problem_of(self.sample, self.settings, some, some[:0], stop).with_logs(plan.logs)
        growth = Growth(problem, plan.penalty, stop)
        for size in SIZES[: SIZES.index(plan.size) + 1]:
            growth.grow(size, stop)
        return self._settings_for(plan, growth, len(rows))

    def for_each_fold(self) -> list[Settings]:
        """A fold's own rows have no say in its inputs, nor in its plan."""
        found = []
        for fold in range(self.folds.count):
            if plan := self.best(np.flatnonzero(self.fold_of != fold)):
                rows = np.count_nonzero(self.folds.fold_of != fold)
                found.append(self._settings_for(plan, self.growths[plan[:2]][fold], int(rows)))
            else:
                found.append(self.settings)
        return found

    def _settings_for(self, plan: Plan, growth: Growth, rows: int) -> Settings:
        settings, f = self.settings, growth.problem.sample.activation
        found = replace(
            settings.with_found(growth.texts(plan.size)), log_target=plan.logs, tame=True
        )
        # Cross-validation would choose too light a decay for inputs that were chosen on its rows.
        as_searched = (
            settings.automatic and self.sample.inputs.minmax and self.sample.activation == f
        )
        if found.found and settings.decay is None and as_searched:
            decay = plan.penalty * plan.relief / rows * (1 if f.is_linear else f.high - f.low)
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
    sizes, trials = [size for size in SIZES if size <= max(most, 16)], dict[Plan, Trial]()
    for step, size in enumerate(sizes):
        for way, growths in search.growths.items():
            if size and not _is_promising(trials, way, sizes[:step]):
                continue
            for growth in growths:
                growth.grow(size, stop)
            trials[Plan(*way, size)] = _tried(growths, [each.held_nets for each in growths])
            if size:
                yield replace(search, trials=dict(trials), share=step / len(sizes))
    if (best := replace(search, trials=trials).best()) and best.size:
        for plan in (best._replace(relief=each) for each in RELIEFS):
            growths = search.growths[plan[:2]]
            nets = [each.held_nets_with(plan.size, plan.relief, stop) for each in growths]
            trials[plan] = _tried(growths, nets)
    yield replace(search, trials=trials, share=1.0)


def _tried(growths: list[Growth], nets: list[Floats]) -> Trial:
    pairs = [(each.problem, its) for each, its in zip(growths, nets, strict=True)]
    return Trial(
        np.concatenate([problem.held_losses(nets) for problem, nets in pairs]),
        np.concatenate(
            [problem.faults(nets, slice(problem.training, None)) for problem, nets in pairs]
        ),
    )


def _is_promising(trials: dict[Plan, Trial], way: tuple[bool, float], sizes: list[int]) -> bool:
    """Whether it has been followed so far, and more inputs may yet make it the best."""
    if Plan(*way, size := sizes[-1]) not in trials:
        return False
    *earlier, last = (float(trials[Plan(*way, each)].losses.mean()) for each in sizes)
    if last < ROUNDING or size < FEWEST_TRIED:
        return last >= ROUNDING
    for rival in (plan for plan in trials if plan.size == size and plan[:2] != way):
        if last > _leeway(Plan(*way, size), rival) * trials[rival].losses.mean():
            return False
    if size < FEW:  # some products pay only once several are in
        return last < OVERFITTED * min(earlier)
    lately = last if size > 2 * FEW else min(last, earlier.pop())
    return lately < (1 - FOR_MORE_INPUTS) * min(earlier)


def _leeway(plan: Plan, rival: Plan) -> float:
    """How far behind a rival of the same size it may be, and still catch up."""
    if plan.size < FEW // 2:
        return math.inf
    if plan.logs != rival.logs:
        return OVERFITTED if plan.penalty == rival.penalty and plan.size >= FEW else math.inf
    if plan.penalty < rival.penalty:  # a lighter one only overfits more as it grows
        return 1.0
    return HOPELESS if plan.size < 2 * FEW else math.sqrt(HOPELESS)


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
