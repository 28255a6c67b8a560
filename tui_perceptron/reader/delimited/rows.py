"""Rows of cells between separators. Workbooks and ARFF are turned into these too."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ...base.errors import refusal
from ...base.findings import Finding
from ...options.reading import Reading
from ...table.cells import cell_at
from ...table.columns import ColumnMaker, as_typed
from ...table.gathering import LabelPlaces, as_codes, kept_places, label_places, marked_by_name
from ...table.table import Column, Table, distinct_names
from ..decoding import Text
from ..job import Found, ReadJob
from .body import Body, read_body
from .layout import Layout, find_layout

Uncomputed = Mapping[int, list[int]]
"""For a column's place, the lines on which it has a formula without a value."""


def read_text(text: Text, job: ReadJob) -> Found:
    layout = find_layout(text, job.name, job.reading, job.expected)
    table = read_rows(text, layout, job)
    if len(table.columns) == 1 and not (job.expected.names or job.reading.separator):
        table = replace(table, notes=(*table.notes, Finding("lone_column")))
    return Found(table, "text", replace(decided(layout), separator=layout.separator))


def decided(layout: Layout) -> Reading:
    header = layout.names is not None
    return Reading(decimal=layout.decimal or ".", header=header, skip=layout.skipped)


def read_rows(
    text: Text,
    layout: Layout,
    job: ReadJob,
    declared: LabelPlaces | None = None,
    uncomputed: Uncomputed | None = None,
) -> Table:
    given = [*(layout.names or []), *[""] * layout.width][: layout.width]
    labels = label_places(given, job.name, job.reading.text, job.expected) | (declared or {})
    kept = kept_places(given, job.name, job.expected)
    body = read_body(text, layout, labels, kept, job.progress)
    text.release()
    if not len(body.lines):
        raise refusal("no_rows", file=job.name)
    if not (columns := _columns(body, layout, given, labels, kept, uncomputed or {}, job)):
        raise refusal("all_missing", file=job.name)
    notes = [*layout.notes, *body.notes]
    if job.expected.names and body.blank_lines:
        notes.append(Finding("blank_lines", lines=body.blank_lines))
    named = bool(layout.names)
    table = Table((*columns.values(),), job.name, named, body.lines, (*notes,), body.vacant_lines)
    return table if layout.only_rows else replace(table, sheet_columns=tuple(columns))


def _columns(
    body: Body,
    layout: Layout,
    given: list[str],
    labels: LabelPlaces,
    kept: set[int],
    uncomputed: Uncomputed,
    job: ReadJob,
) -> dict[int, Column]:
    """Make the columns that are not blank, by their places in a line."""
    decimal_given = bool(job.reading.decimal) and not layout.in_cells
    maker = ColumnMaker(
        body.lines,
        layout.decimal,
        decimal_given,
        job.expected,
        headerless=not layout.names,
        spaced_quotes=layout.spaced_quotes,
    )
    names = distinct_names(given)
    last_named = max((place for place, name in enumerate(given) if name), default=-1)
    set_apart = layout.in_cells  # no stray separator can have put cells beyond the header
    columns: dict[int, Column] = {}
    for place, chunks in enumerate(body.columns):
        job.stop.check()
        name = names[place] if given[place] else f"x{len(columns) + 1}"
        column = maker.column(name, chunks, labels.get(place))
        if place in kept:
            column = replace(column, typed=as_typed(chunks))
        chunks.clear()
        if place in uncomputed and len(lines := np.intersect1d(uncomputed[place], body.lines)):
            column = replace(column, fault=Finding("uncomputed", at=cell_at(int(lines[0]), name)))
        beyond_header = bool(layout.names) and place > last_named
        if not given[place] and column.is_empty:
            set_apart = set_apart or beyond_header
            continue
        if beyond_header and 2 * column.missing >= len(body.lines):
            if not set_apart:
                raise refusal(
                    "too_many_cells", line=int(body.lines[np.isnan(column.values).argmin()])
                )
            column = replace(column, unusable=Finding("is_remark"))
        if layout.names:
            column = marked_by_name(column, given[place], first=not columns)
        columns[place] = as_codes(column) if place in layout.padded else column
    unique = distinct_names(column.name for column in columns.values())
    return {at: replace(columns[at], name=name) for at, name in zip(columns, unique, strict=True)}
