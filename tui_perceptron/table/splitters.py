"""The only code that chooses held-out rows: for the test, the score, the tuning and the search.

Each method is given `rows`, which are rows of the table in its order, and `strata`, the class of
each of them. Where the targets are numbers, all rows are of one class.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, ClassVar, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from ..base.arrays import Indices
from ..options.settings import Settings

LATE_SHARE = 0.25  # of a series' rows, which the tuning holds out

Strata = NDArray[Any]


class Fold(NamedTuple):
    """The rows that one model learns from and is scored on, as indices into `Folds.rows`."""

    train: Indices
    test: Indices


@dataclass(frozen=True, eq=False)
class Folds:
    """A sequence of folds, each made on demand, as scikit-learn's PredefinedSplit makes them."""

    rows: Indices
    strata: Strata
    test_fold: Indices
    """The fold in which each row is held out, or -1 if it never is."""
    count: int
    train_share: float
    """The share of the rows that a fold trains on, on average."""
    is_forward: bool = False
    """Whether a fold learns only from the rows before it, and not from all the others."""

    def __getitem__(self, fold: int) -> Fold:
        return Fold(np.flatnonzero(self._trains_on(fold)), np.flatnonzero(self.test_fold == fold))

    def __iter__(self) -> Iterator[Fold]:
        return (self[fold] for fold in range(self.count))

    @property
    def train_mask(self) -> NDArray[np.bool_]:
        """Whether each fold trains on each row, of shape (folds, rows)."""
        return self._trains_on(np.arange(self.count)[:, None])

    @property
    def is_partition(self) -> bool:
        """Whether each fold trains on just the test rows of the others."""
        return not self.is_forward and bool(self.test_fold.max() < self.count)

    def first(self, count: int) -> "Folds":
        return replace(self, count=min(count, self.count))

    def _trains_on(self, fold: int | Indices) -> NDArray[np.bool_]:
        return np.asarray(self.test_fold < fold if self.is_forward else self.test_fold != fold)


class Splitter(Protocol):
    rows_are_independent: ClassVar[bool]
    """Whether any row may be held out from any other, so that leave-one-out and GCV are valid."""

    def hold_out(self, rows: Indices, strata: Strata, share: float) -> Indices:
        """Choose this share of the rows for a test, and return their indices in order."""

    def k_fold(self, rows: Indices, strata: Strata, count: int) -> Folds:
        """Cut the rows into the folds that a model is scored on."""

    def tuning_folds(self, rows: Indices, strata: Strata, count: int) -> Folds:
        """Cut the rows into at most so many folds for choosing the decay."""

    def max_folds(self, rows: Indices) -> int:
        """Count the rows that `k_fold` holds out, since each fold needs one."""


@dataclass(frozen=True)
class StratifiedSplitter:
    """It holds out rows at random, with every class in its proportion."""

    seed: int
    rows_are_independent: ClassVar[bool] = True

    def hold_out(self, rows: Indices, strata: Strata, share: float) -> Indices:
        order, sizes = _shuffle_by_class(strata, self.seed)
        ends = np.cumsum(sizes)
        # Rounding the running total keeps the overall share right however small the classes are.
        counts = np.diff(np.floor(ends * share + 0.5).astype(np.int64), prepend=0)
        starts = ends - np.minimum(counts, sizes - 1)  # each class keeps a row to train on
        return np.sort(order[np.arange(len(rows)) >= np.repeat(starts, sizes)])

    def k_fold(self, rows: Indices, strata: Strata, count: int) -> Folds:
        test_fold = np.empty(len(rows), dtype=np.int64)
        test_fold[_shuffle_by_class(strata, self.seed)[0]] = np.arange(len(rows)) % count
        return Folds(rows, strata, test_fold, count, 1 - 1 / count)

    def tuning_folds(self, rows: Indices, strata: Strata, count: int) -> Folds:
        return self.k_fold(rows, strata, count)

    def max_folds(self, rows: Indices) -> int:
        return len(rows)


class TimeSeriesSplitter:
    """It holds out late rows, which only the rows before them may be used to predict."""

    rows_are_independent: ClassVar[bool] = False

    def hold_out(self, rows: Indices, strata: Strata, share: float) -> Indices:
        return np.arange(max(1, len(rows) - int(len(rows) * share + 0.5)), len(rows))

    def k_fold(self, rows: Indices, strata: Strata, count: int) -> Folds:
        """Keep the first half for training alone, and cut the rest into consecutive blocks."""
        return _forward_folds(rows, strata, count, late=self.max_folds(rows))

    def tuning_folds(self, rows: Indices, strata: Strata, count: int) -> Folds:
        return _forward_folds(rows, strata, 1, late=int(len(rows) * LATE_SHARE))

    def max_folds(self, rows: Indices) -> int:
        return len(rows) // 2


def choose_splitter(settings: Settings) -> Splitter:
    return TimeSeriesSplitter() if settings.window else StratifiedSplitter(settings.seed)


def stratified_subsample(strata: Strata, max_rows: int) -> Indices:
    """Return the indices of about so many rows, with a share of each class, however rare."""
    if len(strata) <= max_rows:
        return np.arange(len(strata))
    order, sizes = _shuffle_by_class(strata, seed=0)
    ranks = np.arange(len(strata)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    return np.sort(order[ranks < np.repeat(sizes * max_rows / len(strata), sizes)])


def _shuffle_by_class(strata: Strata, seed: int) -> tuple[Indices, Indices]:
    """Return a random order of the rows that keeps each class together, and the classes' sizes."""
    shuffled = np.random.default_rng(seed).permutation(len(strata))
    order = shuffled[np.argsort(strata[shuffled], kind="stable")]
    return order, np.unique(strata, return_counts=True)[1]


def _forward_folds(rows: Indices, strata: Strata, count: int, late: int) -> Folds:
    test_fold = np.maximum((np.arange(len(rows)) - len(rows) + late) * count // late, -1)
    train_share = 1 - late / len(rows) * (count + 1) / (2 * count)
    return Folds(rows, strata, test_fold, count, train_share, is_forward=True)
