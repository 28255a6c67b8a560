"""The App: the theme, the keys that work in dialogs too, and the palette."""

import os
from collections.abc import Iterable, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from textual.app import App, SystemCommand
from textual.binding import Binding
from textual.events import Event
from textual.filter import LineFilter
from textual.screen import Screen
from textual.widgets import Input, OptionList

from ..plots.glyphs import Glyphs
from ..storage.state_folder import load_theme, store_theme
from .actions import ACTIONS, TABS, Action, key_name
from .intents import Launch, TabChosen
from .keyboard import KeyQueue
from .messages import IntentPosted, JobReported
from .screens.main import MainScreen
from .terminal import ON_DARK, ON_LIGHT, AsciiFilter, initial_theme

if TYPE_CHECKING:
    from .presenter import Presenter


class PerceptronApp(App[None]):
    TITLE = "tui-perceptron"
    CSS_PATH = "app.tcss"
    ALLOW_SELECT = False
    BINDINGS = [
        Binding(",".join(Action.QUIT.keys), "quit", priority=True),
        Binding("ctrl+c", "interrupt", priority=True),
    ]

    def __init__(self, launch: Launch, glyphs: Glyphs = "braille") -> None:
        self.glyphs = glyphs
        self._ascii = [AsciiFilter()] if glyphs == "ascii" else []
        # Unless told, Textual turns the terminal's own colours into black on black under NO_COLOR.
        super().__init__(ansi_color=True if "NO_COLOR" in os.environ else None)
        self.key_queue = KeyQueue(self)
        self.main = MainScreen()
        self._launch = launch
        self.ansi_theme_dark, self.ansi_theme_light = ON_DARK, ON_LIGHT
        self.animation_level = "none"
        self.theme = self._initial_theme = initial_theme(self, load_theme())

    def get_default_screen(self) -> Screen[None]:
        return self.main

    def get_line_filters(self) -> Sequence[LineFilter]:
        return [*super().get_line_filters(), *self._ascii]

    def get_system_commands(self, screen: Screen[object]) -> Iterable[SystemCommand]:
        if screen is self.main:
            for action in ACTIONS:
                help = action.help + "".join(f" ({key_name(key)})" for key in action.keys[:1])
                yield SystemCommand(action.title, help, partial(self.action_do, action.name))
            for tab in map(TABS.__getitem__, self.main.board.offered):
                help = tab.help + f" (Alt+{tab.letter.upper()})" * bool(tab.letter)
                yield SystemCommand(f"Show {tab.title}", help, partial(self.action_tab, tab.name))
        yield SystemCommand("Theme", "Choose the colours", self.action_change_theme)
        yield SystemCommand(Action.QUIT.title, Action.QUIT.help, self.action_quit)

    async def on_event(self, event: Event) -> None:
        if not self.key_queue.intercept(event):
            await super().on_event(event)

    async def run_action(self, action: Any, *arguments: Any, **options: Any) -> bool:
        """Run a binding's action. An error becomes the status, so that no key ends the app."""
        lists = self.screen.query(OptionList) if "page_" in str(action) else ()
        if not all(each.scrollable_content_region for each in lists):
            return True  # Textual's lists fail on PgDn until they are laid out
        try:
            return await super().run_action(action, *arguments, **options)
        except Exception as error:
            self.presenter.show_exception(error)
            return True

    @cached_property
    def presenter(self) -> "Presenter":
        """The presenter, which is made after the first paint because it imports NumPy."""
        from .presenter import Presenter

        presenter = Presenter(self.main)
        presenter.perform(self._launch)
        return presenter

    def on_first_painted(self) -> None:
        _ = self.presenter

    def on_layout_invalidated(self) -> None:
        if self.is_running and "presenter" in vars(self):
            self.presenter.lay_out()

    def on_intent_posted(self, message: IntentPosted) -> None:
        if self.is_running:  # else the widgets are being taken down
            self.presenter.perform(message.intent)

    def on_job_reported(self, message: JobReported) -> None:
        if self.is_running:
            self.presenter.receive(message)

    def action_do(self, name: str) -> None:
        self.presenter.perform(Action[name])

    def action_tab(self, name: str) -> None:
        self.presenter.perform(TabChosen(name))

    def on_mount(self) -> None:
        self.run_worker(self.key_queue.run())
        self.app_resume_signal.subscribe(self, lambda _: self.screen.refresh())
        self.theme_changed_signal.subscribe(self, lambda theme: self._save_theme(theme.name))

    def on_descendant_focus(self) -> None:
        if isinstance(self.focused, Input):  # the palette's, which would blink on an idle link
            self.focused.cursor_blink = False

    def on_unmount(self) -> None:
        self.close_session()

    def action_interrupt(self) -> None:
        busy = self.presenter.context.jobs.foreground
        self.presenter.perform(Action.BACK if busy else Action.QUIT)

    async def action_quit(self) -> None:
        if "presenter" in vars(self):
            self.presenter.perform(Action.QUIT)
        else:
            self.exit()

    def close_session(self) -> None:
        """Stop all jobs and save the work. It is safe to call twice, and from a signal."""
        if "presenter" in vars(self):
            self.presenter.context.close()

    def _save_theme(self, theme: str) -> None:
        if theme != self._initial_theme:
            self._initial_theme = ""
            store_theme(theme)
