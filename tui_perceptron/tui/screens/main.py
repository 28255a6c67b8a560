"""The window. It lays out the parts and hands every intent to the presenter."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical
from textual.screen import Screen

from ..actions import ACTIONS, PLOT_TABS, RESULT_TABS, TABS
from ..launch import Launch
from ..messages import JobReported, Requested
from ..widgets.bars import KeyBar, TitleBar
from ..widgets.form import Form
from ..widgets.tab_area import TabArea
from ..widgets.text import Note

if TYPE_CHECKING:
    from ..presenter import Presenter


class MainScreen(Screen[None]):
    BINDINGS = [
        *(Binding(",".join(each.keys), f"do('{each.name}')", priority=True) for each in ACTIONS),
        *(Binding(f"alt+{tab.letter}", f"do('tab', '{tab.name}')", priority=True) for tab in TABS),
        *(Binding(tab.letter, f"do('tab', '{tab.name}')") for tab in TABS),
        Binding("z", "do('zoom')"),
        Binding("question_mark", "do('help')"),
    ]

    def __init__(self, launch: Launch) -> None:
        super().__init__()
        self.title_bar, self.key_bar = TitleBar(), KeyBar()
        self.form, self.status = Form(), Note("Opening…", id="status")
        self.results, self.plots = TabArea(RESULT_TABS, "results"), TabArea(PLOT_TABS, "plots")
        self._launch = launch

    def compose(self) -> ComposeResult:
        yield self.title_bar
        yield Horizontal(self.form, Vertical(self.results, self.plots, id="panels"), id="body")
        yield self.status
        yield self.key_bar

    def on_mount(self) -> None:
        self.call_after_refresh(lambda: self.presenter)

    @cached_property
    def presenter(self) -> "Presenter":
        """Made after the first paint, because it brings in NumPy and all the rest."""
        from ..presenter import Presenter

        presenter = Presenter(self)
        presenter.perform("launch", self._launch)
        return presenter

    def action_do(self, action: str, *arguments: Any) -> None:
        self.presenter.perform(action, *arguments)

    def on_requested(self, message: Requested) -> None:
        self.presenter.perform(message.action, *message.arguments)

    def on_job_reported(self, message: JobReported) -> None:
        self.presenter.receive(message)

    def on_click(self, event: events.Click) -> None:
        meta = event.style.meta
        if "tab" in meta:
            self.action_do("tab", meta["tab"])
        elif "action" in meta:
            self.action_do(meta["action"])

    def on_descendant_focus(self) -> None:
        from .help import keys_of

        keys = [*keys_of(self.focused, everything=False), ("Z", "maximise")]
        in_panel = not self.form.has_focus_within
        self.form.explain(self.focused, keys if in_panel else [])
        self.results.mark_focus()
        self.plots.mark_focus()
