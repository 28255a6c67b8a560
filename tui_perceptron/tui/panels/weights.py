"""The scaled weights, with the equation in the user's units below them."""

import math
import textwrap
from collections.abc import Sequence

from rich.cells import cell_len
from textual.binding import Binding

from ...model.perceptron import Perceptron
from ...report.equation_text import Written, written_equations
from ...report.grid import Cell, Grid, cell_text, grid_of
from ...report.result_grids import weights_grid
from ..actions import Action
from ..state import Workspace
from ..terminal import TALL
from ..widgets.paged_table import PagedTable
from ..widgets.text import Note
from .panel import Panel, Room, no_model

NUMBER_WIDTH = 10


class WeightsPanel(Panel):
    BINDINGS = [
        Binding("c", Action.COPY_EQUATION.call, "copy the equation"),
        Binding("n", "next", "next equation"),
    ]

    def __init__(self) -> None:
        self._table, self._equation = PagedTable(), Note()
        super().__init__(self._table, self._equation, focus=self._table)

    def room(self, state: Workspace) -> Room:
        crowded = state.model and state.model.weights.size > 10
        return "more" if crowded and self.app.size.height < TALL else "usual"

    def draw(self, state: Workspace) -> str | None:
        if (model := state.model) is None:
            return no_model(state)
        grid = _by_neuron(model, self.size.width) or _by_weight(model, self.size.width)
        height = grid.length + 2  # with its header and rule
        if height > self.size.height:  # it is paged anyway, so the equation may have some lines
            height = max(3, self.size.height - (2 if self.size.height >= 8 else 0))
        self._table.styles.height = height
        self._table.show(grid, self._caption(model, has_equation=height < self.size.height))
        lines = self._fitting(written_equations(model, digits=4), self.size.height - height)
        self._equation.show(*lines, layout=False)
        return None

    def on_resize(self) -> None:
        self.redraw()

    def _caption(self, model: Perceptron, has_equation: bool) -> str:
        equation = "↓ in your units" if has_equation else "Alt+Y: in your units"
        return f"↑ scaled   {equation}" if model.inputs.scale != "none" else ""

    def _fitting(self, all_equations: list[Written], height: int) -> list[str]:
        """All the equations if there is room; else one, with the terms that fit."""
        chosen = all_equations[self.place % len(all_equations)]
        most = min(len(chosen.equation.coefficients), 40)
        attempts = [(all_equations, most)] if len(all_equations) <= height else []
        lines: list[str] = []
        for shown, terms in (*attempts, *(([chosen], terms) for terms in range(most, -1, -1))):
            texts = (each.line(terms) for each in shown)
            width = max(20, self.size.width)
            lines = [
                line
                for text in texts
                for line in textwrap.wrap(text, width, break_on_hyphens=False)
            ]
            if len(lines) <= height:
                break
        return lines


def _by_neuron(model: Perceptron, width: int) -> Grid | None:
    """The original window's table, a row a neuron, if it fits the width."""
    grid = weights_grid(model)
    if 3 * len(grid.headers) > width:
        return None
    rows: list[Sequence[Cell]] = [
        *grid,
        ["Epsilon", model.error, *[None] * (len(grid.headers) - 2)],
    ]
    columns = zip(grid.headers, *rows, strict=True)
    needed = sum(1 + max(cell_len(cell_text(cell)) for cell in column) for column in columns)
    return grid_of(grid.headers, rows) if needed - 1 <= width else None


def _by_weight(model: Perceptron, width: int) -> Grid:
    """A row a weight, in as many groups side by side as fit."""
    names = [*weights_grid(model).headers[1:], "Epsilon"]
    neurons = model.targets.short_names
    needed = (
        max(map(cell_len, names))
        + 1
        + sum(max(NUMBER_WIDTH, cell_len(name)) + 1 for name in neurons)
    )
    length = math.ceil(len(names) / max(1, (width + 1) // needed))
    groups = math.ceil(len(names) / length)

    def entry(place: int) -> list[Cell]:
        if place < len(names) - 1:
            return [names[place], *model.weights[:, place].tolist()]
        cells: list[Cell] = ["Epsilon", model.error] if place < len(names) else []
        return cells + [None] * (1 + len(neurons) - len(cells))

    return Grid(
        ["Weight", *neurons] * groups,
        length,
        lambda start, stop: [
            [cell for group in range(groups) for cell in entry(row + group * length)]
            for row in range(start, stop)
        ],
    )
