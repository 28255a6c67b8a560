"""The shapes of one column that derived inputs are made of, alone or multiplied."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial, reduce

import numpy as np
from numpy.typing import NDArray

from ...base.arrays import Floats
from ...base.numbers import round_near
from ...options.expression import Call, Expression, Is, Named, call, written
from ...table.derived import evaluate
from ...table.terms import Cells
from ...table.variable import Variable

BENDS = {0: 3, 20: 7, 200: 15}  # of a column, from so many rows for each two columns
ALIKE = 0.6  # a correlation
PEAK = 1.5  # half the width of one, in standard deviations
FEWEST_ROWS = 5  # in which a derived input is not 0
COMMONEST_LABELS = 12  # of a column, the commonest
LONGEST_TEXT = 400
SKEWED = 0.5

Rough = NDArray[np.float32]
Product = tuple[int, ...]
"""Places in `Factors.trees`, in order."""


@dataclass(frozen=True, eq=False)
class Factors:
    trees: list[Expression]
    values: Floats
    """A row for each, within -1 to 1: for the rows that train, and then the held-out ones."""
    columns: NDArray[np.int64]
    """Each one's place among the variables."""

    @cached_property
    def bends(self) -> NDArray[np.bool_]:
        return np.array([isinstance(it, Call) and it.name == "max" for it in self.trees], bool)

    @cached_property
    def alone(self) -> list[Product]:
        """What can be made of one column, other than the column itself."""
        curved = [at for at, tree in enumerate(self.trees) if self.bends[at] or _log_in(tree)]
        plain = np.flatnonzero(~self.bends & ~self._has_two_values).tolist()
        return [*((at,) for at in curved), *((at, at) for at in plain)]

    @cached_property
    def rough(self) -> Rough:
        return self.values.astype(np.float32)

    @cached_property
    def alone_values(self) -> Rough:
        values = self.of(self.alone)
        return np.asarray(values / np.maximum(np.ptp(values, axis=1), 1e-9)[:, None], np.float32)

    def of(self, products: Sequence[Product]) -> Floats:
        found = np.empty((len(products), self.values.shape[1]))
        for row, (first, *others) in zip(found, products, strict=True):
            row[:] = self.values[first]
            for other in others:
                row *= self.values[other]
        return found

    def text(self, product: Product) -> str:
        if len(product) == 1:  # the bias does what centring would
            return written(_log_in(tree := self.trees[product[0]]) or tree)
        powers = [
            self.trees[at] if power == 1 else call("^", self.trees[at], float(power))
            for at, power in Counter(product).items()
        ]
        return written(reduce(partial(call, "*"), powers))

    @cached_property
    def _has_two_values(self) -> NDArray[np.bool_]:
        low, high = (end(axis=1, keepdims=True) for end in (self.values.min, self.values.max))
        return np.asarray(((self.values == low) | (self.values == high)).all(axis=1))


def factors_of(
    variables: Sequence[Variable], cells: Cells, training: int, rows_in_all: int
) -> Factors:
    """Their numbers come from the first so many rows."""
    trees, rows, columns = [], [], []
    bends = max(most for least, most in BENDS.items() if rows_in_all >= least * len(variables) ** 2)
    held = {each.name: _as_derived_inputs_see(each, cells[each.name]) for each in variables}
    labels = {each.name: each.labels or () for each in variables}

    def value_of(part: Named | Is) -> Floats:
        values = held[part.column]
        return (
            1.0 * (values == labels[part.column].index(part.label))
            if isinstance(part, Is)
            else values
        )

    seen = {name: values[:training] for name, values in held.items()}
    shapes = [
        (at, tree)
        for at, each in enumerate(variables)
        for tree in _shapes(each, seen[each.name], bends)
    ]
    for place, tree in (*shapes, *_contrasts(variables, seen)):
        row = evaluate(tree, value_of)
        used = np.count_nonzero(row[:training])
        if used >= FEWEST_ROWS and 1e-40 < (size := np.abs(row).max()) < 1e40 and _fits(tree):
            trees.append(tree)
            rows.append(row / size)
            columns.append(place)
    length = len(next(iter(cells.values())))
    return Factors(trees, np.reshape(rows, (-1, length)), np.array(columns, dtype=np.int64))


def less(tree: Expression, number: float) -> Expression:
    return call("-" if number > 0 else "+", tree, abs(number)) if number else tree


def _as_derived_inputs_see(variable: Variable, values: Floats) -> Floats:
    if variable.labels:
        return values
    return np.nan_to_num(values, nan=variable.median).clip(*variable.tame_range)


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
        part = Named(names[second]) if slope == 1 else call("*", slope, Named(names[second]))
        rest = one - np.sign(r) * slope * other
        tree = call("-" if r > 0 else "+", Named(names[first]), part)
        yield places[first], less(tree, round_near(rest.mean(), rest.std() / 4))


def _shapes(variable: Variable, values: Floats, bends: int) -> Iterator[Expression]:
    column, low, high = Named(variable.name), variable.minimum, variable.maximum
    if variable.labels:
        sizes = np.bincount(values[values >= 0].astype(np.int64))
        commonest = np.sort(np.argsort(-sizes, kind="stable")[:COMMONEST_LABELS])
        yield from (
            Is(variable.name, variable.labels[at])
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


def _log_in(tree: Expression) -> Expression | None:
    if not isinstance(tree, Call) or tree.name == "log":
        return tree if isinstance(tree, Call) else None
    return _log_in(tree.arguments[0])


def _fits(tree: Expression) -> bool:
    """Whether a product of such stays within the limit on an expression."""
    return len(written(tree)) <= LONGEST_TEXT
