"""The scaled weights, or Improve's terms, with the equation in the user's units below."""

import math
import textwrap
from functools import lru_cache

from rich.cells import cell_len
from textual.binding import Binding

from ...base.numbers import brief
from ...model.perceptron import Perceptron
from ...plots.glyphs import Look
from ...plots.legend import ellipsize
from ...report.equation_text import round_equations
from ...report.grid import Cell, Grid, cell_text, grid_of
from ...report.result_grids import weights_grid
from ...report.term_grid import subject_of, terms_grid, terms_in_order
from ..actions import Action
from ..intents import TermPicked, TermPurpose
from ..messages import post_intent
from ..state import Workspace
from ..terminal import look_of
from ..widgets.paged_table import PagedTable
from ..widgets.text import Note
from .panel import Panel, no_model_message

NUMBER_WIDTH = 10
MAX_TERMS = 40
MIN_NAME_WIDTH = 12


class WeightsPanel(Panel):
    BINDINGS = [
        Binding("c", Action.COPY_EQUATION.binding, "copy the equation"),
        Binding("n", "next", "next equation", id="neurons"),
        Binding("enter", "pick('plot')", "plot the term", id="terms"),
        Binding("minus,delete", "pick('drop')", "drop the term", id="terms"),
        Binding("w", "flip", "terms or weights", id="improved"),
    ]

    def __init__(self) -> None:
        self._table, self._equation = PagedTable(), Note()
        self._wants_weights = False
        self._terms: list[str] = []
        """The names of the table's rows, while it shows terms."""
        super().__init__(self._table, self._equation, focus=self._table)

    def sources(self, state: Workspace) -> object:
        return super().sources(state), state.term

    def inactive_keys(self) -> list[str]:
        is_improved = self.state.model and self.state.model.settings.improve
        return (
            super().inactive_keys()
            + ["improved"] * (not is_improved)
            + ["terms"] * (not self._terms)
        )

    def preferred_height(self, state: Workspace, width: int) -> int:
        return _preferred_height(state.model, width) if state.model else 1

    def draw(self, state: Workspace) -> str | None:
        if (model := state.model) is None:
            return no_model_message(state)
        width, room = self.size
        self._terms = []
        if state.run and model.settings.improve and not self._wants_weights:
            name, self.selection = state.term[0], state.term[1] % len(model.weights)
            grid = _terms_grid(
                model, state.run.term_importance, self.selection, width, look_of(self.app)
            )
            self._terms = [*terms_in_order(model, state.run.term_importance)]
            self._table.row = self._terms.index(name) if name in self._terms else 0
        elif (grid := _neuron_grid(model, width) or _weight_grid(model, width)).length >= room:
            fits = room > len(model.weights)
            brief_grid = _neuron_grid(model, width, named=False) if fits else None
            grid = brief_grid or _weight_grid(model, width, crowded=room < 8)
        height = grid.length + 1
        if height > room:  # it is paged anyway, so the equation may have some lines
            height = max(2, room - (2 if room >= 8 and not self._terms else 0))
        self._table.styles.height = height
        caption = f"E = {brief(model.error)}"
        if model.inputs.scale != "none":
            caption += " · scaled" + ", then in your units" * (height < room)
        if self._terms:
            caption = f"on {subject_of(model, self.selection)}"
            self._table.show(grid, caption, lambda _, column, __: "cyan" * (column == 1))
        else:
            self._table.show(grid, caption, _style_sign)
        lines = self._fit_equations(model, room - height) if height < room else []
        self._equation.show(*[""] * (len(lines) < room - height), *lines, layout=False)
        return None

    def on_resize(self) -> None:
        self.redraw()

    def on_paged_table_moved(self) -> None:
        self.action_pick("choose")

    def action_pick(self, purpose: TermPurpose) -> None:
        if self._terms:
            post_intent(TermPicked(self._terms[self._table.row], purpose, self.selection), self)

    def action_next(self, by: int = 1) -> None:
        if self._terms:  # the plot of the term follows
            self.selection += by
            self.action_pick("choose")
        else:
            super().action_next(by)

    def action_flip(self) -> None:
        self._wants_weights = bool(self._terms)
        self.redraw()

    def _fit_equations(self, model: Perceptron, height: int) -> list[str]:
        """Return the lines of as many equations as fit, or else of one with the terms that fit."""
        all_equations = round_equations(model, digits=4)
        first = self.selection % len(all_equations)
        in_turn = (all_equations[first:] + all_equations[:first])[: max(1, height)]
        chosen, max_terms = in_turn[0], min(len(in_turn[0].equation.coefficients), MAX_TERMS)
        attempts = [(in_turn[:count], max_terms) for count in range(len(in_turn), 1, -1)]
        wrapper = textwrap.TextWrapper(max(20, self.size.width), break_on_hyphens=False)
        lines: list[str] = []
        for shown, terms in (*attempts, *(([chosen], terms) for terms in range(max_terms, -1, -1))):
            lines = [line for each in shown for line in wrapper.wrap(each.line(terms))]
            if len(lines) <= height:
                break
        return lines


@lru_cache(1)  # it is asked at every key
def _preferred_height(model: Perceptron, width: int) -> int:
    if model.settings.improve:
        return len(model.inputs.features_by_term) + 5
    table = _neuron_grid(model, width) or _weight_grid(model, width)
    letters = sum(len(name) + 10 for name in model.inputs.names[:MAX_TERMS]) + 25
    return table.length + 2 + len(model.weights) * math.ceil(letters / width)


def _terms_grid(
    model: Perceptron, importance: dict[str, float], neuron: int, width: int, look: Look
) -> Grid:
    """Return the table of terms, with its effects cut short so that every column is in view."""
    grid = terms_grid(model, importance, neuron)
    rows = [[*map(str, row)] for row in ([*grid.headers[:-1], "Effect"], *grid)]
    for row in rows:
        row[0] = ellipsize(row[0], width // 3)
        row[1] = look.sparkline(row[1])
    room = width - sum(1 + max(map(cell_len, column)) for column in [*zip(*rows, strict=True)][:-1])
    headers, *cut = (
        [*row[:-1], row[-1] if cell_len(row[-1]) <= room else row[-1][: max(0, room - 1)] + "…"]
        for row in rows
    )
    return grid_of(headers, cut)


def _style_sign(_row: int, _column: int, cell: Cell) -> str:
    return "" if not isinstance(cell, float) else "magenta" if cell < 0 else "cyan"


def _neuron_grid(model: Perceptron, width: int, named: bool = True) -> Grid | None:
    """Return the original window's table, with a row for each neuron, if it fits the width."""
    if 6 * model.weights.shape[1] > width:
        return None
    headers = [it if named else it.split(" ")[0] for it in weights_grid(model).headers]
    rows = model.weights.tolist()
    weights = rows if named else [[float(f"{it:.4g}") for it in row] for row in rows]
    columns = zip(headers[1:], *weights, strict=True)
    room = width - sum(1 + max(cell_len(cell_text(cell)) for cell in column) for column in columns)
    names = model.targets.short_names
    if room < max(len(headers[0]), named * max(map(cell_len, names))):
        return None
    rows = [[ellipsize(name, room), *row] for name, row in zip(names, weights, strict=True)]
    return grid_of(headers, rows)


def _weight_grid(model: Perceptron, width: int, crowded: bool = False) -> Grid:
    """Return a table with a row for each weight, in as many groups side by side as fit."""
    names = weights_grid(model).headers[1:]
    neurons = model.targets.short_names
    numbers_width = 1 + sum(max(NUMBER_WIDTH, cell_len(name)) + 1 for name in neurons)
    name_width = min(max(map(cell_len, names)), MIN_NAME_WIDTH if crowded else width)
    max_groups = max(1, (width + 1) // (name_width + numbers_width))
    room = max(name_width, (width + 1) // max_groups - numbers_width)
    length = math.ceil(len(names) / max_groups)
    groups = math.ceil(len(names) / length)

    def entry(index: int) -> list[Cell]:
        if index < len(names):
            return [ellipsize(names[index], room), *model.weights[:, index].tolist()]
        return [None] * (1 + len(neurons))

    def row(index: int) -> list[Cell]:
        return [cell for group in range(groups) for cell in entry(index + group * length)]

    headers = ["Weight", *neurons] * groups
    return Grid(headers, length, lambda start, stop: [*map(row, range(start, stop))])
