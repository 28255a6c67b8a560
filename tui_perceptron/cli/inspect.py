"""tui-perceptron inspect"""

from dataclasses import asdict, replace

from ..base.errors import refusal_of
from ..report.result_grids import columns_grid, rows_grid
from ..report.sentences import reading_line, shape_line
from ..table.roles import choose_roles, column_names, role_notes, used_columns
from ..table.split import complete_rows, first_fault, lacking_note
from .console import Console
from .flags import Flags
from .opening import open_requested


def run(flags: Flags) -> int:
    console = Console(flags)
    opened = open_requested(flags, console)
    table = opened.table
    roles = choose_roles(table, flags.request.choice)
    if fault := first_fault(table, roles):
        raise refusal_of(fault)
    _, left_out = complete_rows(table, used_columns(table, roles))
    console.lines([f"{table.name} · {shape_line(table, roles)}", reading_line(opened)])
    console.grid(columns_grid(table, roles))
    if head := min(flags["head"], len(table)):
        console.grid(replace(rows_grid(table, roles), length=head))
    columns = [
        {
            "name": name,
            "kind": column.kind,
            "role": role,
            "missing": column.missing,
            "mean": column.mean,
            "range": None if column.is_text else column.extent,
        }
        for name, column, role in zip(
            column_names(table, roles), table.columns, roles.of_column, strict=True
        )
    ]
    console.finish(
        {
            "rows": len(table),
            "columns": columns,
            "left_out": len(left_out),
            "reading": {"format": opened.format, **asdict(opened.decided)},
        },
        [*table.notes, *role_notes(table, roles), *lacking_note(table, left_out)],
    )
    return 0
