"""The window. It holds the parts, and knows nothing of what the keys do."""

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.screen import Screen

from ..actions import KEYED_ACTIONS, KEYED_TABS, Action
from ..intents import TabChosen
from ..messages import FirstPainted, Unsettled, ask_for
from ..widgets.bars import KeyBar, TitleBar
from ..widgets.status import StatusLines
from .board import Board

_YIELDING = (Action.TARGET, Action.SUSPEND)  # their keys mean something else in some widgets


class MainScreen(Screen[None]):
    BINDINGS = [
        *(
            Binding(",".join(it.keys), it.call, priority=it not in _YIELDING)
            for it in KEYED_ACTIONS
        ),
        *(Binding(f"alt+{it.letter}", f"app.tab('{it.name}')", priority=True) for it in KEYED_TABS),
        *(Binding(tab.letter, f"app.tab('{tab.name}')") for tab in KEYED_TABS),
        Binding("z", Action.ZOOM.call),
        Binding("question_mark", Action.HELP.call),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.title_bar, self.key_bar = TitleBar(), KeyBar()
        self.board, self.status = Board(), StatusLines()

    def compose(self) -> ComposeResult:
        yield from (self.title_bar, self.board, self.status, self.key_bar)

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

        keys = []
        if name := self.board.focused:
            keys = keys_of(self.focused, idle=self.board.panel(name).idle_keys())
            keys += [("]", "next tab")] * (name != "table")
            keys.append(("Alt+Z" if name in ("table", "predict") else "Z", "maximise"))
        self.board.form.explain(self.focused, keys)
        self.post_message(Unsettled())
