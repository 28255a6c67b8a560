"""Keeps only those parts of a date that held-out rows gain from."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ..base.arrays import Floats, Indices, subsample
from ..base.stop import Stop
from ..base.threads import limit_blas_threads
from ..table.date_term import DateTerm
from ..table.recipe import Recipe, without_date_parts
from ..table.split import Split
from ..table.splitters import Folds
from .design import Design
from .losses import SquaredError
from .solver import Solver

MIN_ROWS, MAX_ROWS, MAX_CELLS = 15, 10_000, 5_000_000
MAX_OTHER_FEATURES = 150
DECAYS = np.logspace(-6, 0, 7, dtype=np.float64)
MIN_GAIN = 0.01  # of the held-out loss, for a part to be worth its weights
_TRIED_FIRST = ("weekday", "hour", "month", "trend")


def select_date_parts(
    recipe: Recipe,
    split: Split,
    encode: Callable[[Recipe, Indices], Design],
    stop: Stop,
) -> Recipe:
    """Eliminate parts backwards, by the error of ridge regression on the splitter's folds.

    For classes that is a least-squares classifier. Too few rows to hold out keep the trend alone.
    """
    # A design's first column is the bias.
    parts = {
        (term.variable.name, part): 1 + np.arange(span.start, span.stop)[own]
        for term, span in zip(recipe.terms, recipe.spans, strict=True)
        if isinstance(term, DateTerm)
        for part, own in term.parts()
    }
    has_others = not all(isinstance(term, DateTerm) for term in recipe.terms)
    rows = subsample(split.train, min(MAX_ROWS, MAX_CELLS // recipe.width))
    if len(rows) < MIN_ROWS or split.splitter.max_folds(rows) < 2:
        cycles = [each for each in parts if each[1] != "trend"]
        return without_date_parts(recipe, cycles if len(cycles) < len(parts) or has_others else ())
    design = encode(replace(recipe, scale="minmax"), rows)
    folds = split.splitter.tuning_folds(rows, np.zeros(len(rows)), 5)
    others = np.setdiff1d(np.arange(design.width), np.concatenate([*parts.values()]))

    def loss_with(kept: set[tuple[str, str]]) -> float:
        columns = np.concatenate([others[: 1 + MAX_OTHER_FEATURES], *map(parts.get, sorted(kept))])
        return _least_loss(design, np.sort(columns), folds, stop)

    with limit_blas_threads(0):
        least = loss_with(kept := {*parts})
        for part in sorted(parts, key=lambda each: _TRIED_FIRST.index(each[1])):
            is_last_input = len(kept) == 1 and not has_others
            if not is_last_input and (loss := loss_with(kept - {part})) * (1 - MIN_GAIN) <= least:
                kept, least = kept - {part}, loss
    return without_date_parts(recipe, parts.keys() - kept)


def _least_loss(design: Design, columns: Indices, folds: Folds, stop: Stop) -> float:
    """Return the held-out squared error with just these columns, at the best of the decays."""
    matrix = np.column_stack([design.inputs[:, columns], design.targets])
    narrow = Design(matrix, design.penalty_factors[columns[1:] - 1])
    losses: Floats = np.zeros(len(DECAYS))
    paths = Solver(narrow, SquaredError([slice(None)]), stop, folds=folds).ridge_path(DECAYS)
    for test, path in zip((narrow.take(fold.test) for fold in folds), paths, strict=True):
        losses += np.square(test.net_inputs(path) - test.targets.T).sum(axis=(1, 2))
    return float(losses.min())
