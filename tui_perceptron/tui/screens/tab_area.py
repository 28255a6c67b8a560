"""A row of tabs over one visible panel. A panel is made when it is first shown."""

from collections.abc import Collection, Sequence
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

    def __init__(self, tabs: Sequence[Tab], labs: Sequence[Tab], id: str) -> None:
        super().__init__(id=id)
        self.names = [tab.name for tab in (*labs, *tabs)]
        self.active = tabs[0].name
        self._tabs = (*labs, *tabs)
        self._offered: Collection[str] = ()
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

    def offer(self, labs: Collection[str]) -> None:
        """The labs' tabs that apply. One that no longer does gives way to the first of the rest."""
        self._offered = labs
        if self.active not in [tab.name for tab in self._tabs if tab.letter or tab.name in labs]:
            self.activate(next(tab.name for tab in self._tabs if tab.letter), focus=False)
        self.mark_focus()

    def show(self, state: "Workspace") -> None:
        if self.display:
            self.panel.give(state)

    def mark_focus(self) -> None:
        self._bar.show(self._in_the_bar(), self.active, self.has_focus_within)

    def action_turn(self, by: int) -> None:
        names = [tab.name for tab in self._in_the_bar()]
        ask_for(TabChosen(names[(names.index(self.active) + by) % len(names)]), self)

    def _in_the_bar(self) -> list[Tab]:
        # The surface applies to every table, so it stays out of the way until it is asked for.
        known = {
            self.active,
            *(it for it in self._offered if it != "surface" or it in self._panels),
        }
        return [tab for tab in self._tabs if tab.letter or tab.name in known]
