"""The window. It lays out the parts, and knows nothing of what the keys do."""

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical
from textual.screen import Screen

from ..actions import (
    KEYED_ACTIONS,
    LAB_PLOT_TABS,
    LAB_RESULT_TABS,
    PLOT_TABS,
    RESULT_TABS,
    TABS,
    Action,
)
from ..intents import TabChosen
from ..messages import FirstPainted, ask_for
from ..widgets.bars import KeyBar, TitleBar
from ..widgets.form import Form
from ..widgets.text import Note
from .tab_area import TabArea


class MainScreen(Screen[None]):
    BINDINGS = [
        *(Binding(",".join(each.keys), each.call, priority=True) for each in KEYED_ACTIONS),
        *(Binding(f"alt+{tab.letter}", f"app.tab('{tab.name}')", priority=True) for tab in TABS),
        *(Binding(tab.letter, f"app.tab('{tab.name}')") for tab in TABS),
        Binding("z", Action.ZOOM.call),
        Binding("question_mark", Action.HELP.call),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.title_bar, self.key_bar = TitleBar(), KeyBar()
        self.form, self.status = Form(), Note("Opening…", id="status")
        self.results = TabArea(RESULT_TABS, LAB_RESULT_TABS, "results")
        self.plots = TabArea(PLOT_TABS, LAB_PLOT_TABS, "plots")

    def compose(self) -> ComposeResult:
        yield self.title_bar
        yield Horizontal(self.form, Vertical(self.results, self.plots, id="panels"), id="body")
        yield self.status
        yield self.key_bar

    def on_mount(self) -> None:
        self.call_after_refresh(self.app.post_message, FirstPainted())

    def on_click(self, event: events.Click) -> None:
        meta = event.style.meta
        if "tab" in meta:
            ask_for(TabChosen(meta["tab"]), self)
        elif "action" in meta:
            ask_for(Action[meta["action"]], self)

    def on_descendant_focus(self) -> None:
        from .help import keys_of

        typing = self.results.active == "table" and self.results.has_focus_within
        keys = [*keys_of(self.focused, everything=False), ("Alt+Z" if typing else "Z", "maximise")]
        in_panel = not self.form.has_focus_within
        self.form.explain(self.focused, keys if in_panel else [])
        self.results.mark_focus()
        self.plots.mark_focus()
