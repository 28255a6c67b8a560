"""Drives the epochs of one run for each speed, spread over threads. Importing it loads numba."""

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
from .dataset import Dataset
from .design import Design
from .epochs import (
    DIVERGED,
    PLATEAUED,
    REACHED,
    RUNNING,
    Plan,
    Rows,
    RunState,
    begin_epoch,
    present,
    run_epochs,
)
from .rule import rule_for
from .weights import initial_weights, layer_error

ROUND_WORK = 40_000_000  # multiplications in a compiled call: some tens of milliseconds
MAX_EPOCHS_A_ROUND = 8192
ZERO_ERROR = 1e-15  # of the largest target: an E that only rounding leaves
WIDE = 100  # weights; a narrower neuron waits for its row, and a thread would wait as long

Part = TypeVar("Part")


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
        largest = float(np.abs(dataset.train.targets).max())
        self._ordinary_error = max(self.initial_error, largest, 1e-9)
        # With no mistake left the weights never change again, so an automatic run is over.
        ends_clean = settings.stops_itself and not settings.linear_speed
        self.plan = Plan(
            rule=rule_for(dataset.activation, settings, dataset.decays, dataset.batch),
            epsilon=ZERO_ERROR * largest if ends_clean else settings.epsilon or 0.0,
            min_change=-1.0 if settings.stop_change is None else settings.stop_change,
            diverged_error=1e6 * self._ordinary_error,
            # A given speed ends where a calculation by hand would, and with Decay or Balance the
            # least E is not the aim.
            keeps_last=settings.speed is not None or not dataset.seeks_least_error,
            shuffled=settings.order == "shuffle" and not dataset.batch,  # a sum has no order
            seed=settings.seed,
        )
        self.state = self._new_state(weights, speeds)
        self._train, self._test = self._rows(dataset.train), self._rows(dataset.test)

    @property
    def active(self) -> Indices:
        return np.flatnonzero(self.state.status == RUNNING)

    @property
    def epoch(self) -> int:
        return int(self.state.epochs.max())

    def advance(self, until: int) -> Floats:
        """Run one round, to epoch `until` at most. Return E by run, epoch and (train, test)."""
        active, first = self.active, self.epoch
        work = len(active) * self.dataset.epoch_work
        epochs = min(max(1, ROUND_WORK // work), MAX_EPOCHS_A_ROUND, until - first)
        errors = np.full((len(self.state.speed), epochs, 2), np.nan)
        threads = min(THREADS, len(active))
        if work * epochs <= ROUND_WORK // (1 if threads == 1 else 10):
            self._run(self.state, active, errors)
        elif len(active) == 1 and self.dataset.n_weights >= WIDE and self._neurons_are_independent:
            self._run_by_neurons(active, errors)
        else:
            self._in_threads(
                partial(self._run_in_thread, errors=errors), np.array_split(active, threads)
            )
        return errors[:, : self.epoch - first]

    def outcome(self, run: int, otherwise: Outcome) -> Outcome:
        """Tell how a run has ended, if it goes no further than this."""
        if self.state.status[run] == REACHED:
            return "reached" if self.settings.epsilon else "settled"
        unsafe = self.state.speed[run] > self.dataset.safe_speed
        has_blown_up = unsafe and self.state.error[run] > 10 * self._ordinary_error
        if self.state.status[run] == DIVERGED or (has_blown_up and otherwise != "stopped"):
            return "diverged"
        return "settled" if self.state.status[run] == PLATEAUED else otherwise

    def has_plateaued(self, run: int) -> bool:
        """Tell whether Stop change has ended a run."""
        return bool(self.state.status[run] == PLATEAUED)

    def begin_epoch(self, epoch: int, speed: float) -> tuple[Indices, float]:
        """Return the order of the rows in an epoch (from 0), and the speed by then."""
        order = np.empty(len(self.dataset.train), dtype=np.int64)
        return order, begin_epoch(order, self.plan, epoch, speed)

    def weights_after(self, weights: Floats, start: Floats, rows: Indices, speed: float) -> Floats:
        """Return what some weights become after these rows of an epoch that began with `start`."""
        state = self._new_state(start, [speed])
        state.weights[0] = weights
        self._present(state, np.zeros(1, dtype=np.int64), rows, (0, len(weights)))
        return np.asarray(state.weights[0])

    @property
    def _neurons_are_independent(self) -> bool:
        return not (self.dataset.activation.is_joint or self.dataset.batch)

    def _present(
        self, state: RunState, active: Indices, rows: Indices, neurons: tuple[int, int]
    ) -> None:
        present(self._train, rows, state, active, neurons, self.plan.rule, self._flag)

    def _run(
        self, state: RunState, active: Indices, errors: Floats, measures_only: bool = False
    ) -> None:
        order = np.empty(0 if measures_only else len(self.dataset.train), dtype=np.int64)
        run_epochs(
            self._train, self._test, self.plan, state, active.copy(), order, errors, self._flag
        )

    def _run_in_thread(self, active: Indices, errors: Floats) -> None:
        with self._private_copy(active, slice(None)) as state:
            self._run(state, active, errors)

    def _present_in_thread(self, active: Indices, rows: Indices, neurons: tuple[int, int]) -> None:
        with self._private_copy(active, slice(*neurons)) as state:
            self._present(state, active, rows, neurons)

    @contextmanager
    def _private_copy(self, active: Indices, neurons: slice) -> Iterator[RunState]:
        """Lend a thread its own copy of the weights, so that no two threads share a cache line."""
        weights = np.empty_like(self.state.weights)
        weights[active, neurons] = self.state.weights[active, neurons]
        reference = self.state.reference if self.dataset.batch else weights
        yield self.state._replace(
            weights=weights, reference=reference, outputs=self.state.outputs.copy()
        )
        self.state.weights[active, neurons] = weights[active, neurons]

    def _run_by_neurons(self, active: Indices, errors: Floats) -> None:
        """Run one epoch of a lone wide layer, with its independent neurons shared among threads."""
        order, self.state.epoch_speed[active] = self.begin_epoch(
            self.epoch, self.state.speed[active[0]]
        )
        neurons = self.dataset.n_neurons
        cuts = np.linspace(0, neurons, min(THREADS, neurons) + 1).astype(int).tolist()
        self._in_threads(partial(self._present_in_thread, active, order), list(pairwise(cuts)))
        self._in_threads(
            partial(self._run, self.state, errors=errors, measures_only=True), [active]
        )

    def _in_threads(self, work: Callable[[Part], None], parts: list[Part]) -> None:
        # Waiting here, outside compiled code, also lets Python handle Ctrl+C in a long epoch.
        try:
            list(self._pool.map(work, parts))
        except KeyboardInterrupt:
            self._stop.request()
            raise

    def _rows(self, design: Design) -> Rows:
        """Pack a design for compiled code, with its Gram matrix if that gives E more cheaply."""
        (rows, columns), loss = design.matrix.shape, self.dataset.loss
        # The product costs about as much as this many passes over the rows.
        repaid = self.settings.epoch_limit * self.dataset.n_neurons > columns / 16
        by_gram = loss and loss.is_quadratic and rows >= 4 * columns and repaid
        gram = design.unweighted().gram(self._stop) if by_gram else np.empty((0, 0))
        weights = np.empty(0) if design.sample_weight is None else design.sample_weight
        return Rows(design.matrix, gram, weights)

    def _new_state(self, weights: Floats, speeds: Sequence[float]) -> RunState:
        count = len(speeds)
        layers = np.repeat(weights[None], count, axis=0)
        return RunState(
            weights=layers,
            reference=layers.copy() if self.dataset.batch else layers,
            speed=np.array(speeds, dtype=np.float64),
            status=np.full(count, RUNNING, dtype=np.int64),
            epochs=np.zeros(count, dtype=np.int64),
            error=np.full(count, self.initial_error),
            kept_weights=layers.copy(),
            kept_error=np.full(count, np.inf),
            epoch_speed=np.array(speeds, dtype=np.float64),
            squares=np.zeros(count),
            outputs=np.zeros((count, len(weights))),
        )
