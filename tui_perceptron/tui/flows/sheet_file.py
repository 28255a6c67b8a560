"""A table to type in: a new one or the one that is open, and its saving."""

import os
from bisect import bisect_left
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from ...base.errors import InputError
from ...base.stop import Stop
from ...experiments.history import Setup
from ...options.commands import NEW_INPUTS
from ...options.examples import UNTITLED, find_example
from ...options.reading import Reading
from ...reader.formats import OpenedTable, open_table
from ...reader.sheets import sheet_of
from ...reader.source import source_path, source_stem
from ...report.command_line import command_line
from ...report.sheet_file import require_sheet_path, separator_for, write_sheet
from ...storage.atomic import unused_path
from ...storage.state_folder import has_edits
from ...table.role_choice import carry_over
from ...table.roles import Role, Roles
from ...table.sheet import Sheet, blank_sheet, truth_sheet
from ...table.table import Table
from ..context import FlowContext
from ..editor import Editor
from ..intents import Launch
from ..jobs import Job
from ..screens.dialogs import Choose, Menu, Prompt
from .load import file_has_changed, leave_table, open_source, start_warm_up
from .save import ask_path, save_model

_HOW_TO = "Type in a cell, or paste. Up goes to the names, and / to rows, columns and undo."


def new_table(context: FlowContext) -> None:
    context.require_idle()
    leave_table(context, partial(_choose_kind, context))


def _choose_kind(context: FlowContext) -> None:
    kinds: dict[str, tuple[str, str, Callable[[int], Sheet]]] = {
        "b": ("Blank", "to type or paste into", blank_sheet),
        "t": ("Truth table", "of 0 and 1", partial(truth_sheet, bipolar=False)),
        "p": ("Bipolar truth table", "of -1 and 1", partial(truth_sheet, bipolar=True)),
    }

    def on_kind(make: Callable[[int], Sheet]) -> None:
        def begin(inputs: int) -> None:
            sheet = make(inputs)
            if is_taken:
                context.autosaver.forget_edits(UNTITLED, or_newest=True)
            _begin_untitled(context, sheet)

        context.view.ask(Prompt("How many inputs?", "2", NEW_INPUTS.read), begin)

    ask = partial(context.view.ask, Menu("New table", kinds), on_kind)
    if not (is_taken := has_edits(UNTITLED)):
        ask()
        return
    resume = partial(open_source, context, Launch(UNTITLED))
    options = {"Go on with it": resume, "Drop it, and begin another": ask}
    context.choose("The last new table is not saved", options)


def edit_table(context: FlowContext) -> None:
    opened, state = context.require_table(), context.state

    def show() -> None:
        context.view.reveal("table", focus=True)
        context.say(f"Editing {opened.table.name}. The file changes only if you save.", _HOW_TO)

    def on_done(loaded: tuple[Sheet, OpenedTable]) -> None:
        if not _same_cells(loaded[1].table, opened.table):
            raise InputError(f"{opened.table.name} has changed. Press Ctrl+L to read it again.")
        state.editor = Editor(loaded[0], opened.table.fingerprint, (loaded[0], opened))
        for index, column in enumerate(opened.table.columns):
            if column.fault and (cell := column.fault.facts.get("at")):
                state.editor.move_to((bisect_left(state.editor.lines, cell.facts["line"]), index))
        show()

    if state.editor:
        show()
    else:
        context.begin(Job("Reading the cells", lambda stop, _: sheet_of(opened, stop), on_done))


def save_model_or_table(context: FlowContext) -> None:
    if not context.state.edits:
        save_model(context)
    elif context.view.is_focused("table") or not context.state.model:
        save_table(context)
    else:
        flows = {"The table, which has unsaved edits": save_table, "The model": save_model}
        context.view.ask(Choose("Save", flows), lambda flow: flow(context))


def save_table(context: FlowContext) -> None:
    context.require_idle()
    opened, edits = context.require_table(), context.state.edits
    if edits is None:
        raise InputError("The table has no edits to save.")
    has_file = opened.source != UNTITLED and not find_example(opened.source)
    offered = opened.source if has_file else ""

    def require_fit(path: Path) -> None:
        is_its_file = os.path.realpath(path) == os.path.realpath(source_path(opened.source))
        require_sheet_path(path, opened.requested if is_its_file else None)

    try:
        require_fit(source_path(offered))
    except InputError:
        offered = ""
    if offered and file_has_changed(edits.base, opened, Stop()):
        offered = ""
    if not offered:
        stem = "table" if opened.source == UNTITLED else f"{source_stem(opened.source)}-edited"
        offered = str(unused_path(Path(f"{stem}.csv")))
    write = partial(_save, context, edits.sheet)
    ask_path(context, "Save the table as", ".csv", write, require_fit, offered, has_file)


def _begin_untitled(context: FlowContext, sheet: Sheet) -> None:
    context.clear()
    state, inputs = context.state, len(sheet.columns) - 1
    state.editor = Editor(sheet, base="")
    state.editor.move_to((0, 0 if sheet.is_blank else inputs))
    state.opened = state.editor.as_opened(UNTITLED, Reading())
    of_column: list[Role] = ["input"] * inputs
    state.roles = Roles((*of_column, "target"))
    context.view.reveal("table", focus=True)
    context.say("A new table. It is kept, but has no file until you save it with F2.", _HOW_TO)
    start_warm_up(context)


def _save(context: FlowContext, sheet: Sheet, path: Path) -> None:
    """Write the sheet, and carry on the work with the file as it is then read."""
    state, before = context.state, context.require_table()
    if sheet.is_blank:
        raise InputError("The table is blank, so there is nothing to save.")
    write_sheet(sheet, path)
    opened = _read_back(str(path), sheet, before)
    saved, _ = sheet_of(opened, Stop())
    editor = state.editor or Editor(saved, "")
    base = opened.table.fingerprint
    state.editor = replace(editor, sheet=saved, base=base, on_disk=(saved, opened))
    state.opened, state.roles = opened, carry_over(state.roles, before.table.names, opened.table)
    context.autosaver.forget_edits(before.source)
    if _same_cells(opened.table, before.table):
        _rebase_runs(context, before.table, opened)
    context.say(f"Saved the table as {path}", "F5 trains.", "good")


def _read_back(source: str, sheet: Sheet, typed: OpenedTable) -> OpenedTable:
    """Open the saved file with no reading options, unless it would be misread without them."""
    pairs = zip(sheet.columns, typed.table.names, strict=True)
    text = tuple(name for column, name in pairs if column.as_labels)
    exact = Reading(
        separator_for(sheet), header=sheet.named, skip=0, text=text, na=typed.requested.na
    )
    for reading in (Reading(), exact, replace(exact, decimal=sheet.decimal)):
        with suppress(InputError):
            if _same_cells((opened := open_table(source, reading, Stop())).table, typed.table):
                return opened
    return open_table(source, exact, Stop())


def _rebase_runs(context: FlowContext, table: Table, opened: OpenedTable) -> None:
    """Attach the runs and speed curves of the typed table to its saved file."""
    state = context.state

    def rebase(setup: Setup) -> Setup:
        matches = setup.data == table.fingerprint
        return replace(setup, data=opened.table.fingerprint) if matches else setup

    for run in state.runs:
        if run.setup and run.setup.data == table.fingerprint:
            command = command_line("train", opened, run.setup.roles, run.setup.settings)
            state.put_run(replace(run, setup=rebase(run.setup), command=command))
    state.curves = tuple(replace(curve, setup=rebase(curve.setup)) for curve in state.curves)
    state.stepped = None


def _same_cells(one: Table, other: Table) -> bool:
    return one.names == other.names and all(
        mine.cells(slice(None)) == theirs.cells(slice(None))
        for mine, theirs in zip(one.columns, other.columns, strict=True)
    )
