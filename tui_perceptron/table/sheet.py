"""A table as the text of its cells, to be typed into. Every change gives a new sheet."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import count, product

import numpy as np
from numpy.typing import NDArray

from ..base.arrays import Floats
from ..base.errors import refusal
from ..base.text import tidy
from .cells import decimal_votes
from .columns import ColumnBuilder, parse_cells
from .schema import mark_by_name, require_column_limit
from .table import Column, Expectation, Table, distinct_names

MAX_SHEET_CELLS = 200_000
VOTING_ROWS = 400  # as in a file, the first rows show the decimal mark


@dataclass(frozen=True)
class SheetColumn:
    name: str
    cells: tuple[str, ...]
    decimal: str = "."
    """The decimal mark that holds while no cell of the sheet needs one."""
    as_labels: bool = False
    """Whether the column is text even if its cells look like numbers."""

    @cached_property
    def filled(self) -> NDArray[np.bool_]:
        return np.fromiter(map(bool, self.cells), bool, len(self.cells))

    @cached_property
    def mark_votes(self) -> Counter[str | None]:
        return decimal_votes(self.cells[:VOTING_ROWS])


@dataclass(frozen=True)
class Sheet:
    columns: tuple[SheetColumn, ...]
    named: bool = True
    separator: str | None = None
    """The separator of the text file that the sheet came from, or None if it came from none."""

    def __post_init__(self) -> None:
        require_editable(len(self), len(self.columns))

    def __len__(self) -> int:
        return len(self.columns[0].cells)

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def rows(self) -> Iterator[tuple[str, ...]]:
        return zip(*(column.cells for column in self.columns), strict=True)

    @property
    def records(self) -> list[list[str]]:
        """Return the rows as they are in a file: the names, if there are any, and then the data."""
        return [self.names] * self.named + [list(row) for row in self.rows]

    @property
    def is_blank(self) -> bool:
        return not any(column.filled.any() for column in self.columns)

    @cached_property
    def decimal(self) -> str:
        """Return the decimal mark that most of the numbers need, by which 1,250 is read."""
        votes = sum((column.mark_votes for column in self.columns), Counter[str | None]())
        return max(self.columns[0].decimal, ".", ",", key=votes.__getitem__)

    @property
    def shows_decimal(self) -> bool:
        """Tell whether anything settles the decimal mark yet."""
        return self.decimal == "," or any(column.mark_votes for column in self.columns)

    def with_decimal(self, mark: str) -> "Sheet":
        return replace(self, columns=tuple(replace(it, decimal=mark) for it in self.columns))

    def line(self, row: int) -> int:
        """Return the line of the file on which a row would be saved."""
        return row + 1 + self.named

    def table(self, name: str) -> Table:
        """Make the table that the sheet's file would be read as. Blank rows are no data."""
        filled = np.any([column.filled for column in self.columns], axis=0)
        rows = np.flatnonzero(filled | (not filled.any()))
        lines, columns = rows + self.line(0), list[Column]()
        for column, title in zip(self.columns, distinct_names(self.names), strict=True):
            named = replace(column, name=title, decimal=self.decimal)
            read = _read_column(named, rows.tobytes(), self.line(0))
            columns.append(mark_by_name(read, column.name, first=not columns))
        vacant = np.flatnonzero(~filled[: rows[-1]] & filled.any()) + self.line(0)
        return Table(tuple(columns), name, self.named, lines, vacant_lines=tuple(vacant.tolist()))

    def with_cells(self, row: int, column: int, block: Sequence[Sequence[str]]) -> "Sheet":
        """Return a copy with the block's first cell at this row and column, grown to hold it."""
        height, width = row + len(block), column + max(map(len, block))
        require_editable(max(height, len(self)), max(width, len(self.columns)))
        taller = self.with_rows(len(self), height - len(self)) if height > len(self) else self
        grown = taller._widen(width)
        columns = list(grown.columns)
        for offset in range(width - column):
            cells = columns[column + offset].cells
            new = (line[offset].strip() if offset < len(line) else "" for line in block)
            changed = (*cells[:row], *new, *cells[height:])
            columns[column + offset] = replace(columns[column + offset], cells=changed)
        return replace(grown, columns=tuple(columns))

    def with_names(self, column: int, names: Sequence[str]) -> "Sheet":
        grown = self._widen(column + len(names))
        given = dict(enumerate(map(tidy, names), column))
        columns = (replace(it, name=given.get(at, it.name)) for at, it in enumerate(grown.columns))
        return replace(grown, columns=tuple(columns), named=True)

    def with_rows(self, row: int, rows: int = 1) -> "Sheet":
        """Return a copy with blank rows inserted before this one."""
        return self._splice(row, row, ("",) * rows)

    def without_row(self, row: int) -> "Sheet":
        return self._splice(row, row + 1, ("",) * (len(self) == 1))

    def with_column(self, column: int) -> "Sheet":
        """Return a copy with a blank column inserted before this one."""
        taken = set(self.names)
        name = next(name for name in (f"x{number}" for number in count(1)) if name not in taken)
        blank = SheetColumn(name, ("",) * len(self), self.columns[0].decimal)
        return replace(self, columns=(*self.columns[:column], blank, *self.columns[column:]))

    def without_column(self, column: int) -> "Sheet":
        if len(self.columns) == 1:
            raise refusal("last_column")
        return replace(self, columns=self.columns[:column] + self.columns[column + 1 :])

    def _widen(self, width: int) -> "Sheet":
        grown = self
        while len(grown.columns) < width:
            grown = grown.with_column(len(grown.columns))
        return grown

    def _splice(self, start: int, stop: int, new: tuple[str, ...]) -> "Sheet":
        columns = (
            replace(it, cells=it.cells[:start] + new + it.cells[stop:]) for it in self.columns
        )
        return replace(self, columns=tuple(columns))


def require_editable(rows: int, columns: int) -> None:
    require_column_limit(columns, "The table")
    if rows * columns > MAX_SHEET_CELLS:
        raise refusal("too_large_to_edit", cells=rows * columns, limit=MAX_SHEET_CELLS)


def blank_sheet(inputs: int, rows: int = 4) -> Sheet:
    return Sheet(tuple(SheetColumn(name, ("",) * rows) for name in _default_names(inputs)))


def truth_sheet(inputs: int, bipolar: bool, answers: str = "") -> Sheet:
    """Make a truth table. `answers` has a 0 or 1 for each row; without it the target is blank."""
    if answers and (len(answers) != 2**inputs or set(answers) - {"0", "1"}):
        raise refusal("wrong_answers", rows=2**inputs)
    levels = ("-1" if bipolar else "0", "1")
    target = tuple(levels[int(each)] for each in answers) or ("",) * 2**inputs
    columns = (*zip(*product(levels, repeat=inputs), strict=True), target)
    return Sheet(tuple(map(SheetColumn, _default_names(inputs), columns)))


def _default_names(inputs: int) -> list[str]:
    return [*(f"x{number}" for number in range(1, inputs + 1)), "y"]


@lru_cache(maxsize=256)  # a change to one cell leaves the other columns as they were
def _read_column(column: SheetColumn, row_bytes: bytes, first_line: int) -> Column:
    rows = np.frombuffer(row_bytes, dtype=np.int64)
    builder = ColumnBuilder(rows + first_line, column.decimal, False, Expectation())
    if not column.as_labels and (numbers := _plain_numbers(column)) is not None:
        return builder.build(column.name, [numbers[rows]], None)
    code_of: dict[str, int] = {}
    codes = np.array([code_of.setdefault(cell, len(code_of)) for cell in column.cells])[rows]
    labels = frozenset[str]() if column.as_labels else None
    return builder.build(column.name, [parse_cells(codes, list(code_of))], labels)


def _plain_numbers(column: SheetColumn) -> Floats | None:
    """Parse a column of plain numbers, or return None. It is quick enough to follow each key."""
    if re.fullmatch(f"[-0-9{column.decimal}]*", "".join(column.cells)):
        with suppress(ValueError):
            return np.array([float(cell.replace(",", ".") or "nan") for cell in column.cells])
    return None
