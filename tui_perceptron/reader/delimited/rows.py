"""Rows of cells between separators. Workbooks and ARFF are turned into these too."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ...base.errors import InputError
from ...base.words import line_list
from ...options.reading import Reading
from ...table.columns import ColumnMaker
from ...table.gathering import LabelPlaces, label_places, with_row_names_marked
from ...table.table import Column, Table, distinct_names
from ..decoding import Text
from ..job import Found, ReadJob
from .blocks import too_many_cells
from .body import Body, read_body
from .layout import Layout, find_layout

Faults = Mapping[int, Mapping[int, str]]
"""For a column's place and a line, why that cell cannot be used."""


def read_text(text: Text, job: ReadJob) -> Found:
    layout = find_layout(text, job.name, job.reading, job.expected)
    table = read_rows(text, layout, job)
    if len(table.columns) == 1 and not (job.expected.names or job.reading.separator):
        lone = "It has one column; if that is wrong, give --separator."
        table = replace(table, notes=(*table.notes, lone))
    return Found(table, "text", replace(decided(layout), separator=layout.separator))


def decided(layout: Layout) -> Reading:
    header = layout.names is not None
    return Reading(decimal=layout.decimal or ".", header=header, skip=layout.skipped)


def read_rows(
    text: Text,
    layout: Layout,
    job: ReadJob,
    declared: LabelPlaces | None = None,
    faults: Faults | None = None,
) -> Table:
    given = [*(layout.names or []), *[""] * layout.width][: layout.width]
    labels = label_places(given, job.name, job.reading.text, job.expected) | (declared or {})
    body = read_body(text, layout, labels, job.progress)
    text.release()
    if not len(body.lines):
        raise InputError(f"{job.name} has no rows.")
    if not (columns := _columns(body, layout, given, labels, faults or {}, job)):
        raise InputError(f"Every cell of {job.name} is missing.")
    notes = [*layout.notes, *body.notes]
    if job.expected.names and body.blank_lines:
        notes.append(f"Blank, and so without an answer: {line_list(body.blank_lines)}.")
    named = bool(layout.names)
    return Table(columns, job.name, named, body.lines, tuple(notes), body.vacant_lines)


def _columns(
    body: Body, layout: Layout, given: list[str], labels: LabelPlaces, faults: Faults, job: ReadJob
) -> tuple[Column, ...]:
    decimal_given = bool(job.reading.decimal) and not layout.in_cells
    maker = ColumnMaker(
        body.lines, layout.decimal, decimal_given, job.expected, headerless=not layout.names
    )
    names = distinct_names(given)
    last_named = max((place for place, name in enumerate(given) if name), default=-1)
    set_apart = layout.in_cells  # no stray separator can have put cells beyond the header
    columns: list[Column] = []
    for place, chunks in enumerate(body.columns):
        job.stop.check()
        name = names[place] if given[place] else f"x{len(columns) + 1}"
        column = maker.column(name, chunks, labels.get(place))
        chunks.clear()
        if place in faults and len(lines := np.intersect1d(list(faults[place]), body.lines)):
            fault = f"Line {lines[0]}, column {name}: {faults[place][lines[0]]}"
            column = replace(column, fault=fault, cure="")
        beyond_header = bool(layout.names) and place > last_named
        if not given[place] and column.is_empty:
            set_apart = set_apart or beyond_header
            continue
        if beyond_header and 2 * column.missing >= len(body.lines):
            if not set_apart:
                raise too_many_cells(int(body.lines[np.isnan(column.values).argmin()]))
            column = replace(column, unusable="is a remark beside the table")
        if layout.names:
            column = with_row_names_marked(column, given[place], first=not columns)
        columns.append(column)
    unique = distinct_names(column.name for column in columns)
    return tuple(replace(column, name=name) for column, name in zip(columns, unique, strict=True))
