"""The link between the window and the flows: it carries out an intent, then shows the state."""

import time
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from textual.screen import Screen

from ..plots.figure import Drawing
from .actions import TABS, Action
from .autosave import AUTOSAVE_SECONDS
from .context import FlowContext
from .flows.dispatch import dispatch
from .flows.load import leave_table
from .intents import FieldEdited, Intent, TabChosen
from .messages import JobReported
from .screens.help import Help
from .screens.main import MainScreen, Redraws, is_plot
from .summaries import auto_values, status_parts, title_parts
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
        screen.set_interval(AUTOSAVE_SECONDS, self.context.autosave_soon)

    def perform(self, intent: Intent) -> None:
        if isinstance(intent, TabChosen):
            tab = self._board.neighbour(intent.tab, intent.by)
            self._apply(partial(self.reveal, tab, focus=True))
        elif isinstance(intent, Action) and intent in self.window_actions:
            self._apply(self.window_actions[intent])
        elif self.context.state.opened is None and self.context.jobs.foreground:
            self._typed_ahead.append(intent)
        else:
            is_aside = isinstance(intent, FieldEdited) and self.context.state.is_busy
            self._apply(partial(dispatch, self.context, intent), "none" if is_aside else "all")

    def receive(self, report: JobReported) -> None:
        redraws: Redraws = "one" if report.kind == "progress" else "all"
        self._apply(partial(self.context.jobs.receive, report), redraws)
        if not self.context.jobs.foreground:
            waiting, self._typed_ahead = self._typed_ahead, []
            for intent in waiting if self.context.state.opened else ():
                self.perform(intent)

    def show_exception(self, error: Exception) -> None:
        self.context.show_error(FOR_APP.explain(error))
        self._show_bars()

    def lay_out(self) -> None:
        self._apply(lambda: None, "none" if self.context.state.is_busy else "all")

    def ask(self, dialog: Screen[_Answer | None], then: Callable[[_Answer], object]) -> None:
        def on_answer(answer: _Answer | None) -> None:
            if answer is not None:
                self._apply(partial(then, answer))

        app = self._screen.app
        if not (dialog.name and dialog.name == app.screen.name):  # Quit works in its own question
            app.push_screen(dialog, on_answer)

    def copy(self, text: str) -> None:
        self._screen.app.copy_to_clipboard(text)

    def reveal(self, tab: str, focus: bool = False) -> None:
        board, choice = self._board, self._board.choice
        shows_plots = any(is_plot(slot.panel) for slot in board.slots)
        if is_plot(tab) and focus and not shows_plots:
            self.uncover_plots()
        choice.select(tab)
        if choice.zoomed and (focus or not is_plot(tab)):
            choice.zoomed, focus = tab, True
        if not is_plot(tab):
            choice.priority = "results"
        elif not shows_plots:
            choice.priority = "plots"
        self._focus = tab if focus else self._focus

    def suggest(self, plot: str) -> None:
        """Show this plot, unless the user is watching a lab's plot."""
        watched = next(iter(self._board.choice.plots), "error")
        if TABS[watched].letter or watched in ("compared", "scatter"):
            self._board.choice.select(plot)

    def is_focused(self, tab: str) -> bool:
        return self._board.focused == tab

    def drawing(self) -> Drawing | None:
        if (plot := self._board.plot) is None:
            return None
        (panel := self._board.panel(plot)).update_from(self.context.state)
        return panel.drawing

    def uncover_plots(self, *stale: str) -> None:
        """Go back to Weights from a panel that hides the plots, or from a `stale` one."""
        choice, state = self._board.choice, self.context.state
        if choice.result in stale or self._board.panel(choice.result).hides_plots(state):
            choice.result = "weights"
        choice.priority = None

    def clear(self) -> None:
        self._board.clear()

    def _apply(self, change: Callable[[], object], redraws: Redraws = "all") -> None:
        """Make a change and redraw. An error becomes the status, and the work stays."""
        try:
            change()
            self._show_bars()
            self._show_panels(redraws)
        except Exception as error:
            self.show_exception(error)

    def _show_bars(self) -> None:
        screen, state, form = self._screen, self.context.state, self._board.form
        state.is_busy = self.context.jobs.foreground is not None
        screen.title_bar.show(*title_parts(state))
        screen.key_bar.show(state.is_busy)
        screen.status.show(*status_parts(state))
        form.show(state.form_errors, auto_values(state), state.is_busy)
        if (state.opened or state.runs) and (texts := state.form.pop_stale_texts()):
            typed = {each.name for each in self._typed_ahead if isinstance(each, FieldEdited)}
            form.fill({name: text for name, text in texts.items() if name not in typed})
        has_one_column = state.opened is not None and len(state.opened.table.columns) == 1
        is_series = has_one_column or bool(state.settings.window)
        form.adapt_to_table(state.unsuited_fields, is_series)

    def _show_panels(self, redraws: Redraws) -> None:
        if redraws == "one":
            if time.monotonic() < self._panels_due:
                return
            self._panels_due = time.monotonic() + PANEL_SECONDS / max(1, len(self._board.slots))
        focus, self._focus = self._focus, None
        self._board.show(self.context.state, focus, redraws)

    def _zoom(self) -> None:
        choice = self._board.choice
        self._focus = self._board.focused or choice.result
        choice.select(self._focus)
        choice.zoomed = None if choice.zoomed else self._focus

    def _back(self) -> None:
        choice = self._board.choice
        if self.context.jobs.foreground:
            self.context.stop()
        elif choice.zoomed:
            self._zoom()
        else:
            choice.priority = None if choice.priority == "results" else choice.priority
            self._board.focus_form()

    def _suspend(self) -> None:
        self.context.autosave_now()
        suspend(self._screen.app)
