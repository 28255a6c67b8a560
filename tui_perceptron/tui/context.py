"""What the flows work with: the state, the jobs, and the few things a screen does for them."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any, Protocol, TypeVar

from textual.app import App
from textual.screen import Screen

from ..base.errors import InputError
from ..experiments.history import Setup
from ..model.perceptron import Perceptron
from ..operations.task import Task
from ..plots.figure import Drawing
from ..reader.formats import OpenedTable
from ..storage.edits_file import is_stored
from ..storage.state_folder import state_folder
from .autosave import Autosaver
from .intents import WorkRequested
from .jobs import Job, Jobs
from .screens.dialogs import Choose
from .state import PanelResult, Retry, Status, Tone, Workspace

_Answer = TypeVar("_Answer")


class View(Protocol):
    def reveal(self, tab: str, focus: bool = False) -> None: ...
    def suggest(self, plot: str) -> None: ...
    def is_focused(self, tab: str) -> bool: ...
    def drawing(self) -> Drawing | None: ...
    def uncover_plots(self, *stale: str) -> None: ...
    def clear(self) -> None: ...
    def copy(self, text: str) -> None: ...
    def ask(self, dialog: Screen[_Answer | None], then: Callable[[_Answer], object]) -> None: ...


class FlowContext:
    def __init__(self, app: App[Any], view: View) -> None:
        self.state = Workspace()
        self.view = view
        self.jobs = Jobs(app, self.show_error)
        self.autosaver = Autosaver()
        self._is_saving = False
        self._warned = False

    def say(self, headline: str, detail: str = "", tone: Tone = "plain") -> None:
        self.state.status = Status(headline, detail, tone)

    def show_progress(self, fraction: float) -> None:
        """Show what fraction of the foreground job is done."""
        if job := self.jobs.foreground:
            self.say(f"{job.title}… {fraction:.0%}", "Esc stops it.")

    def show_error(self, message: str) -> None:
        self.say(message, tone="error")

    def choose(self, title: str, options: Mapping[str, Callable[[], object] | None]) -> None:
        """Ask which of the options to run. One that is None only closes the dialog."""
        self.view.ask(Choose(title, options), lambda option: option())

    def offer_retry(self, retry: Retry, message: str) -> None:
        """Show why a file could not be read, and let How to read try it again."""
        self.state.retry = retry
        self.show_error(message)

    def begin(self, job: Job) -> None:
        self.require_idle()
        self.state.retry = None
        self.say(f"{job.title}…", "Esc stops it.")
        self.jobs.start(job)

    def stop(self) -> None:
        if job := self.jobs.stop_foreground():
            self.say("Stopped", f"{job.title} was not finished.", "warning")
            if job.on_stop and job.latest is not None:
                job.on_stop(job.latest)

    def require_idle(self) -> None:
        if job := self.jobs.foreground:
            raise InputError(f"{job.title} is still going on. Wait, or press Esc to stop it.")

    def require_table(self) -> OpenedTable:
        if self.state.opened is None:
            raise InputError("No table is open. Press F3 to open one.")
        return self.state.opened

    def require_setup(self) -> Setup:
        self.require_idle()
        opened = self.require_table()
        for message in self.state.form_errors.values():
            raise InputError(message)
        return Setup(opened.table.fingerprint, self.state.roles, self.state.settings)

    def task_of(self, setup: Setup) -> Task:
        return Task(self.require_table().table, setup.roles, setup.settings)

    def require_model(self) -> Perceptron:
        self.require_idle()
        if (run := self.state.run) is None:
            raise InputError("There is no model yet. Press F5 to train one.")
        run.model.require_not_diverged()
        return run.model

    def compute_for_panel(self, request: WorkRequested) -> None:
        computed = self.state.computed
        if earlier := computed.get(request.panel):
            if earlier.key == request.key:
                return
            self.jobs.cancel(earlier.stop)

        def on_done(value: object) -> None:
            computed[request.panel] = replace(pending, value=value)

        job = Job("Drawing", lambda stop, _: request.work(stop), on_done, on_failure=on_done)
        pending = computed[request.panel] = PanelResult(request.key, job.stop)
        self.jobs.start(job, background=True)

    def autosave_soon(self) -> None:
        if self._is_saving or not self.autosaver.take_snapshot(self.state):
            return

        def on_end(failure: str | None) -> None:
            self._is_saving = False
            if failure and not self._warned and not self.jobs.foreground:
                self._warned = True
                status = self.state.status
                warning = f"This work will not come back at the next start. {failure}"
                self.say(status.headline, warning, status.tone)

        self._is_saving = True
        job = Job("Keeping", lambda *_: self.autosaver.write(), on_end, on_failure=on_end)
        self.jobs.start(job, background=True)

    def autosave_now(self) -> None:
        self.autosaver.take_snapshot(self.state)
        with suppress(InputError):
            self.autosaver.write()

    def close(self) -> None:
        self.stop()
        self.autosave_now()
        self.jobs.stop_all()

    def clear(self) -> None:
        """Save this table's work and reset the state, to begin on another table."""
        self.autosave_now()
        self.jobs.stop_all()
        self._is_saving = False
        self.state = Workspace()
        self.view.clear()

    def describe_unsaved_edits(self) -> str:
        """Return what has become of any unsaved edits, once the app has closed."""
        if not ((edits := self.state.edits) and (opened := self.state.opened)):
            return ""
        if is_stored(opened.source, edits):
            outcome = "are in no file yet. The app keeps them, and F2 there saves them"
        elif self.autosaver.has_lost_edits:
            outcome = f"are lost, as {state_folder()} could not keep them"
        else:
            outcome = "have been taken over by another copy of the app"
        return f"The edits to {opened.table.name} {outcome}."
