"""For a table too small to validate: the fewest products that separate its classes."""

from collections.abc import Iterator
from dataclasses import replace
from functools import reduce
from itertools import combinations, islice

import numpy as np

from ..base.arrays import Floats
from ..base.stop import Stop
from ..learning.dataset import Dataset
from ..learning.design import Design
from ..learning.preprocessing import prepare
from ..learning.solver import ROUGH, Solver
from ..learning.weights import accuracy
from ..options.expression import (
    MAX_TOKENS,
    ColumnName,
    Equals,
    Expression,
    call,
    columns_in,
    unparse,
)
from ..options.settings import Settings
from ..table.term_names import is_listed

MAX_CANDIDATES, MAX_PRODUCTS = 4_096, 64
MAX_FITS, FIT_ROWS = 1_500, 100_000  # in the hunt for fewer: the fits, and their rows in all
DECAY = 1e-7

_Factor = tuple[Expression, Floats]


def separating_products(whole: Dataset, settings: Settings, stop: Stop) -> tuple[str, ...] | None:
    """Return their expressions: none if it takes none, and None if none were found to do it."""
    usual = Settings(missing=settings.missing, derive=settings.derive)
    dataset = prepare(whole.table, whole.roles, whole.split, usual, stop)
    candidates, plain = dict(_candidates(dataset, settings)), dataset.train
    rows = len(plain)
    values = np.reshape([it / np.ptp(it) for it in candidates.values()], (-1, rows))

    def residuals_with(chosen: list[int]) -> Floats | None:
        """Fit a logistic regression with these products. None means that it makes no mistake."""
        assert dataset.loss is not None
        matrix = np.hstack([plain.inputs, values[chosen].T, plain.targets])
        design = Design(matrix, np.ones(plain.width - 1 + len(chosen)))
        (weights,) = Solver(design, dataset.loss, stop, ROUGH).solve(DECAY)
        if accuracy(replace(dataset, train=design), weights) == 1:
            return None
        return plain.targets - dataset.activation(design.net_inputs(weights).T)

    chosen: list[int] = []
    while (residuals := residuals_with(chosen)) is not None:
        if len(chosen) == min(MAX_PRODUCTS, len(values)):
            return None
        gains = _gains(np.hstack([plain.inputs, values[chosen].T]), values, residuals)
        gains[chosen] = -1.0
        chosen.append(int(gains.argmax()))
    for place in chosen[::-1]:
        if residuals_with(others := [each for each in chosen if each != place]) is None:
            chosen = others
    # The simplest come first, so one of as many products is tried too.
    sets = (it for size in range(len(chosen)) for it in combinations(range(len(values)), size + 1))
    affordable = islice(sets, min(MAX_FITS, FIT_ROWS // rows))
    fewest = next((it for it in affordable if residuals_with(list(it)) is None), sorted(chosen))
    return tuple(list(candidates)[place] for place in fewest)


def _gains(inputs: Floats, values: Floats, residuals: Floats) -> Floats:
    """Return how much of the residuals each product explains, beyond what the inputs can."""
    new = values - (inputs @ np.linalg.lstsq(inputs, values.T)[0]).T
    gains = np.square(new @ residuals).sum(axis=1) / (np.square(new).sum(axis=1) + 1e-9)
    return np.asarray(gains.round(9))


def _shifted(tree: Expression, by: float) -> Expression:
    return call("+" if by > 0 else "-", tree, abs(by)) if by else tree


def _candidates(dataset: Dataset, settings: Settings) -> Iterator[tuple[str, Floats]]:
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
        centred += [(_shifted(tree, -middle), its - middle) for tree, its in own]
    squares = ((call("^", tree, 2.0), its**2) for tree, its in plain if len(np.unique(its)) > 2)
    products = (
        reduce(lambda one, other: (call("*", one[0], other[0]), one[1] * other[1]), several)
        for size in range(2, min(len(plain), MAX_TOKENS // 10) + 1)
        for factors in (plain, centred)
        for several in combinations(factors, size)
    )
    for tree, values in (*squares, *islice(products, MAX_CANDIDATES)):
        names, without = {part.column for part in columns_in(tree)}, settings.without_term
        sets = [*combinations(names, 1), *combinations(names, 2)]
        is_barred = any(is_listed(without, *it) or (it[1:] and settings.pairs == 0) for it in sets)
        if 0 < np.ptp(values) < 1e100 and not is_barred:
            yield unparse(tree), values
