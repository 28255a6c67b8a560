"""Where each part of the window goes. A plot gets its full height, or only its tabs."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from .actions import PLOT_TABS, TABS

FORM_WIDTH, WIDE_FORM_WIDTH, WIDE_WINDOW = 31, 38, 132
PLOT_HEIGHT = 13  # ten lines, a legend and the frame
PLOT_WIDTH = 44
MIN_RESULTS_HEIGHT = 5
MIN_LAYER_HEIGHT = 8
DEFAULT_HINT_HEIGHT = 4
FRAME = 2
_PLOTS = [tab.name for tab in PLOT_TABS]
_BESIDE_TEST = ("weights", "outputs", "predict", "test")


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int


class Slot(NamedTuple):
    """A panel's box and tabs. A slot that is one line high shows only its tabs."""

    panel: str
    box: Box
    tabs: Sequence[str]


@dataclass
class ViewChoice:
    """What the user and the flows have asked to see."""

    result: str = "data"
    plots: list[str] = field(default_factory=list)
    """The plots that were asked for, the latest first."""
    priority: Literal["results", "plots"] | None = None
    """The side that gets its room first, where there is not enough for both."""
    zoomed: str | None = None

    def select(self, panel: str) -> None:
        if panel in _PLOTS:
            self.plots = [panel, *(each for each in self.plots if each != panel)]
        else:
            self.result = panel


@dataclass(frozen=True)
class LayoutNeeds:
    offered: Sequence[str]
    featured: Sequence[str]
    height_of: Callable[[str, int], int]
    """A function that gives the height that a results panel would fill at a width."""
    hides_plots: bool
    """Whether the chosen results panel is of no use in a few lines."""
    form_lines: int
    hint_lines: int


@dataclass
class Layout:
    slots: list[Slot]
    form: Box | None = None
    hint: Box | None = None


def form_width(width: int) -> int:
    return WIDE_FORM_WIDTH if width >= WIDE_WINDOW else FORM_WIDTH


def arrange(width: int, height: int, choice: ViewChoice, needs: LayoutNeeds) -> Layout:
    plot = (choice.plots or needs.featured)[0]
    offered = [*needs.offered, choice.result, plot]
    results = [name for name in TABS if name in offered and name not in _PLOTS]
    plots = [name for name in _PLOTS if name in offered]
    if choice.zoomed:
        panel, tabs = (plot, plots) if choice.zoomed in _PLOTS else (choice.result, results)
        return Layout([Slot(panel, Box(0, 0, width, height), tabs)])
    left = form_width(width)
    right = Box(left, 0, max(FRAME, width - left), height)
    columns = max(1, min(2 + (right.width >= 4 * PLOT_WIDTH), right.width // PLOT_WIDTH))
    top = _top_slots(right, choice.result, results, columns > 1 and "test" in needs.offered)
    preferred = FRAME + max(needs.height_of(it.panel, max(1, it.box.width - FRAME)) for it in top)
    rows = _plot_rows(height, preferred, needs.hides_plots or choice.priority == "results")
    layout = _left_column(left, height, needs, with_layer=columns > 1 and "layer" in needs.offered)
    if rows:
        plots = [name for name in plots if all(name != slot.panel for slot in layout.slots)]
        tiles = _pick_tiles(rows * columns, plots, choice.plots, needs.featured)
        limit = height - math.ceil(len(tiles) / columns) * PLOT_HEIGHT
        split = min(limit, max(preferred, height // 4, MIN_RESULTS_HEIGHT + 1))
        layout.slots += [slot._replace(box=slot.box._replace(height=split)) for slot in top]
        bottom = right._replace(y=split, height=height - split)
        layout.slots += _tile_slots(bottom, tiles, columns, plots)
    elif choice.priority == "plots" and not needs.hides_plots:
        below = Slot(plot, right._replace(y=1, height=height - 1), plots)
        layout.slots = [Slot(choice.result, right._replace(height=1), results), below]
    elif choice.result == "step" and choice.priority == "results" and right.width >= PLOT_WIDTH:
        step = Slot("step", right, results)
        return _step_layout(layout, right, preferred, step, Slot(plot, right, plots))
    else:
        layout.slots = [slot._replace(box=slot.box._replace(height=height - 1)) for slot in top]
        layout.slots.append(Slot(plot, right._replace(y=height - 1, height=1), plots))
    return layout


def _top_slots(right: Box, result: str, tabs: list[str], has_score: bool) -> list[Slot]:
    if not (has_score and result in _BESIDE_TEST):
        return [Slot(result, right, tabs)]
    first, second = _split_across(right, [right.width // 2, right.width])
    others = [name for name in tabs if name != "test"]
    left = Slot("weights" if result == "test" else result, first, others)
    return [left, Slot("test", second, ["test"])]


def _plot_rows(height: int, preferred: int, results_first: bool) -> int:
    rows = max(0, min(2, (height - MIN_RESULTS_HEIGHT) // PLOT_HEIGHT))
    if results_first:
        return min(rows, max(rows - 1, (height - preferred) // PLOT_HEIGHT, 0))
    return rows


def _left_column(width: int, height: int, needs: LayoutNeeds, with_layer: bool) -> Layout:
    hint = min(needs.hint_lines, height // 2)
    form = Box(0, 0, width, max(1, min(needs.form_lines, height - max(hint, 3))))
    rest = height - form.height
    hint = max(hint, DEFAULT_HINT_HEIGHT)
    if not with_layer or rest - hint < MIN_LAYER_HEIGHT:
        return Layout([], form, Box(0, form.height, width, rest))
    layer = Box(0, form.height + hint, width, rest - hint)
    return Layout([Slot("layer", layer, ["layer"])], form, Box(0, form.height, width, hint))


def _pick_tiles(
    count: int, plots: list[str], asked: list[str], featured: Sequence[str]
) -> list[str]:
    """Return the plots to show: the featured ones, then the latest other that was asked for."""
    fixed = [name for name in featured if name in plots][: count - 1]
    rest = (name for name in (*asked, *featured) if name in plots and name not in fixed)
    return [*fixed, *list(rest)[:1]] or plots[:1]


def _tile_slots(area: Box, tiles: list[str], columns: int, plots: list[str]) -> list[Slot]:
    rows = [tiles[start : start + columns] for start in range(0, len(tiles), columns)]
    hidden = [name for name in plots if name not in tiles[:-1]]
    slots = []
    for row, names in enumerate(rows):
        top, bottom = (area.height * it // len(rows) for it in (row, row + 1))
        strip = area._replace(y=area.y + top, height=bottom - top)
        edges = [area.width * (it + 1) // len(names) for it in range(len(names))]
        for name, box in zip(names, _split_across(strip, edges), strict=True):
            slots.append(Slot(name, box, hidden if name == tiles[-1] else [name]))
    return slots


def _step_layout(layout: Layout, right: Box, preferred: int, step: Slot, plot: Slot) -> Layout:
    """Lay out stepping in a small window: the plot replaces the form, beside the arithmetic."""
    slots = [step, plot._replace(box=layout.form or right)]
    if plot.panel != "layer" and right.height - preferred >= MIN_LAYER_HEIGHT:
        slots[0] = step._replace(box=right._replace(height=preferred))
        below = right._replace(y=preferred, height=right.height - preferred)
        slots.append(Slot("layer", below, ["layer"]))
    return Layout(slots, hint=layout.hint)


def _split_across(box: Box, edges: list[int]) -> list[Box]:
    """Split a box into boxes side by side, given their right edges."""
    pairs = zip([0, *edges], edges, strict=False)
    return [box._replace(x=box.x + start, width=end - start) for start, end in pairs]
