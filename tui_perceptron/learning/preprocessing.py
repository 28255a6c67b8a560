"""From a table and its split to a `Dataset`: imputing, encoding and scaling."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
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
from ..table.role_notes import role_notes
from ..table.roles import (
    Roles,
    column_names,
    columns_by_role,
    columns_read,
    series_roles,
    series_timeline,
)
from ..table.row_filter import omitted_rows
from ..table.split import Split, lacking_note
from ..table.table import Columns, Table
from ..table.targets import TargetRecipe, target_recipe
from ..table.terms import Category
from ..table.variable import UNSEEN, Variable, label_text, learn_variable
from .dataset import Dataset
from .date_selection import select_date_parts
from .design import CodedCategory, Design
from .losses import choose_loss

MAX_INPUTS = 20_000
MAX_TRAINING_CELLS = 500_000_000
MAX_EXPANDED_LABELS = 200  # a category with more is kept as codes for the solver


def prepare(table: Table, roles: Roles, split: Split, settings: Settings, stop: Stop) -> Dataset:
    """Fit the recipes on the split's training rows alone, and encode its rows by them."""
    input_columns, target_columns = columns_read(table, roles, settings)
    plain = columns_by_role(table, roles, settings)[0] if settings.derive else input_columns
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
    inputs = fit_recipe(input_columns, split.train, f.input_limits, settings, stop, only_sources)
    targets = target_recipe(variables, (f.low, f.high), settings, one_hot)
    if (loss := choose_loss(f, targets)) is None and settings.exact:
        raise refusal("no_exact_solution", activation=f.name)
    require_threshold_applies(settings.threshold, targets, f)
    _require_small(inputs, targets, len(table))
    require_fitting_grid(settings.grid, inputs.plain_variables)
    targets = targets.fit_moments(target_columns, split.train)
    dates = [each.name for each in inputs.plain_variables if each.calendar]
    if dates:
        inputs = select_date_parts(
            inputs,
            split,
            lambda it, rows: _encode(it, input_columns, targets, target_columns, True, stop, rows),
            stop,
        )
        input_columns = {each.name: input_columns[each.name] for each in inputs.variables}
    inputs = inputs.fit_moments(input_columns, split.train)
    encode = partial(_encode, inputs, input_columns, targets, target_columns, settings.bias, stop)
    train, test = encode(split.train, keeps_codes=True), encode(split.test)
    if settings.balance:
        train = replace(train, sample_weight=_balance(targets, target_columns, split.train))
    notes = (
        *(note for note in table.notes if not (settings.window and note.kind == "lone_column")),
        *_choice_notes(table, roles, settings),
        *role_notes(table, roles),
        *([Finding("one_hot", columns=list(one_hot), target=name)] if one_hot else ()),
        *lacking_note(table, split.left_out),
        *lost,
        *(Finding("date_unused", column=name) for name in dates if name not in input_columns),
        *_unnamed_classes(target_columns),
        *filling_notes(inputs, input_columns, split.train),
        *_scaling_notes(settings, f, inputs, targets),
    )
    return Dataset(
        table,
        roles,
        split,
        input_columns,
        target_columns,
        inputs,
        targets,
        train,
        test,
        f,
        loss,
        notes,
        decay=settings.decay or 0.0,
        batch=settings.update == "batch",
        is_series=bool(settings.window),
    )


def with_recipes(
    dataset: Dataset,
    inputs: Recipe,
    targets: TargetRecipe,
    penalty_factors: Floats,
    stop: Stop,
) -> Dataset:
    """Encode the same rows by other recipes, whose features have these penalty factors."""
    columns = inputs, dataset.input_columns, targets, dataset.target_columns
    encode, split = partial(_encode, *columns, dataset.bias, stop), dataset.split
    train = replace(
        encode(split.train, keeps_codes=True),
        penalty_factors=penalty_factors,
        sample_weight=dataset.train.sample_weight,
    )
    return replace(
        dataset, input_recipe=inputs, target_recipe=targets, train=train, test=encode(split.test)
    )


def _choice_notes(table: Table, roles: Roles, settings: Settings) -> Iterator[Finding]:
    if settings.window:
        yield from series_timeline(table, roles).notes
        if unused := series_roles(table, roles).with_role("input"):
            yield Finding("only_the_past", columns=[table.names[index] for index in unused])
    if settings.without_class or settings.without_lines:
        yield Finding("omitted", rows=int(omitted_rows(table, roles, settings).sum()))


def neuron_names(table: Table, roles: Roles, settings: Settings, rows: Indices) -> list[str]:
    """Name the neurons of the layer that would train on these rows, without preparing them."""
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
    """Tell whether these are one-hot targets, in a run that is to learn them as one."""
    allowed = settings.activation == "softmax" or (
        settings.activation == "auto" and settings.automatic
    )
    return allowed and not settings.window and is_one_hot([*targets.values()], [*inputs.values()])


def _balance(targets: TargetRecipe, columns: Columns, rows: Indices) -> Floats:
    if not targets.has_classes:
        raise refusal("nothing_to_balance")
    return balanced_sample_weight(targets.classes_of(targets.y_true(columns, rows)))


def balanced_sample_weight(classes: Indices) -> Floats:
    """Weigh the rows so that every class counts the same, and a row counts 1 on average."""
    sizes = np.bincount(classes)
    return np.asarray(len(classes) / len(sizes) / sizes[classes])


def _lost_classes(targets: Sequence[Variable], columns: Columns, split: Split) -> Iterator[Finding]:
    for target in (each for each in targets if each.labels and len(split.left_out)):
        column = columns[target.name]
        values = np.unique(column.take(split.left_out))
        texts = map(column.text_of, values[~np.isnan(values)])
        if lost := [text for text in texts if target.code_of(text) == UNSEEN]:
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
    if inputs.width > MAX_INPUTS or rows * (inputs.width + targets.width) > MAX_TRAINING_CELLS:
        raise refusal(
            "too_many_inputs",
            inputs=inputs.width,
            rows=rows,
            most_inputs=MAX_INPUTS,
            most_cells=MAX_TRAINING_CELLS,
        )


def _encode(
    inputs: Recipe,
    input_columns: Columns,
    targets: TargetRecipe,
    target_columns: Columns,
    bias: bool,
    stop: Stop,
    rows: Indices,
    keeps_codes: bool = False,
) -> Design:
    """Make the design matrix of some rows. Only training rows are sure to have a code each."""
    categories = {}
    for index, (term, span) in enumerate(zip(inputs.terms, inputs.spans, strict=True)):
        if (
            keeps_codes
            and isinstance(term, Category)
            and span.stop - span.start > MAX_EXPANDED_LABELS
        ):
            off, on = inputs.scaling.apply(np.outer([0, 1], np.ones(inputs.width)))[:, span]
            columns = slice(1 + span.start, 1 + span.stop)
            codes = term.codes(input_columns[term.variable.name], rows)
            categories[index] = CodedCategory(columns, codes, off, on - off)
    others = inputs.without(categories) if categories else inputs
    dense = np.empty((len(rows), 1 + others.width + targets.width))

    def fill(block: slice) -> None:
        stop.check()
        chosen = as_slice(rows[block])
        dense[block, 0] = float(bias)
        dense[block, 1 : -targets.width] = others.encode(input_columns, chosen)
        dense[block, -targets.width :] = targets.encode(target_columns, chosen)

    map_blocks(fill, *dense.shape, fewest=2048)
    return Design(dense, inputs.penalty_factors, categories=tuple(categories.values()))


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
