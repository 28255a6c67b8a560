"""A model laid over a table: its answers to the rows there."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..base.arrays import Floats, Indices
from ..base.errors import refusal
from ..base.findings import Finding
from ..table.series import Timeline
from ..table.split import lacking_note, usable_rows
from ..table.table import Column, Columns, Table
from .matching import input_notes, match_columns, match_series
from .perceptron import Perceptron


@dataclass(frozen=True, eq=False)
class MatchedTable:
    """A model with its columns found in a table."""

    model: Perceptron
    table: Table
    inputs: Columns
    targets: Columns
    """The target columns. There are none unless the table has values for all the targets."""
    timeline: Timeline | None = None
    """The order of its rows, if it holds a series."""

    def answers(self, rows: Indices) -> Floats:
        return self.model.answers(self.model.net_inputs(self.inputs, rows))

    def y_true(self, rows: Indices) -> Floats:
        """Return the table's own targets, in the form of `answers`."""
        return self.model.targets.y_true(self.targets, rows)

    @property
    def used_columns(self) -> list[Column]:
        return [*self.inputs.values(), *self.targets.values()]

    def scorable_rows(self) -> tuple[Indices, Indices]:
        """Return the rows that have their targets and an answer, and the others."""
        return self._answered_rows([*self.targets.values()])

    def probabilities(self, rows: Indices) -> dict[str, Floats]:
        """Return each class target's probabilities, of shape (rows, labels)."""
        model = self.model
        if not model.gives_probabilities:
            classes = model.targets.has_classes
            raise refusal("no_probabilities", classes=classes, activation=model.activation.name)
        nets = model.net_inputs(self.inputs, rows)
        spans = zip(model.targets.variables, model.targets.spans, strict=True)
        return {
            target.name: model.probabilities(nets, span) for target, span in spans if target.labels
        }

    def prediction_notes(self) -> list[Finding]:
        complete, lacking = self._answered_rows([])
        notes = list(input_notes(self.model.inputs, self.inputs, complete))
        if any(note.kind == "outside_range" for note in notes):
            notes += self._held_notes(complete)
        return [
            *self.table.notes,
            *(self.timeline.notes if self.timeline else ()),
            *lacking_note(self.table, lacking, asked=True),
            *notes,
        ]

    def predictions(self) -> NDArray[Any]:
        """Answer all the rows, in the user's units and labels."""
        return self.model.decode_answers(self.answers(np.arange(len(self.table))))

    def _held_notes(self, rows: Indices) -> Iterator[Finding]:
        targets = self.model.targets
        if targets.margin is None or targets.only_classes:
            return
        for target, answers in zip(targets.variables, self.answers(rows).T, strict=True):
            bounds = targets.bounds_of(target)
            if bounds and (held := int(np.isin(answers, bounds).sum())):
                low, high = bounds
                yield Finding("held_answers", target=target.name, rows=held, low=low, high=high)

    def _answered_rows(self, needed: list[Column]) -> tuple[Indices, Indices]:
        recipe = self.model.inputs
        derived = [] if recipe.fills else recipe.derived_columns(self.inputs, slice(None))
        # A row with any value at all is filled. Without filling, only the columns in use count.
        inputs = {
            it: self.inputs[it] for it in self.inputs if recipe.fills or it not in recipe.unused
        }
        answered, lacking = usable_rows(self.table, inputs, needed + derived, recipe.fills)
        # The first rows of a series lack nothing but a past.
        if self.timeline and self.targets:
            lacking = np.setdiff1d(
                lacking, self.timeline.first_rows(self.model.settings.window or 0)
            )
        return answered, lacking


def match_table(model: Perceptron, table: Table) -> MatchedTable:
    known = table, model.origin, model.inputs, model.targets
    window = model.settings.window
    inputs, targets, timeline = (
        match_series(*known, window) if window else (*match_columns(*known), None)
    )
    filled = sum(not column.is_empty for column in targets.values())
    whole = filled == len(model.targets.sources)
    return MatchedTable(
        model, table, inputs, model.targets.join_sources(targets) if whole else {}, timeline
    )
