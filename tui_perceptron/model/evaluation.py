"""A model's answers on a table, and how right they are."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..base.arrays import Floats, Indices, blocks
from ..base.errors import refusal
from ..base.findings import Finding
from ..table.split import Split, complete_rows, emptiest, lacking_note
from ..table.table import Column, Columns, Table
from ..table.variable import UNSEEN, Variable, label_text
from .matching import input_notes, label_notes, match_columns, require_compatible
from .overlap import overlap
from .perceptron import Perceptron, answer_of


@dataclass(frozen=True)
class NumberScore:
    rmse: float
    mae: float
    r2: float | None
    """None where the target does not vary."""


@dataclass(frozen=True)
class ClassScore:
    accuracy: float
    labels: tuple[str, ...]
    confusion: tuple[tuple[int, ...], ...]
    """A row for each true label and a column for each answer; unseen labels share a last row."""


@dataclass(frozen=True)
class Evaluation:
    rows: int
    error: float
    numbers: dict[str, NumberScore]
    classes: dict[str, ClassScore]
    independent: bool
    """False for rows that the model was trained on: that is no test."""
    notes: tuple[Finding, ...]
    rows_right: float | None = None
    """The share of rows with every class target right. Kept work may lack it."""

    @property
    def accuracy(self) -> float | None:
        if len(self.classes) == 1:
            return next(iter(self.classes.values())).accuracy
        return self.rows_right


@dataclass(frozen=True, eq=False)
class MatchedTable:
    """A model with its columns found in a table."""

    model: Perceptron
    table: Table
    inputs: Columns
    targets: Columns
    """Empty unless the table has values for all the targets."""

    def answers(self, rows: Indices) -> Floats:
        return self.model.answers(self.model.net_inputs(self.inputs, rows))

    def truths(self, rows: Indices) -> Floats:
        """The table's own targets, in the form of `answers`."""
        targets = self.model.targets.variables
        return np.column_stack([each.read(self.targets[each.name], rows) for each in targets])

    @property
    def used_columns(self) -> list[Column]:
        return [*self.inputs.values(), *self.targets.values()]

    def prediction_notes(self) -> list[Finding]:
        complete, lacking = complete_rows(self.table, self.inputs.values())
        return [
            *self.table.notes,
            *lacking_note(self.table, lacking, asked=True),
            *input_notes(self.model.inputs, self.inputs, complete),
        ]

    def predictions(self) -> NDArray[Any]:
        """All its answers, in the user's units and labels."""
        targets, answers = self.model.targets.variables, self.answers(np.arange(len(self.table)))
        cells = [
            [answer_of(target, value) for value in values] if target.labels else values
            for target, values in zip(targets, answers.T, strict=True)
        ]
        has_text = any(target.is_text for target in targets)
        return np.array(cells, dtype=object if has_text else np.float64).T


def match_table(model: Perceptron, table: Table) -> MatchedTable:
    inputs, targets = match_columns(table, model.origin, model.inputs, model.targets)
    filled = sum(not column.is_empty for column in targets.values())
    return MatchedTable(model, table, inputs, targets if filled == len(model.targets.terms) else {})


def evaluate_table(matched: MatchedTable) -> Evaluation:
    """Evaluate on every complete row of a table, which may or may not be new to the model."""
    model, table = matched.model, matched.table
    for target in model.targets.variables:
        require_compatible(table, target, matched.targets[target.name])
    rows, lacking = complete_rows(table, matched.used_columns)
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
    trained_on, covered = overlap(model.origin.sketch, scaled)
    # Tables of few distinct values repeat rows by chance, so a small overlap is only noted.
    independent = trained_on < 0.5 and covered < 0.95
    notes = [*table.notes, *lacking_note(table, lacking)]
    if trained_on:
        share = round(trained_on, 2) or 0.01
        notes.append(Finding("trained_on_rows", share=share, all=trained_on == 1))
    return _evaluate(matched, rows, independent, notes)


def evaluate_held_out(model: Perceptron, table: Table, split: Split) -> Evaluation:
    return _evaluate(match_table(model, table), split.test, True, ())


def _evaluate(
    matched: MatchedTable, rows: Indices, independent: bool, notes: Sequence[Finding]
) -> Evaluation:
    model = matched.model
    nets = model.net_inputs(matched.inputs, rows)
    answers, truths = model.answers(nets), matched.truths(rows)
    numbers, classes = {}, {}
    remarks = [*notes, *input_notes(model.inputs, matched.inputs, rows)]
    with np.errstate(over="ignore", invalid="ignore"):
        misses = model.targets.encode(matched.targets, rows) - model.activation(nets)
        error = float(np.sqrt(np.square(misses).mean()))
        for index, target in enumerate(model.targets.variables):
            if target.labels is None:
                numbers[target.name] = _number_score(truths[:, index], answers[:, index])
                continue
            classes[target.name] = _class_score(target, truths[:, index], answers[:, index])
            remarks += label_notes(target, matched.targets[target.name], rows, is_target=True)
    labelled = [target.labels is not None for target in model.targets.variables]
    right = float((truths == answers)[:, labelled].all(axis=1).mean()) if classes else None
    return Evaluation(len(rows), error, numbers, classes, independent, tuple(remarks), right)


def _number_score(truths: Floats, answers: Floats) -> NumberScore:
    misses = truths - answers
    square = float(np.square(misses).mean())
    varies = truths.min() < truths.max()
    r2 = 1 - float(square / truths.var()) if varies else None
    return NumberScore(square**0.5, float(np.abs(misses).mean()), r2)


def _class_score(target: Variable, truths: Floats, answers: Floats) -> ClassScore:
    labels = tuple(map(label_text, target.labels or ()))
    size = len(labels)
    cells = np.where(truths == UNSEEN, size, truths) * size + answers
    confusion = np.bincount(cells[~np.isnan(cells)].astype(np.int64), minlength=(size + 1) * size)
    rows = confusion.reshape(size + 1, size).tolist()
    kept = rows if any(rows[-1]) else rows[:-1]
    return ClassScore(float(np.mean(truths == answers)), labels, tuple(map(tuple, kept)))
