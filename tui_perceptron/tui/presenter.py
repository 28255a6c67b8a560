"""Stands between the window and the flows: carries out an intent, then shows the new state."""

import time
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from rich.text import Text
from textual.screen import Screen

from ..base.errors import explain
from ..options.settings import SETTINGS
from ..report.sentences import shape_line
from .context import FlowContext
from .flows.index import FLOWS
from .keeper import KEEP_SECONDS
from .messages import JobReported
from .screens.help import Help
from .state import Workspace
from .widgets.text import plain

if TYPE_CHECKING:
    from .screens.main import MainScreen

Answer = TypeVar("Answer")

PANEL_SECONDS = 0.35  # between redraws of the panels in a run, for the sake of a slow link
_TONES = {"plain": "bold", "good": "bold green", "warning": "bold yellow", "error": "bold red"}


class Presenter:
    def __init__(self, screen: "MainScreen") -> None:
        self.context = FlowContext(screen, self)
        self._screen = screen
        self._zoomed: str | None = None
        self._panels_due = 0.0
        self._typed_ahead: list[Callable[[], None]] = []
        self._own: dict[str, Callable[..., object]] = {
            "tab": partial(self.reveal, focus=True),
            "zoom": self._zoom,
            "back": self._back,
            "help": lambda: screen.app.push_screen(Help(screen.focused)),
            "palette": screen.app.action_command_palette,
            "quit": screen.app.exit,
        }
        screen.set_interval(KEEP_SECONDS, self.context.keep_soon)

    def perform(self, action: str, *arguments: Any) -> None:
        if action in self._own:
            self._guarded(partial(self._own[action], *arguments))
        elif self.context.state.opened is None and self.context.jobs.foreground:
            self._typed_ahead.append(partial(self.perform, action, *arguments))
        else:
            self._guarded(partial(FLOWS[action], self.context, *arguments))

    def receive(self, report: JobReported) -> None:
        hurried = report.kind == "progress" and time.monotonic() < self._panels_due
        self._guarded(partial(self.context.jobs.receive, report), panels=not hurried)
        if not self.context.jobs.foreground:
            waiting, self._typed_ahead = self._typed_ahead, []
            for perform in waiting if self.context.state.opened else ():
                perform()

    def report(self, error: Exception) -> None:
        self.context.complain(explain(error))
        self._show(panels=False)

    def ask(self, dialog: Screen[Answer | None], then: Callable[[Answer], None]) -> None:
        def answered(answer: Answer | None) -> None:
            if answer is not None:
                self._guarded(partial(then, answer))

        self._screen.app.push_screen(dialog, answered)

    def copy(self, text: str) -> None:
        self._screen.app.copy_to_clipboard(text)

    def fill_form(self, *names: str) -> None:
        """Put the state's values in these fields, or in all."""
        state = self.context.state
        values = {
            name: each.write(getattr(state.settings, name)) for name, each in SETTINGS.items()
        }
        # Left empty, the default does not count as the user's own limit.
        values["epochs"] = "" if state.settings.epochs is None else values["epochs"]
        values |= {"inputs": str(len(state.roles.inputs)), "neurons": str(len(state.roles.targets))}
        for name in names or values:
            state.form_errors.pop(name, None)
        self._screen.form.fill({name: values[name] for name in names or values})

    def reveal(self, tab: str, focus: bool = False) -> None:
        screen = self._screen
        area = screen.results if tab in screen.results.names else screen.plots
        if focus and area is screen.plots:
            self.make_room()
        if self._zoomed and (focus or area is screen.results):
            self._zoomed, focus = area.id, True
        area.activate(tab, focus)

    def make_room(self, *stale: str) -> None:
        """Go back to the weights from a panel that covers the plots, or from one of these."""
        results = self._screen.results
        if results.active in stale or results.panel.room(self.context.state) == "all":
            results.activate("weights", focus=False)

    def _guarded(self, change: Callable[[], object], panels: bool = True) -> None:
        """No error in an action ends the app: it becomes the status, and the work stays."""
        try:
            change()
            self._show(panels)
        except Exception as error:
            self.report(error)

    def _show(self, panels: bool) -> None:
        screen, state = self._screen, self.context.state
        busy = self.context.jobs.foreground is not None
        table = state.opened.table if state.opened else None
        screen.title_bar.show(
            table.name if table else "",
            shape_line(table, state.roles) if table else "",
            state.flag,
        )
        screen.form.show(state.form_errors, busy)
        screen.key_bar.show(busy)
        screen.status.show(*_status_lines(state, busy), layout=False)
        if panels:
            self._panels_due = time.monotonic() + PANEL_SECONDS
            self._lay_out()
            screen.results.show(state)
            screen.plots.show(state)

    def _lay_out(self) -> None:
        screen = self._screen
        room = screen.results.panel.room(self.context.state)
        # The sweep's plot needs its lines more than the equation does.
        swept = (screen.results.active, screen.plots.active) == ("weights", "speed")
        screen.results.set_class(room == "more" and not swept, "more")
        screen.form.display = self._zoomed is None
        screen.results.display = self._zoomed != "plots"
        screen.plots.display = self._zoomed == "plots" or not (self._zoomed or room == "all")

    def _zoom(self) -> None:
        screen = self._screen
        area = screen.plots if screen.plots.has_focus_within else screen.results
        self._zoomed = None if self._zoomed else area.id
        area.panel.take_focus()

    def _back(self) -> None:
        if self.context.jobs.foreground:
            self.context.stop()
        elif self._zoomed:
            self._zoom()
        elif not self._screen.form.has_focus_within:
            self._screen.form.focus_first()


def _status_lines(state: Workspace, busy: bool) -> list[Text]:
    status = state.status
    headline, detail = plain(status.headline, _TONES[status.tone]), status.detail
    run = state.run_numbered(status.run)
    if run and run.diagnosis and not detail:
        first, *others = run.diagnosis.verdicts.values()
        detail = first
        if more := len(others) + len(run.notes):
            headline.append(f"  +{more} in Why (Alt+Y)", "not bold dim default")
    if state.outdated and not busy and status.run is not None:
        detail = "The form or the data has changed since this result. F5 trains again."
    return [headline, plain(detail)]
