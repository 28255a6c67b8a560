"""What all panels share."""

from typing import Literal

from textual.app import ComposeResult
from textual.binding import Binding
from textual.widget import Widget

from ...plots.figure import Drawing
from ..intents import StepTaken, TabChosen, ThresholdMoved
from ..layout import Box
from ..messages import post_intent
from ..state import WORKING, Workspace
from ..widgets.frame import Frame, set_position
from ..widgets.text import Note

UNLIMITED_HEIGHT = 1_000


class Empty(Note, can_focus=True):
    """A note that says which key fills an empty panel."""


class Panel(Frame):
    """A subclass gives its widgets as `parts`, the one to focus first, and implements `draw`."""

    BINDINGS = [
        Binding("right_square_bracket", "turn_tab(1)", "next tab", show=False),
        Binding("left_square_bracket", "turn_tab(-1)", "previous tab", show=False),
    ]

    def __init__(self, *parts: Widget, focus: Widget) -> None:
        super().__init__()
        self.state = Workspace()
        self.selection = 0
        """The index of the neuron, target or table that is shown, where there are several."""
        self.drawing: Drawing | None = None
        """The plot that it shows, if any."""
        self._parts = parts
        self._main = focus
        self._empty = Empty()
        self._drawn: object = None
        self._wants_focus = self._was_busy = False
        self._ready = False
        self.tab = ""
        self.box: Box | None = None

    def compose(self) -> ComposeResult:
        yield self._empty
        yield from self._parts

    def on_mount(self) -> None:
        self._ready = True
        self.redraw()
        if self._wants_focus and self.display:
            self.take_focus()

    def sources(self, state: Workspace) -> object:
        """Return what the panel is drawn from. It is redrawn only when this changes."""
        return state.run, state.opened, state.other_table

    def draw(self, state: Workspace) -> str | None:
        """Fill the parts, or return the reason why there is nothing to show."""
        raise NotImplementedError

    def preferred_height(self, state: Workspace, width: int) -> int:
        """Return how many lines a results panel would fill at this width."""
        return UNLIMITED_HEIGHT

    def hides_plots(self, state: Workspace) -> bool:
        """Return whether it is of no use in a few lines, and so hides a small window's plots."""
        return False

    def inactive_keys(self) -> list[str]:
        """Return the ids of the bindings that would do nothing with this model."""
        if (model := self.state.model_in_view) is None:
            return []
        applies = {
            "neurons": len(model.weights) > 1,
            "targets": len(model.targets.variables) > 1,
            "threshold": model.targets.has_two_classes,
        }
        return [name for name, is_active in applies.items() if not is_active]

    @property
    def holds_focus(self) -> bool:
        """Whether it has the focus, or will have it as soon as it is mounted."""
        return self._wants_focus or self.has_focus_within

    def set_box(self, box: Box | None) -> None:
        self._wants_focus = self._wants_focus and box is not None
        self.box = box
        set_position(self, box)

    def update_from(self, state: Workspace) -> None:
        self.state = state
        is_waiting = self._empty.display and self._was_busy != state.is_busy
        if self._ready and (self.sources(state) != self._drawn or is_waiting):
            self.redraw()

    def redraw(self) -> None:
        self._drawn, self._was_busy = self.sources(self.state), self.state.is_busy
        reason = self.draw(self.state)
        if reason is not None:
            self.show_caption("")
        self._empty.show(*(reason or "").split("\n"), layout=False)
        shown = self._empty.display, self._parts[0].display
        if shown != (reason is not None, reason is None):
            focused = self.has_focus_within
            if focused:
                self.screen.set_focus(None)
            self._empty.display = reason is not None
            for part in self._parts:
                part.display = reason is None
            if focused:
                self.take_focus()

    def take_focus(self) -> None:
        self._wants_focus = not self._ready
        if self._ready:
            self.screen.set_focus(self._empty if self._empty.display else self._main)

    def action_turn_tab(self, by: int) -> None:
        post_intent(TabChosen(self.tab, by), self)

    def action_step(self, direction: int, by: Literal["row", "epoch", "run"]) -> None:
        post_intent(StepTaken(direction, by), self)

    def action_move_threshold(self, by: float) -> None:
        post_intent(ThresholdMoved(by), self)

    def action_next(self, by: int = 1) -> None:
        self.selection += by
        self.redraw()


def no_model_message(state: Workspace) -> str:
    if state.is_busy:
        return WORKING
    if state.run:
        return "The run diverged, so it left no model.\nLower Speed, then press F5."
    return "Press F5 to train." if state.opened else "Press F3 to open a table."


def no_outputs_message(state: Workspace) -> str:
    return "Press F7 to choose a table for this model." if state.model else no_model_message(state)
