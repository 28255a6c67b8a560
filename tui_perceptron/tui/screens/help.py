"""The keys: those of the focused widget, then those that work everywhere."""

from collections.abc import Collection, Iterable

from rich.table import Table
from textual.binding import Binding
from textual.containers import VerticalScroll
from textual.widget import Widget
from textual.widgets import Static

from ..actions import KEYED_ACTIONS, KEYED_TABS, Action, key_name
from .dialogs import Dialog

Keys = list[tuple[str, str]]


def keys_of(
    focused: Widget | None, everything: bool = False, inactive: Collection[str] = ()
) -> Keys:
    """Return the keys that our classes bind on the widget and its frame, less `inactive` ids."""
    found: dict[str, tuple[str, str]] = {}
    for node in focused.ancestors_with_self[:-2] if focused else ():  # not the screen or the app
        for kind in type(node).__mro__:
            ours = kind.__module__.startswith("tui_perceptron")
            for binding in vars(kind).get("BINDINGS", ()) if ours else ():
                keys = [key_name(key) for key in binding.key.split(",")]
                if everything or (binding.show and binding.id not in inactive):
                    shown = " ".join(keys) if everything else keys[0]
                    found.setdefault(keys[0], (shown, binding.description))
    return list(found.values())


class Help(Dialog[None]):
    BINDINGS = [Binding("f1,enter,q", "answer(None)", "leave")]
    KEYS = "↑↓ scroll · Esc leaves"

    def __init__(self, focused: Widget | None) -> None:
        super().__init__("Help")
        self._here = [*keys_of(focused, everything=True), ("Tab Shift+Tab", "move the focus")]

    def parts(self) -> Iterable[Widget]:
        sections = {
            "Here": self._here,
            "Everywhere": [
                (" ".join(map(key_name, action.keys)), action.help)
                for action in (*KEYED_ACTIONS, Action.PALETTE, Action.QUIT)
            ],
            "Panels": [(f"Alt+{tab.letter.upper()}", tab.help) for tab in KEYED_TABS]
            + [("[ ]", "The neighbouring tabs, some of which have no letter")]
            + [("", "Where there is no Alt, press Esc and then the letter.")],
        }
        table = Table.grid(padding=(0, 1))
        table.add_column(no_wrap=True)
        for title, keys in sections.items():
            table.add_row(f"[bold underline]{title}")
            for key, meaning in keys:
                table.add_row(f"[cyan]{key}", meaning)
            table.add_row()
        yield VerticalScroll(Static(table))
