"""The settings form, with the original program's labels and buttons."""

from collections.abc import Mapping, Sequence, Set

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Container, Horizontal, Vertical
from textual.widget import Widget
from textual.widgets import Button, Input, Label

from ...options.conversions import on_or_off
from ...options.option import Option
from ...options.settings import SETTINGS
from ..actions import Action
from ..form_fields import FIELDS
from ..intents import FieldEdited
from ..messages import ask_for
from ..terminal import TALL
from .fields import Entry, Picker
from .text import Note, plain

_MORE = Option("More", "Show the other settings.", "", on_or_off, ("off", "on"), default="off")
_FIELDS = FIELDS | {"more": _MORE}
_FIRST = (
    *("activation", "b0", "b1", "alpha", "limits", "inputs", "neurons", "window"),
    *("rows", "epochs", "epsilon", "speed", "linear_speed", "more"),
)
_UNDER_MORE = tuple(name for name in SETTINGS if name not in _FIRST)


class Form(Vertical):
    BINDINGS = [
        Binding("enter", "start", "start"),
        Binding("down", "app.focus_next", "next field"),
        Binding("up", "app.focus_previous", "previous field"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._fields: dict[str, Entry | Picker] = {}
        self._labels: dict[str, Label] = {}
        self._errors: dict[str, str] = {}
        self._unsuited: Set[str] = set()
        self._is_series = False
        self._more = Picker("More", _MORE.choices, "more")
        self._grid = Container(id="fields")
        self._hint = Note(id="hint")
        self._start = Button("Start", name=Action.START.name, variant="primary", compact=True)

    def compose(self) -> ComposeResult:
        with self._grid:
            for name in _FIRST:
                yield from self._make_field(name)
        others = (
            Button(each.title, name=each.name, compact=True)
            for each in (Action.SWEEP, Action.SAVE, Action.TEST)
        )
        yield Horizontal(self._start, *others, id="buttons")
        yield self._hint

    def on_mount(self) -> None:
        for button in self.query(Button):
            button.active_effect_duration = 0
        if self.app.size.height >= TALL:
            self._more.put("on")
            self._add_more()
        self._hide_unused()

    def fill(self, values: Mapping[str, str]) -> None:
        for name, value in values.items():
            if name in _UNDER_MORE and name not in self._fields and value != _FIELDS[name].default:
                self._add_more()
            if name in self._fields:
                self._fields[name].put(value)
        self._hide_unused()

    def suit(self, unsuited: Set[str], is_series: bool) -> None:
        """To the table. A setting that does not apply to it is hidden, unless it is set."""
        if (unsuited, is_series) != (self._unsuited, self._is_series):
            self._unsuited, self._is_series = unsuited, is_series
            self._hide_unused()

    def show(self, errors: Mapping[str, str], busy: bool) -> None:
        label = "Stop" if busy else "Start"
        if self._start.label != label:
            self._start.label = label
        if errors != self._errors:
            self._errors = dict(errors)
            for name, label_widget in self._labels.items():
                label_widget.set_class(name in errors, "invalid")
            self.explain(self.screen.focused)

    def explain(self, focused: Widget | None, keys: Sequence[tuple[str, str]] = ()) -> None:
        """Say what the focused field is for, or else show the keys of what has the focus."""
        name = focused.name if isinstance(focused, Entry | Picker) else None
        for each, label in self._labels.items():
            label.set_class(each == name, "current")
        if name in self._errors:
            self._hint.show(plain(self._errors[name or ""], "bold red"), layout=False)
        elif name in _FIELDS:
            turns = " Space changes it." if isinstance(focused, Picker) else ""
            self._hint.show(_FIELDS[name or ""].help + turns, layout=False)
        else:
            self._hint.show(*_key_lines(keys, self._hint.size.width), layout=False)

    def focus_first(self) -> None:
        self._fields["activation"].focus()

    def action_start(self) -> None:
        ask_for(Action.START, self)

    def on_input_submitted(self) -> None:
        self.action_start()

    def on_input_changed(self, event: Input.Changed) -> None:
        ask_for(FieldEdited(event.input.name or "", event.value), self)

    def on_picker_changed(self, event: Picker.Changed) -> None:
        if event.name == "more":
            self._add_more()
        else:
            ask_for(FieldEdited(event.name, event.value), self)
        self._hide_unused()

    def on_button_pressed(self, event: Button.Pressed) -> None:
        ask_for(Action[event.button.name or ""], self)

    def on_key(self, event: events.Key) -> None:
        if isinstance(self.screen.focused, Button) and event.key in ("left", "right"):
            (self.screen.focus_next if event.key == "right" else self.screen.focus_previous)()

    def _make_field(self, name: str) -> list[Widget]:
        setting = _FIELDS[name]
        if setting.choices:
            picker = self._more if name == "more" else Picker(setting.label, setting.choices, name)
            self._fields[name] = picker
            return [self._fields[name]]
        self._labels[name] = Label(setting.label)
        self._fields[name] = Entry(placeholder=setting.default, name=name)
        return [self._labels[name], self._fields[name]]

    def _add_more(self) -> None:
        """Made only when needed, which shortens the wait for the first paint."""
        if _UNDER_MORE[0] not in self._fields:
            self._grid.mount_all([each for name in _UNDER_MORE for each in self._make_field(name)])

    def _hide_unused(self) -> None:
        activation, more = self._fields["activation"].value, self._fields["more"].value == "on"
        for name, field in self._fields.items():
            is_first = self._is_series or field.has_focus if name == "window" else name in _FIRST
            is_set = name in SETTINGS and field.value not in ("", SETTINGS[name].default)
            suits = is_set or field.has_focus or name not in self._unsuited
            shown = _FIELDS[name].applies_to(activation) and suits and (more or is_first)
            field.display = shown
            if name in self._labels:
                self._labels[name].display = shown
        changed = sum(
            self._fields[name].value not in ("", _FIELDS[name].default)
            for name in _UNDER_MORE
            if name in self._fields
        )
        self._more.label = f"More ({changed} set)" if changed and not more else "More"
        self._more.refresh()


def _key_lines(keys: Sequence[tuple[str, str]], width: int) -> list[Text]:
    """As many keys to a line as fit, with none of them broken."""
    lines: list[Text] = []
    for key, meaning in keys:
        entry = Text.assemble((key, "bold cyan"), " ", meaning)
        if lines and lines[-1].cell_len + 2 + entry.cell_len <= width:
            lines[-1] = Text.assemble(lines[-1], "  ", entry)
        else:
            lines.append(entry)
    return lines
