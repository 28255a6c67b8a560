"""The shapes with their values in one fold, and the products that are made of them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial, reduce
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...base.arrays import Floats
from ...options.expression import Call, ColumnName, Equals, Expression, call, unparse
from ...table.derived import evaluate
from ...table.terms import Cells
from ...table.variable import Variable
from .shapes import shapes_of

FEWEST_ROWS = 5  # in which a derived input is not 0
LONGEST_TEXT = 400  # so that a product of them stays within the limit on an expression

Rough = NDArray[np.float32]
Product = tuple[int, ...]
"""Places in `Factors.trees`, in order."""


class Roughly(NamedTuple):
    """Values in the training rows, with digits enough for a shortlist."""

    values: Rough
    squares: Rough
    used: Rough
    """1 where a value is not 0."""


def roughly(values: Floats) -> Roughly:
    rough = values.astype(np.float32)
    return Roughly(rough, np.square(rough), (rough != 0).astype(np.float32))


@dataclass(frozen=True, eq=False)
class Factors:
    trees: list[Expression]
    values: Floats
    """A row for each, within -1 to 1: for the rows that train, and then the held-out ones."""
    columns: NDArray[np.int64]
    """Each one's place among the variables."""
    training: int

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
    def rough(self) -> Roughly:
        return roughly(self.values[:, : self.training])

    @cached_property
    def alone_values(self) -> Roughly:
        values = self.of(self.alone)
        return roughly(
            (values / np.maximum(np.ptp(values, axis=1), 1e-9)[:, None])[:, : self.training]
        )

    def of(self, products: Sequence[Product]) -> Floats:
        found = np.empty((len(products), self.values.shape[1]))
        for row, (first, *others) in zip(found, products, strict=True):
            np.multiply(self.values[first], self.values[others[0]] if others else 1.0, out=row)
            for other in others[1:]:
                row *= self.values[other]
        return found

    def text(self, product: Product) -> str:
        if len(product) == 1:  # the bias does what centring would
            return unparse(_log_in(tree := self.trees[product[0]]) or tree)
        powers = [
            self.trees[at] if power == 1 else call("^", self.trees[at], float(power))
            for at, power in Counter(product).items()
        ]
        return unparse(reduce(partial(call, "*"), powers))

    @cached_property
    def _has_two_values(self) -> NDArray[np.bool_]:
        low, high = (end(axis=1, keepdims=True) for end in (self.values.min, self.values.max))
        return np.asarray(((self.values == low) | (self.values == high)).all(axis=1))


def factors_of(
    variables: Sequence[Variable], cells: Cells, training: int, rows_in_all: int
) -> Factors:
    """Their numbers come from the first so many rows."""
    trees, rows, columns = [], [], []
    held = {each.name: _as_derived_inputs_see(each, cells[each.name]) for each in variables}
    labels = {each.name: each.labels or () for each in variables}

    def value_of(part: ColumnName | Equals) -> Floats:
        values = held[part.column]
        if isinstance(part, Equals):
            return np.where(values == labels[part.column].index(part.label), 1.0, 0.0)
        return values

    seen = {name: values[:training] for name, values in held.items()}
    for place, tree in shapes_of(variables, seen, rows_in_all):
        row = evaluate(tree, value_of)
        used = np.count_nonzero(row[:training])
        if (
            used >= FEWEST_ROWS
            and 1e-40 < (size := np.abs(row).max()) < 1e40
            and len(unparse(tree)) <= LONGEST_TEXT
        ):
            trees.append(tree)
            rows.append(row / size)
            columns.append(place)
    length = len(next(iter(cells.values())))
    return Factors(
        trees, np.reshape(rows, (-1, length)), np.array(columns, dtype=np.int64), training
    )


def _as_derived_inputs_see(variable: Variable, values: Floats) -> Floats:
    if variable.labels:
        return values
    return np.nan_to_num(values, nan=variable.median).clip(*variable.clip_range)


def _log_in(tree: Expression) -> Expression | None:
    if not isinstance(tree, Call) or tree.name == "log":
        return tree if isinstance(tree, Call) else None
    return _log_in(tree.arguments[0])
