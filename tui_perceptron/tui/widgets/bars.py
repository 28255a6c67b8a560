"""The strips above and below the board: the title, the status and the keys."""

from rich.style import Style
from rich.text import Text
from textual.widget import Widget

from ..actions import Action, key_name
from .text import plain, refresh_changed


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
        brand = Text.assemble(("tui-perceptron  ", "bold cyan"))
        flag_width = max(len(flag), len("outdated")) + 1  # so that the usual flags move nothing
        if brand.cell_len + title.cell_len + rest.cell_len + flag_width > width:
            brand = Text()
        room = width - brand.cell_len - rest.cell_len - len(flag) - 1
        title.truncate(max(8, room, min(24, width // 3)), overflow="ellipsis")
        line = Text.assemble(brand, title, rest, no_wrap=True)
        line.truncate(max(1, width - len(flag) - 1), overflow="ellipsis", pad=True)
        return Text.assemble(line, " ", (flag, "italic yellow"))


class KeyBar(Widget):
    """The footer. Where it cannot hold every key, the least needed go first."""

    _BY_PRIORITY = (
        *(Action.HELP, Action.START, Action.QUIT, Action.SAVE, Action.OPEN),
        *(Action.TEST, Action.SWEEP, Action.STEP, Action.LABS, Action.IMPROVE),
        *(Action.PALETTE, Action.STUDY),
    )
    _busy = False

    def show(self, busy: bool) -> None:
        if busy != self._busy:
            self._busy = busy
            self.refresh()

    def render(self) -> Text:
        labels = []
        for action in self._BY_PRIORITY:
            title = "Stop" if action is Action.START and self._busy else action.title
            key = key_name(action.keys[0]).replace("Ctrl+", "^")
            click = Style.from_meta({"action": action.name})
            labels.append(Text.assemble((key, "bold yellow"), " ", title, style=click))
        while len(labels) > 1 and sum(label.cell_len + 1 for label in labels) - 1 > self.size.width:
            labels.pop()
        roomy = sum(label.cell_len + 2 for label in labels) - 2 <= self.size.width
        labels.sort(key=lambda label: (label.plain[0] == "^", label.plain.find(" "), label.plain))
        return Text("  " if roomy else " ").join(labels)


class StatusLines(Widget):
    _parts = Text("Opening…"), "", "", ""
    _shown = [_parts[0]]

    def show(self, headline: Text, detail: str, more: str, notice: str) -> None:
        """Show the status. `more` says where the rest is, and is never cut."""
        if (parts := (headline, detail, more, notice)) != self._parts:
            self._parts, before = parts, self._shown
            self._fit()
            refresh_changed(self, before, self._shown)

    def on_resize(self) -> None:
        self._fit()
        self.refresh()

    def _fit(self) -> None:
        self._shown = self._lines()
        self.styles.height = max(self._default_height, len(self._shown))

    def render(self) -> Text:
        return Text("\n", no_wrap=True).join(self._shown)

    @property
    def _default_height(self) -> int:
        return 4 if self.app.size.width < 76 else 2 if self.app.size.width >= 150 else 3

    def _lines(self) -> list[Text]:
        headline, detail, more, notice = self._parts
        width, max_lines = max(20, self.app.size.width - 2), max(3, self._default_height)
        texts = (headline, plain(detail)) if detail else (headline,)
        lines = [line for text in texts for line in text.wrap(self.app.console, width)]
        for line in lines:
            line.rstrip()
        if len(lines) > max_lines:
            lines = [*lines[: max_lines - 1], Text(" ").join(lines[max_lines - 1 :])]
            more = more and "all in Why (Alt+Y)"
        ending = Text(f"  {more}" * bool(more), "not bold dim default")
        roomy = [it for it in (lines[-1], lines[0]) if it.cell_len + ending.cell_len <= width]
        if more and not roomy and len(lines) < max_lines:
            lines.append(Text())
        last = roomy[0] if roomy else lines[-1]
        last.truncate(width - ending.cell_len, overflow="ellipsis", pad=bool(more))
        last.append_text(ending)
        lines[-1].truncate(width, overflow="ellipsis")
        if notice:
            lines.append(Text.assemble(("! ", "bold yellow"), plain(notice, "dim")))
            lines[-1].truncate(width, overflow="ellipsis")
        return lines
