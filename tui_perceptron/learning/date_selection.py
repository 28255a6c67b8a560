"""Keeps only those parts of a date that held-out rows gain from."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ..base.arrays import Floats, Indices, subsample
from ..base.stop import Stop
from ..base.threads import limit_blas_threads
from ..model.scores import is_lower
from ..table.date_term import DateTerm
from ..table.recipe import Recipe, without_date_parts
from ..table.split import Split
from ..table.splitters import Folds
from .design import Design
from .losses import SquaredError
from .solver import held_out_ridge_losses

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

    clusters = split.splitter.clusters(np.concatenate([rows[fold.test] for fold in folds]))

    def losses_with(kept: set[tuple[str, str]]) -> Floats:
        columns = np.concatenate([others[: 1 + MAX_OTHER_FEATURES], *map(parts.get, sorted(kept))])
        return _least_losses(design, np.sort(columns), folds, stop)

    with limit_blas_threads(0):
        least = losses_with(kept := {*parts})
        for part in sorted(parts, key=lambda each: _TRIED_FIRST.index(each[1])):
            if len(kept) == 1 and not has_others:
                break
            without = losses_with(kept - {part})
            gains = least.mean() < (1 - MIN_GAIN) * without.mean()
            # A cycle has many weights, and so must gain by a standard error too.
            if not (gains and is_lower(least, without, part[1] != "trend", clusters)):
                kept, least = kept - {part}, without
    return without_date_parts(recipe, parts.keys() - kept)


def _least_losses(design: Design, columns: Indices, folds: Folds, stop: Stop) -> Floats:
    """Return each held-out row's loss with just these columns, at the best decay."""
    matrix = np.column_stack([design.inputs[:, columns], design.targets])
    narrow = Design(matrix, design.penalty_factors[columns[1:] - 1])
    losses = held_out_ridge_losses(narrow, SquaredError([slice(None)]), folds, DECAYS, stop)
    return np.asarray(losses[losses.mean(axis=1).argmin()])
