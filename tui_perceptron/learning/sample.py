"""A table made ready for training: split, scaled and laid out for the kernel."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..base.arrays import Floats, Indices, blocks
from ..base.errors import InputError
from ..base.stop import Stop
from ..base.words import count, listed
from ..model.activation import OWN_LIMITS, Activation
from ..model.overlap import sketch
from ..options.settings import Settings
from ..table.roles import Roles, column_names, role_notes
from ..table.scaling import Label, Scaling, Variable, label_text
from ..table.split import Split, first_fault, lacking_note, split_rows
from ..table.table import Column, Table, is_rounding_noise

MOST_LABELS = 1_000
MOST_INPUTS = 20_000
MOST_TRAINING_CELLS = 500_000_000
LARGEST_VALUE = 1e150  # its square still fits a float


@dataclass(frozen=True, eq=False)
class Sample:
    table: Table
    roles: Roles
    split: Split
    activation: Activation
    inputs: Scaling
    targets: Scaling
    train: Floats
    """A row holds 1 for the bias, the scaled inputs, then the scaled targets."""
    test: Floats
    longest_row: float
    """The largest |x|^2 of a training row."""
    notes: tuple[str, ...]

    @property
    def width(self) -> int:
        """How many weights a neuron has."""
        return 1 + self.inputs.width

    @property
    def has_classes(self) -> bool:
        return all(variable.labels is not None for variable in self.targets.variables)

    @property
    def safe_speed(self) -> float:
        """Below this no update can overshoot its own row, so the weights cannot blow up."""
        return 2 / (self.activation.slope * self.longest_row)

    @property
    def speed_bound(self) -> float | None:
        """The safe speed where it means something: the step cannot overshoot at any speed."""
        return None if self.activation.name == "step" else self.safe_speed

    @cached_property
    def spread(self) -> float:
        """The E of always answering the mean."""
        return float(np.sqrt(self.train[:, self.width :].var(axis=0).mean()))

    @cached_property
    def sketch(self) -> str:
        return sketch(self.train[block, 1:] for block in blocks(*self.train.shape))


def prepare(table: Table, roles: Roles, settings: Settings, stop: Stop) -> Sample:
    _require_usable(table, roles)
    split = split_rows(table, roles, settings)
    names = column_names(table, roles)

    def learn(index: int) -> Variable:
        stop.check()
        column = table.columns[index]
        as_labels = (
            column.is_text
            or index in roles.classes
            or (column.is_category and index in roles.inputs)
        )
        return _variable(names[index], column, split.train, as_labels)

    input_variables = tuple(map(learn, roles.inputs))
    target_variables = tuple(map(learn, roles.targets))
    activation = _activation(settings, target_variables)
    inputs = Scaling(
        input_variables, (activation.low, activation.high), settings.scale == "minmax", False
    )
    targets = replace(inputs, variables=target_variables, is_target=True)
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


def _require_usable(table: Table, roles: Roles) -> None:
    if fault := first_fault(table, roles):
        raise InputError(fault)
    if not roles.inputs or not roles.targets:
        lone = len(table.columns) == 1
        notes = table.notes[-1:] if lone else role_notes(table, roles)[:3]
        cure = " ".join([*notes, *["Set the roles (--input, --target)."] * (not lone)])
        raise InputError(f"Training on {table.name} needs an input and a target. {cure}".strip())


def _variable(name: str, column: Column, rows: Indices, as_labels: bool) -> Variable:
    whole = len(rows) == len(column.values)
    values = column.values if whole else column.values[rows]
    low, high = float(values.min()), float(values.max())
    if max(-low, high) > LARGEST_VALUE:
        raise InputError(f"Column {name} holds numbers beyond 1e150. Rescale or ignore it.")
    if not as_labels:
        return Variable(name, low, low if is_rounding_noise(low, high) else high, None, column.unit)
    seen = np.unique(column.take(rows)).tolist()
    if len(seen) > MOST_LABELS:
        raise InputError(
            f"Column {name} has {len(seen):,} different labels; the limit is {MOST_LABELS:,}."
            + (" Ignore it (--ignore)." if column.is_text else " Use it as a number.")
        )
    if column.labels is None:
        return Variable(name, seen[0], seen[-1], tuple(seen))
    labels: tuple[Label, ...] = tuple(column.labels[int(code)] for code in seen)
    return Variable(name, 0.0, len(labels) - 1.0, labels)


def _activation(settings: Settings, targets: tuple[Variable, ...]) -> Activation:
    name = settings.activation
    if name == "auto":
        name = _suitable_activation(settings, targets)
    logistic = name in OWN_LIMITS and all(target.labels for target in targets)
    if settings.exact and name != "linear" and not logistic:
        raise InputError(
            f"With {name} there is no exact solution here. Choose the linear activation, or turn"
            " Exact finish (--exact) off."
        )
    limits = OWN_LIMITS.get(name, settings.limits)
    return Activation(name, settings.b0, settings.b1, settings.alpha, *limits)


def _suitable_activation(settings: Settings, targets: tuple[Variable, ...]) -> str:
    if any(target.labels is None for target in targets):
        return "linear"
    # Unscaled, two numeric labels are the codes, and f has to be able to reach them.
    codes = {
        target.labels
        for target in targets
        if settings.scale == "none" and not target.is_text and len(target.labels or ()) == 2
    }
    return next((name for name, limits in OWN_LIMITS.items() if codes <= {limits}), "linear")


def _require_trainable(inputs: Scaling, targets: Scaling, rows: int) -> None:
    for target in targets.variables:
        if target.labels is not None and len(target.labels) == 1:
            raise InputError(
                f"The training rows hold only one class of {target.name}:"
                f" {label_text(target.labels[0])}. Choose another target (--target) or, if the"
                " table is sorted by class, use Hold out (--holdout), not Input data (--rows)."
            )
    if inputs.width > MOST_INPUTS or rows * (inputs.width + targets.width) > MOST_TRAINING_CELLS:
        raise InputError(
            f"With one input a category, there are {count(inputs.width, 'input')} over"
            f" {count(rows, 'row')}. The limit is {MOST_INPUTS:,} inputs and"
            f" {MOST_TRAINING_CELLS:,} cells. Ignore some columns (--ignore)."
        )


def _matrix(
    table: Table, roles: Roles, inputs: Scaling, targets: Scaling, rows: Indices, stop: Stop
) -> tuple[Floats, float]:
    width = 1 + inputs.width
    matrix = np.empty((len(rows), width + targets.width))
    input_columns = [table.columns[index] for index in roles.inputs]
    target_columns = [table.columns[index] for index in roles.targets]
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
    settings: Settings, activation: Activation, inputs: Scaling, targets: Scaling
) -> Iterator[str]:
    if constant := [each.name for each in inputs.variables if each.minimum == each.maximum]:
        effect = "without influence" if inputs.minmax else "only another bias"
        yield f"Constant in the training rows, and so {effect}: {listed(constant)}."
    if constant := [each.name for each in targets.variables if each.minimum == each.maximum]:
        yield f"Constant in the training rows, so there is nothing to learn: {listed(constant)}."
    if settings.limits not in (Settings().limits, inputs.limits):
        yield f"Limits are not used: {activation.name} has its own."
