"""Small questions. Esc leaves each of them with no answer."""

from collections.abc import Callable, Iterable, Mapping
from typing import TypeVar

from rich.cells import cell_len
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Input, OptionList

from ...base.errors import InputError
from ..voice import FOR_APP
from ..widgets.fields import Entry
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
    """Each answer has a letter, which chooses it at once."""

    KEYS = "A letter or Enter chooses · Esc leaves"

    def __init__(self, title: str, entries: Mapping[str, tuple[str, str, Answer]]) -> None:
        """By letter: the name, any help, and the answer."""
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
        """Typing goes to the first answer that begins so."""
        typed, self._typed = self._typed + (event.character or "").casefold(), ""
        names = [name.lstrip("★ ").casefold() for name in self._answers]
        for start in (typed, typed[-1:]) if event.is_printable else ():
            if found := [at for at, name in enumerate(names) if name.startswith(start)]:
                self.query_one(OptionList).highlighted, self._typed = found[0], start
                return

    def on_mount(self) -> None:
        (options := self.query_one(OptionList)).highlighted = self._first
        self.call_after_refresh(options.scroll_to_highlight)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.action_answer(list(self._answers.values())[event.option_index])
