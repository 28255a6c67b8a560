"""The one gate for users' text: no markup is parsed and no control character gets through."""

from collections.abc import Sequence

from rich.text import Text
from textual.geometry import Region
from textual.widget import Widget
from textual.widgets import Static

from ...base.text import printable


def plain(text: str, style: str = "") -> Text:
    return Text(printable(text), style)


def paragraphs(*texts: str | Text) -> Text:
    return Text("\n").join(plain(text) if isinstance(text, str) else text for text in texts)


def refresh_changed(widget: Widget, before: Sequence[Text], now: Sequence[Text]) -> None:
    """Repaint only the lines that have changed, for the sake of a slow link."""
    for y in range(widget.size.height):
        if before[y : y + 1] != now[y : y + 1]:
            widget.refresh(Region(0, y, widget.size.width, 1))


class Note(Static):
    """Text that is redrawn only when it changes."""

    _shown: Text | None = None

    def show(self, *texts: str | Text, layout: bool = True) -> None:
        if (text := paragraphs(*texts)) != self._shown:
            self._shown = text
            self.update(text, layout=layout)
