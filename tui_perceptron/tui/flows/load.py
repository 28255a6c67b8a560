"""Opening a table or a model with the work that was left on it, and reloading the table."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from ...base.errors import InputError
from ...base.stop import Stop
from ...experiments.history import Run, Work
from ...learning.learning_curve import LearningCurve
from ...model.perceptron import Perceptron
from ...operations.request import Request
from ...operations.task import task_for
from ...operations.train import warm_up
from ...options.column_choice import ColumnChoice
from ...options.examples import UNTITLED, find_example
from ...options.reading import Reading
from ...reader.formats import OpenedTable, open_table
from ...reader.source import source_name
from ...report.formatting import count
from ...report.sentences import headline, outcome_line, shape_line
from ...storage.edits_file import load_edits
from ...storage.model_file import is_model_file, read_model
from ...storage.state_folder import UnreadableStateError, edits_files, has_edits
from ...storage.work_file import load_work
from ...table.role_choice import carry_over
from ...table.roles import Roles
from ...table.split import first_fault
from ..context import FlowContext
from ..editor import Editor
from ..intents import Launch
from ..jobs import Job, Report
from ..screens.dialogs import Choose, ReadingDialog
from ..screens.file_picker import FilePicker
from ..voice import FOR_APP
from .train import diagnose_chosen


@dataclass(frozen=True)
class _Loaded:
    opened: OpenedTable
    roles: Roles
    work: Work | None = None
    remark: str = ""
    hidden_work: Work | None = None
    editor: Editor | None = None


def choose_file(context: FlowContext) -> None:
    context.require_idle()
    picker = FilePicker("Open", offers_untitled=True)
    context.view.ask(picker, lambda source: open_source(context, Launch(source)))


def open_source(context: FlowContext, launch: Launch) -> None:
    title = f"Opening {source_name(launch.source)}"
    if not has_edits(launch.source) and is_model_file(launch.source):
        show_model = partial(_show_model, context, launch)
        context.begin(Job(title, lambda *_: read_model(launch.source), show_model))
        return

    def retry(reading: Reading) -> None:
        open_source(context, replace(launch, request=replace(launch.request, reading=reading)))

    on_failure = partial(context.offer_retry, (launch.source, launch.request.reading, retry))
    show = partial(_show_table, context, launch)
    job = Job(title, partial(_load, launch), show, context.show_progress, on_failure=on_failure)
    leave_table(context, partial(context.begin, job))  # it may be this same file


def leave_table(context: FlowContext, then: Callable[[], None]) -> None:
    """Save the work and go on, but ask first if edits would be lost."""
    context.autosave_now()
    if not context.autosaver.has_lost_edits:
        then()
        return
    options = {"Stay, and save them with F2": None, "Go on, and lose them": then}
    context.choose("The state folder cannot keep your edits", options)


def start_afresh(context: FlowContext) -> None:
    context.require_idle()
    opened = context.require_table()
    question = Choose(
        f"Forget the runs and settings for {opened.table.name}?",
        {"Keep them": None, "Forget them and start afresh": Launch(opened.source, forget=True)},
    )
    context.view.ask(question, partial(open_source, context))


def open_and_summarise(source: str, reading: Reading, stop: Stop, report: Report) -> OpenedTable:
    opened = open_table(source, reading, stop, report)
    opened.table.summarise()
    return opened


def _load(launch: Launch, stop: Stop, report: Report) -> _Loaded:
    work, remark = None, ""
    try:
        work = None if launch.forget else load_work(launch.source)
    except UnreadableStateError:
        remark = "The earlier work on it could not be read, and was put aside."
    hidden_work, work = (work, None) if launch.fresh else (None, work)
    if hidden_work and hidden_work.runs:
        earlier = count(len(hidden_work.runs), "earlier run")
        remark = f"A fresh start. The next start brings back {earlier}, unless you press Alt+N."
    asked, choice = launch.request.reading, launch.request.choice
    remembered = work.reading if work and asked == Reading() else asked
    try:
        edits = load_edits(launch.source)
    except UnreadableStateError:
        edits, remark = None, "The unsaved edits of it could not be read, and were put aside."
    if editor := Editor(edits.sheet, edits.base) if edits else None:
        opened = editor.as_opened(launch.source, remembered)
        remark = _restored_edits_remark(opened, editor.base, stop)
        if len(edits_files(launch.source)) > 1:
            remark = "These are the newest unsaved edits. Another copy of the app left others,"
            remark += " which come back once these are saved or dropped."
    else:
        try:
            opened = open_and_summarise(launch.source, remembered, stop, report)
        except InputError:
            if remembered == asked:
                raise
            opened = open_and_summarise(launch.source, asked, stop, report)
    if work and choice == ColumnChoice():
        roles = carry_over(work.setup.roles, work.names, opened.table)
    else:
        roles = task_for(opened.table, launch.request).roles
    if launch.source != UNTITLED and has_edits(UNTITLED):
        remark = remark or "A new table that you typed is not saved yet. F3 opens it."
    return _Loaded(opened, roles, work, remark, hidden_work, editor)


def _restored_edits_remark(opened: OpenedTable, base: str, stop: Stop) -> str:
    if not base:
        return "It is as you typed it, and not saved yet. F2 saves it."
    changed = " The file has changed since." * file_has_changed(base, opened, stop)
    return f"Your unsaved edits are back.{changed} F2 saves them; Ctrl+L goes back to the file."


def file_has_changed(base: str, opened: OpenedTable, stop: Stop) -> bool:
    """Return whether the file no longer holds the table that was edited."""
    try:
        return open_table(opened.source, opened.requested, stop).table.fingerprint != base
    except InputError:
        return True


def _show_table(context: FlowContext, launch: Launch, loaded: _Loaded) -> None:
    context.clear()
    state, work = context.state, loaded.work
    state.opened, state.roles, state.hidden_work = loaded.opened, loaded.roles, loaded.hidden_work
    state.files_read["init"], state.editor = launch.request.init_file, loaded.editor
    context.autosaver.record_restored(launch.source, state.edits)
    example = find_example(launch.source)
    settings = work.setup.settings if work else example.app_settings if example else None
    settings = settings or loaded.opened.table.default_settings
    state.settings = settings.with_changes(launch.request.changes)
    if work:
        state.runs, state.chosen, state.curves = work.runs, work.chosen, work.curves
        state.marked = work.marked
    if not launch.forget and launch.request == Request():
        context.autosaver.take_snapshot(state, unchanged=True)
    if state.model:
        context.view.uncover_plots()
    if work is None:
        announce_table(context, "Opened", loaded.remark)
    else:
        _announce_restored(context, work, loaded.remark)
        _point_out_fault(context)
    if state.editor:
        context.view.reveal("table", focus=True)
    start_warm_up(context)


def start_warm_up(context: FlowContext) -> None:
    context.jobs.start(Job("Compiling", lambda *_: warm_up()), background=True)


def announce_table(context: FlowContext, verb: str, remark: str) -> None:
    table, roles = context.require_table().table, context.state.roles
    notes = [remark, *map(FOR_APP.words, context.state.notices[:1])]
    if len(table.columns) == 1 and not context.state.settings.window:
        advice = "If it is a series, set Window, and F5 trains. If not, Alt+G sets the separator."
        notes[1:] = [advice]
    notes.append("F5 trains. * picks another target, and Alt+D sets each column's role.")
    detail = next(filter(None, notes))
    context.say(f"{verb} {table.name}: {shape_line(table, roles, context.state.settings)}", detail)
    _point_out_fault(context)


def _point_out_fault(context: FlowContext) -> None:
    state = context.state
    if fault := first_fault(context.require_table().table, state.roles, state.settings):
        context.view.reveal("data")
        context.say(FOR_APP.words(fault), "F12, then E, edits the table.", "error")


def _announce_restored(context: FlowContext, work: Work, remark: str) -> None:
    state = context.state
    restored = f"Restored your work: the settings and {count(len(state.runs), 'run')}"
    if not state.is_current(work.setup):
        detail = "The data has changed since, so those runs are on older data. F5 trains again."
        context.say(restored, remark or detail, "warning")
        return
    latest = f"{headline(state.run.model, state.run.validation)}. " if state.run else ""
    context.say(restored, remark or f"{latest}Alt+N starts afresh.")
    diagnose_chosen(context)


def _show_model(context: FlowContext, launch: Launch, model: Perceptron) -> None:
    state = context.state
    state.choose(Run(state.next_number, model, LearningCurve(), saved=True))
    if state.opened is None:
        state.settings = model.settings
    context.view.reveal("predict", focus=True)
    context.say(
        f"Opened {source_name(launch.source)}, trained on {model.origin.table}",
        f"{outcome_line(model)}. Type inputs here, or press F7 to test it on a file.",
    )


def reload(context: FlowContext, reading: Reading | None = None) -> None:
    before, roles = context.require_table(), context.state.roles
    title = f"Reading {before.table.name} again"
    if before.source == UNTITLED:
        raise InputError("This table has no file yet. F12, then T, saves it.")

    def work(stop: Stop, report: Report) -> tuple[OpenedTable, Roles]:
        opened = open_and_summarise(before.source, reading or before.requested, stop, report)
        return opened, carry_over(roles, before.table.names, opened.table)

    def on_done(loaded: tuple[OpenedTable, Roles]) -> None:
        state = context.state
        (state.opened, state.roles), state.stepped = loaded, None
        changed = loaded[0].table.fingerprint != before.table.fingerprint
        remark = ""
        if state.editor and state.edits and state.settings.without_lines:
            lines = state.editor.original_without_lines
            state.settings = replace(state.settings, without_lines=lines)
            remark = f"The rows have moved back, so Without lines is now {lines or 'empty'}."
        state.retry, state.editor = None, None
        older = "The results shown are from before the change. F5 trains again." * bool(state.runs)
        remark = remark or (older if changed else "Nothing in it has changed.")
        announce_table(context, "Reloaded", remark)

    job = Job(title, work, on_done, context.show_progress)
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
        dialog = ReadingDialog(opened.table.name, opened.requested, opened.detected)
        context.view.ask(dialog, partial(reload, context))
