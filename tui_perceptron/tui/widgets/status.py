"""The lines above the keys: the headline, the verdict, and any notice about the reading."""

from rich.text import Text
from textual.widget import Widget

from .text import plain, refresh_changed


class StatusLines(Widget):
    _parts = Text("Opening…"), "", "", ""
    _shown = [_parts[0]]

    def show(self, headline: Text, detail: str, more: str, notice: str) -> None:
        """`more` says where the rest is, and is never cut."""
        if (parts := (headline, detail, more, notice)) != self._parts:
            self._parts, before = parts, self._shown
            self._fit()
            refresh_changed(self, before, self._shown)

    def on_resize(self) -> None:
        self._fit()
        self.refresh()

    def _fit(self) -> None:
        self._shown = self._lines()
        self.styles.height = max(self._usual_height, len(self._shown))

    def render(self) -> Text:
        return Text("\n", no_wrap=True).join(self._shown)

    @property
    def _usual_height(self) -> int:
        return 4 if self.app.size.width < 76 else 2 if self.app.size.width >= 150 else 3

    def _lines(self) -> list[Text]:
        headline, detail, more, notice = self._parts
        width, most = max(20, self.app.size.width - 2), max(3, self._usual_height)
        texts = (headline, plain(detail)) if detail else (headline,)
        lines = [line for text in texts for line in text.wrap(self.app.console, width)]
        for line in lines:
            line.rstrip()
        if len(lines) > most:
            lines = [*lines[: most - 1], Text(" ").join(lines[most - 1 :])]
            more = more and "all in Why (Alt+Y)"
        ending = Text(f"  {more}" * bool(more), "not bold dim default")
        roomy = [it for it in (lines[-1], lines[0]) if it.cell_len + ending.cell_len <= width]
        if more and not roomy and len(lines) < most:
            lines.append(Text())
        last = roomy[0] if roomy else lines[-1]
        last.truncate(width - ending.cell_len, overflow="ellipsis", pad=bool(more))
        last.append_text(ending)
        lines[-1].truncate(width, overflow="ellipsis")
        if notice:
            lines.append(Text.assemble(("! ", "bold yellow"), plain(notice, "dim")))
            lines[-1].truncate(width, overflow="ellipsis")
        return lines
