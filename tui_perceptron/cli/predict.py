"""tui-perceptron predict"""

import sys

from .. import api
from ..base.stop import Stop
from ..model.evaluation import Pairing, pair
from ..operations.answering import open_for
from ..reader.typed import typed_table
from ..report.exports import export_csv, write_csv
from ..report.grid import Cell, cell_text
from ..report.result_grids import predictions_grid, predictions_kind
from ..table.scaling import Variable
from .console import Console
from .outputs import Output, requested_output
from .request import Request


def run(request: Request) -> int:
    console, export = Console(request), requested_output(request, "export")
    model = api.load(request.flags["model"])
    if not request.flags["values"]:
        answer(
            console,
            open_for(model, request.source, request.reading, Stop(), console.reading),
            export,
        )
        return 0
    pairing = pair(model, typed_table(model.inputs.variables, request.flags["words"]))
    if console.json or export:
        answer(console, pairing, export)
    else:
        grid = predictions_grid(pairing)
        pairs = zip(grid.headers, grid.rows(0, 1)[0], strict=True)
        console.lines(f"{name} = {cell_text(cell, 7)}" for name, cell in pairs)
        console.finish({}, pairing.prediction_notes())
    return 0


def answer(console: Console, pairing: Pairing, export: Output | None, *notes: str) -> None:
    grid = predictions_grid(pairing)
    targets = pairing.model.targets.variables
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
        {"rows": grid.length, "predictions": rows}, [*notes, *pairing.prediction_notes()]
    )


def _as_written(target: Variable, cell: Cell) -> Cell:
    """The label 2 is not 2.0."""
    return int(cell) if target.labels and isinstance(cell, float) and cell.is_integer() else cell
