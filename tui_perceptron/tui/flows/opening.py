"""Opening a table or a model, with the work that was left on it."""

from dataclasses import dataclass, replace
from functools import partial

from ...base.errors import InputError
from ...base.stop import Stop
from ...base.words import count
from ...experiments.history import Run
from ...learning.curve import Curve
from ...learning.stepping import warm_up
from ...model.perceptron import Model
from ...options.column_choice import Choice
from ...options.examples import ARTICLE_SETTINGS, find_example
from ...options.reading import Reading
from ...options.settings import Settings
from ...reader.formats import Opened, open_table
from ...reader.source import source_name
from ...report.sentences import outcome_line, shape_line
from ...storage.model_file import is_model_file, load
from ...storage.weights_file import init_file
from ...storage.work_file import UnreadableWorkError, Work, recall_work
from ...table.roles import Roles, carry_over, choose_roles, role_notes
from ...table.split import first_fault
from ..desk import Desk, keys_for
from ..jobs import Job, Report
from ..launch import Launch
from ..screens.dialogs import Choose
from ..screens.file_picker import FilePicker
from ..screens.reading_dialog import ReadingDialog
from .training import diagnose_chosen


@dataclass(frozen=True)
class _Found:
    opened: Opened
    roles: Roles
    work: Work | None = None
    remark: str = ""
    shelved: Work | None = None


def choose_file(desk: Desk) -> None:
    desk.require_idle()
    desk.view.ask(FilePicker("Open"), lambda source: launch(desk, Launch(source)))


def launch(desk: Desk, request: Launch) -> None:
    title = f"Opening {source_name(request.source)}"
    if is_model_file(request.source):
        desk.begin(Job(title, lambda *_: load(request.source), partial(_show_model, desk, request)))
        return

    def failed(message: str) -> None:
        desk.state.retry = (
            request.source,
            request.reading,
            lambda reading: launch(desk, replace(request, reading=reading)),
        )
        desk.complain(message)

    desk.keep_now()  # it may be this same file
    desk.begin(
        Job(
            title,
            partial(_find, request),
            partial(_show_table, desk, request),
            partial(_show_progress, desk, title),
            on_failure=failed,
        )
    )


def reload(desk: Desk, reading: Reading | None = None) -> None:
    before, roles = desk.require_table(), desk.state.roles
    title = f"Reading {before.table.name} again"

    def work(stop: Stop, report: Report) -> _Found:
        opened = _read(before.source, reading or before.asked, stop, report)
        return _Found(opened, carry_over(roles, before.table.names, opened.table))

    def done(found: _Found) -> None:
        state = desk.state
        changed = found.opened.table.fingerprint != before.table.fingerprint
        state.opened, state.roles, state.stepping = found.opened, found.roles, None
        state.retry = None
        desk.view.fill_form("inputs", "neurons")
        older = "The results shown are from before the change. F5 trains again." * bool(state.runs)
        _announce(desk, "Reloaded", older if changed else "Nothing in it has changed.")

    desk.begin(Job(title, work, done, partial(_show_progress, desk, title)))


def change_reading(desk: Desk) -> None:
    desk.require_idle()
    if desk.state.retry:
        (source, tried, again), desk.state.retry = desk.state.retry, None
        desk.view.ask(ReadingDialog(source_name(source), tried, Reading()), again)
    else:
        opened = desk.require_table()
        dialog = ReadingDialog(opened.table.name, opened.asked, opened.decided)
        desk.view.ask(dialog, partial(reload, desk))


def start_afresh(desk: Desk) -> None:
    desk.require_idle()
    opened = desk.require_table()
    question = Choose(
        f"Forget the runs and settings for {opened.table.name}?",
        {"Keep them": None, "Forget them and start afresh": Launch(opened.source, forget=True)},
    )
    desk.view.ask(question, partial(launch, desk))


def _read(source: str, reading: Reading, stop: Stop, report: Report) -> Opened:
    opened = open_table(source, reading, stop, report)
    opened.table.summarise()
    return opened


def _find(request: Launch, stop: Stop, report: Report) -> _Found:
    work, remark = None, ""
    try:
        work = None if request.forget else recall_work(request.source)
    except UnreadableWorkError:
        remark = "The earlier work on it could not be read, and was put aside."
    shelved, work = (work, None) if request.fresh else (None, work)
    if shelved and shelved.runs:
        earlier = count(len(shelved.runs), "earlier run")
        remark = f"A fresh start. The next start brings back {earlier}, unless you press Alt+N."
    remembered = work.reading if work and request.reading == Reading() else request.reading
    try:
        opened = _read(request.source, remembered, stop, report)
    except InputError:
        if remembered == request.reading:
            raise
        opened = _read(request.source, request.reading, stop, report)
    if work and request.choice is None:
        return _Found(opened, carry_over(work.setup.roles, work.names, opened.table), work)
    return _Found(
        opened, choose_roles(opened.table, request.choice or Choice()), work, remark, shelved
    )


def _show_progress(desk: Desk, title: str, share: float) -> None:
    desk.say(f"{title}… {share:.0%}", "Esc stops it.")


def _show_table(desk: Desk, request: Launch, found: _Found) -> None:
    desk.clear()
    state, work = desk.state, found.work
    state.opened, state.roles, state.shelved = found.opened, found.roles, found.shelved
    state.files_read["init"] = init_file(request.init)
    settings = work.setup.settings if work else _first_settings(request.source)
    state.settings = settings.changed(request.settings)
    if work:
        state.runs, state.chosen, state.curves = work.runs, work.chosen, work.curves
    if not (request.forget or request.settings or request.choice or request.reading != Reading()):
        desk.keeper.note(state, unchanged=True)
    desk.view.fill_form()
    desk.view.reveal("weights")
    if work is None:
        _announce(desk, "Opened", found.remark)
    else:
        _announce_restored(desk, work)
        _point_out_fault(desk)
    desk.jobs.start(Job("Compiling", lambda *_: warm_up()), quietly=True)


def _first_settings(source: str) -> Settings:
    example = find_example(source)
    return ARTICLE_SETTINGS if example and example.name == "article" else Settings()


def _announce(desk: Desk, verb: str, remark: str) -> None:
    table, roles = desk.require_table().table, desk.state.roles
    notes = [remark, *table.notes, *role_notes(table, roles)]
    detail = next(filter(None, notes), "F5 trains. Alt+D shows the columns and their roles.")
    desk.say(f"{verb} {table.name}: {shape_line(table, roles)}", f"{detail} {keys_for(detail)}")
    _point_out_fault(desk)


def _point_out_fault(desk: Desk) -> None:
    if fault := first_fault(desk.require_table().table, desk.state.roles):
        desk.view.reveal("data")
        desk.complain(fault)


def _announce_restored(desk: Desk, work: Work) -> None:
    state = desk.state
    headline = f"Restored your work: the settings and {count(len(state.runs), 'run')}"
    if not state.is_current(work.setup):
        detail = "The data has changed since, so those runs are on older data. F5 trains again."
        desk.say(headline, detail, "warning")
        return
    latest = f"{outcome_line(state.run.model)}. " if state.run else ""
    desk.say(headline, f"{latest}Alt+N starts afresh.", "good")
    diagnose_chosen(desk)


def _show_model(desk: Desk, request: Launch, model: Model) -> None:
    state = desk.state
    state.choose(Run(state.next_number, model, Curve(), saved=True))
    if state.opened is None:
        state.settings = model.settings
        desk.view.fill_form()
    desk.view.reveal("predict", focus=True)
    desk.say(
        f"Opened {source_name(request.source)}, trained on {model.origin.table}",
        f"{outcome_line(model)}. Type inputs here, or press F7 to test it on a file.",
    )
