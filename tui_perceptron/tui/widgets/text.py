"""The one gate for users' text: no markup is parsed and no control character gets through."""

from rich.text import Text
from textual.widgets import Static

from ...base.text import printable


def plain(text: str, style: str = "") -> Text:
    return Text(printable(text), style)


def paragraphs(*texts: str | Text) -> Text:
    return Text("\n").join(plain(text) if isinstance(text, str) else text for text in texts)


class Note(Static):
    """Text that is redrawn only when it changes."""

    _shown: Text | None = None

    def show(self, *texts: str | Text, layout: bool = True) -> None:
        if (text := paragraphs(*texts)) != self._shown:
            self._shown = text
            self.update(text, layout=layout)
