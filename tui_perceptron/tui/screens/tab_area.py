"""A row of tabs over one visible panel. A panel is made when it is first shown."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical

from ..actions import Tab
from ..intents import TabChosen
from ..messages import ask_for
from ..widgets.bars import TabBar

if TYPE_CHECKING:
    from ..panels.panel import Panel
    from ..state import Workspace


class TabArea(Vertical):
    BINDINGS = [
        Binding("right_square_bracket", "turn(1)", "next tab", show=False),
        Binding("left_square_bracket", "turn(-1)", "previous tab", show=False),
    ]

    def __init__(self, tabs: Sequence[Tab], id: str) -> None:
        super().__init__(id=id)
        self.names = [tab.name for tab in tabs]
        self.active = self.names[0]
        self._bar = TabBar(tabs)
        self._panels: dict[str, Panel] = {}

    def compose(self) -> ComposeResult:
        yield self._bar

    @property
    def panel(self) -> "Panel":
        from ..panels.index import PANELS

        if self.active not in self._panels:
            self._panels[self.active] = PANELS[self.active]()
            self.mount(self._panels[self.active])
        return self._panels[self.active]

    def activate(self, name: str, focus: bool) -> None:
        focus = focus or (name != self.active and self.has_focus_within)
        self.active = name
        panel = self.panel
        if focus:
            self.screen.set_focus(None)  # or hiding the old panel passes the focus to the form
        for each in self._panels.values():
            each.display = each is panel
        if focus:
            self.display = True
            panel.take_focus()
        self.mark_focus()

    def show(self, state: "Workspace") -> None:
        if self.display:
            self.panel.give(state)

    def mark_focus(self) -> None:
        self._bar.show(self.active, self.has_focus_within)

    def action_turn(self, by: int) -> None:
        name = self.names[(self.names.index(self.active) + by) % len(self.names)]
        ask_for(TabChosen(name), self)
