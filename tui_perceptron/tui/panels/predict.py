"""Typed inputs, and the model's answer to them at once."""

import re
from collections.abc import Callable

import numpy as np
from textual import events, on
from textual.binding import Binding
from textual.containers import Vertical
from textual.message import Message

from ...base.errors import InputError
from ...base.numbers import brief
from ...model.perceptron import Perceptron
from ...operations.predict import match_typed
from ...plots.pictures import rows_gallery
from ...report.formatting import count
from ...report.grid import Cell, cell_text, grid_of
from ...report.result_grids import predictions_grid
from ...table.cells import number_as_cell
from ...table.variable import Variable, label_text
from ..state import Workspace
from ..voice import FOR_APP
from ..widgets.pad import Pad
from ..widgets.paged_table import PagedTable
from ..widgets.text import Note, plain
from .panel import Panel, no_model_message


class _ValueList(PagedTable):
    BINDINGS = [
        Binding("enter", "next_input", "next input"),
        Binding("backspace", "erase", "erase"),
    ]

    accepts_text = False

    class Erased(Message):
        pass

    def action_next_input(self) -> None:
        self.action_move(1 if self.row + 1 < self.grid.length else -self.row)

    def action_erase(self) -> None:
        self.post_message(self.Erased())


class _ExamplePad(Pad):
    BINDINGS = [
        Binding("n", "example(1)", "next example"),
        Binding("b", "example(-1)", "previous example", show=False),
    ]

    def __init__(self, example: Callable[[int], list[float] | None]) -> None:
        super().__init__()
        self._example, self._index = example, -1

    def action_example(self, by: int) -> None:
        self._index += by
        self.put(self._example(self._index) or self.levels)


class PredictPanel(Panel):
    """The values are typed straight into a paged table, so that 785 inputs cost no more than 3."""

    BINDINGS = [Binding("g", "toggle_pad", "pixels as numbers", show=False)]

    def __init__(self) -> None:
        self._answer, self._table = Note(id="answer", classes="fitted"), _ValueList()
        self._typed: dict[str, str] = {}
        self._editing = False
        self._pad, self._wants_list = _ExamplePad(self._example), False
        both = Vertical(self._table, self._pad, self._answer)
        super().__init__(both, focus=self._table)

    def sources(self, state: Workspace) -> object:
        return state.model

    def preferred_height(self, state: Workspace, width: int) -> int:
        if (model := state.model) is None:
            return 1
        inputs = model.canvas.height if model.canvas else 1 + len(model.inputs.variables)
        return inputs + 2 + 2 * model.targets.has_classes

    def draw(self, state: Workspace) -> str | None:
        if (model := state.model) is None:
            return no_model_message(state)
        canvas = None if self._wants_list else model.canvas
        self._switch_to(self._pad if canvas else self._table)
        if canvas:
            self.show_caption("draw here; G gives numbers")
            self._pad.fit(canvas.width, canvas.height)
            self.on_pad_changed()
            return None
        texts = [self._text(variable) for variable in model.inputs.variables]
        rows: list[list[Cell]] = [
            [variable.name, text.ljust(10), _describe_range(variable)]
            for variable, text in zip(model.inputs.variables, texts, strict=True)
        ]
        self._table.accepts_text = any(
            each.is_text or each.calendar for each in model.inputs.variables
        )
        self._table.styles.max_height = len(rows) + 1
        self._table.show(grid_of(["Input", "Value", "Trained on"], rows), "type a value")
        self._update_answer(model, texts)
        return None

    def on_pad_changed(self) -> None:
        model = self.state.model
        canvas = model.canvas if model else None
        if model and canvas and len(self._pad.levels) == len(model.inputs.variables):
            values = (canvas.paper + it * (canvas.ink - canvas.paper) for it in self._pad.levels)
            texts = list(map(number_as_cell, values))
            self._typed |= dict(zip((it.name for it in model.inputs.variables), texts, strict=True))
            self._update_answer(model, texts)

    def on_key(self, event: events.Key) -> None:
        variable, character = self._variable(), event.character or ""
        if self._main is self._pad:
            return
        if variable is None or not event.is_printable or (character in "[]" and not self._editing):
            return
        if character == " " and variable.labels and not self._editing:
            labels = [label_text(label) for label in variable.labels]
            current = self._text(variable)
            following = labels.index(current) + 1 if current in labels else 0
            self._set(variable, labels[following % len(labels)], editing=False)
        elif (
            variable.labels
            or variable.calendar
            or character in "0123456789.,+-" + "eE" * self._editing
        ):
            self._set(variable, self._text(variable) * self._editing + character)
        else:
            return
        event.stop()
        event.prevent_default()

    def action_toggle_pad(self) -> None:
        self._wants_list = not self._wants_list
        self.redraw()

    def on_paste(self, event: events.Paste) -> None:
        """Fill the inputs from the cursor down with a row pasted from a spreadsheet."""
        if model := self.state.model:
            variables = model.inputs.variables[self._table.row :]
            text = event.text.strip()
            cells = re.split(r"[\t\n;]" if re.search(r"[\t\n;]", text) else r",?\s+", text)
            for variable, cell in zip(variables, cells, strict=False):
                self._typed[variable.name] = cell.strip()
            self._wants_list = True
            self.redraw()

    def on_paged_table_moved(self) -> None:
        self._editing = False

    @on(_ValueList.Erased)
    def _erase(self) -> None:
        if variable := self._variable():
            self._set(variable, self._text(variable)[:-1])

    def _switch_to(self, part: Pad | PagedTable) -> None:
        focused = self.has_focus_within and part is not self._main
        if focused:
            self.screen.set_focus(None)
        self._main = part
        self._pad.display, self._table.display = part is self._pad, part is self._table
        if focused:
            self.screen.set_focus(part)

    def _example(self, index: int) -> list[float] | None:
        """Return the pixels of one of the table's rows."""
        outputs = self.state.outputs
        if not (outputs and (canvas := outputs.matched.model.canvas)):
            return None
        row = np.array([index % len(outputs.matched.table)])
        (picture,) = rows_gallery(canvas, outputs.matched.inputs, None, row, "").pictures
        return list(np.nan_to_num(np.ravel(picture.pixels)).tolist())

    def _update_answer(self, model: Perceptron, texts: list[str]) -> None:
        try:
            self._show_answer(model, texts)
        except InputError as error:
            self._answer.show(plain(FOR_APP.explain(error), "red"))

    def _variable(self) -> Variable | None:
        variables = self.state.model.inputs.variables if self.state.model else ()
        return variables[self._table.row] if self._table.row < len(variables) else None

    def _text(self, variable: Variable) -> str:
        fills = self.state.model and self.state.model.inputs.fills  # else it may have no median
        middle = brief(variable.median if fills else (variable.minimum + variable.maximum) / 2)
        default = label_text(variable.labels[0]) if variable.labels else middle
        if variable.calendar:
            default = variable.text_of(variable.maximum)
        return self._typed.get(variable.name, default)

    def _set(self, variable: Variable, text: str, editing: bool = True) -> None:
        self._typed[variable.name], self._editing = text, editing
        self.redraw()

    def _show_answer(self, model: Perceptron, texts: list[str]) -> None:
        matched = match_typed(model, texts)
        if not len(matched.scorable_rows()[0]):
            raise InputError(f"Give {'an' if model.inputs.fills else 'every'} input a value.")
        grid = predictions_grid(matched, probabilities=model.gives_probabilities)
        pairs = list(zip(grid.headers, grid.rows(0, 1)[0], strict=True))
        targets = len(model.targets.variables)
        answers = "   ".join(f"{name} = {cell_text(cell, 6)}" for name, cell in pairs[:targets])
        lines = [plain(answers, "bold green")]
        if likeliest := sorted(pairs[targets:], key=lambda pair: -float(pair[1] or 0))[:3]:
            lines.append(plain("  ".join(f"{name} {cell_text(it, 3)}" for name, it in likeliest)))
        if model.targets.has_classes and not model.activation.is_joint:
            outputs = model.activation(model.net_inputs(matched.inputs, np.zeros(1, np.int64)))[0]
            shown = ", ".join(brief(value, 3) for value in outputs[:12])
            lines.append(plain(f"From the neurons: Y = {shown}"))
        # A stroke where no training row had one is the point of drawing, and no cause for a note.
        notes = map(FOR_APP.words, matched.prediction_notes() * (self._main is self._table))
        self._answer.show(*lines, *(plain(note, "yellow") for note in notes))


def _describe_range(variable: Variable) -> str:
    if variable.labels:
        return f"{count(len(variable.labels), 'label')}: Space"
    if variable.calendar:
        return f"up to {variable.text_of(variable.maximum)[:10]}"
    return f"{brief(variable.minimum)} to {brief(variable.maximum)}"
