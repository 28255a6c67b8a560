"""A trained layer with all that it needs to answer, once the table is gone."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from .activation import Activation
from .errors import InputError
from .matching import Origin, match_columns
from .sample import blocks
from .scaling import Label, Scaling, Variable
from .settings import Settings
from .table import Column, Floats, Indices, as_table

Outcome = Literal["reached", "settled", "epoch-limit", "diverged", "stopped"]


@dataclass(frozen=True, eq=False)
class Model:
    weights: Floats
    """A row w0..wN a neuron, for scaled values."""
    activation: Activation
    inputs: Scaling
    targets: Scaling
    origin: Origin
    settings: Settings
    outcome: Outcome
    epochs: int
    error: float
    exact: bool = False
    """Whether the weights were solved for directly, not learnt by the rule."""

    def predict(self, data: Any) -> NDArray[Any]:
        """Answers in the user's units and labels: a row for each row, a column for each target.

        Where an input is missing the answer is NaN, or None among text labels.
        """
        if np.ndim(data) == 1 and len(self.inputs.variables) > 1:
            data = [list(data)]
        table = as_table(data)
        columns, _ = match_columns(table, self.origin, self.inputs, self.targets)
        answers = self.answers(self.net_inputs(columns, np.arange(len(table))))
        cells = [
            [answer_of(target, value) for value in values] if target.labels else values
            for target, values in zip(self.targets.variables, answers.T, strict=True)
        ]
        has_text = any(target.is_text for target in self.targets.variables)
        return np.array(cells, dtype=object if has_text else np.float64).T

    def net_inputs(self, columns: Sequence[Column], rows: Indices) -> Floats:
        """S for each row and neuron; NaN where an input is missing."""
        nets = np.empty((len(rows), len(self.weights)))
        for block in blocks(len(rows), self.inputs.width):
            scaled = self.inputs.encode(columns, rows[block])
            with np.errstate(over="ignore", invalid="ignore"):
                nets[block] = self.weights[:, 0] + scaled @ self.weights[:, 1:].T
            # Said outright, because BLAS may skip a NaN that has a weight of 0.
            nets[block][np.isnan(scaled).any(axis=1)] = np.nan
        return nets

    def answers(self, nets: Floats) -> Floats:
        """For each row and target, a number in the user's units or a place in its labels."""
        outputs = self.activation(nets)
        numbers = self.targets.unscale(outputs)
        answers = np.column_stack(
            [
                self.targets.choose(span, nets, outputs)
                if target.labels
                else numbers[:, span.start]
                for target, span in zip(self.targets.variables, self.targets.spans, strict=True)
            ]
        ).astype(np.float64)
        answers[np.isnan(nets).any(axis=1)] = np.nan
        return answers

    def require_sound(self) -> None:
        if self.outcome == "diverged":
            raise InputError("The run diverged, so it left no model. Lower Speed and train again.")


def answer_of(target: Variable, value: float) -> Label | None:
    """One entry of `Model.answers` as the user would write it."""
    if not np.isfinite(value):
        return None
    return float(value) if target.labels is None else target.labels[int(value)]
