"""One training run, as a generator of progress that ends with the result."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from ..base.arrays import Floats
from ..base.findings import Finding
from ..base.stop import OnStage, Stage, Stop, StoppedError, ignore
from ..model.evaluation import Evaluation, Score, baseline_of, evaluate_held_out
from ..model.perceptron import Outcome, Perceptron
from ..options.settings import Settings
from .dataset import Dataset
from .exact import (
    brief_epochs,
    exact_weights,
    is_finished_exactly,
    is_last_resort,
    require_solvable,
)
from .learning_curve import LearningCurve
from .logistic import ROUGH
from .schedule import Schedule
from .weights import accuracy, layer_error

if TYPE_CHECKING:
    from .parallel_runs import ParallelRuns


@dataclass(frozen=True, eq=False)
class Result:
    """A run so far. Until it has ended, its model is the one that Stop would leave."""

    dataset: Dataset
    model: Perceptron
    curve: LearningCurve
    speed: float
    """The speed that it began with."""
    kept_epoch: int
    """The epoch whose weights the model holds."""
    initial_weights: Floats
    by_rule: Perceptron | None = None
    """Where the rule had got to, if the exact solution then took its place."""
    test: Evaluation | None = None
    validation: Evaluation | None = None
    unscored: Finding | None = None
    """Why there is no cross-validation, if there was to be one."""
    too_few_rows: bool = False
    """Whether that is why."""
    plain: "Result | None" = None
    """The run that Improve started from, if it found a better one: this."""
    improvement: Finding | None = None
    """What came of Improve."""

    @property
    def baseline(self) -> Score:
        """On the training rows."""
        return baseline_of(self.dataset.targets, self.dataset.y_true)

    @property
    def findings(self) -> list[Finding]:
        own = [*filter(None, [self.unscored])]
        if self.dataset.decay and self.model.settings.decay is None:
            own.append(Finding("decay_chosen", decay=self.dataset.decay))
        if self.dataset.rule_wins:
            own.append(Finding("rule_wins"))
        return [
            *filter(None, [self.improvement]),
            *self.dataset.notes,
            *(self.test.notes if self.test else ()),
            *own,
        ]

    @property
    def missed(self) -> bool:
        """Whether it diverged, or fell short of an Epsilon that the user gave."""
        outcome = self.model.outcome
        return outcome == "diverged" or (bool(self.model.settings.epsilon) and outcome != "reached")


class Trainer:
    """A run that can be advanced to any epoch."""

    def __init__(
        self, dataset: Dataset, settings: Settings, stop: Stop, is_trial: bool = False
    ) -> None:
        """Only a trial may settle before a given Count generation has run out."""
        from .parallel_runs import ParallelRuns  # numba is slow to import

        self.dataset = dataset
        self.settings = settings
        self.speed = first_speed(dataset, settings)
        self.parallel_runs = ParallelRuns(dataset, settings, [self.speed], stop)
        self.curve = LearningCurve()
        self._stop = stop
        self._brief = brief_epochs(dataset, settings)
        self._limit = self._brief or settings.epoch_limit
        self._schedule = Schedule(dataset, settings, self._limit, is_trial or not settings.epochs)

    @property
    def outcome(self) -> Outcome | None:
        if self._schedule.settled or self.parallel_runs.epoch == self._brief:
            return self.parallel_runs.outcome(0, "settled")
        if (
            not len(self.parallel_runs.active)
            or self.parallel_runs.epoch == self.settings.epoch_limit
        ):
            return self.parallel_runs.outcome(0, "epoch-limit")
        return "stopped" if self._stop.requested else None

    def advance(self, until: int) -> Floats:
        """Run one round of epochs, to epoch `until` at most. Returns their (train, test) errors."""
        errors: Floats = self.parallel_runs.advance(
            int(min(until, self._limit, self._schedule.next_review))
        )[0]
        self.curve = self.curve.extended(errors)
        self._schedule.record(errors[:, 0], self.parallel_runs.epoch)
        self.parallel_runs.runs.speed[0] = self.speed * self._schedule.speed_factor
        return errors

    def model(self, weights: Floats, error: float, outcome: Outcome = "stopped") -> Perceptron:
        return layer_of(
            self.dataset, self.settings, weights, error, outcome, self.parallel_runs.epoch
        )

    def result(self, outcome: Outcome = "stopped") -> Result:
        return result_of_run(self.parallel_runs, 0, self.settings, self.curve, outcome)


def result_of_run(
    parallel_runs: "ParallelRuns",
    run: int,
    settings: Settings,
    curve: LearningCurve,
    outcome: Outcome,
) -> Result:
    dataset, runs, epochs = (
        parallel_runs.dataset,
        parallel_runs.runs,
        int(parallel_runs.runs.epochs[run]),
    )
    if parallel_runs.has_levelled(run) or outcome in ("reached", "diverged"):
        weights, error, kept = runs.weights[run], runs.error[run], epochs
    else:
        weights, kept = runs.kept_weights[run], int(runs.kept_epoch[run])
        error = runs.kept_error[run] if kept else parallel_runs.initial_error
    model = layer_of(dataset, settings, weights, error, outcome, epochs)
    return Result(
        dataset, model, curve, first_speed(dataset, settings), kept, parallel_runs.initial_weights
    )


def first_speed(dataset: Dataset, settings: Settings) -> float:
    return settings.speed or dataset.safe_speed / 2


def layer_of(
    dataset: Dataset,
    settings: Settings,
    weights: Floats,
    error: float,
    outcome: Outcome,
    epochs: int,
) -> Perceptron:
    f, inputs, targets = dataset.activation, dataset.inputs, dataset.targets
    return Perceptron(
        f.as_on_paper(weights),
        f,
        inputs,
        targets,
        dataset.origin,
        settings,
        outcome,
        epochs,
        float(error),
        decay=dataset.decay,
    )


def training(
    dataset: Dataset, settings: Settings, stop: Stop, on_stage: OnStage = ignore
) -> Iterator[Result]:
    if settings.exact:
        require_solvable(dataset)
    trainer = Trainer(dataset, settings, stop)
    while (outcome := trainer.outcome) is None:
        yield trainer.result()
        trainer.advance(settings.epoch_limit)
    result = trainer.result(outcome)
    certain = is_finished_exactly(dataset, settings)
    if outcome != "stopped" and (
        certain or is_last_resort(dataset, settings, result.model.weights)
    ):
        yield trainer.result()
        on_stage(Stage("solving", 0.0))
        try:
            solved = _finished_exactly(dataset, result, stop)
            if certain or outcome == "diverged" or accuracy(dataset, solved.model.weights) == 1:
                result = solved
        except StoppedError:
            result = trainer.result("stopped")
    yield score_test_rows(result)


def trial_run(dataset: Dataset, settings: Settings, stop: Stop) -> Iterator[Perceptron]:
    """Run the rule alone until E settles, to learn how low it gets. The last model is the end."""
    trainer = Trainer(dataset, replace(settings, linear_speed=False, exact=False), stop, True)
    while (outcome := trainer.outcome) is None:
        yield trainer.result().model
        trainer.advance(settings.epoch_limit)
    stop.check()
    yield trainer.result(outcome).model


def score_test_rows(result: Result) -> Result:
    """On its held-out rows, if it has any."""
    dataset, model = result.dataset, result.model
    if not len(dataset.test) or model.outcome == "diverged":
        return result
    return replace(result, test=evaluate_held_out(model, dataset.table, dataset.split.test))


def train_to_end(dataset: Dataset, settings: Settings, stop: Stop) -> Result:
    """The result of a run whose progress nobody watches."""
    for result in training(dataset, settings, stop):  # noqa: B007
        stop.check()
    return result


def final_model(dataset: Dataset, settings: Settings, stop: Stop) -> Perceptron:
    """The weights that a run ends with, near enough for a score and with no needless epochs."""
    if not is_finished_exactly(dataset, settings):
        return train_to_end(dataset, settings, stop).model
    solved = layer_of(
        dataset, settings, exact_weights(dataset, stop, ROUGH), math.nan, "settled", 0
    )
    return replace(solved, exact=True)


def _finished_exactly(dataset: Dataset, result: Result, stop: Stop) -> Result:
    model, settings = result.model, result.model.settings
    weights = exact_weights(dataset, stop)
    error = layer_error(dataset.train, weights, dataset.activation)
    outcome: Outcome = "epoch-limit" if model.outcome == "epoch-limit" else "settled"
    if error < (settings.epsilon or 0):
        outcome = "reached"
    exact = replace(model, weights=weights, error=error, outcome=outcome, exact=True)
    return replace(result, model=exact, by_rule=model)
