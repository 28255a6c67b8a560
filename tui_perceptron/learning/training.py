"""One training run: the rule's epochs, then the exact finish if it has one, then its test."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from ..base.arrays import Floats
from ..base.findings import Finding
from ..base.stop import OnStage, Stage, Stop, StoppedError, ignore
from ..model.evaluation import Evaluation, Score, baseline_of, evaluate_held_out
from ..model.matching import Origin
from ..model.perceptron import Outcome, Perceptron
from ..options.settings import Settings
from .dataset import Dataset
from .exact import exact_weights, plan_finish
from .learning_curve import LearningCurve
from .schedule import Schedule
from .solver import ROUGH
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
    """The speed (learning rate) that it began with."""
    initial_weights: Floats
    by_rule: Perceptron | None = None
    """The model that the rule had reached, if the exact solution then took its place."""
    test: Evaluation | None = None
    validation: Evaluation | None = None
    unscored: Finding | None = None
    """Why there is no cross-validation, if there was to be one."""
    too_few_rows: bool = False
    """Whether the reason is that the table has too few rows."""
    plain: "Result | None" = None
    """The run that Improve started from, if this is a better one that it found."""
    improvement: Finding | None = None
    """What came of Improve."""

    @property
    def baseline(self) -> Score:
        """The score of the mean or the commonest class on the training rows."""
        return baseline_of(self.dataset.target_recipe, self.dataset.y_true)

    @property
    def findings(self) -> list[Finding]:
        own = [*filter(None, [self.unscored])]
        settings = self.model.settings
        if not settings.improve and (settings.pairs is not None or settings.without_term):
            own.append(Finding("needs_improve"))
        if self.dataset.decay and settings.decay is None and not settings.improve:
            own.append(Finding("decay_chosen", decay=self.dataset.decay))
        if self.dataset.keeps_rule_weights:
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
    """One run of the rule under its speed schedule, which can be advanced to any epoch."""

    def __init__(
        self, dataset: Dataset, settings: Settings, stop: Stop, is_trial: bool = False
    ) -> None:
        """Only a trial may stop at convergence before a given `settings.epochs` have run out."""
        from .parallel_runs import ParallelRuns  # numba is slow to import

        self.settings = settings
        self.finish = plan_finish(dataset, settings)
        self.speed = initial_speed(dataset, settings)
        self.runs = ParallelRuns(dataset, settings, [self.speed], stop)
        self.curve = LearningCurve()
        self._stop = stop
        self._limit = self.finish.max_epochs or settings.epoch_limit
        self._schedule = Schedule(dataset, settings, self._limit, is_trial or not settings.epochs)

    @property
    def outcome(self) -> Outcome | None:
        """How the run has ended, or None while it goes on."""
        if self._schedule.converged or self.runs.epoch == self.finish.max_epochs:
            return self.runs.outcome(0, "settled")
        if not len(self.runs.active) or self.runs.epoch == self.settings.epoch_limit:
            return self.runs.outcome(0, "epoch-limit")
        return "stopped" if self._stop.requested else None

    def advance(self, until: int) -> Floats:
        """Run one round of epochs, to epoch `until` at most, and return their (train, test) E."""
        until = int(min(until, self._limit, self._schedule.next_review))
        errors: Floats = self.runs.advance(until)[0]
        self.curve = self.curve.append(errors)
        self._schedule.record(errors[:, 0], self.runs.epoch)
        self.runs.state.speed[0] = self.speed * self._schedule.speed_factor
        return errors

    def result(self, outcome: Outcome = "stopped") -> Result:
        return result_of_run(self.runs, 0, self.settings, self.curve, outcome)


def result_of_run(
    runs: "ParallelRuns", run: int, settings: Settings, curve: LearningCurve, outcome: Outcome
) -> Result:
    dataset, state = runs.dataset, runs.state
    if runs.has_plateaued(run) or outcome in ("reached", "diverged"):
        weights, error = state.weights[run], state.error[run]
    else:
        weights = state.kept_weights[run]
        error = state.kept_error[run] if state.epochs[run] else runs.initial_error
    model = build_model(dataset, settings, weights, error, outcome, int(state.epochs[run]))
    return Result(dataset, model, curve, initial_speed(dataset, settings), runs.initial_weights)


def initial_speed(dataset: Dataset, settings: Settings) -> float:
    return settings.speed or dataset.safe_speed / 2


def build_model(
    dataset: Dataset,
    settings: Settings,
    weights: Floats,
    error: float,
    outcome: Outcome,
    epochs: int,
    origin: Origin | None = None,
) -> Perceptron:
    return Perceptron(
        dataset.activation.as_on_paper(weights),
        dataset.activation,
        dataset.input_recipe,
        dataset.target_recipe,
        origin or dataset.origin,
        settings,
        outcome,
        epochs,
        float(error),
        decay=dataset.decay,
    )


def train_with_progress(
    dataset: Dataset, settings: Settings, stop: Stop, on_stage: OnStage = ignore
) -> Iterator[Result]:
    """Yield the run so far after each round of epochs, and last the finished run."""
    trainer = Trainer(dataset, settings, stop)
    while (outcome := trainer.outcome) is None:
        yield trainer.result()
        trainer.advance(settings.epoch_limit)
    result, source = trainer.result(outcome), trainer.finish.weights_from
    if source == "solver_if_separating" and accuracy(dataset, result.model.weights) == 1:
        source = "rule"
    if source != "rule" and outcome != "stopped":
        yield trainer.result()
        on_stage(Stage("solving", 0.0))
        try:
            solved = _finish_exactly(result, stop)
            is_certain = source == "solver" or outcome == "diverged"
            if is_certain or accuracy(dataset, solved.model.weights) == 1:
                result = solved
        except StoppedError:
            result = trainer.result("stopped")
    yield score_test_rows(result)


def train_to_end(dataset: Dataset, settings: Settings, stop: Stop) -> Result:
    """Return the result of a run whose progress nobody watches."""
    for result in train_with_progress(dataset, settings, stop):  # noqa: B007
        stop.check()
    return result


def trial_run(dataset: Dataset, settings: Settings, stop: Stop) -> Iterator[Perceptron]:
    """Run the rule alone until E converges, to learn how low it gets. The last model is the end."""
    trainer = Trainer(dataset, replace(settings, linear_speed=False, exact=False), stop, True)
    while (outcome := trainer.outcome) is None:
        yield trainer.result().model
        trainer.advance(settings.epoch_limit)
    stop.check()
    yield trainer.result(outcome).model


def fit_for_scoring(dataset: Dataset, settings: Settings, origin: Origin, stop: Stop) -> Perceptron:
    """Return nearly the model that a run ends with, skipping epochs that the solver would undo.

    Such a model is never stored, so it takes an `origin` and spares the pass that makes its own.
    """
    if plan_finish(dataset, settings).weights_from != "solver":
        return train_to_end(dataset, settings, stop).model
    weights = exact_weights(dataset, stop, ROUGH)
    model = build_model(dataset, settings, weights, math.nan, "settled", 0, origin)
    return replace(model, exact=True)


def score_test_rows(result: Result) -> Result:
    """Add the evaluation on the run's test rows, if it has any."""
    dataset, model = result.dataset, result.model
    if not len(dataset.test) or model.outcome == "diverged":
        return result
    return replace(result, test=evaluate_held_out(model, dataset.table, dataset.split))


def _finish_exactly(result: Result, stop: Stop) -> Result:
    dataset, model = result.dataset, result.model
    weights = exact_weights(dataset, stop)
    error = layer_error(dataset.train, weights, dataset.activation)
    outcome: Outcome = "epoch-limit" if model.outcome == "epoch-limit" else "settled"
    if error < (model.settings.epsilon or 0):
        outcome = "reached"
    exact = replace(model, weights=weights, error=error, outcome=outcome, exact=True)
    return replace(result, model=exact, by_rule=model)
