"""One training run, as a generator of progress that ends with the result."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from ..base.arrays import Floats
from ..base.findings import Finding
from ..base.stop import Stop, StoppedError
from ..model.evaluation import Evaluation, evaluate_held_out
from ..model.matching import Origin
from ..model.perceptron import Outcome, Perceptron
from ..options.settings import Settings
from ..table.roles import column_names
from .curve import Curve
from .exact import exact_weights, require_solvable
from .sample import Sample
from .schedule import Schedule
from .weights import layer_error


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
    by_rule: Perceptron | None = None
    """Where the rule had got to, if the exact solution then took its place."""
    test: Evaluation | None = None

    @property
    def findings(self) -> list[Finding]:
        kept = self.kept_epoch not in (0, self.model.epochs) and not self.model.exact
        best = [Finding("best_epoch", epoch=self.kept_epoch)]
        # Only a given speed can be followed by hand, so only there does the epoch matter.
        by_hand = kept and self.model.settings.speed is not None
        return [*self.sample.notes, *(self.test.notes if self.test else ()), *best * by_hand]

    @property
    def missed(self) -> bool:
        """Whether it diverged, or fell short of an Epsilon that the user gave."""
        outcome = self.model.outcome
        return outcome == "diverged" or (bool(self.model.settings.epsilon) and outcome != "reached")


class Trainer:
    """A run that can be advanced to any epoch."""

    def __init__(self, sample: Sample, settings: Settings, stop: Stop) -> None:
        from .lanes import Lanes  # numba is slow to import

        self.sample = sample
        self.settings = settings
        self.speed = settings.speed or sample.safe_speed / 2
        self.lanes = Lanes(sample, settings, [self.speed], stop)
        self.curve = Curve()
        self._stop = stop
        self._schedule = Schedule(sample, settings)
        names = tuple(column_names(sample.table, sample.roles))
        table = sample.table
        self._origin = Origin(table.name, names, table.named, len(sample.train), sample.sketch)

    @property
    def outcome(self) -> Outcome | None:
        if self._schedule.settled:
            return self.lanes.outcome(0, "settled")
        if not len(self.lanes.active) or self.lanes.epoch == self.settings.epoch_limit:
            return self.lanes.outcome(0, "epoch-limit")
        return "stopped" if self._stop.requested else None

    def advance(self, until: int) -> None:
        """Run one round of epochs, to epoch `until` at most."""
        errors = self.lanes.advance(int(min(until, self._schedule.next_review)))[0]
        self.curve = self.curve.extended(errors)
        self._schedule.record(errors[:, 0], self.lanes.epoch)
        self.lanes.runs.speed[0] = self.speed * self._schedule.speed_factor

    def model(self, weights: Floats, error: float, outcome: Outcome = "stopped") -> Perceptron:
        sample = self.sample
        return Perceptron(
            sample.activation.as_on_paper(weights),
            sample.activation,
            sample.inputs,
            sample.targets,
            self._origin,
            self.settings,
            outcome,
            self.lanes.epoch,
            float(error),
        )

    def result(self, outcome: Outcome = "stopped") -> Result:
        lanes, runs = self.lanes, self.lanes.runs
        # A fixed speed that runs its course ends where a calculation by hand would.
        by_hand = outcome == "epoch-limit" and self.settings.speed is not None
        if by_hand or outcome in ("reached", "diverged"):
            weights, error, epoch = runs.weights[0], lanes.errors[0], lanes.epoch
        else:
            weights, epoch = runs.best_weights[0], int(runs.best_epoch[0])
            error = runs.best_error[0] if epoch else lanes.initial_error
        return Result(
            self.sample, self.model(weights, error, outcome), self.curve, self.speed, epoch
        )


def training(sample: Sample, settings: Settings, stop: Stop) -> Iterator[Result]:
    if settings.exact:
        require_solvable(sample)
    trainer = Trainer(sample, settings, stop)
    while (outcome := trainer.outcome) is None:
        yield trainer.result()
        trainer.advance(settings.epoch_limit)
    result = trainer.result(outcome)
    if outcome != "stopped" and (settings.exact or (settings.exact is None and settings.automatic)):
        try:
            result = _finished_exactly(sample, result, stop)
        except StoppedError:
            result = trainer.result("stopped")
    test = None
    if len(sample.test) and result.model.outcome != "diverged":
        test = evaluate_held_out(result.model, sample.table, sample.split)
    yield replace(result, test=test)


def train_to_end(sample: Sample, settings: Settings, stop: Stop) -> Result:
    """The result of a run whose progress nobody watches."""
    for result in training(sample, settings, stop):  # noqa: B007
        stop.check()
    return result


def _finished_exactly(sample: Sample, result: Result, stop: Stop) -> Result:
    model, settings = result.model, result.model.settings
    weights = exact_weights(sample, model, stop)
    if weights is None:
        return result
    error = layer_error(sample.train, weights, sample.activation)
    outcome: Outcome = "epoch-limit" if model.outcome == "epoch-limit" else "settled"
    if error < (settings.epsilon or 0):
        outcome = "reached"
    exact = replace(model, weights=weights, error=error, outcome=outcome, exact=True)
    return replace(result, model=exact, by_rule=model)
