"""Changes to the table that is being edited: its cells, names, rows and columns."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from ...base.errors import InputError
from ...base.numbers import format_exact
from ...options.column_choice import ColumnChoice
from ...options.conversions import format_ranges
from ...reader.sheets import Paste, read_pasted, unify_decimal_mark
from ...report.formatting import count
from ...report.sentences import shape_line
from ...table.cells import is_number, parse_number
from ...table.classes import is_class
from ...table.role_choice import choose_roles
from ...table.roles import Role, Roles, column_names
from ...table.sheet import Sheet, blank_sheet
from ...table.split import first_fault
from ..context import FlowContext
from ..editor import Editor, UndoState
from ..intents import Cursor
from ..screens.dialogs import Choose, Menu
from ..voice import FOR_APP
from .edit import cycle_role
from .sheet_file import save_table


def type_cell(context: FlowContext, at: Cursor, text: str, continues: bool) -> None:
    sheet, (row, column) = _require_editor(context).sheet, at
    if row < 0:
        typed = _with_shown_names(context).with_names(column, [text])
    else:
        has_point = sheet.decimal == "," and re.fullmatch(r"-?\d*\.\d+", text)
        typed = sheet.with_cells(*at, [[text.replace(".", ",") if has_point else text]])
    _change(context, at, typed, continues=continues)


def paste(context: FlowContext, at: Cursor, text: str) -> None:
    pasted = read_pasted(text, _require_editor(context).sheet)
    proceed = partial(_ask_decimal_mark, context, at)
    if pasted.as_column:
        options = {
            f"One column: {pasted.as_column.rows[-1][0][:40]}": pasted.as_column,
            f"Several: {' | '.join(pasted.rows[-1])[:40]}": pasted,
        }
        context.view.ask(Choose("How many columns were pasted?", options), proceed)
    else:
        proceed(pasted)


def _ask_decimal_mark(context: FlowContext, at: Cursor, pasted: Paste) -> None:
    if cell := pasted.ambiguous_cell:
        pairs = zip(parse_number(cell) or (), ".,", ("point", "comma"), strict=True)
        options = {
            f"{format_exact(value)}: the decimal mark is a {name}": replace(pasted, decimal=mark)
            for value, mark, name in pairs
        }
        question = Choose(f"Which number is {cell}?", options)
        context.view.ask(question, partial(_paste_block, context, at))
    elif pasted.rows:
        _paste_block(context, at, pasted)


def _paste_block(context: FlowContext, at: Cursor, pasted: Paste) -> None:
    row, column = at
    sheet, block = unify_decimal_mark(_require_editor(context).sheet, pasted.rows, pasted.decimal)
    numbers = [any(map(is_number, line)) for line in block[:2]]
    takes_over = sheet.is_blank and row <= 0 and not column and max(map(len, block)) > 1
    has_names = row < 0 or (sheet.is_blank and not row and numbers == [False, True])
    if takes_over and pasted.whole and (pasted.whole.named or row == 0):
        sheet = pasted.whole.with_decimal(pasted.decimal or ".")
        has_names, block = sheet.named, [*map(list, sheet.rows)]
    else:
        if takes_over:
            sheet = blank_sheet(max(map(len, block)) - 1, rows=1).with_decimal(sheet.decimal)
        if has_names:
            sheet, block = sheet.with_names(column, block[0]), block[1:]
        sheet = sheet.with_cells(max(row, 0), column, block) if block else sheet
    roles = choose_roles(sheet.table(""), ColumnChoice()) if takes_over else None
    message = f"Pasted {count(len(block), 'row')}{' and their names' * has_names}"
    _change(context, at, sheet, message, roles=roles)


def change_sheet(context: FlowContext, at: Cursor, how: str) -> None:
    if how != "menu":
        (_undo if how == "undo" else _add_row)(context, at)
        return
    entries: dict[str, tuple[str, str, Callable[[FlowContext, Cursor], None]]] = {
        "r": ("Add a row", "above this one; Insert too", _add_row),
        "c": ("Add a column", "as an input", _add_column),
        "d": ("Delete this row", "", _delete_row),
        "x": ("Delete this column", "", _delete_column),
        "l": ("Leave this row out", "of training, or take it back", _leave_row_out),
        "k": ("Leave its class out", "or take it back", _leave_class_out),
        "t": ("Change the role", "input, target or ignored", lambda it, at: cycle_role(it, at[1])),
        "u": ("Undo", "Ctrl+Z too", _undo),
        "o": ("Redo", "", partial(_undo, back=False)),
        "s": ("Save the table", "F2 too", lambda it, _: save_table(it)),
    }
    context.view.ask(Menu("The table", entries), lambda flow: flow(context, at))


def _with_shown_names(context: FlowContext) -> Sheet:
    """Return the sheet with the names on screen, so that naming one column keeps y1, y2..."""
    sheet, table = _require_editor(context).sheet, context.require_table().table
    return sheet if sheet.named else sheet.with_names(0, column_names(table, context.state.roles))


def _add_row(context: FlowContext, at: Cursor) -> None:
    editor, row = _require_editor(context), max(at[0], 0)
    sheet = editor.sheet.with_rows(row)
    _change(context, at, sheet, "Added a row", new_row=lambda old: old + (old >= row))
    editor.move_to((row, at[1]))


def _delete_row(context: FlowContext, at: Cursor) -> None:
    row = _require_row(context, at)
    sheet = _require_editor(context).sheet.without_row(row)
    _change(
        context, at, sheet, "Deleted a row", new_row=lambda i: None if i == row else i - (i > row)
    )


def _add_column(context: FlowContext, at: Cursor) -> None:
    editor, roles = _require_editor(context), context.state.roles
    column = at[1] + (roles.of_column[at[1]] != "target")  # so that a last target stays last
    sources: list[int | None] = list(range(len(roles.of_column)))
    sources.insert(column, None)
    _change(context, at, editor.sheet.with_column(column), "Added a column", sources=sources)
    editor.move_to((at[0], column))


def _delete_column(context: FlowContext, at: Cursor) -> None:
    sheet = _require_editor(context).sheet
    sources = [index for index in range(len(sheet.columns)) if index != at[1]]
    message = f"Deleted {sheet.names[at[1]]}"
    _change(context, at, sheet.without_column(at[1]), message, sources=sources)


def _leave_row_out(context: FlowContext, at: Cursor) -> None:
    row, now = _require_row(context, at), _undo_state(context, at)
    _require_editor(context).undo_stack.append(now)
    _restore(context, replace(now, excluded_rows=now.excluded_rows ^ {row}))
    _announce(context, "Took the row back" if row in now.excluded_rows else "Left the row out")


def _leave_class_out(context: FlowContext, at: Cursor) -> None:
    state, row = context.state, _require_row(context, at)
    targets = sorted(state.roles.classes, key=lambda index: index != at[1])
    if not targets or not (label := _require_editor(context).sheet.columns[targets[0]].cells[row]):
        raise InputError("This row has no class. L leaves out the row alone.")
    labels = state.settings.without_class
    others = [each for each in labels if each != label]
    toggled = others if label in labels else [*others, label]
    state.settings = state.settings.with_changes({"without_class": toggled})
    message = f"Took class {label} back" if label in labels else f"Left class {label} out"
    context.say(message, "It is in the form, as Without class. F5 trains.")


def _undo(context: FlowContext, at: Cursor, back: bool = True) -> None:
    editor = _require_editor(context)
    stacks = editor.undo_stack, editor.redo_stack
    from_stack, to_stack = stacks if back else stacks[::-1]
    if not from_stack:
        raise InputError(f"There is nothing to {'undo' if back else 'redo'}.")
    target = from_stack.pop()
    to_stack.append(_undo_state(context, target.cursor))
    _restore(context, target)
    editor.move_to(target.cursor)
    _announce(context, "Undone" if back else "Redone")


def _change(
    context: FlowContext,
    at: Cursor,
    sheet: Sheet,
    message: str = "",
    *,
    continues: bool = False,
    roles: Roles | None = None,
    sources: Sequence[int | None] | None = None,
    new_row: Callable[[int], int | None] = lambda old: old,
) -> None:
    """Apply an undoable edit. `sources` maps new columns to old ones, `new_row` old rows to new."""
    editor, before = _require_editor(context), _undo_state(context, at)
    if sheet == before.sheet:
        return
    if not continues or not editor.undo_stack:
        editor.undo_stack.append(before)
    editor.redo_stack.clear()
    if editor.edits is None:
        editor.original_without_lines = context.state.settings.without_lines
    if sources is None:
        sources = [i if i < len(before.sheet.columns) else None for i in range(len(sheet.columns))]
    excluded_rows = frozenset(row for row in map(new_row, before.excluded_rows) if row is not None)
    roles = roles or _carry_roles(context, sheet, sources)
    _restore(context, UndoState(sheet, roles, excluded_rows, at))
    _announce(context, message)


def _carry_roles(context: FlowContext, sheet: Sheet, sources: Sequence[int | None]) -> Roles:
    """Return the old roles. A target's cells decide if it is classes, unless the user said."""
    old_table, old, table = context.require_table().table, context.state.roles, sheet.table("")
    of_column: list[Role] = ["input" if it is None else old.of_column[it] for it in sources]
    if old.targets and "target" not in of_column:
        of_column[-1] = "target"

    def has_classes(index: int, source: int | None) -> bool:
        if source in old.targets and (source in old.classes) != is_class(old_table, source):
            return source in old.classes or table.columns[index].is_text
        return is_class(table, index)

    targets = (index for index, role in enumerate(of_column) if role == "target")
    classes = frozenset(it for it in targets if has_classes(it, sources[it]))
    kept = (
        at for at, it in enumerate(sources) if it in old.also_inputs and of_column[at] != "target"
    )
    return Roles(tuple(of_column), classes, frozenset(kept))


def _undo_state(context: FlowContext, at: Cursor) -> UndoState:
    editor, state = _require_editor(context), context.state
    excluded_rows = editor.rows_at_lines(state.settings.without_lines)
    return UndoState(editor.sheet, state.roles, excluded_rows, at)


def _restore(context: FlowContext, target: UndoState) -> None:
    editor, state, before = _require_editor(context), context.state, context.require_table()
    editor.sheet = target.sheet
    state.opened, state.roles = editor.as_opened(before.source, before.requested), target.roles
    lines, table = editor.lines if target.excluded_rows else [], state.opened.table
    excluded = {lines[row] for row in target.excluded_rows} if lines else set()
    excluded &= {*table.all_lines.tolist()} if excluded else set()
    rows = state.settings.rows and min(state.settings.rows, len(table))
    state.settings = replace(state.settings, without_lines=format_ranges(excluded), rows=rows)
    state.stepped = None


def _announce(context: FlowContext, message: str) -> None:
    state, table = context.state, context.require_table().table
    shape = shape_line(table, state.roles, state.settings)
    line = f"{message}: {shape}" if message else f"Now {shape}"
    if fault := first_fault(table, state.roles, state.settings):
        context.say(line, FOR_APP.words(fault), "warning")
    else:
        context.say(line, "F5 trains." + " F2 saves the table." * bool(state.edits))


def _require_row(context: FlowContext, at: Cursor) -> int:
    if not 0 <= at[0] < len(_require_editor(context).sheet):
        raise InputError("Put the cursor on a row first.")
    return at[0]


def _require_editor(context: FlowContext) -> Editor:
    context.require_idle()
    if context.state.editor is None:
        raise InputError("Press F12, then E, to edit the table.")
    return context.state.editor
