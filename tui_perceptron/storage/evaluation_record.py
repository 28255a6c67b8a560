"""A test or a cross-validation as it is stored. What version 1 lacked has a default."""

import msgspec
from msgspec import Struct
from msgspec.structs import astuple

from ..base.findings import Wording
from ..model.evaluation import Evaluation, WrongRow
from ..model.scores import ClassScore, NumberScore, Ranking
from .stored_words import notes_from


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


class _WrongRowRecord(Struct):
    line: int
    targets: tuple[str | float | None, ...]
    answers: tuple[str | float | None, ...]


class EvaluationRecord(Struct):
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
    )


def _class_score_from(each: _ClassScoreRecord) -> ClassScore:
    ranking = Ranking(*astuple(each.ranking)) if each.ranking else None
    return ClassScore(each.accuracy, each.labels, each.confusion, each.log_loss, ranking)
