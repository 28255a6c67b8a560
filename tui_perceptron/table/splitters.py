"""The only code that chooses held-out rows: for the test, the score, the tuning and Improve.

Each method is given `rows`, which are rows of the table in its order, and `strata`, the class of
each of them. Where the targets are numbers, all rows are of one class.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, ClassVar, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from ..base.arrays import Floats, Indices, renumber, renumber_pairs

STRETCHES, MIN_STRETCH = 20, 5  # that a standard error counts: at most, and rows in each at least
FORWARD_FOLDS = 3  # more would be short, and flatter a model that drifts
MIN_LATE_ROWS = 30
CUT_LEEWAY = 0.25  # of a stretch, by which its end may move to where the rows change most
CLEAR_JUMP = 3  # times the usual change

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
    kind: ClassVar[str]
    """Its name among the values of the setting Split."""
    rows_are_independent: ClassVar[bool]
    """Whether any row may be held out from any other, so that leave-one-out and GCV are valid."""

    def hold_out(self, rows: Indices, strata: Strata, share: float) -> Indices:
        """Choose this share of the rows for a test, and return their indices in order."""

    def k_fold(self, rows: Indices, strata: Strata, count: int) -> Folds:
        """Cut the rows into the folds that a model is scored on."""

    def tuning_folds(self, rows: Indices, strata: Strata, count: int) -> Folds:
        """Cut the rows into at most so many folds for choosing the decay."""

    def max_folds(self, rows: Indices) -> int:
        """Count the rows, groups or times that `k_fold` holds out, since each fold needs one."""

    def clusters(self, rows: Indices) -> Indices | None:
        """Number the groups or stretches whose rows err together, or return None if none do."""


@dataclass(frozen=True)
class StratifiedSplitter:
    """It holds out rows at random, with every class in its proportion."""

    seed: int
    kind: ClassVar[str] = "random"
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

    def clusters(self, rows: Indices) -> None:
        return None


@dataclass(frozen=True, eq=False)
class GroupSplitter:
    """It holds out whole groups at random, as scikit-learn's StratifiedGroupKFold does."""

    groups: Indices
    """The group of each row of the table. Some numbers may go unused."""
    seed: int
    kind: ClassVar[str] = "group"
    rows_are_independent: ClassVar[bool] = False

    def hold_out(self, rows: Indices, strata: Strata, share: float) -> Indices:
        groups, classes = self._groups_and_classes(rows, strata)
        every, share = np.arange(len(classes)), max(share, 1 / len(classes))
        held = StratifiedSplitter(self.seed).hold_out(every, classes, share)
        return np.flatnonzero(np.isin(groups, held))

    def k_fold(self, rows: Indices, strata: Strata, count: int) -> Folds:
        groups, classes = self._groups_and_classes(rows, strata)
        of_groups = StratifiedSplitter(self.seed).k_fold(np.arange(len(classes)), classes, count)
        return _partition(rows, strata, of_groups.test_fold[groups])

    def tuning_folds(self, rows: Indices, strata: Strata, count: int) -> Folds:
        return self.k_fold(rows, strata, count)

    def max_folds(self, rows: Indices) -> int:
        return int(np.count_nonzero(np.bincount(self.groups[rows])))

    def clusters(self, rows: Indices) -> Indices:
        return renumber(self.groups[rows])

    def _groups_and_classes(self, rows: Indices, strata: Strata) -> tuple[Indices, Indices]:
        """Return each row's group, and each group's rarest class, which it is stratified by."""
        groups, strata = self.clusters(rows), renumber(strata)
        by_size = np.argsort(np.argsort(np.bincount(strata), kind="stable"))
        classes = np.full(groups.max() + 1, len(by_size))
        np.minimum.at(classes, groups, by_size[strata])
        return groups, classes


@dataclass(frozen=True, eq=False)
class BlockSplitter:
    """It holds out stretches of the file: one of each class, and of each part of a sorted table."""

    layers: Indices
    jumps: Floats | None
    """These two have an entry for each row of the table, as in `Neighbours`."""
    copies: Indices | None
    """The rows that have the same number here go with the first of them."""
    seed: int
    kind: ClassVar[str] = "blocks"
    rows_are_independent: ClassVar[bool] = False

    def hold_out(self, rows: Indices, strata: Strata, share: float) -> Indices:
        # Seed 0 takes the last stretch, and the golden ratio spreads the others' over the file.
        start = (1 - share) * (1 - self.seed * (5**0.5 - 1) / 2 % 1)
        return np.flatnonzero(self._cut(rows, strata, np.array([start, start + share])) == 1)

    def k_fold(self, rows: Indices, strata: Strata, count: int) -> Folds:
        return _partition(rows, strata, self._cut(rows, strata, np.arange(1, count + 1) / count))

    def tuning_folds(self, rows: Indices, strata: Strata, count: int) -> Folds:
        return self.k_fold(rows, strata, count)

    def max_folds(self, rows: Indices) -> int:
        return len(rows)

    def clusters(self, rows: Indices) -> Indices:
        return _stretches(rows)

    def _cut(self, rows: Indices, strata: Strata, ends: Floats) -> Indices:
        """Number the stretches that end at these shares of each class and layer."""
        layers = renumber_pairs(renumber(strata), self.layers[rows])
        order, stretch = np.argsort(layers, kind="stable"), np.empty(len(rows), dtype=np.int64)
        for own in np.split(order, np.cumsum(np.bincount(layers))[:-1]):
            cuts = np.round(ends * len(own)).astype(np.int64)
            leeway = int(CUT_LEEWAY * len(own) * (ends[1] - ends[0]))
            for at, cut in enumerate(cuts.tolist()):
                if self.jumps is not None and leeway < cut < len(own) - leeway:
                    near = self.jumps[rows[own[cut - leeway : cut + leeway + 1]]]
                    is_clear = near.max() > CLEAR_JUMP * np.median(near)
                    cuts[at] += (near.argmax() - leeway) * is_clear
            stretch[own] = cuts.searchsorted(np.arange(len(own)), side="right")
        if self.copies is None:
            return stretch
        _, first, copy_of = np.unique(self.copies[rows], return_index=True, return_inverse=True)
        return stretch[first][copy_of]


@dataclass(frozen=True, eq=False)
class TimeSeriesSplitter:
    """It holds out late rows, which only earlier ones may be used to predict.

    Rows of one time stay together, and those that have none are always trained on.
    """

    times: Floats
    groups: Indices | None = None
    """These two have an entry for each row of the table. Each group is a series of its own."""
    is_series: bool = False
    """Whether each row is predicted from the values just before it, and so cannot drift."""
    kind: ClassVar[str] = "time"
    rows_are_independent: ClassVar[bool] = False

    def hold_out(self, rows: Indices, strata: Strata, share: float) -> Indices:
        return np.flatnonzero(self._late_folds(rows, 1, int(len(rows) * share + 0.5)) == 0)

    def k_fold(self, rows: Indices, strata: Strata, count: int) -> Folds:
        """Cut the last rows into consecutive blocks, and keep the others for training alone."""
        return self._forward_folds(rows, strata, count, self._late_rows(rows))

    def tuning_folds(self, rows: Indices, strata: Strata, count: int) -> Folds:
        if self.is_series:
            return self._forward_folds(rows, strata, 1, len(rows) // 4)
        return self.k_fold(rows, strata, FORWARD_FOLDS)

    def max_folds(self, rows: Indices) -> int:
        late = self._late_rows(rows)
        return int(self._late_folds(rows, late, late).max()) + 1

    def clusters(self, rows: Indices) -> Indices:
        return _stretches(self._times_of(rows))

    def last_known(self, train: Indices, test: Indices) -> Indices:
        """Return for each test row the latest training row of its group, or else of all."""
        in_order = train[np.argsort(self._times_of(train), kind="stable")]
        if self.groups is None:
            return np.full(len(test), in_order[-1])
        latest = np.full(self.groups.max() + 1, in_order[-1])
        latest[self.groups[in_order]] = in_order  # of several, the last is kept
        return latest[self.groups[test]]

    def _late_rows(self, rows: Indices) -> int:
        """Count the rows to score: the last third, or up to half of few rows or of a series."""
        half = len(rows) // 2
        return half if self.is_series else max(len(rows) // 3, min(half, MIN_LATE_ROWS))

    def _forward_folds(self, rows: Indices, strata: Strata, count: int, late: int) -> Folds:
        test_fold = self._late_folds(rows, count, late)
        before = np.cumsum(np.bincount(test_fold + 1))[:-1]
        share = float(before.mean()) / len(rows) if len(before) else 1.0
        return Folds(rows, strata, test_fold, len(before), share, is_forward=True)

    def _times_of(self, rows: Indices) -> Floats:
        return np.fmax(self.times[rows], -np.inf)

    def _late_folds(self, rows: Indices, count: int, late: int) -> Indices:
        """Cut about the `late` last rows into at most so many folds. The others get -1."""
        times = self._times_of(rows)
        if not late:
            return np.full(len(rows), -1)
        ordered = np.sort(times, kind="stable")
        starts = np.unique(ordered[len(rows) - late - np.arange(count) * late // -count])
        if starts[0] == ordered[0]:  # the earliest time must be trained on
            starts = np.union1d(starts[1:], ordered[ordered > starts[0]][:1])
        return starts.searchsorted(times, side="right") - 1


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


def _partition(rows: Indices, strata: Strata, test_fold: Indices) -> Folds:
    """Make folds of those that got any rows."""
    count = int((test_fold := renumber(test_fold)).max()) + 1
    return Folds(rows, strata, test_fold, count, 1 - 1 / count)


def _stretches(places: NDArray[Any]) -> Indices:
    """Cut rows into stretches of equal size by their places, with ties together."""
    count = max(2, min(STRETCHES, len(places) // MIN_STRETCH))
    starts = np.sort(places, kind="stable")[np.arange(count) * len(places) // count]
    return renumber(starts.searchsorted(places, side="right"))
