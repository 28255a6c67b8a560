"""Drives the epochs: one lane for each speed, spread over threads. Importing this loads numba."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from itertools import pairwise
from typing import TypeVar

import numpy as np

from ..base.arrays import Floats, Indices
from ..base.stop import Stop
from ..base.threads import THREADS
from ..model.perceptron import Outcome
from ..options.settings import Settings
from .dataset import Dataset, gram_of
from .epochs import (
    DIVERGED,
    LEVELLED,
    REACHED,
    RUNNING,
    Plan,
    Rows,
    RunArrays,
    begin_epoch,
    present,
    run_epochs,
)
from .rule import rule_for
from .weights import initial_weights, layer_error

ROUND_WORK = 40_000_000  # multiplications in a compiled call: some tens of milliseconds
MOST_EPOCHS_A_ROUND = 8192
NO_MISTAKE = 1e-15  # of the largest target: an E that only rounding leaves
WIDE = 100  # weights; a narrower neuron waits for its row, and a thread would wait as long

Share = TypeVar("Share")


class ParallelRuns:
    """Runs that differ in speed alone and advance together."""

    def __init__(
        self, dataset: Dataset, settings: Settings, speeds: Sequence[float], stop: Stop
    ) -> None:
        self.dataset = dataset
        self.settings = settings
        self._stop = stop
        self._pool = ThreadPoolExecutor(THREADS)  # its threads start on demand and end with it
        self._flag = np.frombuffer(stop.flag, dtype=np.uint8)
        weights = self.initial_weights = initial_weights(dataset, settings)
        self.initial_error = layer_error(dataset.train, weights, dataset.activation)
        targets = dataset.train[:, dataset.width :]
        largest = float(np.abs(targets).max())
        self._ordinary_error = max(self.initial_error, largest, 1e-9)
        # With no mistake left the weights never change again, so an automatic run is over.
        ends_clean = settings.ends_by_itself and not settings.linear_speed
        self.plan = Plan(
            rule_for(dataset.activation, settings, dataset.decays, dataset.batch),
            NO_MISTAKE * largest if ends_clean else settings.epsilon or 0.0,
            -1.0 if settings.stop_change is None else settings.stop_change,
            1e6 * self._ordinary_error,
            # A given speed ends where a calculation by hand would, and with Decay or Balance the
            # least E is not the aim.
            settings.speed is not None or not dataset.is_plain,
            settings.order == "shuffle" and not dataset.batch,  # a sum has no order
            settings.seed,
        )
        self.runs = self._new_runs(weights, speeds)
        self._train, self._test = self._rows(dataset.train), self._rows(dataset.test)

    @property
    def active(self) -> Indices:
        return np.flatnonzero(self.runs.status == RUNNING)

    @property
    def epoch(self) -> int:
        return int(self.runs.epochs.max())

    def advance(self, until: int) -> Floats:
        """Run one round, to epoch `until` at most. Returns E by run, epoch and (train, test)."""
        active, first = self.active, self.epoch
        work = len(active) * len(self.dataset.train) * self.dataset.targets.width
        work *= self.dataset.width + 20  # a row has a cost of its own
        epochs = min(max(1, ROUND_WORK // work), MOST_EPOCHS_A_ROUND, until - first)
        errors = np.full((len(self.runs.speed), epochs, 2), np.nan)
        threads = min(THREADS, len(active))
        if work * epochs <= ROUND_WORK // (1 if threads == 1 else 10):
            self._run(self.runs, active, errors)
        elif len(active) == 1 and self.dataset.width >= WIDE and self._neurons_learn_apart:
            self._run_by_neurons(active, errors)
        else:
            self._in_threads(
                partial(self._run_apart, errors=errors), np.array_split(active, threads)
            )
        return errors[:, : self.epoch - first]

    def outcome(self, run: int, otherwise: Outcome) -> Outcome:
        """How a run has ended, if it goes no further than this."""
        if self.runs.status[run] == REACHED:
            return "reached" if self.settings.epsilon else "settled"
        unsafe = self.runs.speed[run] > self.dataset.safe_speed
        swollen = unsafe and self.runs.error[run] > 10 * self._ordinary_error
        if self.runs.status[run] == DIVERGED or (swollen and otherwise != "stopped"):
            return "diverged"
        return "settled" if self.runs.status[run] == LEVELLED else otherwise

    def has_levelled(self, run: int) -> bool:
        """Whether Stop change ended it."""
        return bool(self.runs.status[run] == LEVELLED)

    def begin_epoch(self, epoch: int, speed: float) -> tuple[Indices, float]:
        """The order of the rows in an epoch, from 0, and what the speed has fallen to by then."""
        order = np.empty(len(self.dataset.train), dtype=np.int64)
        return order, begin_epoch(order, self.plan, epoch, speed)

    def presented(self, weights: Floats, start: Floats, rows: Indices, speed: float) -> Floats:
        """What some weights become after these rows of an epoch that began with `start`."""
        runs = self._new_runs(start, [speed])
        runs.weights[0] = weights
        self._present(runs, np.zeros(1, dtype=np.int64), rows, (0, len(weights)))
        return np.asarray(runs.weights[0])

    @property
    def _neurons_learn_apart(self) -> bool:
        return not (self.dataset.activation.is_joint or self.dataset.batch)

    def _present(
        self, runs: RunArrays, active: Indices, rows: Indices, neurons: tuple[int, int]
    ) -> None:
        present(self._train, rows, runs, active, neurons, self.plan.rule, self._flag)

    def _run(
        self, runs: RunArrays, active: Indices, errors: Floats, rows: int | None = None
    ) -> None:
        order = np.empty(len(self.dataset.train) if rows is None else rows, dtype=np.int64)
        run_epochs(
            self._train, self._test, self.plan, runs, active.copy(), order, errors, self._flag
        )

    def _run_apart(self, active: Indices, errors: Floats) -> None:
        with self._apart(active, slice(None)) as runs:
            self._run(runs, active, errors)

    def _present_apart(self, active: Indices, rows: Indices, neurons: tuple[int, int]) -> None:
        with self._apart(active, slice(*neurons)) as runs:
            self._present(runs, active, rows, neurons)

    @contextmanager
    def _apart(self, active: Indices, neurons: slice) -> Iterator[RunArrays]:
        """A thread's own copy of its weights, so that no two threads share a cache line."""
        weights = np.empty_like(self.runs.weights)
        weights[active, neurons] = self.runs.weights[active, neurons]
        seen = self.runs.seen if self.dataset.batch else weights
        yield self.runs._replace(weights=weights, seen=seen, outputs=self.runs.outputs.copy())
        self.runs.weights[active, neurons] = weights[active, neurons]

    def _run_by_neurons(self, active: Indices, errors: Floats) -> None:
        """One epoch of a lone wide layer, whose neurons learn apart and so can share threads."""
        order, self.runs.rate[active] = self.begin_epoch(self.epoch, self.runs.speed[active[0]])
        neurons = self.dataset.targets.width
        cuts = np.linspace(0, neurons, min(THREADS, neurons) + 1).astype(int).tolist()
        self._in_threads(partial(self._present_apart, active, order), list(pairwise(cuts)))
        self._in_threads(partial(self._run, self.runs, errors=errors, rows=0), [active])

    def _in_threads(self, work: Callable[[Share], None], shares: list[Share]) -> None:
        # Waiting here, outside compiled code, also lets Python handle Ctrl+C in a long epoch.
        try:
            list(self._pool.map(work, shares))
        except KeyboardInterrupt:
            self._stop.request()
            raise

    def _rows(self, matrix: Floats) -> Rows:
        rows, width = matrix.shape
        # The product costs about as much as this many passes over the rows.
        repaid = self.settings.epoch_limit * self.dataset.targets.width > width / 16
        if not self.dataset.activation.is_linear or rows < 4 * width or not repaid:
            return Rows(matrix, np.empty((0, 0)), self.dataset.sample_weight)
        is_training = matrix is self.dataset.train
        gram = self.dataset.gram(self._stop) if is_training else gram_of(matrix, self._stop)
        return Rows(matrix, gram, self.dataset.sample_weight)

    def _new_runs(self, weights: Floats, speeds: Sequence[float]) -> RunArrays:
        count = len(speeds)
        layers = np.repeat(weights[None], count, axis=0)
        return RunArrays(
            weights=layers,
            seen=layers.copy() if self.dataset.batch else layers,
            speed=np.array(speeds, dtype=np.float64),
            status=np.full(count, RUNNING, dtype=np.int64),
            epochs=np.zeros(count, dtype=np.int64),
            error=np.full(count, self.initial_error),
            kept_weights=layers.copy(),
            kept_error=np.full(count, np.inf),
            kept_epoch=np.zeros(count, dtype=np.int64),
            rate=np.array(speeds, dtype=np.float64),
            squares=np.zeros(count),
            outputs=np.zeros((count, len(weights))),
        )
