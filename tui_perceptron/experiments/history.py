"""What is remembered of runs, without the rows that they ran on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..base.arrays import Floats
from ..base.findings import Finding
from ..learning.learning_curve import LearningCurve
from ..learning.training import Result
from ..model.evaluation import Evaluation
from ..model.perceptron import Perceptron
from ..options.reading import Reading
from ..options.settings import Settings
from ..table.roles import Roles
from .diagnosis import Diagnosis
from .sweep import SweepPoint, best_point

COMMON_E = "E on -1..1"


@dataclass(frozen=True)
class Setup:
    """The data, roles and settings, which between them decide a run."""

    data: str
    """The table's fingerprint."""
    roles: Roles
    settings: Settings

    def at_any_speed(self) -> "Setup":
        return replace(self, settings=replace(self.settings, speed=None, exact=None))


@dataclass(frozen=True, eq=False)
class Run:
    number: int
    model: Perceptron
    curve: LearningCurve
    setup: Setup | None = None
    """What decided the run, or None for a model that was opened from a file."""
    command: str = ""
    test: Evaluation | None = None
    diagnosis: Diagnosis | None = None
    notes: tuple[Finding, ...] = ()
    saved: bool = False
    validation: Evaluation | None = None
    too_few_rows: bool = False
    """Whether the table had too few rows for a cross-validation."""
    initial_weights: Floats | None = None
    accuracy: float | None = None
    """The accuracy on the training rows, where it is known before the diagnosis."""
    speed: float | None = None
    """The speed that it began with."""

    @property
    def settings(self) -> Settings:
        """The settings as they were asked for."""
        return self.setup.settings if self.setup else self.model.settings

    @property
    def term_importance(self) -> dict[str, float]:
        return self.diagnosis.term_importance if self.diagnosis else {}

    @property
    def training_accuracy(self) -> float | None:
        return self.diagnosis.accuracy if self.diagnosis else self.accuracy


def run_of(result: Result, number: int, setup: Setup, command: str) -> Run:
    return Run(
        number,
        result.model,
        result.curve,
        setup,
        command,
        result.test,
        notes=tuple(result.findings),
        validation=result.validation,
        too_few_rows=result.too_few_rows,
        initial_weights=result.initial_weights,
        speed=result.speed,
    )


@dataclass(frozen=True)
class SpeedCurve:
    """The points of runs that differ in speed alone."""

    setup: Setup
    points: tuple[SweepPoint, ...]
    safe_speed: float | None
    met_untrained: bool | None = None
    """Whether its latest sweep's Epsilon was met untrained, or None if it has had no sweep."""

    @property
    def best(self) -> SweepPoint | None:
        return None if self.met_untrained else best_point(self.points, self.setup.settings)

    def merge(self, newer: "SpeedCurve") -> "SpeedCurve":
        finished = {point.speed: point for point in self.points if point.outcome != "stopped"}
        by_speed = {point.speed: point for point in newer.points}
        for speed, point in finished.items():
            if speed not in by_speed or by_speed[speed].outcome == "stopped":
                by_speed[speed] = point
        points = tuple(point for _, point in sorted(by_speed.items()))
        met = self.met_untrained if newer.met_untrained is None else newer.met_untrained
        return replace(newer, points=points, met_untrained=met)


@dataclass(frozen=True)
class Work:
    """The runs and settings that the app keeps for one table."""

    reading: Reading
    names: tuple[str, ...]
    setup: Setup
    runs: tuple[Run, ...]
    chosen: int | None
    curves: tuple[SpeedCurve, ...]
    marked: frozenset[int] = frozenset()


def scales_differ(runs: Sequence[Run]) -> bool:
    """Tell whether the runs scale their targets differently, so that only `COMMON_E` compares."""
    return len({round(run.model.to_common_scale, 9) for run in runs}) > 1
