"""A run shown one row at a time, with its arithmetic."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ..base.arrays import Floats, Indices
from ..base.stop import Stop
from ..model.perceptron import Perceptron
from ..options.settings import Settings
from .dataset import Dataset
from .training import Trainer, build_model
from .weights import layer_error

ROWS_IN_A_PATH = 100


@dataclass(frozen=True, eq=False)
class Step:
    """One row shown to the layer. The arrays other than `inputs` have an entry a neuron."""

    number: int
    epoch: int
    place: int
    """The row's position in this epoch's order, from 1."""
    row: int
    """The row of the table."""
    speed: float
    """The speed times the row's sample weight."""
    inputs: Floats
    """The row holds x0 = 1 and then the scaled inputs."""
    targets: Floats
    nets: Floats
    outputs: Floats
    before: Floats
    after: Floats
    """The weights after this row. In a batch they are `before` until the epoch's last row."""
    change: Floats
    """The correction that this row makes."""
    total: Floats | None
    """The sum of the epoch's corrections so far, in a batch."""
    error: float | None
    """E is given on the last row of an epoch."""


class Stepper:
    """It gives any step of a run, and follows a real `Trainer` so as not to drift from it."""

    def __init__(self, dataset: Dataset, settings: Settings) -> None:
        self.dataset = dataset
        self.settings = settings
        self._trainer = Trainer(dataset, settings, Stop())
        self._starts: list[tuple[Floats, float]] = []  # each epoch's first weights and base speed
        self._latest: tuple[int, Floats] | None = None  # a step's number and the weights after it
        self._epoch = lru_cache(maxsize=1)(self._begin)
        self._note_start()

    @property
    def rows(self) -> int:
        return len(self.dataset.train)

    def step_at(self, number: int) -> Step | None:
        """Return the step with this number, from 1, or None if the run ends before it."""
        epoch, place = divmod(number - 1, self.rows)
        while epoch >= len(self._starts):
            if self._trainer.outcome is None:
                self._trainer.advance(len(self._starts))
            if self._trainer.outcome is not None:
                return None
            self._note_start()
        runs, dataset = self._trainer.runs, self.dataset
        order, speed = self._epoch(epoch)
        start = self._starts[epoch][0]
        if place and (latest := self._latest) and latest[0] == number - 1:
            earlier = latest[1]
        else:
            earlier = runs.weights_after(start, start, order[:place], speed)
        later = runs.weights_after(earlier, start, order[place : place + 1], speed)
        last = place == self.rows - 1
        before, after = (start, later if last else start) if dataset.batch else (earlier, later)
        row = dataset.train.take(order[place : place + 1])
        inputs, targets = row.inputs[0], row.targets[0]
        with np.errstate(over="ignore", invalid="ignore"):
            nets = np.cumsum(before * inputs, axis=1)[:, -1]  # left to right, as by hand
            change, total = later - earlier, later - start
        self._latest = number, later
        shown = dataset.activation.as_on_paper
        return Step(
            number=number,
            epoch=epoch + 1,
            place=place + 1,
            row=int(dataset.split.train[order[place]]),
            speed=speed * float(row.row_weights[0]),
            inputs=inputs,
            targets=targets,
            nets=shown(nets),
            outputs=dataset.activation(nets),
            before=shown(before),
            after=shown(after),
            change=shown(change),
            total=shown(total) if dataset.batch else None,
            error=layer_error(dataset.train, after, dataset.activation) if last else None,
        )

    def steps(self, last: int) -> Iterator[Step]:
        for number in range(1, last + 1):
            if (step := self.step_at(number)) is None:
                return
            yield step

    def path_to(self, step: Step) -> Floats:
        """Return the weights up to this step: after each epoch, and after each of the last rows."""
        first = max(0, step.number - ROWS_IN_A_PATH)
        starts = [weights for weights, _ in self._starts[: first // self.rows + 1]]
        steps = map(self.step_at, range(first + 1, step.number + 1))
        return np.array([*starts, *(each.after for each in steps if each)])

    def model(self, step: Step) -> Perceptron:
        """Return the layer as it stands after a step, for drawing."""
        error = np.nan if step.error is None else step.error
        return build_model(self.dataset, self.settings, step.after, error, "stopped", step.epoch)

    def _note_start(self) -> None:
        state = self._trainer.runs.state
        self._starts.append((state.weights[0].copy(), float(state.speed[0])))

    def _begin(self, epoch: int) -> tuple[Indices, float]:
        return self._trainer.runs.begin_epoch(epoch, self._starts[epoch][1])
