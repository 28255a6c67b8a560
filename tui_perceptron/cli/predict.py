"""tui-perceptron predict"""

import sys

from ..base.stop import Stop
from ..model.evaluation import MatchedTable
from ..operations.answering import match_file, match_typed
from ..report.exports import export_csv, write_csv
from ..report.grid import Cell, cell_text
from ..report.result_grids import predictions_grid, predictions_kind
from ..storage.model_file import read_model
from ..table.variable import Variable
from .console import Console
from .flags import Flags
from .outputs import Output, requested_output


def run(flags: Flags) -> int:
    console, export = Console(flags), requested_output(flags, "export")
    model = read_model(flags["model"])
    if not flags["values"]:
        matched = match_file(model, flags.source, flags.request.reading, Stop(), console.reading)
        answer(console, matched, export)
        return 0
    matched = match_typed(model, flags["words"])
    if console.json or export:
        answer(console, matched, export)
    else:
        grid = predictions_grid(matched)
        pairs = zip(grid.headers, grid.rows(0, 1)[0], strict=True)
        console.lines(f"{name} = {cell_text(cell, 7)}" for name, cell in pairs)
        console.finish({}, matched.prediction_notes())
    return 0


def answer(console: Console, matched: MatchedTable, export: Output | None, *notes: str) -> None:
    grid = predictions_grid(matched)
    targets = matched.model.targets.variables
    console.clear_progress()
    if export:
        export.require_kind(predictions_kind(grid))
        export_csv(grid, export.path, Stop())
    elif not console.json:
        write_csv(grid, sys.stdout, Stop())
    rows = [
        {target.name: _as_written(target, cell) for target, cell in zip(targets, row, strict=True)}
        for row in (grid if console.json else ())
    ]
    console.finish(
        {"rows": grid.length, "predictions": rows}, [*notes, *matched.prediction_notes()]
    )


def _as_written(target: Variable, cell: Cell) -> Cell:
    """The label 2 is not 2.0."""
    return int(cell) if target.labels and isinstance(cell, float) and cell.is_integer() else cell
