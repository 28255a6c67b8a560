"""The expressions that derived inputs are made of, alone or multiplied. Their numbers are round."""

from collections.abc import Iterator, Sequence

import numpy as np

from ...base.arrays import Floats
from ...base.numbers import round_near
from ...options.expression import ColumnName, Equals, Expression, call
from ...table.terms import Cells
from ...table.variable import Variable

BENDS = {0: 3, 20: 7, 200: 15}  # of a column, from so many rows for each two columns
PEAK = 1.5  # half the width of one, in standard deviations
SKEWED = 0.5
ALIKE = 0.6  # a correlation
COMMONEST_LABELS = 12


def shapes_of(
    variables: Sequence[Variable], seen: Cells, rows: int
) -> Iterator[tuple[int, Expression]]:
    """Each with the place of its variable."""
    bends = max(most for least, most in BENDS.items() if rows >= least * len(variables) ** 2)
    for place, variable in enumerate(variables):
        yield from ((place, tree) for tree in _of_one(variable, seen[variable.name], bends))
    yield from _contrasts(variables, seen)


def less(tree: Expression, number: float) -> Expression:
    return call("-" if number > 0 else "+", tree, abs(number)) if number else tree


def _contrasts(variables: Sequence[Variable], seen: Cells) -> Iterator[tuple[int, Expression]]:
    """Of two columns that go together, what one has that the other does not explain."""
    places = [
        at for at, it in enumerate(variables) if not it.labels and len(np.unique(seen[it.name])) > 2
    ]
    if len(places) < 2:
        return
    names = [variables[at].name for at in places]
    likeness = np.corrcoef([seen[name] for name in names]) - np.eye(len(names))
    pairs = {tuple(sorted(pair)) for pair in enumerate(np.abs(likeness).argmax(axis=1).tolist())}
    for first, second in sorted(pairs):
        if not ALIKE < abs(r := likeness[first, second]) < 1 - 1e-9:
            continue
        one, other = seen[names[first]], seen[names[second]]
        ratio = one.std() / other.std()
        slope = round_near(abs(r) * ratio, ratio * (1 - r * r) ** 0.5 / 4)
        part = (
            ColumnName(names[second]) if slope == 1 else call("*", slope, ColumnName(names[second]))
        )
        rest = one - np.sign(r) * slope * other
        tree = call("-" if r > 0 else "+", ColumnName(names[first]), part)
        yield places[first], less(tree, round_near(rest.mean(), rest.std() / 4))


def _of_one(variable: Variable, values: Floats, bends: int) -> Iterator[Expression]:
    column, low, high = ColumnName(variable.name), variable.minimum, variable.maximum
    if variable.labels:
        sizes = np.bincount(values[values >= 0].astype(np.int64))
        commonest = np.sort(np.argsort(-sizes, kind="stable")[:COMMONEST_LABELS])
        yield from (
            Equals(variable.name, variable.labels[at])
            for at in commonest
            if low < high or variable.marks_gaps
        )
        return
    if not ((values > low) & (values < high)).any():
        yield from (less(column, low), call("-", high, column)) if low < high else ()
        return
    mean, spread = values.mean(), values.std()
    yield less(column, round_near(mean, spread / 4))
    if low >= 0 and np.mean(((values - mean) / spread) ** 3) > SKEWED:
        least = values[values > 0].min()
        shift = 0.0 if low else round_near(least, least / 2)
        logs = np.log(values + shift)
        yield less(call("log", less(column, -shift)), round_near(logs.mean(), logs.std() / 4))
    cuts = np.quantile(values, np.arange(1, bends + 1) / (bends + 1), method="lower")
    step = min(spread, (cuts[-1] - cuts[0]) or spread) / 10
    knots = [round_near(cut, step) if low < cut < high else low for cut in cuts]
    for knot in sorted({knot for knot in knots if low < knot < high}):
        yield call("max", 0.0, less(column, knot))
        yield call("max", 0.0, call("-", knot, column) if knot else call("neg", column))
        if knot in knots[bends // 4 :: bends // 4 + 1]:  # the quartiles
            width = round_near(PEAK * spread, spread / 4)
            yield call("max", 0.0, call("-", width, call("abs", less(column, knot))))
