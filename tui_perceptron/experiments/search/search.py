"""Grows derived inputs in every fold at once, and turns the best scheme into settings."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ...base.arrays import Floats, Indices
from ...base.stop import Stop
from ...base.threads import parallel_map
from ...learning.dataset import Dataset
from ...options.settings import Settings
from ...table.splitters import Folds, stratified_subsample
from .growth import SHORTLIST, Growth
from .problem import Problem, problem_of
from .schemes import PENALTIES, RELIEFS, SIZES, Scheme, Trial, best_scheme, is_promising

MOST_ROWS, MOST_OUTPUTS = 6_000, 20_000  # that a fold learns from: rows, and rows times neurons
MOST_FOUND_CELLS = 40_000_000  # rows of the table times derived inputs
LOPSIDED = 2  # a target's largest value over its least, below which a log changes little


@dataclass(frozen=True, eq=False)
class Search:
    """A search so far."""

    dataset: Dataset
    settings: Settings
    folds: Folds
    growths: dict[tuple[bool, float], list[Growth]]
    """By a scheme's logs and penalty, one for each fold."""
    fold_of: Indices
    """Of the rows in a trial."""
    trials: dict[Scheme, Trial]
    share: float = 0.0

    def best(self) -> Scheme | None:
        return best_scheme(self.trials, slice(None))

    def for_the_whole(self, scheme: Scheme, stop: Stop) -> Settings:
        """The scheme, carried out on all the training rows."""
        rows = self.dataset.split.train
        some = rows[_some_of(self.dataset.classes, self.dataset)]
        problem = problem_of(self.dataset, self.settings, some, some[:0], stop).with_logs(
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
            if scheme := best_scheme(self.trials, np.flatnonzero(self.fold_of != fold)):
                rows = len(self.folds[fold].train)
                found.append(self._settings_for(scheme, self.growths[scheme[:2]][fold], rows))
            else:
                found.append(self.settings)
        return found

    def _settings_for(self, scheme: Scheme, growth: Growth, rows: int) -> Settings:
        settings, searched = self.settings, growth.problem.dataset
        found = replace(
            settings.with_found(growth.texts(scheme.size)), log_target=scheme.logs, tame=True
        )
        # Cross-validation would choose too light a decay for inputs that were chosen on its rows.
        usual = settings.automatic and settings.scale == "minmax" and settings.bias
        as_searched = usual and self.dataset.activation == searched.activation
        if found.found and settings.decay is None and as_searched:
            decay = scheme.penalty * scheme.relief / rows / growth.problem.loss.decay_scale
            return replace(found, decay=float(f"{decay:.2g}"))
        return found


def searching(dataset: Dataset, settings: Settings, folds: Folds, stop: Stop) -> Iterator[Search]:
    problems = [_problem(dataset, settings, folds, fold, stop) for fold in range(folds.count)]
    fold_of = np.repeat(np.arange(folds.count), [len(each.dataset.test) for each in problems])
    search = Search(dataset, settings, folds, {}, fold_of, {})
    for logs in _forms(dataset, settings):
        in_form = [each.with_logs(logs) for each in problems]
        for penalty in PENALTIES:
            search.growths[logs, penalty] = [Growth(each, penalty, stop) for each in in_form]
    most = min(MOST_FOUND_CELLS // len(dataset.table), 2 * problems[0].training)
    sizes, trials = [size for size in SIZES if size <= max(most, 16)], dict[Scheme, Trial]()
    for step, size in enumerate(sizes):
        for way, growths in search.growths.items():
            if size and not is_promising(trials, way, sizes[:step]):
                continue
            cells = (len(problems[0].inputs) + size + SHORTLIST) * problems[0].training
            parallel_map(partial(Growth.grow, size=size, stop=stop), growths, cells)
            trials[Scheme(*way, size)] = _tried(growths, [each.held_nets for each in growths])
            if size:
                yield replace(search, trials=dict(trials), share=step / len(sizes))
    if (best := best_scheme(trials, slice(None))) and best.size:
        for scheme in (best._replace(relief=each) for each in RELIEFS):
            growths = search.growths[scheme[:2]]
            nets = [each.held_nets_with(scheme.size, scheme.relief, stop) for each in growths]
            trials[scheme] = _tried(growths, nets)
    yield replace(search, trials=trials, share=1.0)


def _tried(growths: list[Growth], nets: list[Floats]) -> Trial:
    held = [
        (each.problem, its, bool(each.products)) for each, its in zip(growths, nets, strict=True)
    ]
    splits = [each.problem.dataset.split for each in growths]
    return Trial(
        np.concatenate([problem.held_losses(its, grown) for problem, its, grown in held]),
        np.concatenate([problem.held_faults(its, grown) for problem, its, grown in held]),
        splits[0].splitter.clusters(np.concatenate([split.test for split in splits])),
    )


def _forms(dataset: Dataset, settings: Settings) -> list[bool]:
    """With and without the logarithm of the targets, where both are open."""
    numbers = [each for each in dataset.target_recipe.variables if each.labels is None]
    positive = all(each.minimum > 0 for each in numbers)
    lopsided = any(each.maximum > LOPSIDED * each.minimum for each in numbers)
    return [settings.log_target, *[True] * (positive and lopsided and not settings.log_target)]


def _problem(dataset: Dataset, settings: Settings, folds: Folds, fold: int, stop: Stop) -> Problem:
    train, held = (folds.rows[side][_some_of(folds.strata[side], dataset)] for side in folds[fold])
    return problem_of(dataset, settings, train, held, stop)


def _some_of(classes: Indices, dataset: Dataset) -> Indices:
    """Places of as many rows as a search can afford, with a share of each class, however rare."""
    most = min(MOST_ROWS, max(MOST_OUTPUTS // dataset.n_neurons, 500))
    return stratified_subsample(classes, most)
