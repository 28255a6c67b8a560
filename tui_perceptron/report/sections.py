"""The sections that every report has."""

from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from ..base.numbers import brief
from ..model.matched import MatchedTable
from ..model.perceptron import Perceptron
from ..options.settings import SETTINGS, Settings
from ..plots.decision import decision_figure
from ..plots.effects import effects_figure, rank_terms
from ..plots.layer import fit_figure, series_figure
from ..plots.pictures import answers_gallery, evaluation_rows, table_gallery, weights_gallery
from ..reader.formats import OpenedTable
from ..table.pixels import table_canvas
from ..table.roles import Roles
from ..table.split import Split
from .document import Block, Listing, Title
from .equation_text import equation_lines
from .formatting import count
from .grid import Cell, Grid, grid_of
from .result_grids import columns_grid, rows_grid, weights_grid
from .sentences import decay_text, outcome_line, reading_line, update_formula
from .term_grid import terms_grid

MAX_SHOWN_ROWS = 30
MAX_SHOWN_PICTURES = 27
MAX_SHOWN_COLUMNS = 12
_ALWAYS_LISTED = ("rows", "epochs", "epsilon", "speed", "scale", "order", "init", "seed")


def data_section(
    opened: OpenedTable, roles: Roles, settings: Settings, split: Split | None, notes: Iterable[str]
) -> Iterator[Block]:
    """Describe the table. `split` is None if the runs split it differently."""
    sets = f": {len(split.train):,} to train on" if split else ""
    sets += f" and {len(split.test):,} to test on" if split and len(split.test) else ""
    yield Title("The data")
    yield f"{count(len(opened.table), 'row')}{sets}. Read as: {reading_line(opened)}."
    yield from notes
    if not settings.window and (canvas := table_canvas(opened.table, roles, settings.grid)):
        rows = np.arange(min(len(opened.table), MAX_SHOWN_PICTURES))
        title = f"The first rows, {canvas.width}x{canvas.height} pixels each"
        yield table_gallery(canvas, opened.table, roles, rows, title)
        return
    yield from grid_excerpt(columns_grid(opened.table, roles, settings))
    is_short = len(opened.table) <= 2 * MAX_SHOWN_ROWS
    yield from grid_excerpt(rows_grid(opened.table, roles), 2 * MAX_SHOWN_ROWS if is_short else 10)


def method_section(
    model: Perceptron, settings: Settings, varied: list[str], others: Iterable[Perceptron] = ()
) -> Iterator[Block]:
    """List the model's formulas, any of `others` that differ from them, and the shared settings."""
    f = model.activation
    pace = "once an epoch" if settings.update == "batch" else "row by row"
    yield Title("The method")
    yield (
        f"One layer of {count(len(model.weights), 'neuron')} with"
        f" {count(model.inputs.width, 'input')} learns {pace} with the Widrow-Hoff rule."
        " An epoch shows it each training row once."
        + " Each column is scaled by its training rows." * (settings.scale != "none")
        + " The weights that it is heading to are then solved for." * model.exact
    )
    lines = dict.fromkeys(pair for each in (model, *others) for pair in _formulas(each).items())
    order = [name for name, _ in lines]
    in_order = sorted(lines, key=lambda pair: order.index(pair[0]))
    yield Listing([f"{name:<11}{formula}" for name, formula in in_order])
    texts = {name: it.write(getattr(settings, name)) for name, it in SETTINGS.items()}
    texts |= {"activation": f.name} | dict.fromkeys(varied, "varied")
    rows: list[list[Cell]] = [
        [setting.label, texts[name][:80]]
        for name, setting in SETTINGS.items()
        if name in (*_ALWAYS_LISTED, *varied)
        or (setting.applies_to(f.name) and (setting.used_by or texts[name] != setting.default))
    ]
    yield grid_of(["Setting", "Value"], rows)


def _formulas(model: Perceptron) -> dict[str, str]:
    settings, (low, high) = model.settings, model.inputs.limits
    scalings = {
        "minmax": f"x = {brief(low)} + {brief(high - low)} * (value - min) / (max - min)",
        "zscore": "x = (value - mean) / standard deviation",
    }
    x0 = "x0 = 1" if settings.bias else "x0 = 0, for no bias,"
    formulas = {
        "scaling": scalings.get(settings.scale, "none"),
        "net input": "S = w0 + w1*x1 + ... + wN*xN",
        "output": f"Y = {model.activation.formula}",
        "update": f"w = w + {update_formula(model)}, with {x0} and T the target",
        "error": "E = sqrt(mean of (T - Y)^2 over rows and neurons), after each epoch",
    }
    if settings.stop_change is not None:
        formulas["stop"] = f"once an epoch changes E^2 by at most {settings.stop_change:g}"
    if model.decay:
        formulas["decay"] = decay_text(model)
    if settings.balance:
        formulas["balance"] = "speed is multiplied by rows / (classes * rows of this row's class)"
    return formulas


def weights_section(model: Perceptron, title: str = "The weights") -> Iterator[Block]:
    scaled = " These weights apply to scaled values." * (model.inputs.scale != "none")
    yield Title(title)
    yield f"{outcome_line(model)}.{scaled}"
    if model.canvas:
        yield weights_gallery(model, model.canvas)
        return
    is_wide = model.inputs.width > MAX_SHOWN_COLUMNS - 2
    yield from grid_excerpt(weights_grid(model, by_weight=is_wide))
    yield "In the table's own units:"
    yield Listing(equation_lines(model, max_terms=50, with_tables=True)[: 4 * MAX_SHOWN_ROWS])


def terms_section(
    matched: MatchedTable, split: Split, importance: Mapping[str, float]
) -> Iterator[Block]:
    """Show each of Improve's terms as a row, and as a plot."""
    model = matched.model
    yield Title("The terms")
    yield "The model adds up one effect for each term. A curve's is 0 at its column's median."
    for neuron in range(min(len(model.weights), MAX_SHOWN_COLUMNS)):
        yield from grid_excerpt(terms_grid(model, importance, neuron))
    for name in rank_terms(model, importance)[:MAX_SHOWN_ROWS]:
        yield effects_figure(matched, split.train, name, 0)


def answers_figure(matched: MatchedTable, split: Split) -> Block:
    """Return the plot of predictions that suits the kind of model."""
    model = matched.model
    if model.settings.window:
        return series_figure(matched, split, 0)
    if model.canvas:
        rows, title = evaluation_rows(split.sets)
        return answers_gallery(matched, model.canvas, rows[:MAX_SHOWN_PICTURES], title)
    if model.targets.only_classes:
        return decision_figure(matched, split.train, None, 0)
    return fit_figure(matched, split.sets, 0)


def grid_excerpt(grid: Grid, max_rows: int = MAX_SHOWN_ROWS) -> Iterator[Block]:
    """Cut a grid to fit a page. Its last column is always kept, as it is often the target."""
    indices = range(len(grid.headers))
    kept = [*indices[:-1][: MAX_SHOWN_COLUMNS - 1], indices[-1]]
    rows = [[row[at] for at in kept] for row in grid.rows(0, min(grid.length, max_rows))]
    yield grid_of([grid.headers[at] for at in kept], rows)
    if (len(rows), len(kept)) != (grid.length, len(indices)):
        yield (
            f"Shown: {len(rows)} of {count(grid.length, 'row')}, {len(kept)} of"
            f" {count(len(indices), 'column')}."
        )
