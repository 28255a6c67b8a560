"""The command `tui-perceptron predict`."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from ..base.stop import Stop
from ..model.matched import MatchedTable
from ..model.perceptron import Perceptron
from ..operations.predict import match_file, match_typed
from ..report.exports import export_csv, write_csv
from ..report.grid import Cell, cell_text
from ..report.result_grids import predictions_grid, predictions_kind
from ..storage.model_file import read_model
from ..table.schema import kept_columns
from ..table.variable import Variable, label_text
from .console import Console
from .options import Flags
from .outputs import Output, requested_output


def run(flags: Flags) -> int:
    console, export = Console(flags), requested_output(flags, "export")
    model = read_model(flags["model"]).with_threshold(flags["threshold"])
    if flags["values"]:
        matched = match_typed(model, flags["words"])
    else:
        reading, keep = flags.request.reading, flags["keep"]
        matched = match_file(model, flags.source, reading, Stop(), console.read_progress, keep)
    if console.json or export or not flags["values"]:
        print_predictions(console, flags, matched, export)
        return 0
    kept = kept_columns(matched.table, flags["keep"])
    grid = predictions_grid(matched, kept, flags["probabilities"])
    pairs = zip(grid.headers, grid.rows(0, 1)[0], strict=True)
    console.lines(f"{name} = {cell_text(cell, 7)}" for name, cell in pairs)
    console.finish({}, matched.prediction_notes())
    return 0


def print_predictions(
    console: Console, flags: Flags, matched: MatchedTable, export: Output | None, *notes: str
) -> None:
    kept = kept_columns(matched.table, flags.get("keep", ()))
    probabilities = flags.get("probabilities", False)
    grid = predictions_grid(matched, kept, probabilities)
    console.clear_progress()
    if export:
        with export.with_receipt(predictions_kind(grid)) as path:
            export_csv(grid, path, Stop(), console.write_progress)
    elif not console.json:
        write_csv(grid, sys.stdout, Stop())
    result = _answers_json(matched, kept, probabilities) if console.json else {}
    console.finish(result, [*notes, *matched.prediction_notes()])


def _answers_json(matched: MatchedTable, kept: list[int], probabilities: bool) -> dict[str, Any]:
    def by_row(columns: Mapping[str, Sequence[Any]]) -> list[dict[str, Any]]:
        return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]

    table, targets = matched.table, matched.model.targets.variables
    rows = np.arange(len(table))
    cells, first = list(predictions_grid(matched, kept)), len(kept)
    answers = predictions_json(matched.model, (row[first:] for row in cells))
    result: dict[str, Any] = {"rows": len(table), "predictions": answers}
    if kept:
        names = [table.names[at] for at in kept]
        result["kept"] = [dict(zip(names, row[:first], strict=True)) for row in cells]
    if probabilities:
        labels = {each.name: list(map(label_text, each.labels or ())) for each in targets}
        by_target = {
            name: by_row(dict(zip(labels[name], matrix.T.tolist(), strict=True)))
            for name, matrix in matched.probabilities(rows).items()
        }
        result["probabilities"] = by_row(by_target)
    return result


def predictions_json(model: Perceptron, rows: Iterable[Sequence[Cell]]) -> list[dict[str, Cell]]:
    targets = model.targets.variables
    return [
        {target.name: _json_value(target, cell) for target, cell in zip(targets, row, strict=True)}
        for row in rows
    ]


def _json_value(target: Variable, cell: Cell) -> Cell:
    """Return a whole-number label as an int, so that the label 2 is not written as 2.0."""
    return int(cell) if target.labels and isinstance(cell, float) and cell.is_integer() else cell
