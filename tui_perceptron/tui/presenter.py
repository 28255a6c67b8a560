"""Stands between the window and the flows: carries out an intent, then shows the new state."""

import time
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from textual.screen import Screen

from ..plots.figure import Drawing
from .actions import TABS, Action
from .autosave import KEEP_SECONDS
from .context import FlowContext
from .flows.dispatch import carry_out
from .flows.load import leave_table
from .intents import FieldEdited, Intent, TabChosen
from .messages import JobReported
from .screens.help import Help
from .screens.main import MainScreen, Redraws, is_plot
from .summaries import chosen_by_auto, status_parts, title_parts
from .terminal import suspend
from .voice import FOR_APP

_Answer = TypeVar("_Answer")

PANEL_SECONDS = 0.5  # between redraws of a panel in a run, for the sake of a slow link


class Presenter:
    def __init__(self, screen: MainScreen) -> None:
        self.context = FlowContext(screen.app, self)
        self._screen = screen
        self._board = screen.board
        self._focus: str | None = None
        self._panels_due = 0.0
        self._typed_ahead: list[Intent] = []
        self.window_actions: dict[Action, Callable[[], object]] = {
            Action.ZOOM: self._zoom,
            Action.BACK: self._back,
            Action.HELP: lambda: screen.app.push_screen(Help(screen.focused)),
            Action.PALETTE: screen.app.action_command_palette,
            Action.SUSPEND: self._suspend,
            Action.QUIT: partial(leave_table, self.context, screen.app.exit),
        }
        screen.set_interval(KEEP_SECONDS, self.context.keep_soon)

    def perform(self, intent: Intent) -> None:
        if isinstance(intent, TabChosen):
            tab = self._board.neighbour(intent.tab, intent.by)
            self._guarded(partial(self.reveal, tab, focus=True))
        elif isinstance(intent, Action) and intent in self.window_actions:
            self._guarded(self.window_actions[intent])
        elif self.context.state.opened is None and self.context.jobs.foreground:
            self._typed_ahead.append(intent)
        else:
            is_aside = isinstance(intent, FieldEdited) and self.context.state.is_busy
            self._guarded(partial(carry_out, self.context, intent), "none" if is_aside else "all")

    def receive(self, report: JobReported) -> None:
        self._guarded(
            partial(self.context.jobs.receive, report),
            "one" if report.kind == "progress" else "all",
        )
        if not self.context.jobs.foreground:
            waiting, self._typed_ahead = self._typed_ahead, []
            for intent in waiting if self.context.state.opened else ():
                self.perform(intent)

    def report(self, error: Exception) -> None:
        self.context.complain(FOR_APP.explain(error))
        self._show_bars()

    def lay_out(self) -> None:
        self._guarded(lambda: None, "none" if self.context.state.is_busy else "all")

    def ask(self, dialog: Screen[_Answer | None], then: Callable[[_Answer], None]) -> None:
        def answered(answer: _Answer | None) -> None:
            if answer is not None:
                self._guarded(partial(then, answer))

        app = self._screen.app
        if not (dialog.name and dialog.name == app.screen.name):  # Quit works in its own question
            app.push_screen(dialog, answered)

    def copy(self, text: str) -> None:
        self._screen.app.copy_to_clipboard(text)

    def reveal(self, tab: str, focus: bool = False) -> None:
        board, chosen = self._board, self._board.chosen
        shows_plots = any(is_plot(seat.panel) for seat in board.seats)
        if is_plot(tab) and focus and not shows_plots:
            self.make_room()
        chosen.put(tab)
        if chosen.zoomed and (focus or not is_plot(tab)):
            chosen.zoomed, focus = tab, True
        if not is_plot(tab):
            chosen.lead = "results"
        elif not shows_plots:
            chosen.lead = "plots"
        self._focus = tab if focus else self._focus

    def suggest(self, plot: str) -> None:
        """Show it, unless the user is watching that of a lab."""
        watched = next(iter(self._board.chosen.plots), "error")
        if TABS[watched].letter or watched in ("compared", "scatter"):
            self._board.chosen.put(plot)

    def is_in(self, tab: str) -> bool:
        return self._board.focused == tab

    def drawing(self) -> Drawing | None:
        if (plot := self._board.plot) is None:
            return None
        (panel := self._board.panel(plot)).give(self.context.state)
        return panel.drawing

    def make_room(self, *stale: str) -> None:
        """Go back to the weights from a panel that covers the plots, or from one of these."""
        chosen = self._board.chosen
        if chosen.result in stale or self._board.panel(chosen.result).covers(self.context.state):
            chosen.result = "weights"
        chosen.lead = None

    def clear(self) -> None:
        self._board.clear()

    def _guarded(self, change: Callable[[], object], redraws: Redraws = "all") -> None:
        """No error in an action ends the app: it becomes the status, and the work stays."""
        try:
            change()
            self._show_bars()
            self._show_panels(redraws)
        except Exception as error:
            self.report(error)

    def _show_bars(self) -> None:
        screen, state, form = self._screen, self.context.state, self._board.form
        state.is_busy = self.context.jobs.foreground is not None
        screen.title_bar.show(*title_parts(state))
        screen.key_bar.show(state.is_busy)
        screen.status.show(*status_parts(state))
        form.show(state.form_errors, chosen_by_auto(state), state.is_busy)
        if (state.opened or state.runs) and (texts := state.form.take_texts()):
            typed = {each.name for each in self._typed_ahead if isinstance(each, FieldEdited)}
            form.fill({name: text for name, text in texts.items() if name not in typed})
        lone = state.opened is not None and len(state.opened.table.columns) == 1
        form.suit(state.unsuited, is_series=lone or bool(state.settings.window))

    def _show_panels(self, redraws: Redraws) -> None:
        if redraws == "one":
            if time.monotonic() < self._panels_due:
                return
            self._panels_due = time.monotonic() + PANEL_SECONDS / max(1, len(self._board.seats))
        focus, self._focus = self._focus, None
        self._board.show(self.context.state, focus, redraws)

    def _zoom(self) -> None:
        chosen = self._board.chosen
        self._focus = self._board.focused or chosen.result
        chosen.put(self._focus)
        chosen.zoomed = None if chosen.zoomed else self._focus

    def _back(self) -> None:
        chosen = self._board.chosen
        if self.context.jobs.foreground:
            self.context.stop()
        elif chosen.zoomed:
            self._zoom()
        else:
            chosen.lead = None if chosen.lead == "results" else chosen.lead
            self._board.focus_form()

    def _suspend(self) -> None:
        self.context.keep_now()
        suspend(self._screen.app)
