"""The app's work as it is stored. The records' fields are the format: changes need a migration."""

from dataclasses import asdict
from typing import Annotated, Literal

import msgspec
import numpy as np
from msgspec import Meta, Struct
from msgspec.structs import astuple

from ..base.findings import Finding, StoredFinding, Wording
from ..experiments.diagnosis import Diagnosis
from ..experiments.facts import Floor
from ..experiments.history import Run, Setup, SpeedCurve, Work
from ..experiments.sweep import SweepPoint
from ..learning.learning_curve import LearningCurve
from ..model.evaluation import Evaluation, WrongRow
from ..model.scores import ClassScore, NumberScore, Ranking
from ..options.option import pick_values
from ..options.reading import READING, Reading
from ..options.settings import SETTINGS, Settings
from ..table.roles import Roles
from .migrations import WORK_MIGRATIONS, Record, latest_version, migrate
from .model_record import StoredOutcome, model_from, record_of_model

# The app once showed, and so stored, the commands' words for these.
_WITHOUT_FLAGS = {
    " (--exact)": "",
    "--sheet chooses": "Alt+G chooses",
    "--decimal changes": "Alt+G changes",
    "--text keeps": "Alt+G can keep",
    "give --no-header": "press Alt+G",
    "give --header": "press Alt+G",
    "give --separator space": "press Alt+G",
}


class _NumberScoreRecord(Struct):
    rmse: float
    mae: float
    r2: float | None
    baseline: float | None = None
    spread: float | None = None
    beats_baseline: bool = True


class _RankingRecord(Struct):
    auc: float
    false_positives: tuple[float, ...]
    true_positives: tuple[float, ...]
    seconds: tuple[tuple[int, ...], ...]


class _ClassScoreRecord(Struct):
    accuracy: float
    labels: tuple[str, ...]
    confusion: tuple[tuple[int, ...], ...]
    log_loss: float | None = None
    ranking: _RankingRecord | None = None
    design_effect: Annotated[float, Meta(ge=1)] = 1.0
    design_effect_of_gain: Annotated[float, Meta(ge=1)] = 1.0


class _WrongRowRecord(Struct):
    line: int
    targets: tuple[str | float | None, ...]
    answers: tuple[str | float | None, ...]


class EvaluationRecord(Struct):
    """A stored test or cross-validation. The fields that version 1 lacked have defaults."""

    rows: int
    error: float
    numbers: dict[str, _NumberScoreRecord]
    classes: dict[str, _ClassScoreRecord]
    independent: bool
    notes: tuple[str, ...]
    rows_right: float | None = None
    rows_right_blindly: float | None = None
    worst: tuple[_WrongRowRecord, ...] = ()
    folds: int = 0
    by_class: bool = False
    in_time: bool = False
    trained_on: int | None = None
    split: str | None = None
    split_by: tuple[str, ...] = ()
    clusters: int = 0


class _RolesRecord(Struct):
    of_column: tuple[Literal["input", "target", "ignored", "group", "time"], ...]
    classes: frozenset[int]
    also_inputs: frozenset[int] = frozenset()


class _SetupRecord(Struct):
    data: str
    roles: _RolesRecord
    settings: Record


class _FloorRecord(Struct):
    error: float
    exact: bool


class _DiagnosisRecord(Struct):
    floor: _FloorRecord
    accuracy: float | None
    verdicts: dict[str, str]
    importance: dict[str, float] = {}
    term_importance: dict[str, float] = {}


class RunRecord(Struct):
    number: int
    model: Record
    """The model record has a version of its own."""
    curve: bytes
    setup: _SetupRecord | None
    command: str
    test: EvaluationRecord | None
    diagnosis: _DiagnosisRecord | None
    notes: tuple[str, ...]
    saved: bool
    validation: EvaluationRecord | None = None
    too_few_rows: bool = False
    initial_weights: list[list[float]] | None = None
    accuracy: float | None = None
    speed: float | None = None


class _PointRecord(Struct):
    speed: float
    outcome: StoredOutcome
    epochs: int
    error: float | None


class _CurveRecord(Struct):
    setup: _SetupRecord
    points: list[_PointRecord]
    safe_speed: float | None
    met_untrained: bool | None = None


class WorkRecord(Struct):
    version: int
    reading: Record
    names: tuple[str, ...]
    setup: _SetupRecord
    runs: list[RunRecord]
    chosen: int | None
    curves: list[_CurveRecord]
    marked: frozenset[int] = frozenset()


def record_of_work(work: Work, runs: list[RunRecord]) -> WorkRecord:
    version, setup = latest_version(WORK_MIGRATIONS), _record_of_setup(work.setup)
    curves = list(map(_record_of_curve, work.curves))
    return WorkRecord(
        version, asdict(work.reading), work.names, setup, runs, work.chosen, curves, work.marked
    )


def work_from(stored: Record) -> Work:
    """Rebuild the work from a record of any version up to the current one."""
    work = msgspec.convert(migrate(stored, WORK_MIGRATIONS), WorkRecord)
    reading, setup = Reading(**pick_values(READING, work.reading)), _setup_from(work.setup)
    runs, curves = tuple(map(_run_from, work.runs)), tuple(map(_curve_from, work.curves))
    return Work(reading, work.names, setup, runs, work.chosen, curves, work.marked)


def record_of_run(run: Run, words: Wording) -> RunRecord:
    return RunRecord(
        run.number,
        record_of_model(run.model),
        run.curve.points.astype("<f8").tobytes(),
        _record_of_setup(run.setup) if run.setup else None,
        run.command,
        record_of_evaluation(run.test, words),
        _record_of_diagnosis(run.diagnosis, words) if run.diagnosis else None,
        tuple(map(words, run.notes)),
        run.saved,
        record_of_evaluation(run.validation, words),
        run.too_few_rows,
        None if run.initial_weights is None else run.initial_weights.tolist(),
        run.accuracy,
        run.speed,
    )


def _run_from(run: RunRecord) -> Run:
    return Run(
        run.number,
        model_from(run.model),
        LearningCurve(np.frombuffer(run.curve, dtype="<f8").reshape(-1, 3)),
        _setup_from(run.setup) if run.setup else None,
        run.command,
        evaluation_from(run.test),
        _diagnosis_from(run.diagnosis) if run.diagnosis else None,
        notes_from(run.notes),
        run.saved,
        evaluation_from(run.validation),
        run.too_few_rows,
        None if run.initial_weights is None else np.array(run.initial_weights),
        run.accuracy,
        run.speed,
    )


def _record_of_setup(setup: Setup) -> _SetupRecord:
    roles = msgspec.convert(setup.roles, _RolesRecord, from_attributes=True)
    return _SetupRecord(setup.data, roles, asdict(setup.settings))


def _setup_from(setup: _SetupRecord) -> Setup:
    roles = Roles(*astuple(setup.roles))
    return Setup(setup.data, roles, Settings(**pick_values(SETTINGS, setup.settings)))


def _record_of_diagnosis(diagnosis: Diagnosis, words: Wording) -> _DiagnosisRecord:
    verdicts = {each.kind: words(each) for each in diagnosis.verdicts}
    floor = _FloorRecord(diagnosis.floor.error, diagnosis.floor.exact)
    return _DiagnosisRecord(
        floor, diagnosis.accuracy, verdicts, diagnosis.importance, diagnosis.term_importance
    )


def _diagnosis_from(diagnosis: _DiagnosisRecord) -> Diagnosis:
    verdicts = tuple(finding_from(kind, words) for kind, words in diagnosis.verdicts.items())
    floor = Floor(diagnosis.floor.error, diagnosis.floor.exact)
    return Diagnosis(
        floor, diagnosis.accuracy, verdicts, diagnosis.importance, diagnosis.term_importance
    )


def _record_of_curve(curve: SpeedCurve) -> _CurveRecord:
    points = [_PointRecord(p.speed, p.outcome, p.epochs, p.error) for p in curve.points]
    setup = _record_of_setup(curve.setup)
    return _CurveRecord(setup, points, curve.safe_speed, curve.met_untrained)


def _curve_from(curve: _CurveRecord) -> SpeedCurve:
    points = tuple(SweepPoint(p.speed, p.outcome, p.epochs, p.error) for p in curve.points)
    return SpeedCurve(_setup_from(curve.setup), points, curve.safe_speed, curve.met_untrained)


def record_of_evaluation(scored: Evaluation | None, words: Wording) -> EvaluationRecord | None:
    if scored is None:
        return None
    values = vars(scored) | {"notes": tuple(map(words, scored.notes))}
    return msgspec.convert(values, EvaluationRecord, from_attributes=True)


def evaluation_from(record: EvaluationRecord | None) -> Evaluation | None:
    if record is None:
        return None
    numbers = {name: NumberScore(*astuple(each)) for name, each in record.numbers.items()}
    classes = {name: _class_score_from(each) for name, each in record.classes.items()}
    return Evaluation(
        record.rows,
        record.error,
        numbers,
        classes,
        record.independent,
        notes_from(record.notes),
        record.rows_right,
        record.rows_right_blindly,
        tuple(WrongRow(*astuple(each)) for each in record.worst),
        record.folds,
        record.by_class,
        record.in_time,
        record.trained_on,
        record.split or (("time" if record.in_time else "random") if record.folds else None),
        record.split_by,
        record.clusters,
    )


def _class_score_from(each: _ClassScoreRecord) -> ClassScore:
    ranking = Ranking(*astuple(each.ranking)) if each.ranking else None
    return ClassScore(
        each.accuracy,
        each.labels,
        each.confusion,
        each.log_loss,
        ranking,
        each.design_effect,
        each.design_effect_of_gain,
    )


def notes_from(notes: tuple[str, ...]) -> tuple[Finding, ...]:
    return tuple(finding_from("note", words) for words in notes)


def finding_from(kind: str, words: str) -> Finding:
    """Restore a finding. It is stored as the words shown, so that kinds and facts may change."""
    for old, new in _WITHOUT_FLAGS.items():
        words = words.replace(old, new)
    return StoredFinding(kind, words=words)
