"""Stands between the window and the flows: carries out an intent, then shows the new state."""

import time
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from rich.text import Text
from textual.screen import Screen

from ..plots.figure import Drawing
from ..report.sentences import shape_line
from .actions import LAB_TABS, Action
from .context import FlowContext
from .flows.index import carry_out
from .intents import FieldEdited, Intent, TabChosen
from .keeper import KEEP_SECONDS
from .messages import JobReported
from .screens.help import Help
from .screens.main import MainScreen
from .state import Workspace
from .voice import FOR_APP
from .widgets.text import plain

_Answer = TypeVar("_Answer")

PANEL_SECONDS = 0.35  # between redraws of the panels in a run, for the sake of a slow link
_TONES = {"plain": "bold", "good": "bold green", "warning": "bold yellow", "error": "bold red"}


class Presenter:
    def __init__(self, screen: MainScreen) -> None:
        self.context = FlowContext(screen.app, self)
        self._screen = screen
        self._zoomed: str | None = None
        self._plot_leads = False
        self._panels_due = 0.0
        self._typed_ahead: list[Intent] = []
        self.window_actions: dict[Action, Callable[[], object]] = {
            Action.ZOOM: self._zoom,
            Action.BACK: self._back,
            Action.HELP: lambda: screen.app.push_screen(Help(screen.focused)),
            Action.PALETTE: screen.app.action_command_palette,
            Action.QUIT: screen.app.exit,
        }
        screen.set_interval(KEEP_SECONDS, self.context.keep_soon)

    def perform(self, intent: Intent) -> None:
        if isinstance(intent, TabChosen):
            self._guarded(partial(self.reveal, intent.tab, focus=True))
        elif isinstance(intent, Action) and intent in self.window_actions:
            self._guarded(self.window_actions[intent])
        elif self.context.state.opened is None and self.context.jobs.foreground:
            self._typed_ahead.append(intent)
        else:
            self._guarded(partial(carry_out, self.context, intent))

    def receive(self, report: JobReported) -> None:
        hurried = report.kind == "progress" and time.monotonic() < self._panels_due
        self._guarded(partial(self.context.jobs.receive, report), panels=not hurried)
        if not self.context.jobs.foreground:
            waiting, self._typed_ahead = self._typed_ahead, []
            for intent in waiting if self.context.state.opened else ():
                self.perform(intent)

    def report(self, error: Exception) -> None:
        self.context.complain(FOR_APP.explain(error))
        self._show(panels=False)

    def ask(self, dialog: Screen[_Answer | None], then: Callable[[_Answer], None]) -> None:
        def answered(answer: _Answer | None) -> None:
            if answer is not None:
                self._guarded(partial(then, answer))

        self._screen.app.push_screen(dialog, answered)

    def copy(self, text: str) -> None:
        self._screen.app.copy_to_clipboard(text)

    def reveal(self, tab: str, focus: bool = False) -> None:
        screen = self._screen
        area = screen.results if tab in screen.results.names else screen.plots
        if focus and area is screen.plots:
            self.make_room()
        if self._zoomed and (focus or area is screen.results):
            self._zoomed, focus = area.id, True
        if area is screen.results:
            self._plot_leads = False
        elif focus:
            self._plot_leads = True
        area.activate(tab, focus)

    def suggest(self, plot: str) -> None:
        """Show it, unless the user is watching that of a lab."""
        if self._screen.plots.active not in LAB_TABS or self._screen.plots.active == "compared":
            self.reveal(plot)

    def is_in(self, tab: str) -> bool:
        areas = self._screen.results, self._screen.plots
        return any(area.active == tab and area.has_focus_within for area in areas)

    def drawing(self) -> Drawing | None:
        (panel := self._screen.plots.panel).give(self.context.state)
        return panel.drawing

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
            shape_line(table, state.roles, state.settings) if table else "",
            state.flag,
        )
        self._show_form(busy)
        screen.key_bar.show(busy)
        screen.status.show(*_status_lines(state, busy), layout=False)
        if panels:
            self._panels_due = time.monotonic() + PANEL_SECONDS
            for area in (screen.results, screen.plots):
                area.offer(state.lab_tabs)
            self._lay_out()
            screen.results.show(state)
            screen.plots.show(state)

    def _show_form(self, busy: bool) -> None:
        state, form = self.context.state, self._screen.form
        form.show(state.form_errors, busy)
        if (state.opened or state.runs) and (texts := state.form.take_texts()):
            typed = {each.name for each in self._typed_ahead if isinstance(each, FieldEdited)}
            form.fill({name: text for name, text in texts.items() if name not in typed})
        lone = state.opened is not None and len(state.opened.table.columns) == 1
        form.suit(state.unsuited, is_series=lone or bool(state.settings.window))

    def _lay_out(self) -> None:
        screen = self._screen
        room = screen.results.panel.room(self.context.state)
        # The sweep's plot needs its lines more than the equation does.
        swept = (screen.results.active, screen.plots.active) == ("weights", "speed")
        screen.results.set_class(room == "more" and not swept, "more")
        screen.form.display = self._zoomed is None
        wants_all = self._plot_leads and screen.plots.panel.room(self.context.state) == "all"
        covered = wants_all and not self._zoomed and room != "all"
        screen.results.display = self._zoomed != "plots" and not covered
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
        first, *others = run.diagnosis.verdicts
        detail = FOR_APP.words(first)
        if more := len(others) + len(run.notes):
            headline.append(f"  +{more} in Why (Alt+Y)", "not bold dim default")
    if state.outdated and not busy and status.run is not None:
        detail = "The form or the data has changed since this result. F5 trains again."
    return [headline, plain(detail)]
