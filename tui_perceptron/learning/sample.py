"""A table made ready for training: its rows encoded, and laid out for the rule."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..base.arrays import Floats, Indices, blocks
from ..base.errors import refusal
from ..base.findings import Finding
from ..base.stop import Stop
from ..model.activation import Activation, choose_activation
from ..model.overlap import sketch
from ..options.settings import Settings
from ..table.recipe import Recipe, TargetRecipe, fit_recipe
from ..table.roles import Roles, columns_by_role, role_notes
from ..table.split import Split, lacking_note
from ..table.table import Table
from ..table.variable import label_text, learn_variable

MOST_INPUTS = 20_000
MOST_TRAINING_CELLS = 500_000_000


@dataclass(frozen=True, eq=False)
class Sample:
    table: Table
    roles: Roles
    split: Split
    activation: Activation
    inputs: Recipe
    targets: TargetRecipe
    train: Floats
    """A row holds 1 for the bias, the scaled inputs, then the scaled targets."""
    test: Floats
    longest_row: float
    """The largest |x|^2 of a training row."""
    notes: tuple[Finding, ...]

    @property
    def width(self) -> int:
        """How many weights a neuron has."""
        return 1 + self.inputs.width

    @property
    def has_classes(self) -> bool:
        return all(variable.labels is not None for variable in self.targets.variables)

    @property
    def safe_speed(self) -> float:
        from .rule import safe_speed  # numba is slow to import

        return safe_speed(self.activation.slope, self.longest_row)

    @property
    def speed_bound(self) -> float | None:
        """The safe speed where it means something: a jump cannot overshoot at any speed."""
        return None if self.activation.jumps else self.safe_speed

    @cached_property
    def spread(self) -> float:
        """The E of always answering the mean."""
        return float(np.sqrt(self.train[:, self.width :].var(axis=0).mean()))

    @cached_property
    def sketch(self) -> str:
        return sketch(self.train[block, 1:] for block in blocks(*self.train.shape))


def prepare(table: Table, roles: Roles, split: Split, settings: Settings, stop: Stop) -> Sample:
    """All that is fitted here sees only the split's training rows."""
    input_columns, target_columns = columns_by_role(table, roles)
    target_variables = tuple(
        learn_variable(name, column, split.train, column.is_text or index in roles.classes)
        for index, (name, column) in zip(roles.targets, target_columns.items(), strict=True)
    )
    activation = choose_activation(settings, target_variables)
    if settings.exact and not (activation.is_linear or activation.is_logistic_on(target_variables)):
        raise refusal("no_exact_solution", activation=activation.name)
    inputs = fit_recipe(
        input_columns, split.train, (activation.low, activation.high), settings, stop
    )
    targets = TargetRecipe(target_variables, inputs.limits, inputs.minmax)
    _require_trainable(inputs, targets, len(table))
    train, longest_row = _matrix(table, roles, inputs, targets, split.train, stop)
    test, _ = _matrix(table, roles, inputs, targets, split.test, stop)
    notes = (
        *table.notes,
        *role_notes(table, roles),
        *lacking_note(table, split.left_out),
        *_scaling_notes(settings, activation, inputs, targets),
    )
    return Sample(table, roles, split, activation, inputs, targets, train, test, longest_row, notes)


def _require_trainable(inputs: Recipe, targets: TargetRecipe, rows: int) -> None:
    for target in targets.variables:
        if target.labels is not None and len(target.labels) == 1:
            raise refusal("one_class", target=target.name, label=label_text(target.labels[0]))
    if inputs.width > MOST_INPUTS or rows * (inputs.width + targets.width) > MOST_TRAINING_CELLS:
        raise refusal(
            "too_many_inputs",
            inputs=inputs.width,
            rows=rows,
            most_inputs=MOST_INPUTS,
            most_cells=MOST_TRAINING_CELLS,
        )


def _matrix(
    table: Table, roles: Roles, inputs: Recipe, targets: TargetRecipe, rows: Indices, stop: Stop
) -> tuple[Floats, float]:
    width = 1 + inputs.width
    matrix = np.empty((len(rows), width + targets.width))
    input_columns, target_columns = columns_by_role(table, roles)
    longest = 0.0
    for block in blocks(*matrix.shape):
        stop.check()
        chosen = block if len(rows) == len(table) else rows[block]
        scaled = inputs.encode(input_columns, chosen)
        longest = max(longest, np.einsum("ij,ij->i", scaled, scaled).max())
        matrix[block, 0] = 1.0
        matrix[block, 1:width] = scaled
        matrix[block, width:] = targets.encode(target_columns, chosen)
    return matrix, 1 + float(longest)


def _scaling_notes(
    settings: Settings, activation: Activation, inputs: Recipe, targets: TargetRecipe
) -> Iterator[Finding]:
    if constant := [each.name for each in inputs.variables if each.minimum == each.maximum]:
        yield Finding("constant_inputs", columns=constant, scaled=inputs.minmax)
    if constant := [each.name for each in targets.variables if each.minimum == each.maximum]:
        yield Finding("constant_targets", columns=constant)
    if settings.limits not in (Settings().limits, inputs.limits):
        yield Finding("own_limits", activation=activation.name)
