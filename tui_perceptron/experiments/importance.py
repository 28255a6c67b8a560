"""Which inputs matter to a model's answers, and whether one of them alone gives the answer away."""

from collections.abc import Sequence

import numpy as np

from ..base.arrays import Floats, thinned
from ..learning.sample import Sample
from ..table.table import Column

MOST_WEIGHED_CELLS = 20_000_000
MOST_LEAK_ROWS = 5_000
FEWEST_LEAK_ROWS = 20
LEAK = 0.02  # of the baseline's mistakes
LEAK_OF_LABELS = 0.05  # a measurement may come this close honestly, but a label seldom does
LEAK_OF_NUMBERS = 1e-3  # of the variance


def importance(sample: Sample, weights: Floats) -> dict[str, float]:
    """Each column's share, the largest first: how far its part of S varies in training."""
    rows = thinned(sample.train, MOST_WEIGHED_CELLS // sample.train.shape[1])
    slopes = weights[:, 1:].copy()
    for target, span in zip(sample.targets.variables, sample.targets.spans, strict=True):
        if span.stop - span.start > 1:  # what all its classes share decides nothing
            slopes[span] -= slopes[span].mean(axis=0)
        elif not target.labels and (spread := rows[:, sample.width + span.start].std()):
            slopes[span] /= spread
    sizes, inputs = {}, rows[:, 1 : sample.width]
    with np.errstate(over="ignore", invalid="ignore"):
        variances = inputs.var(axis=0) * np.square(slopes).sum(axis=0)
        for variable in sample.inputs.variables:
            units = sample.inputs.units_reading[variable.name]
            together = len(units) > 1
            parts = (
                (inputs[:, units] @ slopes[:, units].T).var(axis=0)
                if together
                else variances[units]
            )
            sizes[variable.name] = float(np.nan_to_num(np.sqrt(parts.sum())))
    total = sum(sizes.values()) or 1.0
    return {name: sizes[name] / total for name in sorted(sizes, key=lambda name: -sizes[name])}


def leaking_inputs(sample: Sample, suspects: Sequence[str], target: int) -> list[str]:
    """Those of the suspects that each give this target all but perfectly."""
    if len(sample.train) < FEWEST_LEAK_ROWS or len(sample.inputs.variables) < 2:
        return []
    # In no order, or equal values would seem to sort the classes of a sorted table.
    places = np.random.default_rng(0).permutation(
        thinned(np.arange(len(sample.train)), MOST_LEAK_ROWS)
    )
    truths, columns = sample.truths[places, target], sample.input_columns
    gives = _gives_classes if sample.targets.variables[target].labels else _gives_numbers
    rows = sample.split.train[places]
    return [name for name in suspects if gives(columns[name], columns[name].take(rows), truths)]


def _gives_classes(column: Column, values: Floats, truths: Floats) -> bool:
    classes = truths.astype(np.int64)
    sizes = np.bincount(classes)
    blind_mistakes = len(classes) - sizes.max()
    if blind_mistakes < FEWEST_LEAK_ROWS / 4:
        return False
    distinct, groups = np.unique(values, return_inverse=True)
    if 4 * len(distinct) <= len(values):
        counts = np.zeros((len(distinct), len(sizes)))
        np.add.at(counts, (groups, classes), 1)
        mistakes = len(classes) - counts.max(axis=1).sum()
    elif column.is_text:
        return False
    else:  # each class is one stretch of its values, and a stray row breaks one twice
        changes = np.count_nonzero(np.diff(classes[np.argsort(groups, kind="stable")]))
        mistakes = (changes - np.count_nonzero(sizes) + 1) / 2
    are_labels = column.is_text or len(distinct) <= len(sizes)
    return bool(mistakes <= (LEAK_OF_LABELS if are_labels else LEAK) * blind_mistakes)


def _gives_numbers(column: Column, values: Floats, truths: Floats) -> bool:
    known = ~np.isnan(values)
    if column.is_text or 2 * known.sum() < len(values):
        return False
    with np.errstate(all="ignore"):
        return bool(1 - np.corrcoef(values[known], truths[known])[0, 1] ** 2 < LEAK_OF_NUMBERS)
