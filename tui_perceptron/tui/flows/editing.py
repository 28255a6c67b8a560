"""Changes to the settings and to the columns' roles."""

from dataclasses import replace
from typing import Any

from ...base.errors import InputError, refusal
from ...options.column_choice import ColumnChoice
from ...options.settings import SETTINGS
from ...report.sentences import shape_line
from ...storage.weights_file import init_file, read_init
from ...table.omitting import omitted_rows
from ...table.roles import Role, Roles, choose_roles, reassign, require_derivable, with_input_count
from ..context import FlowContext
from ..form_fields import COUNTS
from ..voice import FOR_APP

_NEXT_ROLE: dict[Role, Role] = {"input": "target", "target": "ignored", "ignored": "input"}


def edit_field(context: FlowContext, name: str, text: str) -> None:
    state, error = context.state, ""
    try:
        (_edit_count if name in COUNTS else _edit_setting)(context, name, text.strip())
    except InputError as refused:
        error = FOR_APP.explain(refused)
    state.form.follow(state.settings, state.roles, typed_in=name, error=error)


def _edit_setting(context: FlowContext, name: str, text: str) -> None:
    state, setting = context.state, SETTINGS[name]
    value: Any
    if name == "init":
        value, state.files_read["init"] = read_init(text or setting.default), init_file(text)
    else:
        value = setting.read(text or (None if name == "epochs" else setting.default))
    if name == "rows" and state.opened and (value or 0) > (rows := len(state.opened.table)):
        raise refusal("too_few_rows", given=value, rows=rows)
    if name in ("derive", "found") and state.opened:
        require_derivable(state.opened.table, state.roles, state.settings.changed({name: value}))
    if name.startswith("without_") and state.opened:
        omitted_rows(state.opened.table, state.roles, state.settings.changed({name: value}))
    unused = name == "activation" and not SETTINGS["exact"].applies_to(value)
    state.settings = state.settings.changed({name: value} | ({"exact": None} if unused else {}))


def _edit_count(context: FlowContext, name: str, text: str) -> None:
    table, number = context.require_table().table, COUNTS[name].read(text)
    if name == "inputs":
        _set_roles(context, with_input_count(table, context.state.roles, number))
    else:
        _set_roles(context, choose_roles(table, ColumnChoice(neurons=number)))


def cycle_role(context: FlowContext, index: int) -> None:
    table, roles = context.require_table().table, context.state.roles
    _set_roles(context, reassign(table, roles, {index: _NEXT_ROLE[roles.of_column[index]]}))


def toggle_classes(context: FlowContext, index: int) -> None:
    table, roles = context.require_table().table, context.state.roles
    if roles.of_column[index] != "target":
        raise InputError("Only a target can be classes. Space changes a column's role.")
    if table.columns[index].is_text:
        raise InputError("A target that is text is always classes.")
    _set_roles(context, replace(roles, classes=roles.classes ^ {index}))


def _set_roles(context: FlowContext, roles: Roles) -> None:
    state = context.state
    if roles != state.roles and state.settings.is_improved:  # it was found for the old ones
        state.settings = state.settings.unimproved()
    state.roles = roles
    detail = "F5 trains."
    if state.model and state.model.settings.is_improved and not state.settings.is_improved:
        detail = "F5 trains without what Improve found. Ctrl+F searches anew; Alt+R has its run."
    context.say(f"Now {shape_line(context.require_table().table, roles, state.settings)}", detail)
