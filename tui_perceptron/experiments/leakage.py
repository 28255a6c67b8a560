"""Target leakage: whether some inputs give the target away."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from ..base.arrays import Floats, Indices, subsample
from ..base.findings import Finding
from ..learning.dataset import Dataset
from ..table.table import Column

MAX_LEAK_ROWS = 5_000
MIN_LEAK_ROWS = 20
LEAK = 0.02  # of the baseline's mistakes
LEAK_OF_LABELS = 0.05  # a measurement may come this close honestly, but a label seldom does
LEAK_OF_NUMBERS = 1e-3  # of the variance
EXACT = 1e-12  # of the variance
EASY_CLASSES = 0.15  # of the baseline's mistakes
MAX_OTHER_INPUTS = 50


def find_leak(dataset: Dataset, suspects: Sequence[str], target: int) -> Finding | None:
    """Name the suspects that give this target all but perfectly, each alone or all together."""
    if len(dataset.train) < MIN_LEAK_ROWS or len(dataset.input_recipe.variables) < 2:
        return None
    # In no order, or equal values would seem to sort the classes of a sorted table.
    indices = np.random.default_rng(0).permutation(
        subsample(np.arange(len(dataset.train)), MAX_LEAK_ROWS)
    )
    y_true, variable = dataset.y_true[indices, target], dataset.target_recipe.variables[target]
    columns = {name: dataset.input_columns[name] for name in suspects}
    values = {name: column.take(dataset.split.train[indices]) for name, column in columns.items()}
    gives = _gives_classes if variable.labels else _gives_numbers
    alone = [name for name in suspects if gives(columns[name], values[name], y_true)]
    if variable.labels and alone and _are_easy_classes(dataset, indices, y_true, alone):
        alone = [name for name in alone if _are_labels(columns[name], values[name], y_true)]
    numbers = {name: values[name] for name in suspects if not columns[name].is_text}
    if inputs := alone or ([] if variable.labels else _terms_of_identity(numbers, y_true)):
        return Finding(
            "leak", inputs=inputs, several=len(inputs) > 1, together=not alone, target=variable.name
        )
    return None


def _are_easy_classes(
    dataset: Dataset, indices: Indices, y_true: Floats, telling: list[str]
) -> bool:
    """Tell whether the classes lie far apart without the telling inputs too, as two irises do.

    A least-squares classifier on the other inputs is the judge.
    """
    recipe = dataset.input_recipe
    used = {feature for name in telling for feature in recipe.features_reading[name]}
    others = [1 + feature for feature in range(recipe.width) if feature not in used]
    if not (others := others[: min(MAX_OTHER_INPUTS, len(indices) // 10)]):
        return True  # every input tells the classes
    inputs = np.column_stack([np.ones(len(indices)), dataset.train.take(indices).inputs[:, others]])
    classes = y_true.astype(np.int64)
    marks = classes[:, None] == np.arange(classes.max() + 1)
    answers = (inputs @ np.linalg.lstsq(inputs, marks.astype(np.float64))[0]).argmax(axis=1)
    baseline_mistakes = len(classes) - np.bincount(classes).max()
    return bool(np.count_nonzero(answers != classes) <= EASY_CLASSES * baseline_mistakes)


def _terms_of_identity(numbers: dict[str, Floats], y_true: Floats) -> list[str]:
    """Name the inputs that the target was worked out from, as a fare is the total less the tip.

    An exact formula of all the inputs is an exercise, unless it only adds and subtracts them.
    """
    if len(numbers) < 2:
        return []
    table = np.column_stack([*numbers.values(), y_true])
    table = table[~np.isnan(table).any(axis=1)]
    if len(table) < max(3 * len(numbers), len(y_true) / 2) or not table[:, -1].std():
        return []
    spreads = np.where(table.std(axis=0) > 0, table.std(axis=0), 1.0)
    inputs, target = np.hsplit((table - table.mean(axis=0)) / spreads, [-1])
    slopes = np.linalg.lstsq(inputs, target)[0]
    unexplained = float(np.square(target - inputs @ slopes).mean())
    needed = np.square(slopes[:, 0]) > max(unexplained, EXACT)
    coefficients = slopes[:, 0] * spreads[-1] / spreads[:-1]
    is_sum = unexplained < LEAK_OF_NUMBERS and np.allclose(abs(coefficients[needed]), 1, atol=0.01)
    if needed.sum() < 2 or not (is_sum or (unexplained < EXACT and not needed.all())):
        return []
    return list(compress(numbers, needed))


def _are_labels(column: Column, values: Floats, y_true: Floats) -> bool:
    return column.is_text or len(np.unique(values)) <= y_true.max() + 1


def _gives_classes(column: Column, values: Floats, y_true: Floats) -> bool:
    classes = y_true.astype(np.int64)
    sizes = np.bincount(classes)
    baseline_mistakes = len(classes) - sizes.max()
    if baseline_mistakes < MIN_LEAK_ROWS / 4:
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
    are_labels = _are_labels(column, values, y_true)
    return bool(mistakes <= (LEAK_OF_LABELS if are_labels else LEAK) * baseline_mistakes)


def _gives_numbers(column: Column, values: Floats, y_true: Floats) -> bool:
    known = ~np.isnan(values)
    if column.is_text or 2 * known.sum() < len(values):
        return False
    with np.errstate(all="ignore"):
        return bool(1 - np.corrcoef(values[known], y_true[known])[0, 1] ** 2 < LEAK_OF_NUMBERS)
