"""Changes to the settings, the derived inputs and the columns' roles."""

from dataclasses import replace
from functools import partial
from typing import Any

from ...base.errors import InputError, refusal
from ...options.column_choice import ColumnChoice
from ...options.settings import SETTINGS, Settings
from ...report.formatting import count
from ...report.sentences import shape_line
from ...storage.weights_file import init_file, read_init
from ...table.role_choice import choose_roles, with_input_count
from ...table.roles import Role, Roles, column_names, reassign, require_derivable, series_roles
from ...table.row_filter import omitted_rows
from ...table.table import Table
from ...table.time_order import times_of
from ...table.unusable import find_ignored
from ..context import FlowContext
from ..form_state import COUNT_FIELDS
from ..outline import neurons_for
from ..screens.dialogs import Choose, Prompt
from ..voice import FOR_APP

_NEXT_ROLE: dict[Role, Role] = {"input": "target", "target": "ignored"}


def edit_field(context: FlowContext, name: str, text: str) -> None:
    state, error = context.state, ""
    try:
        (_edit_count if name in COUNT_FIELDS else _edit_setting)(context, name, text.strip())
    except InputError as refusal_error:
        error = FOR_APP.explain(refusal_error)
    state.form.sync(state.settings, state.roles, len(state.neurons), typed_in=name, error=error)


def _edit_setting(context: FlowContext, name: str, text: str) -> None:
    state, setting = context.state, SETTINGS[name]
    value: Any
    if name == "init":
        value, state.files_read["init"] = read_init(text or setting.default), init_file(text)
    else:
        value = setting.read(text or (None if name == "epochs" else setting.default))
    if name == "rows" and state.opened and (value or 0) > (rows := len(state.opened.table)):
        raise refusal("too_few_rows", given=value, rows=rows)
    if name == "derive" and state.opened:
        require_derivable(
            state.opened.table, state.roles, state.settings.with_changes({name: value})
        )
    if name.startswith("without_") and state.opened:
        omitted_rows(state.opened.table, state.roles, state.settings.with_changes({name: value}))
    unused = name == "activation" and not SETTINGS["exact"].applies_to(value)
    state.settings = state.settings.with_changes(
        {name: value} | ({"exact": None} if unused else {})
    )


def _edit_count(context: FlowContext, name: str, text: str) -> None:
    table, number = context.require_table().table, COUNT_FIELDS[name].read(text)
    if name == "inputs":
        _set_roles(context, with_input_count(table, context.state.roles, number))
    elif number != len(context.state.neurons):
        _set_roles(context, _roles_for_neurons(context, number))


def _roles_for_neurons(context: FlowContext, number: int) -> Roles:
    """Return roles that give so many neurons. As in the original, the last columns are targets."""
    state, table = context.state, context.require_table().table
    for columns in range(1, number + 1):
        roles = choose_roles(table, ColumnChoice(neurons=columns))
        neurons = len(neurons_for(state.opened, roles, state.settings))
        if neurons == number:
            return roles
        if neurons > number:
            name = column_names(table, roles)[roles.targets[0]]
            raise InputError(f"{name} takes a neuron for each class: {neurons} in all.")
    raise InputError(f"The last {number} columns are one class, which takes one neuron.")


def choose_target(context: FlowContext) -> None:
    table, roles = context.require_table().table, context.state.roles
    names = column_names(table, roles)
    columns = {f"{'★' if i in roles.targets else ' '} {name}": i for i, name in enumerate(names)}
    dialog = Choose("Which column is the target?", columns, next(iter(roles.targets), 0))
    context.view.ask(dialog, partial(make_target, context))


def make_target(context: FlowContext, index: int) -> None:
    """Make this column the only target. The former targets become inputs."""
    table, roles = context.require_table().table, context.state.roles
    unusable = find_ignored(table)
    changes: dict[int, Role] = {i: "ignored" if i in unusable else "input" for i in roles.targets}
    chosen = reassign(table, roles, changes | {index: "target"})
    if roles.targets and roles == _default_roles(table, roles.targets):
        chosen = _default_roles(table, [index])  # a former target may be the group or the time
    if roles.targets != [index] and context.state.settings.without_class:
        context.state.settings = replace(context.state.settings, without_class=())
    _set_roles(context, chosen)


def _default_roles(table: Table, targets: list[int]) -> Roles:
    return choose_roles(table, ColumnChoice(target=tuple(index + 1 for index in targets)))


def toggle_role(context: FlowContext, index: int, role: Role) -> None:
    """Make a column the group or the time, or else a plain input again."""
    state, table = context.state, context.require_table().table
    roles = state.roles
    if state.settings.window:
        roles = series_roles(table, roles)
    # A series would find its time again among the inputs.
    other: Role = "ignored" if state.settings.window or index in find_ignored(table) else "input"
    changes = {index: other if roles.of_column[index] == role else role}
    if changes[index] == "group" and not state.settings.window:  # or time would still come first
        changes = {at: changes.get(at, "input") for at in (*roles.times, index)}
    changed = reassign(table, roles, changes)
    times_of(table, changed.times)  # it refuses text that is no time
    _set_roles(context, changed)


def cycle_role(context: FlowContext, index: int) -> None:
    table, roles = context.require_table().table, context.state.roles
    _set_roles(
        context, reassign(table, roles, {index: _NEXT_ROLE.get(roles.of_column[index], "input")})
    )


def toggle_classes(context: FlowContext, index: int) -> None:
    table, roles = context.require_table().table, context.state.roles
    if roles.of_column[index] != "target":
        raise InputError("Only a target can be classes. Space changes a column's role.")
    if table.columns[index].is_text:
        raise InputError("A target that is text is always classes.")
    _set_roles(context, replace(roles, classes=roles.classes ^ {index}))


def _set_roles(context: FlowContext, roles: Roles) -> None:
    state = context.state
    if roles != state.roles and state.settings.without_term:  # they may be inputs no longer
        state.settings = replace(state.settings, without_term=())
    state.roles = roles
    held_out = "later rows" if roles.times else "whole groups" if roles.groups else ""
    is_told = held_out and state.settings.split == "auto"
    detail = f"F5 trains, and scores on {held_out}." if is_told else "F5 trains."
    context.say(f"Now {shape_line(context.require_table().table, roles, state.settings)}", detail)


def add_derived(context: FlowContext) -> None:
    table, state = context.require_table().table, context.state

    def parse(text: str) -> Settings:
        settings = state.settings.with_changes({"derive": (*state.settings.derive, text)})
        require_derivable(table, state.roles, settings)
        return settings

    def on_answer(settings: Settings) -> None:
        state.settings = settings
        context.view.reveal("data", focus=True)
        context.say(f"Now {count(len(settings.derive), 'derived input')}", "F5 trains.")

    context.view.ask(Prompt('Derive an input: a*b, x^2, log("unit price")', "", parse), on_answer)


def drop_derived(context: FlowContext, expression: str | None) -> None:
    settings = context.state.settings
    if expression is None:
        remaining = replace(settings, log_target=False)
    else:
        derive = tuple(each for each in settings.derive if each != expression)
        remaining = replace(settings, derive=derive)
    context.state.settings = remaining
    context.say(f"Dropped {expression or 'the logarithm of the target'}", "F5 trains.")
