"""The command `tui-perceptron inspect`."""

from dataclasses import asdict, replace

from ..base.errors import refusal_of
from ..operations.task import task_for
from ..report.result_grids import columns_grid, rows_grid
from ..report.sentences import reading_line, title_line
from ..table.role_notes import role_notes
from ..table.roles import column_names
from ..table.split import first_fault, lacking_note, rows_for_training
from .console import Console, open_input
from .options import Flags


def run(flags: Flags) -> int:
    console = Console(flags)
    opened = open_input(flags, console)
    table = opened.table
    task = task_for(table, flags.request)
    roles = task.roles
    if fault := first_fault(table, roles, task.settings):
        raise refusal_of(fault)
    _, left_out = rows_for_training(table, roles, task.settings)
    console.lines([title_line(table, roles, task.settings), reading_line(opened)])
    console.grid(columns_grid(table, roles, task.settings))
    if head := min(flags["head"], len(table)):
        console.grid(replace(rows_grid(table, roles), length=head))
    names = column_names(table, roles)
    columns = [
        {
            "name": name,
            "kind": column.kind,
            "role": role,
            "missing": column.missing,
            "mean": column.mean,
            "range": None if column.is_text else column.extent,
        }
        for name, column, role in zip(names, table.columns, roles.of_column, strict=True)
    ]
    reading = {"format": opened.format, **asdict(opened.detected)}
    result = {"rows": len(table), "columns": columns, "left_out": len(left_out), "reading": reading}
    notes = [*table.notes, *role_notes(table, roles), *lacking_note(table, left_out)]
    console.finish(result, notes)
    return 0
