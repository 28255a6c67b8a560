"""The app's work as it is stored. These names are the format: to change one takes a migration.

Findings are stored as the words that were shown, so that their kinds and facts may change freely.
"""

from dataclasses import asdict
from typing import Literal

import msgspec
import numpy as np
from msgspec import Struct

from ..base.findings import Finding, Recalled, Wording
from ..experiments.diagnosis import Diagnosis
from ..experiments.facts import Floor
from ..experiments.history import Run, Setup, SpeedCurve, Work
from ..experiments.sweep import Point
from ..learning.curve import Curve
from ..model.evaluation import ClassScore, Evaluation, NumberScore
from ..options.option import only_for
from ..options.reading import READING, Reading
from ..options.settings import SETTINGS, Settings
from ..table.roles import Roles
from .migrations import WORK_MIGRATIONS, Record, latest_version, migrated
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


class _RolesRecord(Struct):
    of_column: tuple[Literal["input", "target", "ignored"], ...]
    classes: frozenset[int]


class _SetupRecord(Struct):
    data: str
    roles: _RolesRecord
    settings: Record


class _NumberScoreRecord(Struct):
    rmse: float
    mae: float
    r2: float | None


class _ClassScoreRecord(Struct):
    accuracy: float
    labels: tuple[str, ...]
    confusion: tuple[tuple[int, ...], ...]


class _TestRecord(Struct):
    rows: int
    error: float
    numbers: dict[str, _NumberScoreRecord]
    classes: dict[str, _ClassScoreRecord]
    independent: bool
    notes: tuple[str, ...]
    rows_right: float | None = None


class _FloorRecord(Struct):
    error: float
    exact: bool


class _DiagnosisRecord(Struct):
    floor: _FloorRecord
    accuracy: float | None
    verdicts: dict[str, str]


class RunRecord(Struct):
    number: int
    model: Record
    """With a version of its own."""
    curve: bytes
    setup: _SetupRecord | None
    command: str
    test: _TestRecord | None
    diagnosis: _DiagnosisRecord | None
    notes: tuple[str, ...]
    saved: bool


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


def record_of_work(work: Work, runs: list[RunRecord]) -> WorkRecord:
    version, setup = latest_version(WORK_MIGRATIONS), _record_of_setup(work.setup)
    curves = list(map(_record_of_curve, work.curves))
    return WorkRecord(version, asdict(work.reading), work.names, setup, runs, work.chosen, curves)


def work_from(stored: Record) -> Work:
    """Of any version up to today's."""
    work = msgspec.convert(migrated(stored, WORK_MIGRATIONS), WorkRecord)
    reading, setup = Reading(**only_for(READING, work.reading)), _setup_from(work.setup)
    runs, curves = tuple(map(_run_from, work.runs)), tuple(map(_curve_from, work.curves))
    return Work(reading, work.names, setup, runs, work.chosen, curves)


def record_of_run(run: Run, words: Wording) -> RunRecord:
    return RunRecord(
        run.number,
        record_of_model(run.model),
        run.curve.points.astype("<f8").tobytes(),
        _record_of_setup(run.setup) if run.setup else None,
        run.command,
        _record_of_test(run.test, words) if run.test else None,
        _record_of_diagnosis(run.diagnosis, words) if run.diagnosis else None,
        tuple(map(words, run.notes)),
        run.saved,
    )


def _run_from(run: RunRecord) -> Run:
    return Run(
        run.number,
        model_from(run.model),
        Curve(np.frombuffer(run.curve, dtype="<f8").reshape(-1, 3)),
        _setup_from(run.setup) if run.setup else None,
        run.command,
        _test_from(run.test) if run.test else None,
        _diagnosis_from(run.diagnosis) if run.diagnosis else None,
        _notes_from(run.notes),
        run.saved,
    )


def _record_of_setup(setup: Setup) -> _SetupRecord:
    roles = _RolesRecord(setup.roles.of_column, setup.roles.classes)
    return _SetupRecord(setup.data, roles, asdict(setup.settings))


def _setup_from(setup: _SetupRecord) -> Setup:
    roles = Roles(setup.roles.of_column, setup.roles.classes)
    return Setup(setup.data, roles, Settings(**only_for(SETTINGS, setup.settings)))


def _record_of_test(test: Evaluation, words: Wording) -> _TestRecord:
    return _TestRecord(
        test.rows,
        test.error,
        {name: _NumberScoreRecord(s.rmse, s.mae, s.r2) for name, s in test.numbers.items()},
        {n: _ClassScoreRecord(s.accuracy, s.labels, s.confusion) for n, s in test.classes.items()},
        test.independent,
        tuple(map(words, test.notes)),
        test.rows_right,
    )


def _test_from(test: _TestRecord) -> Evaluation:
    return Evaluation(
        test.rows,
        test.error,
        {name: NumberScore(s.rmse, s.mae, s.r2) for name, s in test.numbers.items()},
        {name: ClassScore(s.accuracy, s.labels, s.confusion) for name, s in test.classes.items()},
        test.independent,
        _notes_from(test.notes),
        test.rows_right,
    )


def _record_of_diagnosis(found: Diagnosis, words: Wording) -> _DiagnosisRecord:
    verdicts = {each.kind: words(each) for each in found.verdicts}
    return _DiagnosisRecord(
        _FloorRecord(found.floor.error, found.floor.exact), found.accuracy, verdicts
    )


def _diagnosis_from(found: _DiagnosisRecord) -> Diagnosis:
    verdicts = tuple(_recalled(kind, words) for kind, words in found.verdicts.items())
    return Diagnosis(Floor(found.floor.error, found.floor.exact), found.accuracy, verdicts)


def _record_of_curve(curve: SpeedCurve) -> _CurveRecord:
    points = [_PointRecord(p.speed, p.outcome, p.epochs, p.error) for p in curve.points]
    setup = _record_of_setup(curve.setup)
    return _CurveRecord(setup, points, curve.safe_speed, curve.met_untrained)


def _curve_from(curve: _CurveRecord) -> SpeedCurve:
    points = tuple(Point(p.speed, p.outcome, p.epochs, p.error) for p in curve.points)
    return SpeedCurve(_setup_from(curve.setup), points, curve.safe_speed, curve.met_untrained)


def _notes_from(notes: tuple[str, ...]) -> tuple[Finding, ...]:
    return tuple(_recalled("note", words) for words in notes)


def _recalled(kind: str, words: str) -> Finding:
    for old, new in _WITHOUT_FLAGS.items():
        words = words.replace(old, new)
    return Recalled(kind, words=words)
