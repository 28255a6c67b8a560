"""The lines under the form: what the focused field is for, or the keys of the focused panel."""

from collections.abc import Sequence

from rich.text import Text
from textual.widget import Widget

from ...plots.legend import packed
from ..messages import Unsettled

PADDING = 2


class Hint(Widget):
    _value, _text = Text(), Text()
    _keys: Sequence[tuple[str, str]] = ()

    def show(
        self, text: Text, keys: Sequence[tuple[str, str]] = (), value: Text | None = None
    ) -> None:
        """`value` is that of a field which is too short for it."""
        if (parts := (text, keys, value or Text())) != (self._text, self._keys, self._value):
            self._text, self._keys, self._value = parts
            self.refresh()
            self.post_message(Unsettled())

    def lines_at(self, width: int) -> int:
        return len(self._lines(width - PADDING, 1_000))

    def render(self) -> Text:
        return Text("\n", no_wrap=True).join(self._lines(*self.size))

    def _lines(self, width: int, height: int) -> list[Text]:
        width = max(width, 8)
        keys = [Text.assemble((key, "bold yellow"), " ", meaning) for key, meaning in self._keys]
        text = [*self._text.wrap(self.app.console, width)] if self._text else []
        value = [*self._value.divide(range(width, len(self._value), width))] if self._value else []
        if len(value) > (room := max(1, height - min(len(text), 2))):
            cursor = self._value.spans[-1].start // width
            value = value[max(0, cursor + 1 - room) :][:room]
        return [*value, *text, *packed(keys, "  ", width)]
