"""Reading the open file again, perhaps in another way."""

from dataclasses import replace
from functools import partial

from ...base.errors import InputError
from ...base.stop import Stop
from ...options.examples import UNTITLED
from ...options.reading import Reading
from ...reader.formats import Opened
from ...reader.source import source_name
from ...table.roles import Roles, carry_over
from ..context import FlowContext
from ..jobs import Job, Report
from ..screens.dialogs import Choose
from ..screens.reading_dialog import ReadingDialog
from .load import announce_table, read_summarised


def reload(context: FlowContext, reading: Reading | None = None) -> None:
    before, roles = context.require_table(), context.state.roles
    title = f"Reading {before.table.name} again"
    if before.source == UNTITLED:
        raise InputError("This table has no file yet. F12, then T, saves it.")

    def work(stop: Stop, report: Report) -> tuple[Opened, Roles]:
        opened = read_summarised(before.source, reading or before.asked, stop, report)
        return opened, carry_over(roles, before.table.names, opened.table)

    def done(found: tuple[Opened, Roles]) -> None:
        state = context.state
        (state.opened, state.roles), state.stepped = found, None
        changed = found[0].table.fingerprint != before.table.fingerprint
        remark = ""
        if state.editor and state.edits and state.settings.without_lines:
            lines = state.editor.lines_out_of_file
            state.settings = replace(state.settings, without_lines=lines)
            remark = f"The rows have moved back, so Without lines is now {lines or 'empty'}."
        state.retry, state.editor = None, None
        older = "The results shown are from before the change. F5 trains again." * bool(state.runs)
        announce_table(
            context, "Reloaded", remark or (older if changed else "Nothing in it has changed.")
        )

    job = Job(title, work, done, context.say_share)
    if context.state.edits:
        answers = {"Keep my edits": None, "Drop them, and read the file": job}
        context.view.ask(Choose(f"{before.table.name} has unsaved edits", answers), context.begin)
    else:
        context.begin(job)


def change_reading(context: FlowContext) -> None:
    context.require_idle()
    if context.state.retry:
        (source, tried, again), context.state.retry = context.state.retry, None
        context.view.ask(ReadingDialog(source_name(source), tried, Reading()), again)
    else:
        opened = context.require_table()
        dialog = ReadingDialog(opened.table.name, opened.asked, opened.decided)
        context.view.ask(dialog, partial(reload, context))
