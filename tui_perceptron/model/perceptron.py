"""A trained layer with all that it needs to answer, once the table is gone."""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray

from ..base.arrays import Floats, Indices, as_slice, subsample
from ..base.errors import refusal
from ..base.findings import Finding
from ..base.threads import map_blocks
from ..options.settings import Settings
from ..table.pixels import Canvas, canvas_of
from ..table.recipe import Recipe
from ..table.table import Columns, Expectation, Table
from ..table.targets import TargetRecipe
from ..table.variable import UNSEEN, Label, Variable
from .activation import Activation, softmax
from .matching import Origin, by_name, expectation_of
from .positions import layouts, rival_layout

Outcome = Literal["reached", "settled", "epoch-limit", "diverged", "stopped"]


@dataclass(frozen=True, eq=False)
class Perceptron:
    weights: Floats
    """A row w0..wN a neuron, for scaled values."""
    activation: Activation
    inputs: Recipe
    targets: TargetRecipe
    origin: Origin
    settings: Settings
    outcome: Outcome
    epochs: int
    error: float
    exact: bool = False
    """Whether the weights were solved for directly, not learnt by the rule."""
    decay: float = 0.0
    """The decay that was given, or that the tuning chose."""

    @cached_property
    def expectation(self) -> Expectation:
        return expectation_of(self.origin.columns, self.inputs, self.targets)

    @cached_property
    def canvas(self) -> Canvas | None:
        """The layout of its inputs as a picture, if they are pixels."""
        if self.settings.window or self.inputs.only_sources:
            return None
        return canvas_of(self.settings.grid, self.inputs.variables, self.targets.has_classes)

    def check_new_table(self, table: Table) -> Table:
        """Put back the empty rows of another table, or refuse it if its columns seem shifted."""
        inputs, targets = self.inputs.variables, self.targets.sources
        names = [each.name for each in inputs], [each.name for each in targets]
        known = layouts(self.origin.columns, *names)
        fits = any(len(layout) == len(table.columns) for layout in known)
        if fits and not self.settings.window and by_name(table, self.origin, *names) is None:
            rows = subsample(np.arange(len(table)), 200)
            confirms = partial(self._is_confirmed, rows)
            if rival := rival_layout(table, known, inputs, targets, rows, confirms):
                order = [name or Finding("an_id") for name in rival]
                raise refusal("shifted_columns", table=table.name, order=order, inputs=names[0])
        return table.with_vacant_rows()

    def net_inputs(self, columns: Columns, rows: Indices) -> Floats:
        """Return S, of shape (rows, neurons), with NaN where an input is missing."""
        nets = np.empty((len(rows), len(self.weights)))

        def fill(block: slice) -> None:
            scaled = self.inputs.encode(columns, as_slice(rows[block]))
            with np.errstate(over="ignore", invalid="ignore"):
                nets[block] = self.weights[:, 0] + scaled @ self.weights[:, 1:].T
            # Said outright, because BLAS may skip a NaN that has a weight of 0.
            nets[block][np.isnan(scaled).any(axis=1)] = np.nan

        map_blocks(fill, len(rows), self.inputs.width, fewest=2048)
        return nets

    def answers(self, nets: Floats) -> Floats:
        """Turn S into numbers in the user's units or label codes, of shape (rows, targets)."""
        targets = self.targets
        by_largest = len(targets.spans) == 1 < targets.width
        outputs = nets if by_largest else self.activation(nets)
        numbers = outputs if targets.only_classes else targets.inverse_transform(outputs)
        answers = np.empty((len(nets), len(targets.spans)))
        for at, (target, span) in enumerate(zip(targets.variables, targets.spans, strict=True)):
            answers[:, at] = (
                targets.predict_class(span, nets, outputs)
                if target.labels
                else numbers[:, span.start]
            )
        if (unknown := np.isnan(nets)).any():
            answers[unknown.any(axis=1)] = np.nan
        return answers

    def decode_answers(self, answers: Floats) -> NDArray[Any]:
        """Replace the label codes among some answers with the labels themselves."""
        targets = self.targets.variables
        if not self.targets.has_classes:
            return answers
        has_text = any(target.is_text for target in targets)
        columns = [decode_column(*pair, has_text) for pair in zip(targets, answers.T, strict=True)]
        return columns[0][:, None] if len(columns) == 1 else np.column_stack(columns)

    def probabilities(self, nets: Floats, span: slice) -> Floats:
        """Return one target's shares by label, (rows, labels): probabilities if f gives those."""
        f, low_high = self.activation, self.targets.ends[:, span]
        if span.stop - span.start > 1 and (f.is_joint or self.exact):
            return softmax(f.alpha * nets[:, span], axis=1)
        levels = np.clip((f(nets[:, span]) - low_high[0]) / np.ptp(low_high, axis=0), 0, 1)
        if span.stop - span.start == 1:
            return np.hstack([1 - levels, levels])
        levels += 1e-300  # each neuron stands for its class alone, and all may say no
        return np.asarray(levels / levels.sum(axis=1, keepdims=True))

    @property
    def gives_probabilities(self) -> bool:
        return self.targets.has_classes and self.activation.gives_probabilities

    @property
    def weighs_classes(self) -> bool:
        """Whether the user gave up some accuracy for the sake of a rare class."""
        return self.settings.balance or self.targets.threshold != 0.5

    @property
    def to_common_scale(self) -> float:
        """What its E is multiplied by, to be as if the targets ran from -1 to 1."""
        return 2 / (float(np.ptp(self.targets.ends, axis=0).mean()) or 2)

    def with_threshold(self, given: object) -> Self:
        if given is None:
            return self
        settings = self.settings.with_changes({"threshold": given})
        require_threshold_applies(settings.threshold, self.targets, self.activation)
        targets = replace(self.targets, threshold=settings.threshold)
        return replace(self, settings=settings, targets=targets)

    def require_not_diverged(self) -> None:
        if self.outcome == "diverged":
            raise refusal("no_model")

    def _is_confirmed(self, rows: Indices, inputs: Columns, targets: Columns) -> bool:
        """Tell whether its error on these targets is little more than that of its training."""
        with np.errstate(over="ignore", invalid="ignore"):
            outputs = self.activation(self.net_inputs(inputs, rows))
            squares = np.square(
                self.targets.encode(self.targets.join_sources(targets), rows) - outputs
            )
            squares = squares[~np.isnan(squares)]
            margin = 0.01 * (self.activation.high - self.activation.low)
            return bool(len(squares) and np.sqrt(squares.mean()) <= 2 * self.error + margin)


def require_threshold_applies(threshold: float, targets: TargetRecipe, f: Activation) -> None:
    if threshold != 0.5 and (f.jumps or not targets.has_two_classes):
        raise refusal("no_threshold", jumps=targets.has_two_classes)


def decode_column(target: Variable, values: Floats, as_objects: bool = False) -> NDArray[Any]:
    """Decode one column of `Perceptron.answers`. A gap is NaN, or None among text."""
    if target.labels is None:
        return values
    labels = np.array(
        [*target.labels, None], object if as_objects or target.is_text else np.float64
    )
    return np.asarray(labels[np.fmax(values, UNSEEN).astype(np.int64)])


def decode_answer(target: Variable, value: float) -> Label | None:
    """Decode one entry of `Perceptron.answers` into what the user would write."""
    if not np.isfinite(value) or (target.labels and value == UNSEEN):
        return None
    return float(value) if target.labels is None else target.labels[int(value)]
