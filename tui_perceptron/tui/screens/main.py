"""The window and its board of panels. It holds the parts, and knows nothing of what the keys do."""

from typing import TYPE_CHECKING, Literal

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Container
from textual.screen import Screen

from ..actions import KEYED_ACTIONS, KEYED_TABS, PLOT_TABS, TABS, Action
from ..intents import TabChosen
from ..layout import Chosen, Needs, Seat, Seating, arrange, form_width
from ..messages import FirstPainted, Unsettled, ask_for
from ..widgets.bars import KeyBar, StatusLines, TitleBar
from ..widgets.form import Form
from ..widgets.frame import FoldedFrame, place

if TYPE_CHECKING:
    from ..panels.panel import Panel
    from ..state import Workspace

Redraws = Literal["all", "one", "none"]
"""During a run the panels in view take turns, so that no key waits for all of them."""


def is_plot(name: str) -> bool:
    return TABS[name] in PLOT_TABS


class Board(Container):
    def __init__(self) -> None:
        super().__init__()
        self.form = Form()
        self.chosen = Chosen()
        self.offered: list[str] = []
        self._plan = Seating([])
        self._panels: dict[str, Panel] = {}
        self._folded = FoldedFrame()
        self._turn = 0

    def compose(self) -> ComposeResult:
        self._folded.display = self.form.hint.display = False
        yield from (self.form, self.form.hint, self._folded)

    def on_resize(self) -> None:
        self.post_message(Unsettled())

    @property
    def seats(self) -> list[Seat]:
        """Of the panels in view."""
        return [seat for seat in self._plan.seats if seat.box.height > 1]

    @property
    def focused(self) -> str | None:
        return next((name for name, it in self._panels.items() if it.holds_focus), None)

    @property
    def plot(self) -> str | None:
        """That which has the focus, or else the latest that was asked for."""
        seated = [seat.panel for seat in self._plan.seats[::-1] if is_plot(seat.panel)]
        wanted = (self.focused, *self.chosen.plots, *seated[::-1])
        return next((name for name in wanted if name in seated), None)

    def panel(self, name: str) -> "Panel":
        from ..panels.index import PANELS

        if name not in self._panels:
            self._panels[name] = panel = PANELS[name]()
            panel.tab, panel.display = name, False
            self.mount(panel)
        return self._panels[name]

    def clear(self) -> None:
        """So that no cursor or choice is carried to another table."""
        if self.focused or self.offered:
            self.screen.set_focus(None)
            self.focus_form()
        for panel in self._panels.values():
            panel.display = False
            panel.remove()
        self._panels, self._plan, self.chosen = {}, Seating([]), Chosen()

    def focus_form(self) -> None:
        self.form.display = True
        self.form.focus_first()

    def show(self, state: "Workspace", focus: str | None = None, redraws: Redraws = "all") -> None:
        focused, before = self.focused, {seat.panel for seat in self.seats}
        self._plan = self._arranged(state)
        seated = {seat.panel: seat for seat in self.seats}
        if focused and focused not in seated:
            alike = [name for name in seated if is_plot(name) == is_plot(focused)]
            focus = focus or next(iter(alike or seated), None)
        elif self.form.has_focus_within and not self._plan.form:
            focus = focus or next(iter(seated), None)
        if focus in seated and focus != focused:
            self.screen.set_focus(None)  # or hiding a panel would pass the focus to the form
        self._place(seated)
        self._turn += redraws == "one"
        for at, name in enumerate(seated):
            is_due = redraws == "one" and at == self._turn % len(seated)
            if redraws == "all" or is_due or name not in before:
                self.panel(name).give(state)
        if focus and focus in seated and focus != focused:
            self.panel(focus).take_focus()
        self.form.set_class(not self.focused, "current")
        for name, seat in seated.items():
            self.panel(name).set_class(name == self.focused, "current")
            self.panel(name).show_tabs(seat.tabs, name, seat.box.width)

    def neighbour(self, name: str, by: int) -> str:
        """Among the tabs of its kind."""
        names = [it for it in TABS if is_plot(it) == is_plot(name) and it in (name, *self.offered)]
        return names[(names.index(name) + by) % len(names)]

    def _arranged(self, state: "Workspace") -> Seating:
        from ..offers import featured_plots, offered_tabs

        chosen, before, self.offered = self.chosen, self.offered, offered_tabs(state)
        lapsed = {name for name in before if name not in self.offered and not TABS[name].letter}
        chosen.plots = [name for name in chosen.plots if name not in lapsed]
        if chosen.result in lapsed:
            chosen.result = "weights" if state.model else "data"
        width, height = self.size
        needs = Needs(
            self.offered,
            featured_plots(state),
            lambda name, room: self.panel(name).lines_wanted(state, room),
            self.panel(chosen.result).covers(state),
            self.form.lines,
            self.form.hint.lines_at(form_width(width)),
        )
        return arrange(width, max(height, 4), chosen, needs)

    def _place(self, seated: dict[str, Seat]) -> None:
        place(self.form, self._plan.form)
        place(self.form.hint, self._plan.hint)
        folded = next((seat for seat in self._plan.seats if seat.box.height == 1), None)
        place(self._folded, folded.box if folded else None)
        self._folded.show_tabs(folded.tabs if folded else ())
        for name in dict.fromkeys([*seated, *self._panels]):
            self.panel(name).sit(seated[name].box if name in seated else None)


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
