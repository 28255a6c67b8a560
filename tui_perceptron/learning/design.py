"""The design matrix: some rows, encoded and scaled, with their targets and their weights."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations_with_replacement
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from ..base.arrays import Floats, Indices, blocks, subsample
from ..base.stop import Stop
from ..base.threads import map_blocks

MAX_DECOMPOSED = 2_500  # rows and columns; the cost of a decomposition grows as the cube of this

_Cached = TypeVar("_Cached")


class CodedCategory(NamedTuple):
    """A category that is kept as one code for each row, in place of a column for each label."""

    columns: slice
    """The columns of the design matrix that it stands for."""
    codes: Indices
    offset: Floats
    gain: Floats
    """Each of those columns holds `offset`, plus `gain` in the rows that have its code."""


@dataclass(frozen=True, eq=False)
class Design:
    """The matrix [X | T]. A row holds x0, which is 1 or else 0 for no bias, x1..xN and the targets.

    The rule reads the expanded `matrix`. The solver needs only `gram` and the products with X,
    for which the coded categories are not expanded.
    """

    dense: Floats
    """The columns of the matrix, but for those of the coded categories."""
    penalty_factors: Floats
    """What the decay is multiplied by for each of w1..wN."""
    sample_weight: Floats | None = None
    """How much each row counts, or None if all count 1."""
    categories: tuple[CodedCategory, ...] = ()
    cache: dict[str, Any] = field(default_factory=dict, init=False)

    def __len__(self) -> int:
        return len(self.dense)

    @property
    def width(self) -> int:
        """The number of columns in X, which is the number of weights of a neuron."""
        return 1 + len(self.penalty_factors)

    @property
    def size(self) -> int:
        """The number of cells in `matrix`."""
        return len(self) * self.width + self.targets.size

    @property
    def has_bias(self) -> bool:
        return bool(self.dense[0, 0])

    @property
    def is_decomposable(self) -> bool:
        return min(len(self), self.width + self.targets.shape[1]) <= MAX_DECOMPOSED

    @property
    def row_weights(self) -> Floats:
        return np.ones(len(self)) if self.sample_weight is None else self.sample_weight

    @property
    def total_weight(self) -> float:
        return len(self) if self.sample_weight is None else float(self.sample_weight.sum())

    @property
    def inputs(self) -> Floats:
        return self.matrix[:, : self.width]

    @property
    def targets(self) -> Floats:
        return self.dense[:, self._dense_width :]

    @property
    def matrix(self) -> Floats:
        return self.cached("matrix", self._expand) if self.categories else self.dense

    def cached(self, key: str, compute: Callable[[], _Cached]) -> _Cached:
        """Compute something of these rows once, for the rule, the tuning and the solver alike."""
        if key not in self.cache:
            self.cache[key] = compute()
        found: _Cached = self.cache[key]
        return found

    def take(self, rows: Indices | slice) -> "Design":
        if isinstance(rows, slice) and rows.indices(len(self)) == (0, len(self), 1):
            return self
        return Design(
            self.dense[rows],
            self.penalty_factors,
            None if self.sample_weight is None else self.sample_weight[rows],
            tuple(each._replace(codes=each.codes[rows]) for each in self.categories),
        )

    def subsample(self, max_rows: int) -> "Design":
        return (
            self if len(self) <= max_rows else self.take(subsample(np.arange(len(self)), max_rows))
        )

    def unweighted(self) -> "Design":
        if self.sample_weight is None:
            return self
        return self.cached("unweighted", lambda: replace(self, sample_weight=None))

    def net_inputs(self, weights: Floats) -> Floats:
        """Return W X', of shape (..., rows), for weights of shape (..., width)."""
        flat = weights.reshape(-1, self.width).astype(self.dense.dtype, copy=False)
        on_dense = flat[:, self._is_dense[: self.width]] if self.categories else flat
        nets = on_dense @ self.dense[:, : self._dense_width].T
        for columns, codes, offset, gain in self.categories:
            nets += (flat[:, columns] * gain + flat[:, columns] @ offset[:, None]).take(codes, 1)
        return np.asarray(nets).reshape(*weights.shape[:-1], len(self))

    def weighted_sums(self, row_factors: Floats) -> Floats:
        """Return F X, of shape (..., width), for factors of shape (..., rows)."""
        flat = row_factors.reshape(-1, len(self))
        sums = flat @ self.dense[:, : self._dense_width]
        if self.categories:
            sums, on_dense = np.empty((len(flat), self.width)), sums
            sums[:, self._is_dense[: self.width]] = on_dense
        for columns, codes, offset, gain in self.categories:
            by_code = np.array([np.bincount(codes, factors, len(gain)) for factors in flat])
            sums[:, columns] = by_code * gain + by_code.sum(axis=1, keepdims=True) * offset
        return sums.reshape(*row_factors.shape[:-1], self.width)

    def gram(self, stop: Stop) -> Floats:
        """Return the Gram matrix [X | T]' diag(sample_weight) [X | T]."""
        return self.cached("gram", lambda: self._compute_gram(stop))

    def constant_columns(self) -> NDArray[np.bool_]:
        """Tell for each column of X whether it is the same in all the rows that have a weight."""
        rows, candidates = np.flatnonzero(self.row_weights), np.arange(1, self._dense_width)
        for block in blocks(len(rows), self._dense_width, fewest=16):
            values = self.dense[np.ix_(rows[block], candidates)]
            candidates = candidates[(values == self.dense[rows[0], candidates]).all(axis=0)]
            if not len(candidates):
                break
        constant = np.zeros(self.width, dtype=bool)
        constant[np.flatnonzero(self._is_dense)[[0, *candidates]]] = True
        for columns, codes, _, gain in self.categories:
            constant[columns] = np.bincount(codes[rows], minlength=len(gain)) % len(rows) == 0
        return constant

    @cached_property
    def _is_dense(self) -> NDArray[np.bool_]:
        """Which columns of `matrix` are those of `dense`."""
        is_dense = np.ones(self.dense.shape[1] + self.width - self._dense_width, dtype=bool)
        for category in self.categories:
            is_dense[category.columns] = False
        return is_dense

    @cached_property
    def _dense_width(self) -> int:
        return self.width - sum(len(category.gain) for category in self.categories)

    def _expand(self) -> Floats:
        matrix = np.empty((len(self), len(self._is_dense)))

        def fill(block: slice) -> None:
            part = matrix[block]
            part[:, self._is_dense] = self.dense[block]
            for columns, codes, offset, gain in self.categories:
                part[:, columns] = offset
                part[np.arange(len(part)), columns.start + codes[block]] += gain[codes[block]]

        map_blocks(fill, *matrix.shape)
        return matrix

    @np.errstate(over="ignore", invalid="ignore")
    def _compute_gram(self, stop: Stop) -> Floats:
        @np.errstate(over="ignore", invalid="ignore")  # each thread has its own
        def product(block: slice) -> Floats:
            stop.check()
            part = self.dense[block]
            if self.sample_weight is not None:
                part = part * np.sqrt(self.sample_weight[block, None])
            return part.T @ part

        rows, columns = self.dense.shape
        # Blocks much longer than they are wide, so that the products take little room.
        first, *others = map_blocks(product, rows, columns, fewest=4 * columns)
        of_dense = sum(others, first)
        if not self.categories:
            return of_dense
        gram = np.zeros((len(self._is_dense),) * 2)
        gram[np.ix_(self._is_dense, self._is_dense)] = of_dense
        with_dense = self.weighted_sums(self.dense.T * self.row_weights)
        gram[self._is_dense, : self.width] = with_dense
        gram[: self.width, self._is_dense] = with_dense.T
        for one, other in combinations_with_replacement(self.categories, 2):
            stop.check()
            product_of_pair = _category_product(one, other, self.row_weights)
            gram[one.columns, other.columns] = product_of_pair
            gram[other.columns, one.columns] = product_of_pair.T
        return gram


def _category_product(one: CodedCategory, other: CodedCategory, row_weights: Floats) -> Floats:
    """Return A' diag(row_weights) B for two categories, from their contingency table."""
    shape = len(one.gain), len(other.gain)
    counts = np.bincount(one.codes * shape[1] + other.codes, row_weights, shape[0] * shape[1])
    table = counts.reshape(shape)
    table = table * other.gain + np.outer(table.sum(axis=1), other.offset)
    return np.asarray(table * one.gain[:, None] + np.outer(one.offset, table.sum(axis=0)))
