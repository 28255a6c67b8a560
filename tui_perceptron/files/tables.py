"""Opens a table as the user saved it."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ..network.errors import InputError, Stop
from ..network.model import Model
from ..network.roles import find_column
from ..network.table import Column, Table, distinct_names, fold
from ..network.words import line_list, listed
from .arff import arff_layout
from .blocks import too_many_cells
from .body import Body, read_body
from .columns import ColumnMaker
from .layout import Layout, Text, find_layout
from .reading import Expectation, Reading
from .source import path_holding, read_bytes, source_name
from .workbook import is_workbook, sheet_as_csv

ENCODINGS = ["utf_8", "utf_16", "cp1251", "cp1252"]
_SAVED_INDEX = re.compile(r"unnamed: 0(\.\d+)?|\.\.\.1")  # as pandas and readr name it


@dataclass(frozen=True, eq=False)
class Opened:
    source: str
    table: Table
    asked: Reading
    decided: Reading


def open_table(
    source: str,
    reading: Reading,
    stop: Stop,
    on_progress: Callable[[float], None] = lambda share: None,
    model: Model | None = None,
) -> Opened:
    """Read a path, an example or "-". Give the `model` that it is for, if there is one."""

    def progress(share: float) -> None:
        stop.check()
        on_progress(share)

    data, name = read_bytes(source, stop), source_name(source)
    expected = _expectation(model)
    notes: list[str] = []
    sheet = None
    wanted = reading
    if is_workbook(data):
        data, sheet, sheets = sheet_as_csv(data, name, reading.sheet)
        wanted = replace(reading, separator=",", encoding="utf-8")
        if len(sheets) > 1 and reading.sheet is None:
            notes.append(f"Read sheet {sheet}, of {listed(sheets)}; --sheet chooses another.")
    text = Text(data, wanted.encoding or _encoding(data, name), path_holding(source, data))
    try:
        layout, text_places = arff_layout(text, name) or (
            find_layout(text, name, wanted, expected),
            set(),
        )
        names = distinct_names([*(layout.names or []), *[""] * layout.width][: layout.width])
        text_places |= _text_places(
            names, name, reading, expected if layout.names else Expectation()
        )
        body = read_body(text, layout, text_places, progress)
    except (UnicodeError, LookupError) as error:
        if isinstance(error, IndexError | KeyError):
            raise
        raise InputError(
            f"{name} cannot be read as {text.encoding}. Give --encoding, such as utf-8 or cp1251."
        ) from None
    decided = replace(
        reading,
        separator=None if sheet else layout.separator,
        decimal=layout.decimal or ".",
        header=layout.names is not None,
        skip=layout.skipped,
        encoding=None if sheet else text.encoding.replace("_", "-"),
        sheet=sheet,
    )
    del data, text
    maker = ColumnMaker(body.lines, layout.decimal, bool(reading.decimal) and not sheet)
    if not len(body.lines):
        raise InputError(f"{name} has no rows.")
    columns = _columns(body, layout, names, text_places, maker, bool(sheet), stop)
    if not columns:
        raise InputError(f"Every cell of {name} is missing.")
    if model and body.blank_lines:
        notes.append(f"Blank, and so without an answer: {line_list(body.blank_lines)}.")
    all_notes = (*notes, *layout.notes, *body.notes)
    return Opened(
        source, Table(columns, name, bool(layout.names), body.lines, all_notes), reading, decided
    )


def _encoding(data: bytes, name: str) -> str:
    from charset_normalizer import from_bytes

    telling = data[:100_000] if data.isascii() else data  # it would decode all of a huge file
    # A table has more symbols than prose: the usual threshold refuses it, and UTF-8 may rank low.
    matches = from_bytes(telling, cp_isolation=ENCODINGS, threshold=math.inf)
    best = max(matches, key=lambda match: match.encoding == "utf_8", default=None)
    if best is None:
        raise InputError(
            f"{name} is neither text nor a workbook. Save it as CSV, or give --encoding."
        )
    return best.encoding


def _expectation(model: Model | None) -> Expectation:
    if model is None:
        return Expectation()
    variables = model.inputs.variables + model.targets.variables
    return Expectation(
        frozenset(map(fold, model.origin.columns)),
        frozenset(fold(variable.name) for variable in variables if variable.is_text),
    )


def _text_places(names: list[str], name: str, reading: Reading, expected: Expectation) -> set[int]:
    outline = Table(tuple(Column(each, np.empty(0)) for each in names), name)
    known = {place for place, each in enumerate(names) if fold(each) in expected.text_names}
    return known | {find_column(outline, ref) for ref in reading.text}


def _columns(
    body: Body,
    layout: Layout,
    names: list[str],
    text_places: set[int],
    maker: ColumnMaker,
    set_apart: bool,
    stop: Stop,
) -> tuple[Column, ...]:
    """Cells beyond the header are `set_apart` where no stray separator can have put them there."""
    given = [*(layout.names or []), *[""] * layout.width]
    columns: list[Column] = []
    for place, chunks in enumerate(body.columns):
        stop.check()
        name = names[place] if given[place] else f"x{len(columns) + 1}"
        column = maker.column(name, chunks, place in text_places)
        chunks.clear()
        present = len(body.lines) - column.missing
        beyond_header = layout.names and not any(given[place:])
        if not given[place] and column.is_empty:
            set_apart = set_apart or bool(beyond_header)
            continue
        if beyond_header and 2 * present <= len(body.lines):
            if not set_apart:
                raise too_many_cells(int(body.lines[np.isnan(column.values).argmin()]))
            column = replace(column, unusable="is a remark beside the table")
        if layout.names and _names_rows(fold(given[place]), column, first=not columns):
            column = replace(column, unusable="only names the rows")
        columns.append(column)
    unique = distinct_names(column.name for column in columns)
    return tuple(replace(column, name=name) for column, name in zip(columns, unique, strict=True))


def _names_rows(name: str, column: Column, first: bool) -> bool:
    if first and name in ("no", "no.", "index"):  # the numero sign folds to "no"
        return not np.any(column.values % 1 > 0)  # with fractions, NO or Index is a measurement
    return (first and name in ("", "id", "#")) or bool(_SAVED_INDEX.fullmatch(name))
