"""The layer itself: its diagram, its weights as bars, and its inputs' impact."""

import numpy as np
from textual.binding import Binding

from ...plots.figure import Bars, Diagram, Drawing
from ...plots.layer import impact_bars, layer_diagram, weight_bars
from ...table.roles import columns_by_role
from ..state import WORKING, Workspace
from ..widgets.paged_table import scrolling_keys
from .panel import no_model
from .plots import PlotPanel


class LayerPanel(PlotPanel):
    BINDINGS = [Binding("n", "next", "next neuron", id="neurons")]

    def sources(self, state: Workspace) -> object:
        return state.model_in_view or (
            state.opened,
            state.roles,
            state.neurons,
            state.settings.window,
        )

    def figure(self, state: Workspace) -> Diagram | str:
        if model := state.model_in_view:
            return layer_diagram(model, self.place % len(model.weights))
        if not (state.opened and (neurons := state.neurons)):
            return no_model(state)
        inputs = [
            "bias",
            *columns_by_role(state.opened.table, state.roles, state.settings.window)[0],
        ]
        unknown = np.broadcast_to(np.nan, (len(neurons), len(inputs)))
        return Diagram(inputs, neurons, unknown, self.place % len(neurons), "f")


class _BarsPanel(PlotPanel):
    BINDINGS = [*scrolling_keys("bars", "bar")]

    def bars(self, state: Workspace) -> Bars | str:
        raise NotImplementedError

    def figure(self, state: Workspace) -> Bars | str:
        if not isinstance(bars := self.bars(state), str):
            self.first = max(0, min(self.first, len(bars.names) - self._room))
        return bars

    def caption(self, drawing: Drawing, width: int) -> str:
        count = len(drawing.names) if isinstance(drawing, Bars) else 0
        last = min(count, self.first + self._room)
        where = f"  ↓ {self.first + 1:,}-{last:,} of {count:,}" * (count > self._room)
        return super().caption(drawing, width - len(where)) + where

    def action_move(self, by: int) -> None:
        self.first += by
        self.redraw()

    def action_page(self, by: int) -> None:
        self.action_move(by * self._room)

    @property
    def _room(self) -> int:
        return max(1, self.box.height - 2) if self.box else 1


class WeightBarsPanel(_BarsPanel):
    BINDINGS = [Binding("n", "next", "next neuron", id="neurons")]

    def bars(self, state: Workspace) -> Bars | str:
        model = state.model_in_view
        return weight_bars(model, self.place % len(model.weights)) if model else no_model(state)


class ImpactPanel(_BarsPanel):
    def bars(self, state: Workspace) -> Bars | str:
        if not (state.run and state.model):
            return no_model(state)
        if state.run.diagnosis and state.run.diagnosis.importance:
            return impact_bars(state.run.diagnosis.importance)
        is_coming = state.is_current(state.run.setup) and not state.run.diagnosis
        if is_coming and state.model.outcome != "stopped":
            return WORKING
        return "Train to the end with F5,\nand see which inputs matter."
