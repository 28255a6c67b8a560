"""The results of training, sweeping and comparing."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, TypeVar

from numpy.typing import NDArray

from ..base.arrays import Floats
from ..base.stop import Stop
from ..experiments.diagnosis import diagnose
from ..experiments.facts import Facts
from ..experiments.sweep import Sweep
from ..learning.training import Result
from ..model.equation import Equation, TermSummary, equations, terms_of
from ..model.evaluation import Evaluation
from ..model.perceptron import Outcome
from ..report.wording import FOR_PYTHON
from .errors import format_errors
from .model import Model

_Public = TypeVar("_Public")


class TrainingResult(Result):
    model: Model

    @property
    def notes(self) -> list[str]:
        return list(map(FOR_PYTHON.words, self.findings))

    @cached_property
    def verdicts(self) -> dict[str, str]:
        """The text of each verdict, by its name in the manual."""
        verdicts = () if self.model.outcome == "stopped" else diagnose(self, Stop()).verdicts
        return {verdict.kind: FOR_PYTHON.words(verdict) for verdict in verdicts}

    @property
    def derived(self) -> list[str]:
        """The expressions of the model's derived inputs."""
        return list(self.model.settings.derive)

    @property
    def importance(self) -> dict[str, float]:
        return Facts(self, Stop()).importance

    @property
    def terms(self) -> list[TermSummary]:
        """The model's terms, with the most important first."""
        return terms_of(self.model, Facts(self, Stop()).term_importance)

    @property
    def equation(self) -> dict[str, Equation]:
        """The equation of each neuron, by its name."""
        with format_errors():
            self.model.require_not_diverged()
        return {each.name: each for each in equations(self.model)}


class SweepResult(Sweep):
    @property
    def notes(self) -> tuple[str, ...]:
        return tuple(map(FOR_PYTHON.words, self.findings))


@dataclass(frozen=True, eq=False)
class ComparedRun:
    """One run of a comparison, with the fields that the JSON of `compare` has."""

    value: Any
    outcome: Outcome
    epochs: int
    error: float
    accuracy: float | None
    initial_weights: Floats | None
    weights: Floats
    validation: Evaluation | None
    test: Evaluation | None
    predictions: NDArray[Any] | None
    model: Model


@dataclass(frozen=True, eq=False)
class ComparisonResult:
    runs: list[ComparedRun]
    conclusions: list[str]
    notes: list[str]


def public_result(result: Result) -> TrainingResult:
    plain = result.plain and public_result(result.plain)
    return recast(TrainingResult, result, model=recast(Model, result.model), plain=plain)


def recast(cls: Callable[..., _Public], instance: Any, **changes: Any) -> _Public:
    return cls(**{each.name: getattr(instance, each.name) for each in fields(instance)} | changes)
