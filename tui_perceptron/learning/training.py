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
from .curve import Curve
from .exact import (
    brief_epochs,
    exact_weights,
    is_finished_exactly,
    is_last_resort,
    require_solvable,
)
from .logistic import ROUGH
from .sample import Sample
from .schedule import Schedule
from .weights import accuracy, layer_error

if TYPE_CHECKING:
    from .lanes import Lanes


@dataclass(frozen=True, eq=False)
class Result:
    """A run so far. Until it has ended, its model is the one that Stop would leave."""

    sample: Sample
    model: Perceptron
    curve: Curve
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
        return baseline_of(self.sample.targets, self.sample.truths)

    @property
    def findings(self) -> list[Finding]:
        own = [*filter(None, [self.unscored])]
        if self.sample.decay and self.model.settings.decay is None:
            own.append(Finding("decay_chosen", decay=self.sample.decay))
        if self.sample.rule_wins:
            own.append(Finding("rule_wins"))
        return [
            *filter(None, [self.improvement]),
            *self.sample.notes,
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
        self, sample: Sample, settings: Settings, stop: Stop, is_trial: bool = False
    ) -> None:
        """Only a trial may settle before a given Count generation has run out."""
        from .lanes import Lanes  # numba is slow to import

        self.sample = sample
        self.settings = settings
        self.speed = first_speed(sample, settings)
        self.lanes = Lanes(sample, settings, [self.speed], stop)
        self.curve = Curve()
        self._stop = stop
        self._brief = brief_epochs(sample, settings)
        self._limit = self._brief or settings.epoch_limit
        self._schedule = Schedule(sample, settings, self._limit, is_trial or not settings.epochs)

    @property
    def outcome(self) -> Outcome | None:
        if self._schedule.settled or self.lanes.epoch == self._brief:
            return self.lanes.outcome(0, "settled")
        if not len(self.lanes.active) or self.lanes.epoch == self.settings.epoch_limit:
            return self.lanes.outcome(0, "epoch-limit")
        return "stopped" if self._stop.requested else None

    def advance(self, until: int) -> Floats:
        """Run one round of epochs, to epoch `until` at most. Returns their (train, test) errors."""
        errors: Floats = self.lanes.advance(
            int(min(until, self._limit, self._schedule.next_review))
        )[0]
        self.curve = self.curve.extended(errors)
        self._schedule.record(errors[:, 0], self.lanes.epoch)
        self.lanes.runs.speed[0] = self.speed * self._schedule.speed_factor
        return errors

    def model(self, weights: Floats, error: float, outcome: Outcome = "stopped") -> Perceptron:
        return layer_of(self.sample, self.settings, weights, error, outcome, self.lanes.epoch)

    def result(self, outcome: Outcome = "stopped") -> Result:
        return lane_result(self.lanes, 0, self.settings, self.curve, outcome)


def lane_result(
    lanes: "Lanes", run: int, settings: Settings, curve: Curve, outcome: Outcome
) -> Result:
    sample, runs, epochs = lanes.sample, lanes.runs, int(lanes.runs.epochs[run])
    if lanes.has_levelled(run) or outcome in ("reached", "diverged"):
        weights, error, kept = runs.weights[run], runs.error[run], epochs
    else:
        weights, kept = runs.kept_weights[run], int(runs.kept_epoch[run])
        error = runs.kept_error[run] if kept else lanes.initial_error
    model = layer_of(sample, settings, weights, error, outcome, epochs)
    return Result(sample, model, curve, first_speed(sample, settings), kept, lanes.initial_weights)


def first_speed(sample: Sample, settings: Settings) -> float:
    return settings.speed or sample.safe_speed / 2


def layer_of(
    sample: Sample, settings: Settings, weights: Floats, error: float, outcome: Outcome, epochs: int
) -> Perceptron:
    f, inputs, targets = sample.activation, sample.inputs, sample.targets
    return Perceptron(
        f.as_on_paper(weights),
        f,
        inputs,
        targets,
        sample.origin,
        settings,
        outcome,
        epochs,
        float(error),
        decay=sample.decay,
    )


def training(
    sample: Sample, settings: Settings, stop: Stop, on_stage: OnStage = ignore
) -> Iterator[Result]:
    if settings.exact:
        require_solvable(sample)
    trainer = Trainer(sample, settings, stop)
    while (outcome := trainer.outcome) is None:
        yield trainer.result()
        trainer.advance(settings.epoch_limit)
    result = trainer.result(outcome)
    certain = is_finished_exactly(sample, settings)
    if outcome != "stopped" and (certain or is_last_resort(sample, settings, result.model.weights)):
        yield trainer.result()
        on_stage(Stage("solving", 0.0))
        try:
            solved = _finished_exactly(sample, result, stop)
            if certain or outcome == "diverged" or accuracy(sample, solved.model.weights) == 1:
                result = solved
        except StoppedError:
            result = trainer.result("stopped")
    yield tested(result)


def trial_run(sample: Sample, settings: Settings, stop: Stop) -> Iterator[Perceptron]:
    """Run the rule alone until E settles, to learn how low it gets. The last model is the end."""
    trainer = Trainer(sample, replace(settings, linear_speed=False, exact=False), stop, True)
    while (outcome := trainer.outcome) is None:
        yield trainer.result().model
        trainer.advance(settings.epoch_limit)
    stop.check()
    yield trainer.result(outcome).model


def tested(result: Result) -> Result:
    """On its held-out rows, if it has any."""
    sample, model = result.sample, result.model
    if not len(sample.test) or model.outcome == "diverged":
        return result
    return replace(result, test=evaluate_held_out(model, sample.table, sample.split.test))


def train_to_end(sample: Sample, settings: Settings, stop: Stop) -> Result:
    """The result of a run whose progress nobody watches."""
    for result in training(sample, settings, stop):  # noqa: B007
        stop.check()
    return result


def final_model(sample: Sample, settings: Settings, stop: Stop) -> Perceptron:
    """The weights that a run ends with, near enough for a score and with no needless epochs."""
    if not is_finished_exactly(sample, settings):
        return train_to_end(sample, settings, stop).model
    solved = layer_of(sample, settings, exact_weights(sample, stop, ROUGH), math.nan, "settled", 0)
    return replace(solved, exact=True)


def _finished_exactly(sample: Sample, result: Result, stop: Stop) -> Result:
    model, settings = result.model, result.model.settings
    weights = exact_weights(sample, stop)
    error = layer_error(sample.train, weights, sample.activation)
    outcome: Outcome = "epoch-limit" if model.outcome == "epoch-limit" else "settled"
    if error < (settings.epsilon or 0):
        outcome = "reached"
    exact = replace(model, weights=weights, error=error, outcome=outcome, exact=True)
    return replace(result, model=exact, by_rule=model)
