"""A titled frame, whose title is a row of tabs."""

from collections.abc import Sequence

from rich.style import Style
from rich.text import Text
from textual.containers import Vertical
from textual.widget import Widget

from ..actions import TABS, Tab
from ..layout import Box
from .text import plain

BORDER_MARGIN = 6  # cells of a border that Textual keeps clear of its title


def set_position(widget: Widget, box: Box | None) -> None:
    """Put the widget in the box, or hide it if there is none."""
    if widget.display != (box is not None):
        widget.display = box is not None
    if box:
        widget.styles.offset = box.x, box.y
        widget.styles.width, widget.styles.height = box.width, box.height


class Frame(Vertical):
    _tabs: Text | None = None
    _caption: str | None = None

    def show_tabs(self, names: Sequence[str], active: str, width: int) -> None:
        tabs = tab_line(names, active, width - BORDER_MARGIN, self.has_class("current"))
        if tabs != self._tabs:
            self.border_title = self._tabs = tabs

    def show_caption(self, caption: str) -> None:
        if caption != self._caption:
            self._caption, self.border_subtitle = caption, plain(caption)


class FoldedFrame(Widget):
    """The line of tabs that stands for a frame for which there is no room."""

    _names: Sequence[str] = ()

    def show_tabs(self, names: Sequence[str]) -> None:
        if names != self._names:
            self._names = names
            self.refresh()

    def render(self) -> Text:
        tabs = tab_line(self._names, "", self.size.width - BORDER_MARGIN, focused=False)
        rule = "─" * max(0, self.size.width - tabs.cell_len - 5)
        return Text.assemble(("╶─ ", "dim"), tabs, (f" {rule}╴", "dim"), no_wrap=True)


def tab_line(names: Sequence[str], active: str, width: int, focused: bool) -> Text:
    labels = [_label(TABS[name], name == active, focused) for name in names]
    first, last = 0, len(labels)
    index = names.index(active) if active in names else 0
    roomy = sum(label.cell_len + 2 for label in labels) - 2 <= width
    while True:  # drop the tabs farthest from the active one until the rest fit
        before, after = [Text("‹")] * (first > 0), [Text("›")] * (last < len(labels))
        line = Text("  " if roomy else " ").join(before + labels[first:last] + after)
        if line.cell_len <= width or last - first <= 1:
            return line
        first, last = (first + 1, last) if index - first >= last - index else (first, last - 1)


def _label(tab: Tab, active: bool, focused: bool) -> Text:
    look = "bold reverse" if active and focused else "bold" if active else "dim"
    label = Text(tab.title)
    label.stylize(Style.parse(look) + Style.from_meta({"tab": tab.name}))
    letter = tab.title.lower().find(tab.letter)
    label.stylize("underline", letter, letter + len(tab.letter))
    return label
