"""The one-line strips: title, tabs and keys."""

from collections.abc import Sequence

from rich.style import Style
from rich.text import Text
from textual.widget import Widget

from ..actions import Action, Tab, key_name
from .text import plain


class TitleBar(Widget):
    _parts = ("", "", "")

    def show(self, name: str, shape: str, flag: str) -> None:
        if (name, shape, flag) != self._parts:
            self._parts = name, shape, flag
            self.refresh()

    def render(self) -> Text:
        name, shape, flag = self._parts
        width = self.size.width
        title = plain(name, "bold")
        rest = plain(f" · {shape}" if shape else "")
        brand = Text("tui-perceptron  ", "bold")
        for_flag = max(len(flag), len("outdated")) + 1  # so that the usual flags move nothing
        if brand.cell_len + title.cell_len + rest.cell_len + for_flag > width:
            brand = Text()
        title.truncate(
            max(8, width - brand.cell_len - rest.cell_len - len(flag) - 1), overflow="ellipsis"
        )
        line = Text.assemble(brand, title, rest, no_wrap=True)
        line.truncate(max(1, width - len(flag)), overflow="ellipsis", pad=True)
        return line + Text(flag, "italic")


class TabBar(Widget):
    def __init__(self, tabs: Sequence[Tab]) -> None:
        super().__init__()
        self._tabs = tabs
        self._state = (tabs[0].name, False)

    def show(self, tabs: Sequence[Tab], active: str, focused: bool) -> None:
        if (tabs, (active, focused)) != (self._tabs, self._state):
            self._tabs, self._state = tabs, (active, focused)
            self.refresh()

    def render(self) -> Text:
        active, focused = self._state
        labels = [self._label(tab, tab.name == active, focused) for tab in self._tabs]
        first, last = 0, len(labels)
        place = [tab.name for tab in self._tabs].index(active)
        roomy = sum(label.cell_len + 2 for label in labels) <= self.size.width
        while True:  # drop the tabs farthest from the active one until the rest fit
            shown = (
                [Text("‹")] * (first > 0) + labels[first:last] + [Text("›")] * (last < len(labels))
            )
            line = Text("  " if roomy else " ").join(shown)
            if line.cell_len <= self.size.width or last - first == 1:
                return line
            first, last = (first + 1, last) if place - first >= last - place else (first, last - 1)

    def _label(self, tab: Tab, active: bool, focused: bool) -> Text:
        look = "bold reverse" if active and focused else "bold cyan" if active else "dim"
        label = Text(tab.title, Style.parse(look) + Style.from_meta({"tab": tab.name}))
        letter = tab.title.lower().find(tab.letter)
        label.stylize("underline", letter, letter + len(tab.letter))
        return label


class KeyBar(Widget):
    """The footer. Where it cannot hold every key, the least needed go first."""

    _BY_NEED = (
        *(Action.HELP, Action.START, Action.QUIT, Action.SAVE, Action.OPEN),
        *(Action.TEST, Action.SWEEP, Action.STEP, Action.IMPROVE, Action.LABS),
        *(Action.PALETTE, Action.STUDY),
    )
    _busy = False

    def show(self, busy: bool) -> None:
        if busy != self._busy:
            self._busy = busy
            self.refresh()

    def render(self) -> Text:
        labels = []
        for action in self._BY_NEED:
            title = "Stop" if action is Action.START and self._busy else action.title
            key = key_name(action.keys[0]).replace("Ctrl+", "^")
            click = Style.from_meta({"action": action.name})
            labels.append(Text.assemble((key, "bold yellow"), " ", title, style=click))
        while len(labels) > 1 and sum(label.cell_len + 2 for label in labels) - 2 > self.size.width:
            labels.pop()
        return Text("  ").join(
            sorted(
                labels,
                key=lambda label: (label.plain[0] == "^", label.plain.find(" "), label.plain),
            )
        )
