"""Changes to the settings and to the columns' roles."""

from dataclasses import replace

from ...base.errors import InputError
from ...base.words import count
from ...options.column_choice import ColumnChoice
from ...options.settings import SETTINGS
from ...report.sentences import shape_line
from ...storage.weights_file import init_file, read_init
from ...table.roles import Role, Roles, choose_roles, reassign, with_input_count
from ..context import FlowContext
from ..widgets.form import COUNTS

_NEXT_ROLE: dict[Role, Role] = {"input": "target", "target": "ignored", "ignored": "input"}


def edit_field(context: FlowContext, name: str, text: str) -> None:
    state = context.state
    state.form_errors.pop(name, None)
    try:
        if name in COUNTS:
            _edit_count(context, name, text)
        else:
            _edit_setting(context, name, text)
    except InputError as error:
        state.form_errors[name] = str(error)


def _edit_setting(context: FlowContext, name: str, text: str) -> None:
    state, setting = context.state, SETTINGS[name]
    if name == "init":
        value = read_init(text.strip() or setting.default)
        state.files_read["init"] = init_file(text.strip())
    else:
        value = setting.read(text.strip() or (None if name == "epochs" else setting.default))
    if (
        name == "rows"
        and state.opened
        and isinstance(value, int)
        and value > len(state.opened.table)
    ):
        raise InputError(
            f"Input data is too high: there are {count(len(state.opened.table), 'row')}."
        )
    changes: dict[str, object] = {name: value}
    if name == "activation":
        # A field that is about to be hidden must not hold up Start.
        hidden = [
            key for key, each in SETTINGS.items() if each.used_by and value not in each.used_by
        ]
        changes |= {"exact": None} if "exact" in hidden else {}
        state.settings = state.settings.changed(changes)
        context.view.fill_form(*hidden)
        return
    state.settings = state.settings.changed(changes)
    if value and name in ("rows", "holdout"):
        context.view.fill_form("holdout" if name == "rows" else "rows")


def _edit_count(context: FlowContext, name: str, text: str) -> None:
    table = context.require_table().table
    if not text.strip().isdecimal() or len(text) > 9:
        raise InputError(f"{COUNTS[name].label} must be a whole number from 1.")
    if name == "inputs":
        context.state.roles = with_input_count(table, context.state.roles, int(text))
    else:
        context.state.roles = choose_roles(table, ColumnChoice(neurons=int(text)))
        context.view.fill_form("inputs")
    _announce_roles(context)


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
    context.state.roles = roles
    context.view.fill_form(*COUNTS)
    _announce_roles(context)


def _announce_roles(context: FlowContext) -> None:
    context.say(
        f"Now {shape_line(context.require_table().table, context.state.roles)}", "F5 trains."
    )
