"""What training, sweeping and comparing give back."""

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
from ..model.equation import Equation, equations
from ..model.evaluation import Evaluation
from ..model.perceptron import Outcome
from ..report.wording import FOR_PYTHON
from .errors import in_words
from .model import Model

_Shown = TypeVar("_Shown")


class TrainingResult(Result):
    model: Model

    @property
    def notes(self) -> list[str]:
        return list(map(FOR_PYTHON.words, self.findings))

    @cached_property
    def verdicts(self) -> dict[str, str]:
        """The words of each, by its name in the manual."""
        found = () if self.model.outcome == "stopped" else diagnose(self, Stop()).verdicts
        return {verdict.kind: FOR_PYTHON.words(verdict) for verdict in found}

    @property
    def derived(self) -> list[str]:
        """The expressions of its derived inputs."""
        return list(self.model.settings.expressions)

    @property
    def importance(self) -> dict[str, float]:
        return Facts(self, Stop()).importance

    @property
    def equation(self) -> dict[str, Equation]:
        """By neuron."""
        with in_words():
            self.model.require_not_diverged()
        return {each.name: each for each in equations(self.model)}


class SweepResult(Sweep):
    @property
    def notes(self) -> tuple[str, ...]:
        return tuple(map(FOR_PYTHON.words, self.findings))


@dataclass(frozen=True, eq=False)
class ComparedRun:
    """As in the JSON of `compare`."""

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


def shown_result(result: Result) -> TrainingResult:
    return recast(
        TrainingResult,
        result,
        model=recast(Model, result.model),
        plain=result.plain and shown_result(result.plain),
    )


def recast(kind: Callable[..., _Shown], made: Any, **changes: Any) -> _Shown:
    return kind(**{each.name: getattr(made, each.name) for each in fields(made)} | changes)
