"""The settings form, with the original program's labels and buttons, and the hint under it."""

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
from ...plots.legend import wrap_parts
from ..actions import KEYED_ACTIONS, Action
from ..form_state import FIELDS
from ..intents import FieldEdited
from ..messages import LayoutInvalidated, post_intent
from .fields import Entry, Picker
from .text import plain

HINT_PADDING = 2
Keys = Sequence[tuple[str, str]]
_MORE = Option("More", "Show the other settings.", "", on_or_off, ("off", "on"), default="off")
_FIELDS = FIELDS | {"more": _MORE}
_FIRST = (
    *("activation", "b0", "b1", "alpha", "limits", "inputs", "neurons", "window"),
    *("rows", "epochs", "epsilon", "speed", "linear_speed", "more"),
)
_ROWS = (
    "holdout",
    "split",
    "folds",
    "missing",
    "without_class",
    "without_lines",
    "balance",
    "threshold",
)
_RULE = ("scale", "order", "init", "seed", "update", "bias", "stop_change", "decay", "exact")
_INPUTS = tuple(name for name in SETTINGS if name not in (*_FIRST, *_ROWS, *_RULE))
_UNDER_MORE = (*_ROWS, *_RULE, *_INPUTS)
_HEADINGS = {"rows": "Training", _ROWS[0]: "Rows", _RULE[0]: "Rule", _INPUTS[0]: "Inputs"}
_ALT_LETTERS = {key[4:]: it for it in KEYED_ACTIONS for key in it.keys if key.startswith("alt+")}


class GroupTitle(Widget):
    def render(self) -> Text:
        rule = "─" * (self.size.width - len(self.name or "") - 3)
        return Text.assemble(("─ ", "dim"), (self.name or "", "bold"), (f" {rule}", "dim"))


class Form(Vertical):
    BINDINGS = [
        Binding("enter", "start", "start"),
        Binding("down", "app.focus_next", "next field"),
        Binding("up", "app.focus_previous", "previous field"),
        *(
            Binding(letter, it.binding, f"{it.title}, outside a text field", show=False)
            for letter, it in _ALT_LETTERS.items()
        ),
    ]

    def __init__(self) -> None:
        super().__init__(classes="current")
        self._fields: dict[str, Entry | Picker] = {}
        self._labels: dict[str, Label] = {}
        self._errors: dict[str, str] = {}
        self._unsuited: Set[str] = set()
        self._is_series = False
        self._more = Picker("More", _MORE.choices, "more")
        self._grid = Container(id="fields")
        self._headings: dict[str, GroupTitle] = {}
        self._keys: Keys = ()
        self.hint = Hint()
        self.border_title = "Network"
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

    def on_mount(self) -> None:
        for button in self.query(Button):
            button.active_effect_duration = 0
        self._hide_unused()

    @property
    def lines(self) -> int:
        """The height of the form, with its buttons and its frame."""
        return sum(each.display for each in (*self._fields.values(), *self._headings.values())) + 3

    def fill(self, values: Mapping[str, str]) -> None:
        for name, value in values.items():
            if name in _UNDER_MORE and name not in self._fields and value != _FIELDS[name].default:
                self._add_more()
            if name in self._fields:
                self._fields[name].put(value)
        self._hide_unused()

    def adapt_to_table(self, unsuited: Set[str], is_series: bool) -> None:
        """Hide the settings that do not apply to the table, unless they are set."""
        if (unsuited, is_series) != (self._unsuited, self._is_series):
            self._unsuited, self._is_series = unsuited, is_series
            self._hide_unused()

    def show(self, errors: Mapping[str, str], auto_values: Mapping[str, str], busy: bool) -> None:
        for name, field in self._fields.items():
            if field.auto_value != (text := auto_values.get(name, "") * (name not in errors)):
                field.auto_value = text
                field.refresh()
        label = "Stop" if busy else "Start"
        if self._start.label != label:
            self._start.label = label
        if errors != self._errors:
            self._errors = dict(errors)
            for name, label_widget in self._labels.items():
                label_widget.set_class(name in errors, "invalid")
        self._explain_again()

    def explain(self, focused: Widget | None, keys: Keys = ()) -> None:
        """Say what the focused field is for, or else show the keys of what has the focus."""
        name = focused.name if isinstance(focused, Entry | Picker) else None
        for each, label in self._labels.items():
            label.set_class(each == name, "current")
        self._keys, value = keys, None
        how = "Space changes it" if isinstance(focused, Picker) else "Enter starts" * bool(name)
        if how != (self.border_subtitle or ""):
            self.border_subtitle = how
        if isinstance(focused, Entry) and focused.overflows:
            value = plain(f"{focused.value} ", "bold")
            value.stylize("reverse", focused.cursor_position, focused.cursor_position + 1)
        if name in self._errors:
            self.hint.show(plain(self._errors[name or ""], "bold red"), value=value)
        elif name in _FIELDS and isinstance(focused, Entry | Picker):
            was_auto = focused.auto_value and isinstance(focused, Entry)
            ending = f" It chose {focused.auto_value}." if was_auto else ""
            self.hint.show(plain(_FIELDS[name or ""].help + ending), value=value)
        else:
            self.hint.show(Text(), keys)

    def focus_first(self) -> None:
        self.screen.set_focus(self._fields["activation"])

    def on_entry_moved(self) -> None:
        self._explain_again()

    def _explain_again(self) -> None:
        self.explain(self.screen.focused, self._keys)

    def action_start(self) -> None:
        post_intent(Action.START, self)

    def on_input_submitted(self) -> None:
        self.action_start()

    def on_input_changed(self, event: Input.Changed) -> None:
        post_intent(FieldEdited(event.input.name or "", event.value), self)

    def on_picker_changed(self, event: Picker.Changed) -> None:
        if event.name == "more":
            self._add_more()
        else:
            post_intent(FieldEdited(event.name, event.value), self)
        self._hide_unused()

    def on_button_pressed(self, event: Button.Pressed) -> None:
        post_intent(Action[event.button.name or ""], self)

    def on_key(self, event: events.Key) -> None:
        if isinstance(self.screen.focused, Button) and event.key in ("left", "right"):
            (self.screen.focus_next if event.key == "right" else self.screen.focus_previous)()

    def _make_field(self, name: str) -> list[Widget]:
        setting, parts = _FIELDS[name], list[Widget]()
        if name in _HEADINGS:
            parts.append(self._headings.setdefault(name, GroupTitle(name=_HEADINGS[name])))
        if setting.choices:
            picker = self._more if name == "more" else Picker(setting.label, setting.choices, name)
            return [*parts, self._fields.setdefault(name, picker)]
        self._labels[name] = Label(setting.label)
        self._fields[name] = Entry(placeholder=setting.default, name=name)
        self._fields[name].accepts_text = setting.repeatable or name == "init"
        return [*parts, self._labels[name], self._fields[name]]

    def _add_more(self) -> None:
        """Mount the fields under More. Doing so only when needed shortens the first paint."""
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
        for name, heading in self._headings.items():
            heading.display = more or name in _FIRST
        changed = sum(
            self._fields[name].value not in ("", _FIELDS[name].default)
            for name in _UNDER_MORE
            if name in self._fields
        )
        self._more.label = f"More ({changed} set)" if changed and not more else "More"
        self._more.refresh()
        self.post_message(LayoutInvalidated())


class Hint(Widget):
    _value, _text = Text(), Text()
    _keys: Keys = ()

    def show(self, text: Text, keys: Keys = (), value: Text | None = None) -> None:
        """Show the text and the keys, after the whole `value` of a field too short for it."""
        if (parts := (text, keys, value or Text())) != (self._text, self._keys, self._value):
            self._text, self._keys, self._value = parts
            self.refresh()
            self.post_message(LayoutInvalidated())

    def lines_at(self, width: int) -> int:
        return len(self._lines(width - HINT_PADDING, 1_000))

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
        return [*value, *text, *wrap_parts(keys, "  ", width)]
