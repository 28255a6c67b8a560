"""Rows of cells between separators. Workbooks and ARFF are turned into these too."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ...base.errors import refusal
from ...base.findings import Finding
from ...options.reading import Reading
from ...table.cells import cell_at
from ...table.columns import ColumnBuilder, raw_cells
from ...table.gathering import (
    LabelColumns,
    as_codes,
    find_label_columns,
    kept_indices,
    mark_by_name,
)
from ...table.table import Column, Table, distinct_names
from ..decoding import Text
from ..job import ReadJob, ReadResult
from .body import Body, read_body
from .layout import Layout, find_layout

Uncomputed = Mapping[int, list[int]]
"""For a column's place, the lines on which it has a formula without a value."""


def read_text(text: Text, job: ReadJob) -> ReadResult:
    layout = find_layout(text, job.name, job.reading, job.expected)
    table = read_rows(text, layout, job)
    if len(table.columns) == 1 and not (job.expected.names or job.reading.separator):
        table = replace(table, notes=(*table.notes, Finding("lone_column")))
    return ReadResult(table, "text", replace(layout_reading(layout), separator=layout.separator))


def layout_reading(layout: Layout) -> Reading:
    header = layout.names is not None
    return Reading(decimal=layout.decimal or ".", header=header, skip=layout.skipped)


def read_rows(
    text: Text,
    layout: Layout,
    job: ReadJob,
    declared: LabelColumns | None = None,
    uncomputed: Uncomputed | None = None,
) -> Table:
    given = [*(layout.names or []), *[""] * layout.width][: layout.width]
    labels = find_label_columns(given, job.name, job.reading.text, job.expected) | (declared or {})
    kept = kept_indices(given, job.name, job.expected)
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
    labels: LabelColumns,
    kept: set[int],
    uncomputed: Uncomputed,
    job: ReadJob,
) -> dict[int, Column]:
    """Make the columns that are not blank, by their places in a line."""
    decimal_given = bool(job.reading.decimal) and not layout.in_cells
    builder = ColumnBuilder(
        body.lines,
        layout.decimal,
        decimal_given,
        job.expected,
        headerless=not layout.names,
        spaced_quotes=layout.spaced_quotes,
    )
    names = distinct_names(given)
    last_named = max((index for index, name in enumerate(given) if name), default=-1)
    set_apart = layout.in_cells  # no stray separator can have put cells beyond the header
    columns: dict[int, Column] = {}
    for index, chunks in enumerate(body.columns):
        job.stop.check()
        name = names[index] if given[index] else f"x{len(columns) + 1}"
        column = builder.build(name, chunks, labels.get(index))
        if index in kept:
            column = replace(column, typed=raw_cells(chunks))
        chunks.clear()
        if index in uncomputed and len(lines := np.intersect1d(uncomputed[index], body.lines)):
            column = replace(column, fault=Finding("uncomputed", at=cell_at(int(lines[0]), name)))
        beyond_header = bool(layout.names) and index > last_named
        if not given[index] and column.is_empty:
            set_apart = set_apart or beyond_header
            continue
        if beyond_header and 2 * column.missing >= len(body.lines):
            if not set_apart:
                raise refusal(
                    "too_many_cells", line=int(body.lines[np.isnan(column.values).argmin()])
                )
            column = replace(column, unusable=Finding("is_remark"))
        if layout.names:
            column = mark_by_name(column, given[index], first=not columns)
        columns[index] = as_codes(column) if index in layout.padded else column
    unique = distinct_names(column.name for column in columns.values())
    return {at: replace(columns[at], name=name) for at, name in zip(columns, unique, strict=True)}
