"""From a table and its split to a `Dataset`."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from ..base.arrays import Floats, Indices, as_slice
from ..base.errors import refusal
from ..base.findings import Finding
from ..base.stop import Stop
from ..base.threads import map_blocks
from ..model.activation import Activation, choose_activation
from ..model.matching import filling_notes
from ..model.perceptron import require_threshold_applies
from ..options.settings import Settings
from ..table.one_hot import is_one_hot, join_one_hot, one_hot_name
from ..table.pixels import require_fitting_grid
from ..table.recipe import Recipe, fit_recipe
from ..table.roles import Roles, column_names, columns_by_role, columns_read, role_notes
from ..table.row_filter import omitted_rows
from ..table.split import Split, lacking_note
from ..table.table import Columns, Table
from ..table.targets import TargetRecipe, target_recipe
from ..table.variable import UNSEEN, Variable, label_text, learn_variable
from .dataset import Dataset

MOST_INPUTS = 20_000

MOST_TRAINING_CELLS = 500_000_000


def prepare(table: Table, roles: Roles, split: Split, settings: Settings, stop: Stop) -> Dataset:
    """All that is fitted here sees only the split's training rows."""
    input_columns, target_columns = columns_read(table, roles, settings)
    plain = (
        columns_by_role(table, roles, settings.window)[0] if settings.expressions else input_columns
    )
    only_sources = input_columns.keys() - plain.keys()
    are_classes = [index in roles.classes for index in roles.targets]
    one_hot: tuple[str, ...] = ()
    if all(are_classes) and _joins(settings, input_columns, target_columns):
        one_hot = tuple(target_columns)
        name = one_hot_name(one_hot, column_names(table, roles))
        target_columns = {name: join_one_hot(name, target_columns)}
    variables = tuple(
        learn_variable(name, column, split.train, column.is_text or as_classes)
        for (name, column), as_classes in zip(target_columns.items(), are_classes, strict=False)
    )
    lost = list(_lost_classes(variables, target_columns, split))
    _require_two_classes(variables, lost, settings)
    if settings.log_target:
        _require_positive(variables)
    f = choose_activation(settings, variables)
    if settings.exact and not (f.is_linear or f.is_logistic_on(variables)):
        raise refusal("no_exact_solution", activation=f.name)
    inputs = fit_recipe(input_columns, split.train, f.input_limits, settings, stop, only_sources)
    targets = target_recipe(variables, (f.low, f.high), settings, one_hot)
    require_threshold_applies(settings.threshold, targets, f)
    _require_small(inputs, targets, len(table))
    require_fitting_grid(settings.grid, inputs.plain_variables)
    inputs = inputs.with_moments(input_columns, split.train)
    targets = targets.with_moments(target_columns, split.train)
    x0 = float(settings.bias)
    encoded = partial(_matrix, x0, inputs, input_columns, targets, target_columns, stop)
    (train, longest_row), (test, _) = encoded(split.train), encoded(split.test)
    notes = (
        *(note for note in table.notes if not (settings.window and note.kind == "lone_column")),
        *_choice_notes(table, roles, settings),
        *role_notes(table, roles),
        *([Finding("one_hot", columns=list(one_hot), target=name)] if one_hot else ()),
        *lacking_note(table, split.left_out),
        *lost,
        *_unnamed_classes(target_columns),
        *filling_notes(inputs, input_columns, split.train),
        *_scaling_notes(settings, f, inputs, targets),
    )
    sample_weight = (
        _balanced(targets, target_columns, split.train) if settings.balance else np.empty(0)
    )
    decay = settings.decay or 0.0
    return Dataset(
        table,
        roles,
        split,
        f,
        inputs,
        targets,
        train,
        test,
        longest_row,
        notes,
        input_columns,
        target_columns,
        decay,
        sample_weight,
        bias=settings.bias,
        batch=settings.update == "batch",
        is_series=bool(settings.window),
    )


def _choice_notes(table: Table, roles: Roles, settings: Settings) -> Iterator[Finding]:
    if settings.window and roles.inputs:
        yield Finding("only_the_past", columns=[table.names[index] for index in roles.inputs])
    if settings.without_class or settings.without_lines:
        yield Finding("omitted", rows=int(omitted_rows(table, roles, settings).sum()))


def neuron_names(table: Table, roles: Roles, settings: Settings, rows: Indices) -> list[str]:
    """Of the layer that would train on these rows, without preparing them."""
    inputs, targets = columns_read(table, roles, settings)
    if len(targets) == 2 and _joins(settings, inputs, targets):
        return [one_hot_name([*targets], [*inputs])]
    names = []
    for index, (name, column) in zip(roles.targets, targets.items(), strict=True):
        labels = np.unique(column.take(rows)) if index in roles.classes else np.empty(0)
        labels = labels[~np.isnan(labels)]
        names += list(map(column.text_of, labels.tolist())) if len(labels) > 2 else [name]
    return names


def _joins(settings: Settings, inputs: Columns, targets: Columns) -> bool:
    """Whether these are one-hot targets, in a run that is to learn them as one."""
    wanted = settings.activation == "softmax" or (
        settings.activation == "auto" and settings.automatic
    )
    return wanted and not settings.window and is_one_hot([*targets.values()], [*inputs.values()])


def _balanced(targets: TargetRecipe, columns: Columns, rows: Indices) -> Floats:
    if not targets.has_classes:
        raise refusal("nothing_to_balance")
    classes = targets.classes_of(targets.y_true(columns, rows))
    sizes = np.bincount(classes)
    return np.asarray(len(rows) / len(sizes) / sizes[classes])


def _lost_classes(targets: Sequence[Variable], columns: Columns, split: Split) -> Iterator[Finding]:
    for target in (each for each in targets if each.labels and len(split.left_out)):
        column = columns[target.name]
        values = np.unique(column.take(split.left_out))
        texts = map(column.text_of, values[~np.isnan(values)])
        if lost := [text for text in texts if target.place_of(text) == UNSEEN]:
            yield Finding("lost_classes", target=target.name, labels=lost)


def _unnamed_classes(targets: Columns) -> Iterator[Finding]:
    for name, column in targets.items():
        if column.is_text and column.missing >= max(3, 0.1 * len(column.values)):
            yield Finding("unnamed_class", target=name, rows=column.missing)


def _require_two_classes(
    targets: Sequence[Variable], lost: list[Finding], settings: Settings
) -> None:
    for target in targets:
        if target.labels is not None and len(target.labels) == 1:
            label = label_text(target.labels[0])
            if any(each.facts["target"] == target.name for each in lost):
                raise refusal("one_class_left", target=target.name, label=label)
            if settings.without_class or settings.without_lines:
                raise refusal("one_class_kept", target=target.name, label=label)
            raise refusal("one_class", target=target.name, label=label)


def _require_positive(targets: Sequence[Variable]) -> None:
    if not (numbers := [each for each in targets if each.labels is None]):
        raise refusal("nothing_to_log")
    for target in numbers:
        if target.minimum <= 0:
            raise refusal("no_logarithm", target=target.name, least=target.minimum)


def _require_small(inputs: Recipe, targets: TargetRecipe, rows: int) -> None:
    if inputs.width > MOST_INPUTS or rows * (inputs.width + targets.width) > MOST_TRAINING_CELLS:
        raise refusal(
            "too_many_inputs",
            inputs=inputs.width,
            rows=rows,
            most_inputs=MOST_INPUTS,
            most_cells=MOST_TRAINING_CELLS,
        )


def _matrix(
    x0: float,
    inputs: Recipe,
    input_columns: Columns,
    targets: TargetRecipe,
    target_columns: Columns,
    stop: Stop,
    rows: Indices,
) -> tuple[Floats, float]:
    width = 1 + inputs.width
    matrix = np.empty((len(rows), width + targets.width))

    def fill(block: slice) -> float:
        stop.check()
        chosen = as_slice(rows[block])
        scaled = inputs.encode(input_columns, chosen)
        matrix[block, 0] = x0
        matrix[block, 1:width] = scaled
        matrix[block, width:] = targets.encode(target_columns, chosen)
        return float(np.einsum("ij,ij->i", scaled, scaled).max())

    return matrix, x0 + max(map_blocks(fill, *matrix.shape, fewest=2048), default=0.0)


def _scaling_notes(
    settings: Settings, activation: Activation, inputs: Recipe, targets: TargetRecipe
) -> Iterator[Finding]:
    if constant := [
        each.name
        for each in (*inputs.plain_variables, *(it.variable for it in inputs.derived))
        if each.minimum == each.maximum and not each.marks_gaps
    ]:
        yield Finding("constant_inputs", columns=constant, scaled=inputs.scale != "none")
    if constant := [each.name for each in targets.variables if each.minimum == each.maximum]:
        yield Finding("constant_targets", columns=constant)
    shifted = (each.scaling.apply(np.zeros(each.width)).any() for each in (inputs, targets))
    if not settings.bias and any(shifted):
        yield Finding("scaled_without_bias")
    if settings.limits not in (None, inputs.limits):
        yield Finding("own_limits", activation=activation.name)
