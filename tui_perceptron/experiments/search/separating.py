"""For a table too small to validate: the fewest products that separate its classes."""

from collections.abc import Iterator
from functools import reduce
from itertools import combinations, islice

import numpy as np

from ...base.arrays import Floats
from ...base.stop import Stop
from ...learning.dataset import Dataset
from ...options.expression import MAX_TOKENS, ColumnName, Equals, Expression, call, unparse
from ...options.settings import Settings
from .problem import Fit, Problem, problem_of
from .shapes import less

MOST_CANDIDATES, MOST_PRODUCTS = 4_096, 64
MOST_FITS, FIT_ROWS = 1_500, 100_000  # in the hunt for fewer: the fits, and their rows in all
PENALTY = 1e-6

_Factor = tuple[Expression, Floats]


def separating_products(dataset: Dataset, settings: Settings, stop: Stop) -> tuple[str, ...] | None:
    """Empty if it takes none, and None if none were found to do it."""
    rows = dataset.split.train
    problem = problem_of(dataset, settings, rows, rows[:0], stop)
    candidates = dict(_candidates(problem.dataset))
    values = np.reshape([it / np.ptp(it) for it in candidates.values()], (-1, len(rows)))

    def fitted(chosen: list[int]) -> Fit | None:
        """None once they separate the classes."""
        inputs = np.vstack([problem.inputs, values[chosen]])
        zeros = np.zeros((len(problem.wanted), len(inputs)))
        fit = problem.fitted(inputs, np.full(len(inputs) - 1, PENALTY), zeros, stop)
        return fit if problem.mistakes(fit.weights @ inputs, slice(None)).any() else None

    chosen: list[int] = []
    while fit := fitted(chosen):
        if len(chosen) == min(MOST_PRODUCTS, len(values)):
            return None
        gains = _gains(problem, values, chosen, fit)
        chosen.append(int(gains.argmax()))
    for place in chosen[::-1]:
        if not fitted(others := [each for each in chosen if each != place]):
            chosen = others
    # The simplest come first, so one of as many products is tried too.
    sets = (it for size in range(len(chosen)) for it in combinations(range(len(values)), size + 1))
    affordable = islice(sets, min(MOST_FITS, FIT_ROWS // len(rows)))
    fewest = next((it for it in affordable if not fitted(list(it))), sorted(chosen))
    return tuple(list(candidates)[place] for place in fewest)


def _gains(problem: Problem, values: Floats, chosen: list[int], fit: Fit) -> Floats:
    inputs = np.vstack([problem.inputs, values[chosen]])
    new = values - np.linalg.lstsq(inputs.T, values.T)[0].T @ inputs
    gains = np.square(new @ fit.misses.T).sum(axis=1) / (np.square(new).sum(axis=1) + 1e-9)
    gains[chosen] = -1.0
    return np.asarray(gains.round(9))


def _candidates(dataset: Dataset) -> Iterator[tuple[str, Floats]]:
    """The shortest first: of the columns as they are, and of each less the middle of its range."""
    cells = dataset.input_recipe.cells(dataset.input_columns, dataset.split.train)
    plain: list[_Factor] = []
    centred: list[_Factor] = []
    for variable in (it for it in dataset.input_recipe.plain_variables if not it.calendar):
        values, name = cells[variable.name], variable.name
        own: list[_Factor] = [(ColumnName(name), np.nan_to_num(values, nan=variable.median))]
        middle = float(f"{(variable.minimum + variable.maximum) / 2:.12g}")
        if variable.labels:
            labels = list(enumerate(variable.labels))[1:]
            own, middle = [(Equals(name, label), 1.0 * (values == at)) for at, label in labels], 0.5
        plain += own
        centred += [(less(tree, middle), its - middle) for tree, its in own]
    squares = ((call("^", tree, 2.0), its**2) for tree, its in plain if len(np.unique(its)) > 2)
    products = (
        reduce(lambda one, other: (call("*", one[0], other[0]), one[1] * other[1]), several)
        for size in range(2, min(len(plain), MAX_TOKENS // 10) + 1)
        for factors in (plain, centred)
        for several in combinations(factors, size)
    )
    for tree, values in (*squares, *islice(products, MOST_CANDIDATES)):
        if 0 < np.ptp(values) < 1e100:
            yield unparse(tree), values
