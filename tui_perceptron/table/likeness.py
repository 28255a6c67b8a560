"""Finds rows that are not independent though no column says so: copies, and alike neighbours."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..base.arrays import Floats, Indices, renumber, renumber_pairs, subsample, subsample_runs
from .groups import MIN_GROUPS
from .table import Column

MAX_HASHED_ROWS, MAX_COMPARED_ROWS = 20_000, 10_000
MIN_COPIED = 0.02  # of the rows; fewer cannot move a score

MIN_ROWS = 30
RUNS, RUN_LENGTH, MAX_COMPARED_COLUMNS = 30, 100, 32
FEW_VALUES, MAX_SORT_KEYS = 12, 8
MIN_ROUGHNESS = 0.03  # of a column's variance; with less it is a smooth function of the order
MIN_LIKENESS, MIN_LIKENESS_OF_TARGET, MIN_Z = 0.12, 0.3, 4.0
ROWS_A_LAYER = 25


def find_copies(inputs: Sequence[Column], classes: Sequence[Column]) -> Indices | None:
    """Number the different rows of inputs, if many of them are copies and not alike by nature.

    Rows repeat by nature where columns as coarse as these would make them repeat anyway.
    """
    rows = len(inputs[0].values)
    sample = subsample(np.arange(rows), MAX_HASHED_ROWS)
    least = max(2, MIN_COPIED * len(sample) ** 2 / rows)  # a sample holds few of a row's copies
    twins, hashes = sample, np.zeros(len(sample), dtype=np.uint64)
    for start in range(0, len(inputs), 8):  # most tables show after a few columns that none repeat
        hashes = _hash(inputs[start : start + 8], twins, hashes)
        codes = renumber(hashes)
        has_twin = np.bincount(codes)[codes] > 1
        twins, hashes = twins[has_twin], hashes[has_twin]
        if len(twins) <= least:
            return None
    different = len(sample) - len(twins) + len(np.unique(hashes))
    if _are_alike_by_chance(inputs, sample, twins, least):
        return None
    is_mostly_single = 2 * (len(sample) - len(twins)) > different
    if is_mostly_single and _has_more_near_twins(inputs, subsample(sample, MAX_COMPARED_ROWS)):
        return None
    # Where each label has rows of its own, as a town has its size, the labels are what repeats.
    labelled = (*classes, *(column for column in inputs if column.is_text))
    labels = max((renumber(column.values[sample]).max() + 1 for column in labelled), default=0)
    return (
        _number_rows(inputs, sample, different)
        if different >= max(MIN_GROUPS, 2 * labels)
        else None
    )


def _are_alike_by_chance(
    inputs: Sequence[Column], sample: Indices, twins: Indices, least: float
) -> bool:
    """Tell whether independent columns with these values would give about as many twins."""
    chances, rows = np.ones(len(sample)), len(inputs[0].values)
    for column in inputs:
        codes = renumber(column.values[sample])
        chances *= np.bincount(codes)[codes] / len(sample)
        if chances.max() * rows < 1e-3:  # the other columns could only make it less
            break
    is_rare = chances * rows < 1
    observed = np.count_nonzero(is_rare[sample.searchsorted(twins)])
    expected = -np.expm1(-chances[is_rare] * len(sample)).sum()
    return bool(observed < max(2 * expected, expected + least, len(twins) / 2))


def _has_more_near_twins(inputs: Sequence[Column], rows: Indices) -> bool:
    """Tell whether more pairs of rows differ in just one cell than in none.

    So it is where coarse columns depend on each other, as votes do. Copying makes no such pairs.
    """
    if len(inputs) > MAX_COMPARED_COLUMNS:
        return False

    def pairs(hashes: NDArray[np.uint64]) -> int:
        sizes = np.unique(hashes, return_counts=True)[1]
        return int(np.sum(sizes * (sizes - 1) // 2))

    parts = [
        _hash([column], rows, np.full(len(rows), at, dtype=np.uint64))
        for at, column in enumerate(inputs, 1)
    ]
    whole = np.asarray(np.sum(parts, axis=0, dtype=np.uint64))
    equal = pairs(whole)
    return sum(pairs(whole - part) - equal for part in parts) > equal


def _number_rows(columns: Sequence[Column], sample: Indices, different: int) -> Indices:
    """Give equal rows equal numbers. The `sample` has so many `different` rows.

    On a large table some others share a number too, which keeps them together to no harm. It
    spares the sorting, and the columns that the sample shows to be needless.
    """
    rows = len(columns[0].values)
    if rows == len(sample):
        return renumber(_hash(columns, sample, np.zeros(rows, dtype=np.uint64)))
    hashes = np.zeros(len(sample), dtype=np.uint64)
    for needed in range(1, len(columns) + 1):
        hashes = _hash(columns[needed - 1 : needed], sample, hashes)
        if len(np.unique(hashes)) == different:
            break
    hashes = _hash(columns[:needed], slice(None), np.zeros(rows, dtype=np.uint64))
    return (hashes >> np.uint64(64 - rows.bit_length() - 1)).astype(np.int64)


def _hash(
    columns: Sequence[Column], rows: Indices | slice, hashes: NDArray[np.uint64]
) -> NDArray[np.uint64]:
    for column in columns:
        values = (
            np.nan_to_num(column.take(rows), nan=np.pi) if column.missing else column.take(rows)
        )
        hashes = (hashes ^ values.view(np.uint64)) * np.uint64(0x9E3779B97F4A7C15)
        hashes ^= hashes >> np.uint64(29)
    return hashes


@dataclass(frozen=True, eq=False)
class Neighbours:
    """How alike each row is to the one before it in its class."""

    are_alike: bool
    layers: Indices
    """The part of a sorted table that each row is in. Every fold takes a stretch of each part."""
    jumps: Floats | None
    """Each row's distance from the one before it, if the table is small enough for it to matter."""


def compare_neighbours(
    inputs: Sequence[Column],
    numbers: Sequence[Column],
    classes: Sequence[Column],
    copies: Indices | None,
) -> Neighbours:
    """Test the lag-1 autocorrelation of the columns' ranks, beyond what sorting explains.

    Rows are compared within their class and any category that the table is sorted by. A moving
    average is taken off, and with it all that follows from sorting by a number.
    """
    count = len((*numbers, *classes)[0].values)
    rows = subsample_runs(count, RUNS, RUN_LENGTH)
    if copies is not None:
        rows = rows[np.sort(np.unique(copies[rows], return_index=True)[1])]
    if len(rows) < MIN_ROWS:
        return Neighbours(False, np.zeros(count, dtype=np.int64), None)
    spread = subsample(np.arange(len(inputs)), MAX_COMPARED_COLUMNS)
    columns = [*numbers[:1], *(inputs[at] for at in spread)]
    ranks = np.array([renumber(column.values[rows]) for column in columns])
    strata = _refine(np.zeros(len(rows), dtype=np.int64), classes, rows)
    keys = _sort_keys(ranks, [column.is_text for column in columns], strata)
    coarse = [at for at in keys if columns[at].is_text or ranks[at].max() < FEW_VALUES]
    # A number that is sorted alone may be an id, whose rows are alike, so it is not split by.
    strata = _refine(strata, [columns[at] for at in (keys if len(keys) > 1 else coarse)], rows)
    order = np.argsort(strata, kind="stable")
    residuals, bias = _detrend(ranks[:, order], strata[order])
    roughness = residuals.var(axis=1)
    is_rough = roughness > MIN_ROUGHNESS
    is_rough[keys] = False
    residuals[is_rough] /= np.sqrt(roughness[is_rough])[:, None]
    products = residuals[:, 1:] * residuals[:, :-1] + bias[1:]
    is_input = np.arange(len(columns)) >= bool(numbers)
    are_alike = _is_clear(products[is_rough & is_input], MIN_LIKENESS)
    if not keys:  # else the target may be a curve of the key, too wavy for the moving average
        are_alike |= _is_clear(products[is_rough & ~is_input], MIN_LIKENESS_OF_TARGET)
    layers, jumps = np.zeros(count, dtype=np.int64), None
    if are_alike and numbers and 0 in keys:
        layers = np.arange(count) * 5 // count
    for at in coarse * are_alike:
        if (finer := _refine(layers, [columns[at]], slice(None))).max() < count / ROWS_A_LAYER:
            layers = finer
    if are_alike and count <= RUNS * RUN_LENGTH:
        jumps, scaled = np.zeros(count), ranks / (ranks.std(axis=1, keepdims=True) + 1e-9)
        jumps[rows[order[1:]]] = np.square(np.diff(scaled[:, order])).sum(axis=0)
    return Neighbours(are_alike, layers, jumps)


def _refine(strata: Indices, columns: Sequence[Column], rows: Indices | slice) -> Indices:
    for column in columns:
        strata = renumber_pairs(strata, renumber(column.values[rows]))
    return strata


def _sort_keys(ranks: Indices, is_text: list[bool], strata: Indices) -> list[int]:
    """List the columns that the rows are sorted by, each within the ties of those before it."""
    keys: list[int] = []
    while len(keys) < MAX_SORT_KEYS:
        order = np.argsort(strata, kind="stable")
        steps = np.diff(ranks[:, order])[:, np.diff(strata[order]) == 0]
        rises, falls = np.count_nonzero(steps > 0, axis=1), np.count_nonzero(steps < 0, axis=1)
        changes = rises + falls
        is_key = (changes >= 10) & (np.minimum(rises, falls) == 0)
        for at in np.flatnonzero((changes > 0) & (3 * changes < steps.shape[1])):
            if is_text[at] or ranks[at].max() < FEW_VALUES:  # labels may come in any order
                runs = strata.max() + 1 + changes[at]
                is_key[at] |= runs == renumber_pairs(strata, ranks[at]).max() + 1
        if not is_key.any():
            break
        keys.append(int(np.flatnonzero(is_key)[changes[is_key].argmin()]))
        strata = renumber_pairs(strata, ranks[keys[-1]])
    return keys


def _detrend(ranks: Indices, strata: Indices) -> tuple[Floats, Floats]:
    """Take a centred moving average off z-scores of shape (columns, rows), within sorted strata.

    Return the residuals, and what that takes from the autocorrelation at each row.
    """
    sizes, at = np.bincount(strata), np.arange(len(strata))
    ends = np.cumsum(sizes)[strata]
    to_edge = np.minimum(at - ends + sizes[strata], ends - 1 - at)
    reach = np.minimum(np.maximum(sizes[strata] // 10, 6), to_edge)
    values = ranks / (ranks.std(axis=1, keepdims=True) + 1e-9)
    sums = np.cumsum(np.pad(values, ((0, 0), (1, 0))), axis=1)
    width = 2 * reach + 1
    return values - (sums[:, at + reach + 1] - sums[:, at - reach]) / width, (reach > 0) / width


def _is_clear(products: Floats, least: float) -> bool:
    """Tell whether the mean of these, of shape (columns, rows), is large and significant.

    It must be so in much of the table, and not only where a column turns with the sort key.
    """
    if not products.size:
        return False
    by_row = products.mean(axis=0)
    typical = np.median([part.mean() for part in np.array_split(by_row, 7)])
    is_significant = by_row.mean() > MIN_Z * by_row.std() / np.sqrt(len(by_row))
    return bool(is_significant and min(by_row.mean(), 1.5 * typical) > least)
