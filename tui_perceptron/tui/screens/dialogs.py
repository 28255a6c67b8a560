"""The dialogs that ask a question. Esc leaves each of them with no answer."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from rich.cells import cell_len
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Container, Vertical
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Input, Label, OptionList

from ...base.errors import InputError
from ...options.option import Option
from ...options.reading import READING, Reading
from ..voice import FOR_APP
from ..widgets.fields import Entry, Picker
from ..widgets.text import Note, plain

Answer = TypeVar("Answer")


class Dialog(ModalScreen[Answer | None]):
    BINDINGS = [Binding("escape", "answer(None)", "leave")]
    KEYS = "Enter accepts · Esc leaves"

    def __init__(self, title: str) -> None:
        super().__init__(name=title)
        self._title = title
        self._problem = Note(classes="problem")

    def parts(self) -> Iterable[Widget]:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        box = Vertical(*self.parts(), self._problem, classes="dialog")
        box.border_title, box.border_subtitle = plain(self._title), self.KEYS
        self._problem.display = False
        yield box

    def action_answer(self, answer: Answer | None) -> None:
        if self.is_active:  # a second Enter may already be on its way
            self.dismiss(answer)

    def answer_with(self, make: Callable[[], Answer]) -> None:
        """Answer, or stay open and say what is wrong."""
        try:
            self.action_answer(make())
        except InputError as error:
            self._problem.display = True
            self._problem.show(FOR_APP.explain(error))


class Prompt(Dialog[Answer]):
    def __init__(self, title: str, offered: str, read: Callable[[str], Answer]) -> None:
        super().__init__(title)
        self._offered = offered
        self._read = read

    def parts(self) -> Iterable[Widget]:
        yield Entry(self._offered)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if text := event.value.strip():
            self.answer_with(lambda: self._read(text))


class Menu(Dialog[Answer]):
    """A list in which each answer has a letter that chooses it at once."""

    KEYS = "A letter or Enter chooses · Esc leaves"

    def __init__(self, title: str, entries: Mapping[str, tuple[str, str, Answer]]) -> None:
        """Take the name, the help and the answer of each entry, by its letter."""
        super().__init__(title)
        self._entries = entries

    def parts(self) -> Iterable[Widget]:
        width = max(cell_len(name) for name, _, _ in self._entries.values()) + 2
        lines = (
            plain(f"{letter.upper()}  ", "bold") + plain(name.ljust(width)) + plain(help, "dim")
            for letter, (name, help, _) in self._entries.items()
        )
        yield OptionList(*lines, compact=True)

    def on_key(self, event: events.Key) -> None:
        if entry := self._entries.get(event.key.lower()):
            event.stop()
            self.action_answer(entry[2])

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.action_answer(list(self._entries.values())[event.option_index][2])


class Choose(Dialog[Answer]):
    def __init__(self, title: str, answers: Mapping[str, Answer | None], first: int = 0) -> None:
        super().__init__(title)
        self._first, self._typed = first, ""
        self._answers = answers

    def parts(self) -> Iterable[Widget]:
        yield OptionList(*map(plain, self._answers), compact=True)

    def on_key(self, event: events.Key) -> None:
        """Highlight the first answer that begins with what is being typed."""
        typed, self._typed = self._typed + (event.character or "").casefold(), ""
        names = [name.lstrip("★ ").casefold() for name in self._answers]
        for start in (typed, typed[-1:]) if event.is_printable else ():
            if found := [index for index, name in enumerate(names) if name.startswith(start)]:
                self.query_one(OptionList).highlighted, self._typed = found[0], start
                return

    def on_mount(self) -> None:
        (options := self.query_one(OptionList)).highlighted = self._first
        self.call_after_refresh(options.scroll_to_highlight)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.action_answer(list(self._answers.values())[event.option_index])


class ReadingDialog(Dialog[Reading]):
    BINDINGS = [
        Binding("enter", "accept", "accept"),
        Binding("down", "app.focus_next", "next field"),
        Binding("up", "app.focus_previous", "previous field"),
    ]
    KEYS = "↑↓ move · Space changes · Enter reads · Esc leaves"

    def __init__(self, name: str, asked: Reading, detected: Reading) -> None:
        super().__init__(f"How to read {name}")
        self._fields = {
            name: _make_field(each, getattr(asked, name), getattr(detected, name))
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
        typed = {name: _parse_field(READING[name], it.value) for name, it in self._fields.items()}
        return Reading(**typed)


def _make_field(option: Option, asked: object, detected: object) -> Entry | Picker:
    text = option.write(asked)
    if option.choices:
        picker = Picker(option.label, tuple(dict.fromkeys((*option.choices, text))), option.name)
        picker.value = text
        return picker
    if option.repeatable:
        if option.name == "na":
            found = option.write(detected)
            return Entry(text, f"auto: {found}" if found else "auto; numbers, or none")
        return Entry(text, "none; names or numbers, with ; between")
    return Entry("" if asked is None else text, "auto" if detected is None else f"auto: {detected}")


def _parse_field(option: Option, text: str) -> Any:
    if option.repeatable:
        return tuple(filter(None, map(str.strip, text.split(";"))))
    return text.strip() or None
