"""The form's two kinds of field."""

from dataclasses import dataclass

from rich.cells import cell_len
from rich.text import Text
from textual.binding import Binding
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget
from textual.widgets import Input

from ...base.text import printable


class Entry(Input):
    accepts_text = True
    auto_value = ""
    """The value that auto chose."""

    class Moved(Message):
        """A message that the cursor has moved in a value that is too long for the field."""

    def __init__(self, value: str = "", placeholder: str = "", name: str | None = None) -> None:
        # Textual's check of each change, which we do not use, would restyle it at every key.
        super().__init__(
            value, printable(placeholder), name=name, compact=True, validate_on=["submitted"]
        )
        self.cursor_blink = False  # a blink is traffic on an idle link

    def validate_value(self, value: str) -> str:
        return printable(value)

    @property
    def overflows(self) -> bool:
        return 0 < self.size.width <= cell_len(self.value)

    def watch_selection(self) -> None:
        if self.overflows:
            self.post_message(self.Moved())

    def render_line(self, y: int) -> Strip:
        if self.has_focus or not (self.overflows or self.auto_value):
            return super().render_line(y)
        text = Text.assemble(self.value or self.placeholder, " ", (self.auto_value, "cyan"), end="")
        text.rstrip()
        text.truncate(self.size.width, overflow="ellipsis", pad=True)
        return Strip(text.render(self.app.console)).apply_style(self.rich_style)

    def put(self, value: str) -> None:
        """Set the text without it counting as typed."""
        with self.prevent(Input.Changed):
            self.value = value
        self.cursor_position = 0
        if self.has_focus:
            self.select_all()


class Picker(Widget, can_focus=True):
    """A label with one of a few values. Unlike a drop-down, it leaves Enter to the form."""

    BINDINGS = [
        Binding("space,right", "turn(1)", "next value"),
        Binding("left", "turn(-1)", "previous value"),
    ]
    VALUE_COLUMN = 17
    accepts_text = False
    auto_value = ""

    @dataclass
    class Changed(Message):
        name: str
        value: str

    def __init__(self, label: str, choices: tuple[str, ...], name: str) -> None:
        super().__init__(name=name)
        self.label = label
        self.choices = choices
        self.value = choices[0]

    def render(self) -> Text:
        if set(self.choices) == {"off", "on"}:
            shown = Text("[x]" if self.value == "on" else "[ ]")
        elif self.auto_value:
            shown = Text.assemble(self.value, " ", (self.auto_value, "cyan"))
        else:
            roomy = len(self.label) + len(self.value) + 3 <= self.size.width
            shown = Text(f"‹{self.value}›" if roomy else self.value)
        column = min(self.VALUE_COLUMN, self.size.width - len(shown))
        label = Text(self.label.ljust(column - 1), "reverse" if self.has_focus else "")
        return Text.assemble(label, " ", shown, no_wrap=True)

    def put(self, value: str) -> None:
        self.value = value
        self.refresh()

    def action_turn(self, by: int) -> None:
        self.put(self.choices[(self.choices.index(self.value) + by) % len(self.choices)])
        self.post_message(self.Changed(self.name or "", self.value))

    def on_click(self) -> None:
        self.action_turn(1)
