"""Gathers the parsed blocks, and sets aside the rows that are not data."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from ...base.arrays import Indices
from ...base.errors import refusal
from ...base.findings import Finding
from ...options.reading import SPACES
from ...table.cells import MISSING, is_missing
from ...table.columns import Chunk, TextChunk, drop_rows, missing_mask
from ...table.gathering import LabelColumns
from ..decoding import Text
from .blocks import BlockParser
from .layout import Layout
from .separators import split_lines
from .summaries import find_summaries

_ROW, _VACANT, _BLANK = range(3)


@dataclass(frozen=True, eq=False)
class Body:
    columns: list[list[Chunk]]
    lines: Indices
    notes: list[Finding]
    blank_lines: list[int]
    """Those between rows."""
    vacant_lines: tuple[int, ...]
    """See `Table.vacant_lines`."""


def read_body(
    text: Text,
    layout: Layout,
    labels: LabelColumns,
    kept: set[int],
    on_progress: Callable[[float], None],
) -> Body:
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
    suspects = np.concatenate(gaps)
    kinds[suspects] = [
        _line_kind(line, layout) for line in _reread_lines(text, all_lines[suspects])
    ]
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
    kept = all_lines[kinds == _ROW]
    among = all_lines < kept.max(initial=0)
    blank = all_lines[among & (kinds == _BLANK) & (all_lines > kept.min(initial=next_line))]
    vacant = all_lines[among & (kinds == _VACANT)]
    return Body(
        columns, kept, notes, [] if layout.only_rows else blank.tolist(), tuple(vacant.tolist())
    )


def _missing_in_all(chunks: list[Chunk]) -> NDArray[np.bool_]:
    missing = missing_mask(chunks[0])
    for chunk in chunks[1:]:
        if not missing.any():
            break
        missing = missing & missing_mask(chunk)
    return missing


def _reread_lines(text: Text, numbers: Indices) -> Iterator[str]:
    """These lines as written, for what pandas does not tell: an empty cell from an NA."""
    stream, passed = text.open(), 0
    for number in numbers.tolist():
        yield next(islice(stream, number - passed - 1, None), "").replace("\0", "")
        passed = number


def _line_kind(line: str, layout: Layout) -> int:
    """Of a line that has no value. A row of NA is a row; a comment is blank."""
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
