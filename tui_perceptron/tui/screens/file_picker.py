"""A dialog to choose a file by typing its path, or from a list that the typing narrows."""

import os
from collections.abc import Iterable

from rich.text import Text
from textual.binding import Binding
from textual.widget import Widget
from textual.widgets import Input, OptionList

from ...options.examples import EXAMPLES, UNTITLED, find_example
from ...storage.state_folder import has_edits
from ..widgets.fields import Entry
from ..widgets.text import plain
from .dialogs import Dialog

MAX_LISTED = 300


class FilePicker(Dialog[str]):
    BINDINGS = [
        Binding("down", "move(1)", "next"),
        Binding("up", "move(-1)", "previous"),
        Binding("pagedown", "move(10)", "next page"),
        Binding("pageup", "move(-10)", "previous page"),
        Binding("tab", "complete", "complete"),
    ]
    KEYS = "↑↓ choose · Tab completes · Enter opens · Esc leaves"

    def __init__(self, title: str, offers_untitled: bool = False) -> None:
        super().__init__(title)
        self._offers_untitled = offers_untitled
        self._entry = Entry(placeholder="Type a path, or choose below")
        self._list = OptionList(compact=True)
        self._list.can_focus = False
        self._paths: list[str] = []

    def parts(self) -> Iterable[Widget]:
        return self._entry, self._list

    def on_mount(self) -> None:
        self._list_matches("")

    def on_input_changed(self, event: Input.Changed) -> None:
        self._list_matches(event.value)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self._accept(self._selected_path() or event.value.strip())

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self._accept(self._paths[event.option_index])

    def action_move(self, by: int) -> None:
        if self._paths:
            index = -1 if self._list.highlighted is None else self._list.highlighted
            self._list.highlighted = max(0, min(index + by, len(self._paths) - 1))

    def action_complete(self) -> None:
        if path := self._selected_path():
            self._type(path)

    def _selected_path(self) -> str | None:
        return None if self._list.highlighted is None else self._paths[self._list.highlighted]

    def _type(self, path: str) -> None:
        self._entry.value = path
        self._entry.cursor_position = len(path)

    def _accept(self, path: str) -> None:
        if os.path.isdir(os.path.expanduser(path)) and not (find_example(path) and "/" not in path):
            folder = os.path.normpath(path)
            self._type("" if folder == "." else os.path.join(folder, ""))
        elif path:
            self.action_answer(path)

    def _list_matches(self, typed: str) -> None:
        folder, start = os.path.split(typed.strip())
        found = {os.path.join(folder, name): plain(name) for name in _names_in(folder, start)}
        if not folder:
            for name, example in EXAMPLES.items():
                if name.startswith(start.lower()) and find_example(name):
                    about = f"example: {example.about}"
                    found[name] = Text.assemble(name.ljust(10), (about, "dim"))
            matches = UNTITLED.startswith((start, f"({start}"))
            if self._offers_untitled and matches and has_edits(UNTITLED):
                found = {UNTITLED: plain(f"{UNTITLED}  a new table that is not saved yet")} | found
        # What was typed in full comes first, so that Enter never opens another file instead.
        self._paths = sorted(found, key=lambda path: path != typed.strip())
        self._list.set_options([found[path] for path in self._paths])
        self._list.highlighted = 0 if self._paths else None


def _names_in(folder: str, start: str) -> list[str]:
    """List the matching files, then folders with a slash. Hidden ones need a typed dot."""
    try:
        with os.scandir(os.path.expanduser(folder) or ".") as entries:
            names = [
                entry.name + "/" * os.path.isdir(entry)
                for entry in entries
                if entry.name.lower().startswith(start.lower()) and (start or entry.name[0] != ".")
            ]
    except OSError:
        names = []
    names.sort(key=lambda name: (name != start, name.endswith("/"), name.lower()))
    return names[:MAX_LISTED] + ["../"] * "..".startswith(start)
