"""Reads delimited rows into a table. Workbooks and ARFF are turned into such rows too."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from ...base.arrays import Indices
from ...base.errors import refusal
from ...base.findings import Finding
from ...options.reading import SPACES, Reading
from ...table.cells import MISSING, cell_at, is_missing
from ...table.columns import Chunk, ColumnBuilder, TextChunk, drop_rows, missing_mask, raw_cells
from ...table.schema import LabelColumns, as_codes, kept_indices, label_columns, mark_by_name
from ...table.table import Column, Table, distinct_names
from ..job import ReadJob, ReadResult, Text
from .blocks import BlockParser
from .layout import Layout, find_layout
from .separators import split_lines
from .summaries import find_summaries

Uncomputed = Mapping[int, list[int]]
"""A mapping from a column's index to the lines on which it has a formula without a value."""
_ROW, _VACANT, _BLANK = range(3)


@dataclass(frozen=True, eq=False)
class _Body:
    columns: list[list[Chunk]]
    lines: Indices
    notes: list[Finding]
    blank_lines: list[int]
    """The blank lines between rows."""
    vacant_lines: tuple[int, ...]
    """The lines of empty rows and subtotals, as in `Table.vacant_lines`."""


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
    labels = label_columns(given, job.name, job.reading.text, job.expected) | (declared or {})
    kept = kept_indices(given, job.name, job.expected)
    body = _read_body(text, layout, labels, kept, job.progress)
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
    body: _Body,
    layout: Layout,
    given: list[str],
    labels: LabelColumns,
    kept: set[int],
    uncomputed: Uncomputed,
    job: ReadJob,
) -> dict[int, Column]:
    """Make the columns that are not blank, by their indices in a line."""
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
                line = int(body.lines[np.isnan(column.values).argmin()])
                raise refusal("too_many_cells", line=line)
            column = replace(column, unusable=Finding("is_remark"))
        if layout.names:
            column = mark_by_name(column, given[index], first=not columns)
        columns[index] = as_codes(column) if index in layout.padded else column
    unique = distinct_names(column.name for column in columns.values())
    return {at: replace(columns[at], name=name) for at, name in zip(columns, unique, strict=True)}


def _read_body(
    text: Text,
    layout: Layout,
    labels: LabelColumns,
    kept: set[int],
    on_progress: Callable[[float], None],
) -> _Body:
    parser = BlockParser(text, layout, dict.fromkeys(kept, frozenset(MISSING)) | labels)
    columns: list[list[Chunk]] = [[] for _ in range(layout.width)]
    lines, gaps, unfinished = [], [], []
    next_line = layout.first_line
    for *chunks, extra in parser.parse(on_progress):
        heights = np.ones(len(extra), dtype=np.int64)
        for chunk in chunks:
            if isinstance(chunk, TextChunk):
                heights += np.array([*(cell.count("\n") for cell in chunk.texts), 0])[chunk.codes]
        numbers = next_line + np.cumsum(heights) - heights
        next_line += int(heights.sum())
        if not (fitting := missing_mask(extra)).all():
            raise refusal("too_many_cells", line=int(numbers[fitting.argmin()]))
        for column, chunk in zip(columns, chunks, strict=True):
            column.append(chunk)
        lines.append(numbers)
        gaps.append(_missing_in_all(chunks))
        unfinished.append(missing_mask(chunks[-1]))
    all_lines, notes = np.concatenate(lines), []
    if parser.comments:
        notes.append(Finding("comments", count=parser.comments))
    if next_line - layout.first_line > len(all_lines):
        notes.append(Finding("tall_cell"))
    kinds = np.full(len(all_lines), _ROW)
    empty = np.concatenate(gaps)
    kinds[empty] = [_line_kind(line, layout) for line in _reread_lines(text, all_lines[empty])]
    if layout.separator == SPACES:
        _require_full_rows(text, layout, all_lines[np.concatenate(unfinished) & (kinds == _ROW)])
    if not layout.only_rows:
        summaries, doubtful = find_summaries(columns, kinds != _ROW, layout.decimal, labels)
        kinds[summaries] = _VACANT
        if summaries:
            notes.append(Finding("summaries", lines=all_lines[summaries].tolist()))
        if doubtful:
            notes.append(Finding("doubtful_totals", lines=all_lines[doubtful].tolist()))
    _drop(columns, kinds != _ROW)
    row_lines = all_lines[kinds == _ROW]
    among = all_lines < row_lines.max(initial=0)
    blank = all_lines[among & (kinds == _BLANK) & (all_lines > row_lines.min(initial=next_line))]
    vacant = all_lines[among & (kinds == _VACANT)]
    blank_lines = [] if layout.only_rows else blank.tolist()
    return _Body(columns, row_lines, notes, blank_lines, tuple(vacant.tolist()))


def _missing_in_all(chunks: list[Chunk]) -> NDArray[np.bool_]:
    missing = missing_mask(chunks[0])
    for chunk in chunks[1:]:
        if not missing.any():
            break
        missing = missing & missing_mask(chunk)
    return missing


def _reread_lines(text: Text, numbers: Indices) -> Iterator[str]:
    """Yield these lines as written, since pandas does not tell an empty cell from an NA."""
    stream, passed = text.open(), 0
    for number in numbers.tolist():
        yield next(islice(stream, number - passed - 1, None), "").replace("\0", "")
        passed = number


def _line_kind(line: str, layout: Layout) -> int:
    """Classify a line that has no value. A row of NA is a row, and a comment is blank."""
    if line.strip() == '""' or (layout.only_rows and line.strip()):  # pandas' gap in a lone column
        return _ROW
    if line.strip(f'{layout.separator}" \t\n'):
        filled = [cell for each in split_lines([line], 1, layout.separator) for cell in each.filled]
        return _ROW if filled and is_missing(filled[0]) else _BLANK
    has_cells = layout.width == 1 or (layout.separator != SPACES and layout.separator in line)
    return _VACANT if has_cells and not layout.only_rows else _BLANK


def _require_full_rows(text: Text, layout: Layout, suspects: Indices) -> None:
    for number, line in zip(suspects.tolist(), _reread_lines(text, suspects), strict=True):
        cells = sum(len(each.cells) for each in split_lines([line], number, SPACES))
        if 0 < cells < layout.width:
            raise refusal("short_row", line=number, cells=cells, needed=layout.width)


def _drop(columns: list[list[Chunk]], dropped: NDArray[np.bool_]) -> None:
    start = 0
    for index, size in enumerate([len(chunk) for chunk in columns[0]]):
        if (part := dropped[start : start + size]).any():
            for chunks in columns:
                chunks[index] = drop_rows(chunks[index], part)
        start += size
