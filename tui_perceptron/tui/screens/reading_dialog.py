"""Overrides for how a table is read."""

from collections.abc import Iterable
from typing import Any

from textual.binding import Binding
from textual.containers import Container
from textual.widget import Widget
from textual.widgets import Label

from ...options.option import Option
from ...options.reading import READING, Reading
from ..widgets.fields import Entry, Picker
from .dialogs import Dialog


class ReadingDialog(Dialog[Reading]):
    BINDINGS = [
        Binding("enter", "accept", "accept"),
        Binding("down", "app.focus_next", "next field"),
        Binding("up", "app.focus_previous", "previous field"),
    ]
    KEYS = "↑↓ move · Space changes · Enter reads · Esc leaves"

    def __init__(self, name: str, asked: Reading, decided: Reading) -> None:
        super().__init__(f"How to read {name}")
        self._fields = {
            name: _field(each, getattr(asked, name), getattr(decided, name))
            for name, each in READING.items()
        }

    def parts(self) -> Iterable[Widget]:
        parts: list[Widget] = []
        for name, each in self._fields.items():
            parts += [each] if isinstance(each, Picker) else [Label(READING[name].label), each]
        yield Container(*parts, id="fields")

    def on_descendant_focus(self) -> None:
        for label, entry in zip(self.query(Label), self.query(Entry), strict=True):
            label.set_class(entry is self.focused, "current")

    def on_input_submitted(self) -> None:
        self.action_accept()

    def action_accept(self) -> None:
        self.answer_with(self._reading)

    def _reading(self) -> Reading:
        typed = {name: _meant(READING[name], each.value) for name, each in self._fields.items()}
        return Reading(**typed)


def _field(option: Option, asked: object, decided: object) -> Entry | Picker:
    text = option.write(asked)
    if option.choices:
        picker = Picker(option.label, tuple(dict.fromkeys((*option.choices, text))), option.name)
        picker.value = text
        return picker
    if option.repeatable:
        if option.name == "na":
            found = option.write(decided)
            return Entry(text, f"auto: {found}" if found else "auto; numbers, or none")
        return Entry(text, "none; names or numbers, with ; between")
    return Entry("" if asked is None else text, "auto" if decided is None else f"auto: {decided}")


def _meant(option: Option, text: str) -> Any:
    if option.repeatable:
        return tuple(filter(None, map(str.strip, text.split(";"))))
    return text.strip() or None
