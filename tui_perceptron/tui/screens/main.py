"""The window and its board of panels. It holds the parts, and knows nothing of what the keys do."""

from typing import TYPE_CHECKING, Literal

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Container
from textual.screen import Screen

from ..actions import KEYED_ACTIONS, KEYED_TABS, PLOT_TABS, TABS, Action
from ..intents import TabChosen
from ..layout import Layout, LayoutNeeds, Slot, ViewChoice, arrange, form_width
from ..messages import FirstPainted, LayoutInvalidated, post_intent
from ..widgets.bars import KeyBar, StatusLines, TitleBar
from ..widgets.form import Form
from ..widgets.frame import FoldedFrame, set_position

if TYPE_CHECKING:
    from ..panels.panel import Panel
    from ..state import Workspace

Redraws = Literal["all", "one", "none"]
"""Which panels to redraw. During a run they take turns, so that no key waits for all of them."""


def is_plot(name: str) -> bool:
    return TABS[name] in PLOT_TABS


class Board(Container):
    def __init__(self) -> None:
        super().__init__()
        self.form = Form()
        self.choice = ViewChoice()
        self.offered: list[str] = []
        self._arrangement = Layout([])
        self._panels: dict[str, Panel] = {}
        self._folded = FoldedFrame()
        self._turn = 0

    def compose(self) -> ComposeResult:
        self._folded.display = self.form.hint.display = False
        yield from (self.form, self.form.hint, self._folded)

    def on_resize(self) -> None:
        self.post_message(LayoutInvalidated())

    @property
    def slots(self) -> list[Slot]:
        """The slots of the panels in view."""
        return [slot for slot in self._arrangement.slots if slot.box.height > 1]

    @property
    def focused(self) -> str | None:
        return next((name for name, it in self._panels.items() if it.holds_focus), None)

    @property
    def plot(self) -> str | None:
        """The plot that has the focus, or else the latest that was asked for."""
        visible = [slot.panel for slot in self._arrangement.slots[::-1] if is_plot(slot.panel)]
        candidates = (self.focused, *self.choice.plots, *visible[::-1])
        return next((name for name in candidates if name in visible), None)

    def panel(self, name: str) -> "Panel":
        from ..panels.index import PANELS

        if name not in self._panels:
            self._panels[name] = panel = PANELS[name]()
            panel.tab, panel.display = name, False
            self.mount(panel)
        return self._panels[name]

    def clear(self) -> None:
        """Remove the panels, so that no cursor or choice is carried to another table."""
        if self.focused or self.offered:
            self.screen.set_focus(None)
            self.focus_form()
        for panel in self._panels.values():
            panel.display = False
            panel.remove()
        self._panels, self._arrangement, self.choice = {}, Layout([]), ViewChoice()

    def focus_form(self) -> None:
        self.form.display = True
        self.form.focus_first()

    def show(self, state: "Workspace", focus: str | None = None, redraws: Redraws = "all") -> None:
        focused, before = self.focused, {slot.panel for slot in self.slots}
        self._arrangement = self._compute_layout(state)
        visible = {slot.panel: slot for slot in self.slots}
        if focused and focused not in visible:
            alike = [name for name in visible if is_plot(name) == is_plot(focused)]
            focus = focus or next(iter(alike or visible), None)
        elif self.form.has_focus_within and not self._arrangement.form:
            focus = focus or next(iter(visible), None)
        if focus in visible and focus != focused:
            self.screen.set_focus(None)  # or hiding a panel would pass the focus to the form
        self._position_parts(visible)
        self._turn += redraws == "one"
        for index, name in enumerate(visible):
            is_due = redraws == "one" and index == self._turn % len(visible)
            if redraws == "all" or is_due or name not in before:
                self.panel(name).update_from(state)
        if focus and focus in visible and focus != focused:
            self.panel(focus).take_focus()
        self.form.set_class(not self.focused, "current")
        for name, slot in visible.items():
            self.panel(name).set_class(name == self.focused, "current")
            self.panel(name).show_tabs(slot.tabs, name, slot.box.width)

    def neighbour(self, name: str, by: int) -> str:
        """Return the tab that is `by` steps from this one, among the tabs of its kind."""
        names = [it for it in TABS if is_plot(it) == is_plot(name) and it in (name, *self.offered)]
        return names[(names.index(name) + by) % len(names)]

    def _compute_layout(self, state: "Workspace") -> Layout:
        from ..offers import featured_plots, offered_tabs

        choice, before, self.offered = self.choice, self.offered, offered_tabs(state)
        withdrawn = {name for name in before if name not in self.offered and not TABS[name].letter}
        choice.plots = [name for name in choice.plots if name not in withdrawn]
        if choice.result in withdrawn:
            choice.result = "weights" if state.model else "data"
        width, height = self.size
        needs = LayoutNeeds(
            self.offered,
            featured_plots(state),
            lambda name, room: self.panel(name).preferred_height(state, room),
            self.panel(choice.result).hides_plots(state),
            self.form.lines,
            self.form.hint.lines_at(form_width(width)),
        )
        return arrange(width, max(height, 4), choice, needs)

    def _position_parts(self, visible: dict[str, Slot]) -> None:
        set_position(self.form, self._arrangement.form)
        set_position(self.form.hint, self._arrangement.hint)
        folded = next((slot for slot in self._arrangement.slots if slot.box.height == 1), None)
        set_position(self._folded, folded.box if folded else None)
        self._folded.show_tabs(folded.tabs if folded else ())
        for name in dict.fromkeys([*visible, *self._panels]):
            self.panel(name).set_box(visible[name].box if name in visible else None)


_LOW_PRIORITY = (Action.TARGET, Action.SUSPEND)  # their keys mean something else in some widgets


class MainScreen(Screen[None]):
    BINDINGS = [
        *(
            Binding(",".join(it.keys), it.binding, priority=it not in _LOW_PRIORITY)
            for it in KEYED_ACTIONS
        ),
        *(Binding(f"alt+{it.letter}", f"app.tab('{it.name}')", priority=True) for it in KEYED_TABS),
        *(Binding(tab.letter, f"app.tab('{tab.name}')") for tab in KEYED_TABS),
        Binding("z", Action.ZOOM.binding),
        Binding("question_mark", Action.HELP.binding),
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
            post_intent(TabChosen(meta["tab"]), self)
        elif "action" in meta:
            post_intent(Action[meta["action"]], self)

    def on_descendant_focus(self) -> None:
        from .help import keys_of

        keys = []
        if name := self.board.focused:
            keys = keys_of(self.focused, inactive=self.board.panel(name).inactive_keys())
            keys += [("]", "next tab")] * (name != "table")
            keys.append(("Alt+Z" if name in ("table", "predict") else "Z", "maximise"))
        self.board.form.explain(self.focused, keys)
        self.post_message(LayoutInvalidated())
