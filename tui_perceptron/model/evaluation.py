"""How right a model's answers to a table are."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..base.arrays import Floats, Indices, blocks
from ..base.errors import refusal
from ..base.findings import Finding
from ..table.row_filter import rows_of_class
from ..table.split import Split, emptiest, lacking_note
from ..table.splitters import Splitter
from ..table.table import Table
from ..table.targets import TargetRecipe
from ..table.variable import Label
from .matched import MatchedTable, match_table
from .matching import input_notes, label_notes, require_compatible
from .overlap import KEPT, overlap
from .perceptron import Perceptron, decode_answer
from .predictions import Predictions, predict_held_out, predict_rows
from .scores import (
    ClassScore,
    NumberScore,
    class_score,
    log_losses,
    number_score,
    ranking_of,
    standard_error,
)

WORST_ROWS = 5


@dataclass(frozen=True)
class Score:
    """The headline figures, in the user's own units."""

    accuracy: float | None
    """The share of rows with every class target right; None if there is no such target."""
    rmse: dict[str, float]


@dataclass(frozen=True)
class WrongRow:
    line: int
    targets: tuple[Label | None, ...]
    answers: tuple[Label | None, ...]


@dataclass(frozen=True)
class Evaluation:
    rows: int
    error: float
    numbers: dict[str, NumberScore]
    classes: dict[str, ClassScore]
    independent: bool
    """Whether the rows are new to the model. If it was trained on them, this is no test."""
    notes: tuple[Finding, ...]
    rows_right: float | None = None
    """The share of rows with every class target right. Kept work may lack it and what follows."""
    rows_right_blindly: float | None = None
    worst: tuple[WrongRow, ...] = ()
    folds: int = 0
    """The number of folds, if it is a cross-validation."""
    by_class: bool = False
    """Whether classes are judged by their mean recall, and not by accuracy."""
    in_time: bool = False
    """Whether its rows are those of a series."""
    trained_on: int | None = None
    """How many of its rows the model has seen, if that was looked into. Of many it is a guess."""
    split: str | None = None
    """How its rows were held out, as the setting Split says it. It is None for other rows."""
    split_by: tuple[str, ...] = ()
    """The columns of the groups or the time that they were held out by."""
    clusters: int = 0
    """The number of groups or stretches that its standard errors count, if not its rows."""

    @property
    def accuracy(self) -> float | None:
        if len(self.classes) == 1:
            return next(iter(self.classes.values())).accuracy
        return self.rows_right

    @property
    def rmse(self) -> dict[str, float]:
        return {name: score.rmse for name, score in self.numbers.items()}

    @property
    def sole_class(self) -> ClassScore | None:
        return next(iter(self.classes.values())) if len(self.classes) == 1 else None

    @property
    def auc(self) -> float | None:
        ranking = self.sole_class.ranking if self.sole_class else None
        return ranking.auc if ranking else None

    @property
    def log_loss(self) -> float | None:
        losses = [score.log_loss for score in self.classes.values() if score.log_loss is not None]
        return sum(losses) if losses else None

    @property
    def spread(self) -> Score:
        """The standard errors of `accuracy` and `rmse`."""
        rmse = {name: it.spread for name, it in self.numbers.items() if it.spread is not None}
        rows = self.rows / max((it.design_effect for it in self.classes.values()), default=1)
        return Score(None if self.accuracy is None else standard_error(self.accuracy, rows), rmse)

    @property
    def baseline(self) -> Score:
        """The score of always answering these rows' commonest class, or their mean."""
        rmse = {name: it.baseline for name, it in self.numbers.items() if it.baseline is not None}
        return Score(self.sole_class.baseline if self.sole_class else self.rows_right_blindly, rmse)

    @property
    def unlearnt(self) -> list[str]:
        """The targets on which it is not clearly better than the baseline."""
        beats = {name: it.beats_baseline for name, it in self.numbers.items()}
        beats |= {name: it.beats_baseline(self.by_class) for name, it in self.classes.items()}
        return [name for name, better in beats.items() if not better]

    def at_threshold(self, threshold: float, by_class: bool) -> "Evaluation | None":
        """Score again at another threshold, or return None if that would need the rows."""
        if not (self.sole_class and self.sole_class.ranking):
            return None
        classes = {name: score.at_threshold(threshold) for name, score in self.classes.items()}
        notes = tuple(note for note in self.notes if note.kind != "test_no_better")
        return replace(self, classes=classes, notes=notes, worst=(), by_class=by_class)


def evaluate_table(matched: MatchedTable) -> Evaluation:
    """Evaluate on every usable row of a table, which may or may not be new to the model."""
    model, table = matched.model, matched.table
    for target in model.targets.variables:
        require_compatible(table, target, matched.targets[target.name])
    (rows, lacking), omitted = matched.scorable_rows(), np.zeros(len(table), dtype=bool)
    classes = [matched.targets[each.name] for each in model.targets.variables if each.labels]
    for label in model.settings.without_class:
        omitted |= rows_of_class(classes, label, len(table))
    if omitted.all():
        raise refusal("no_rows_left")
    rows = rows[~omitted[rows]]
    if not len(rows):
        name = emptiest(matched.used_columns).name
        raise refusal("no_row_to_test", table=table.name, column=name)
    scaled = (
        np.hstack(
            [
                model.inputs.encode(matched.inputs, rows[block]),
                model.targets.encode(matched.targets, rows[block]),
            ]
        )
        for block in blocks(len(rows), model.inputs.width)
    )
    trained_on, covered = overlap(model.origin.sketch, model.origin.rows, scaled)
    # Tables of few distinct values repeat rows by chance, so a small overlap is only noted.
    independent = trained_on < 0.5 and covered < 0.95
    notes = [
        *table.notes,
        *(matched.timeline.notes if matched.timeline else ()),
        *lacking_note(table, lacking),
    ]
    if omitted.any():
        notes.append(Finding("omitted", rows=int(omitted.sum())))
    if trained_on:
        share = round(trained_on, 2) or 0.01
        notes.append(Finding("trained_on_rows", share=share, all=trained_on == 1))
    seen = round(trained_on * len(rows))
    if covered == 1 and model.origin.rows > KEPT:  # all are there, which beats the estimate
        seen = seen if trained_on == 1 else min(model.origin.rows, len(rows))
    scored = _with_notes(matched, rows, _evaluate_rows(matched, rows), notes)
    return replace(scored, independent=independent, trained_on=seen)


def evaluate_held_out(model: Perceptron, table: Table, split: Split) -> Evaluation:
    """Evaluate on the test rows of the table that the model was trained on."""
    if not model.settings.holdout:  # the user chose them, and so they need be nothing new
        return evaluate_left_out(model, table, split.test)
    matched = match_table(model, table)
    predictions = predict_held_out(matched, split, model.targets)
    return _with_notes(
        matched, split.test, evaluation_by(split.splitter, model, table, predictions), ()
    )


def evaluate_left_out(model: Perceptron, table: Table, rows: Indices) -> Evaluation:
    """Evaluate on rows of that table which the user chose to leave out."""
    matched = match_table(model, table)
    return _with_notes(matched, rows, _evaluate_rows(matched, rows), ())


def evaluation_by(
    splitter: Splitter, model: Perceptron, table: Table, predictions: Predictions
) -> Evaluation:
    """Evaluate the predictions for rows that this splitter held out."""
    scored = _evaluation_of(model, table, predictions, splitter.clusters(predictions.rows))
    ordering = model.origin.ordering
    columns = {"group": ordering.groups, "time": ordering.times}.get(splitter.kind, ())
    return replace(scored, split=splitter.kind, split_by=columns)


def baseline_of(targets: TargetRecipe, y_true: Floats) -> Score:
    """Score the baseline, which always answers the commonest class or the mean."""
    columns = zip(targets.variables, y_true.T, strict=True)
    rmse = {target.name: float(values.std()) for target, values in columns if not target.labels}
    if len(rmse) == len(targets.variables):
        return Score(None, rmse)
    return Score(float(np.bincount(targets.classes_of(y_true)).max() / len(y_true)), rmse)


def _evaluation_of(
    model: Perceptron, table: Table, predictions: Predictions, clusters: Indices | None
) -> Evaluation:
    targets, numbers, classes = model.targets.variables, {}, {}
    with np.errstate(over="ignore", invalid="ignore"):
        for at, target in enumerate(targets):
            y_true, answers, nets, positive_probabilities, true_probabilities, *blind = (
                it[:, at] for it in predictions[2:]
            )
            if target.labels is None:
                numbers[target.name] = number_score(y_true, answers, blind[0], blind[1], clusters)
                continue
            score = class_score(target, y_true, answers, clusters)
            if model.gives_probabilities:
                score = replace(score, log_loss=float(log_losses(true_probabilities).mean()))
            if len(target.labels) == 2:
                score = replace(score, ranking=ranking_of(y_true, nets, positive_probabilities))
            classes[target.name] = score
        labelled = [target.labels is not None for target in targets]
        rights = predictions.y_true == predictions.answers
        worst = [
            WrongRow(
                table.line(predictions.rows[index]),
                tuple(map(decode_answer, targets, predictions.y_true[index])),
                tuple(map(decode_answer, targets, predictions.answers[index])),
            )
            for index in predictions.worst_first(model.targets)[:WORST_ROWS]
            if not rights[index].all()
        ]
        return Evaluation(
            rows=len(predictions.rows),
            error=float(np.sqrt(predictions.squares.mean())),
            numbers=numbers,
            classes=classes,
            independent=True,
            notes=(),
            rows_right=float(rights[:, labelled].all(axis=1).mean()) if classes else None,
            rows_right_blindly=baseline_of(model.targets, predictions.y_true).accuracy,
            worst=tuple(worst),
            by_class=model.weighs_classes,
            in_time=bool(model.settings.window),
            clusters=0 if clusters is None else int(clusters.max()) + 1,
        )


def _evaluate_rows(matched: MatchedTable, rows: Indices) -> Evaluation:
    model, table = matched.model, matched.table
    clusters = model.origin.ordering.clusters(table, model.origin.indices_in(table), rows)
    return _evaluation_of(model, table, predict_rows(matched, rows, model.targets), clusters)


def _with_notes(
    matched: MatchedTable, rows: Indices, scored: Evaluation, notes: Sequence[Finding]
) -> Evaluation:
    model = matched.model
    remarks = [*notes, *input_notes(model.inputs, matched.inputs, rows)]
    for target in (each for each in model.targets.variables if each.labels):
        remarks += label_notes(target, matched.targets[target.name], rows, is_target=True)
    if scored.unlearnt:
        remarks.append(Finding("test_no_better", targets=scored.unlearnt, rows=scored.rows))
    return replace(scored, notes=tuple(remarks))
