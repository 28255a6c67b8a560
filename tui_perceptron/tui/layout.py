"""Where each part of the window goes. A plot gets its full height, or only its tabs."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from .actions import PLOT_TABS, TABS

FORM_WIDTH, WIDE_FORM_WIDTH, WIDE = 31, 38, 132
PLOT_HEIGHT = 13  # ten lines, a legend and the frame
PLOT_WIDTH = 44
LEAST_RESULTS_HEIGHT = 5
LEAST_LAYER_HEIGHT = 8
USUAL_HINT_HEIGHT = 4
FRAME = 2
_PLOTS = [tab.name for tab in PLOT_TABS]
_WITH_THE_SCORE = ("weights", "outputs", "predict", "test")


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int


class Seat(NamedTuple):
    """One line high, it shows only its tabs."""

    panel: str
    box: Box
    tabs: Sequence[str]


@dataclass
class Chosen:
    """What the user and the flows have asked to see."""

    result: str = "data"
    plots: list[str] = field(default_factory=list)
    """The latest first."""
    lead: Literal["results", "plots"] | None = None
    """Which of the two gets its room first, where there is not enough for both."""
    zoomed: str | None = None

    def put(self, panel: str) -> None:
        if panel in _PLOTS:
            self.plots = [panel, *(each for each in self.plots if each != panel)]
        else:
            self.result = panel


@dataclass(frozen=True)
class Needs:
    offered: Sequence[str]
    featured: Sequence[str]
    lines_of: Callable[[str, int], int]
    """That a panel of results would fill, at a width."""
    covers: bool
    """Whether the chosen one is of no use in a few lines."""
    form_lines: int
    hint_lines: int


@dataclass
class Seating:
    seats: list[Seat]
    form: Box | None = None
    hint: Box | None = None


def form_width(width: int) -> int:
    return WIDE_FORM_WIDTH if width >= WIDE else FORM_WIDTH


def arrange(width: int, height: int, chosen: Chosen, needs: Needs) -> Seating:
    plot = (chosen.plots or needs.featured)[0]
    offered = [*needs.offered, chosen.result, plot]
    results = [name for name in TABS if name in offered and name not in _PLOTS]
    plots = [name for name in _PLOTS if name in offered]
    if chosen.zoomed:
        panel, tabs = (plot, plots) if chosen.zoomed in _PLOTS else (chosen.result, results)
        return Seating([Seat(panel, Box(0, 0, width, height), tabs)])
    left = form_width(width)
    right = Box(left, 0, max(FRAME, width - left), height)
    columns = max(1, min(2 + (right.width >= 4 * PLOT_WIDTH), right.width // PLOT_WIDTH))
    top = _top_seats(right, chosen.result, results, columns > 1 and "test" in needs.offered)
    wanted = FRAME + max(needs.lines_of(it.panel, max(1, it.box.width - FRAME)) for it in top)
    rows = _plot_rows(height, wanted, needs.covers or chosen.lead == "results")
    plan = _left_column(left, height, needs, with_layer=columns > 1 and "layer" in needs.offered)
    if rows:
        plots = [name for name in plots if all(name != seat.panel for seat in plan.seats)]
        tiles = _tiles(rows * columns, plots, chosen, needs.featured)
        most = height - math.ceil(len(tiles) / columns) * PLOT_HEIGHT
        high = min(most, max(wanted, height // 4, LEAST_RESULTS_HEIGHT + 1))
        plan.seats += [seat._replace(box=seat.box._replace(height=high)) for seat in top]
        plan.seats += _tiled(right._replace(y=high, height=height - high), tiles, columns, plots)
    elif chosen.lead == "plots" and not needs.covers:
        below = Seat(plot, right._replace(y=1, height=height - 1), plots)
        plan.seats = [Seat(chosen.result, right._replace(height=1), results), below]
    elif chosen.result == "step" and chosen.lead == "results" and right.width >= PLOT_WIDTH:
        return _stepping(
            plan, right, wanted, Seat("step", right, results), Seat(plot, right, plots)
        )
    else:
        plan.seats = [seat._replace(box=seat.box._replace(height=height - 1)) for seat in top]
        plan.seats.append(Seat(plot, right._replace(y=height - 1, height=1), plots))
    return plan


def _top_seats(right: Box, result: str, tabs: list[str], has_score: bool) -> list[Seat]:
    if not (has_score and result in _WITH_THE_SCORE):
        return [Seat(result, right, tabs)]
    first, second = _shared(right, [right.width // 2, right.width])
    others = [name for name in tabs if name != "test"]
    return [
        Seat("weights" if result == "test" else result, first, others),
        Seat("test", second, ["test"]),
    ]


def _plot_rows(height: int, wanted: int, results_insist: bool) -> int:
    rows = max(0, min(2, (height - LEAST_RESULTS_HEIGHT) // PLOT_HEIGHT))
    if results_insist:
        return min(rows, max(rows - 1, (height - wanted) // PLOT_HEIGHT, 0))
    return rows


def _left_column(width: int, height: int, needs: Needs, with_layer: bool) -> Seating:
    hint = min(needs.hint_lines, height // 2)
    form = Box(0, 0, width, max(1, min(needs.form_lines, height - max(hint, 3))))
    rest = height - form.height
    hint = max(hint, USUAL_HINT_HEIGHT)
    if not with_layer or rest - hint < LEAST_LAYER_HEIGHT:
        return Seating([], form, Box(0, form.height, width, rest))
    layer = Box(0, form.height + hint, width, rest - hint)
    return Seating([Seat("layer", layer, ["layer"])], form, Box(0, form.height, width, hint))


def _tiles(count: int, plots: list[str], chosen: Chosen, featured: Sequence[str]) -> list[str]:
    """The last is for whichever was asked for that is not among the others."""
    fixed = [name for name in featured if name in plots][: count - 1]
    rest = (name for name in (*chosen.plots, *featured) if name in plots and name not in fixed)
    return [*fixed, *list(rest)[:1]] or plots[:1]


def _tiled(area: Box, tiles: list[str], columns: int, plots: list[str]) -> list[Seat]:
    shelves = [tiles[at : at + columns] for at in range(0, len(tiles), columns)]
    hidden = [name for name in plots if name not in tiles[:-1]]
    seats = []
    for row, shelf in enumerate(shelves):
        top, bottom = (area.height * it // len(shelves) for it in (row, row + 1))
        strip = area._replace(y=area.y + top, height=bottom - top)
        edges = [area.width * (it + 1) // len(shelf) for it in range(len(shelf))]
        for name, box in zip(shelf, _shared(strip, edges), strict=True):
            seats.append(Seat(name, box, hidden if name == tiles[-1] else [name]))
    return seats


def _stepping(plan: Seating, right: Box, wanted: int, step: Seat, plot: Seat) -> Seating:
    """In a small window the plot takes the place of the form, to be seen beside the sums."""
    seats = [step, plot._replace(box=plan.form or right)]
    if plot.panel != "layer" and right.height - wanted >= LEAST_LAYER_HEIGHT:
        seats[0] = step._replace(box=right._replace(height=wanted))
        below = right._replace(y=wanted, height=right.height - wanted)
        seats.append(Seat("layer", below, ["layer"]))
    return Seating(seats, hint=plan.hint)


def _shared(box: Box, edges: list[int]) -> list[Box]:
    """Side by side, each up to its right edge."""
    pairs = zip([0, *edges], edges, strict=False)
    return [box._replace(x=box.x + start, width=end - start) for start, end in pairs]
