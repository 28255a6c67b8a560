"""Overrides for how a table is read."""

from collections.abc import Iterable

from textual.binding import Binding
from textual.containers import Container
from textual.widget import Widget
from textual.widgets import Label

from ...base.errors import InputError
from ...options.reading import DECIMALS, SEPARATORS, Reading, name_of
from ..widgets.fields import Entry, Picker
from .dialogs import Dialog

_HEADER = {"auto": None, "yes": True, "no": False}


class ReadingDialog(Dialog[Reading]):
    BINDINGS = [
        Binding("enter", "accept", "accept"),
        Binding("down", "app.focus_next", "next field"),
        Binding("up", "app.focus_previous", "previous field"),
    ]
    KEYS = "↑↓ move · Space changes · Enter reads · Esc leaves"

    def __init__(self, name: str, asked: Reading, decided: Reading) -> None:
        super().__init__(f"How to read {name}")
        separator = name_of(asked.separator, SEPARATORS) or "auto"
        self._separator = _picker("Separator", (*SEPARATORS,), separator)
        self._decimal = _picker("Decimal mark", (*DECIMALS,), name_of(asked.decimal, DECIMALS))
        header = next(word for word, value in _HEADER.items() if value is asked.header)
        self._header = _picker("Header", ("yes", "no"), header)
        self._entries = {
            "Skipped lines": _entry(asked.skip, decided.skip),
            "Encoding": _entry(asked.encoding, decided.encoding),
            "Sheet": _entry(asked.sheet, decided.sheet),
            "Text columns": Entry("; ".join(asked.text), "none; names or numbers, with ; between"),
        }

    def parts(self) -> Iterable[Widget]:
        entries = [part for label, entry in self._entries.items() for part in (Label(label), entry)]
        yield Container(self._separator, self._decimal, self._header, *entries, id="fields")

    def on_descendant_focus(self) -> None:
        for label, entry in zip(self.query(Label), self._entries.values(), strict=True):
            label.set_class(entry is self.focused, "current")

    def on_input_submitted(self) -> None:
        self.action_accept()

    def action_accept(self) -> None:
        self.answer_with(self._reading)

    def _reading(self) -> Reading:
        skip, encoding, sheet, text = (entry.value.strip() for entry in self._entries.values())
        if skip and not (skip.isdecimal() and len(skip) < 10):
            raise InputError("Skipped lines must be a whole number from 0.")
        return Reading(
            separator=None if self._separator.value == "auto" else self._separator.value,
            decimal=None if self._decimal.value == "auto" else self._decimal.value,
            header=_HEADER[self._header.value],
            skip=int(skip) if skip else None,
            encoding=encoding or None,
            sheet=sheet or None,
            text=tuple(filter(None, map(str.strip, text.split(";")))),
        )


def _picker(label: str, choices: tuple[str, ...], value: str | None) -> Picker:
    picker = Picker(label, tuple(dict.fromkeys(("auto", *choices, value or "auto"))), label)
    picker.value = value or "auto"
    return picker


def _entry(asked: object, decided: object) -> Entry:
    return Entry(
        "" if asked is None else str(asked), "auto" if decided is None else f"auto: {decided}"
    )
