"""Gathers the parsed blocks, and sets aside the rows that are not data."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from ..network.errors import InputError
from ..network.table import Indices
from ..network.words import line_list
from .blocks import Blocks, too_many_cells
from .cells import is_missing
from .columns import Chunk, Spelled, missing_in, without
from .layout import Layout, Text
from .reading import SPACES
from .separators import Line, split_lines
from .summaries import summary_rows


@dataclass(frozen=True, eq=False)
class Body:
    columns: list[list[Chunk]]
    lines: Indices
    notes: list[str]
    blank_lines: list[int]
    """Those between rows."""


def read_body(
    text: Text, layout: Layout, text_places: set[int], on_progress: Callable[[float], None]
) -> Body:
    blocks = Blocks(text, layout, text_places)
    columns: list[list[Chunk]] = [[] for _ in range(layout.width)]
    lines, gaps, unfinished = [], [], []
    next_line = layout.first_line
    for *chunks, extra in blocks.parsed(on_progress):
        heights = np.ones(len(extra), dtype=np.int64)
        for chunk in chunks:
            if isinstance(chunk, Spelled):
                heights += np.array([*(cell.count("\n") for cell in chunk.texts), 0])[chunk.codes]
        numbers = next_line + np.cumsum(heights) - heights
        next_line += int(heights.sum())
        if not (fitting := missing_in(extra)).all():
            raise too_many_cells(int(numbers[fitting.argmin()]))
        for column, chunk in zip(columns, chunks, strict=True):
            column.append(chunk)
        lines.append(numbers)
        gaps.append(_missing_in_all(chunks))
        unfinished.append(missing_in(chunks[-1]))
    all_lines, notes = np.concatenate(lines), []
    if blocks.comments:
        notes.append(f"Comment lines among the data were skipped: {blocks.comments}.")
    if next_line - layout.first_line > len(all_lines):
        notes.append("A quoted cell runs over several lines; if it should not, check the quotes.")
    blank = _blank_rows(text, layout, all_lines, np.concatenate(gaps))
    if layout.separator == SPACES:
        _require_full_rows(text, layout, all_lines[np.concatenate(unfinished) & ~blank])
    dropped = blank.copy()
    if summaries := summary_rows(columns, blank, layout.decimal):
        dropped[summaries] = True
        where = line_list(all_lines[summaries].tolist())
        notes.append(f"Left out as summing up other rows: {where}.")
    _drop(columns, dropped)
    kept = all_lines[~dropped]
    among_rows = blank & (all_lines < kept.max(initial=0))
    return Body(columns, kept, notes, all_lines[among_rows].tolist())


def _missing_in_all(chunks: list[Chunk]) -> NDArray[np.bool_]:
    missing = missing_in(chunks[0])
    for chunk in chunks[1:]:
        if not missing.any():
            break
        missing = missing & missing_in(chunk)
    return missing


def _look_again(text: Text, layout: Layout, numbers: Indices) -> Iterator[Line | None]:
    """These lines as written, for what pandas does not tell: an empty cell from an NA."""
    stream, passed = text.open(), 0
    for number in numbers.tolist():
        line = next(islice(stream, number - passed - 1, None), "").replace("\0", "")
        passed = number
        if line.strip() == '""':  # how pandas writes a gap in a lone column
            line = "NA"
        yield next(iter(split_lines([line], number, layout.separator, layout.quote)), None)


def _blank_rows(
    text: Text, layout: Layout, lines: Indices, all_missing: NDArray[np.bool_]
) -> NDArray[np.bool_]:
    """A row of NA is a row, and gets its own empty answer; a blank or a comment is none."""
    blank = all_missing.copy()
    blank[all_missing] = [
        line is None or not is_missing(line.filled[0])
        for line in _look_again(text, layout, lines[all_missing])
    ]
    return blank


def _require_full_rows(text: Text, layout: Layout, suspects: Indices) -> None:
    for line in _look_again(text, layout, suspects):
        if line and len(line.cells) < layout.width:
            raise InputError(
                f"Line {line.first} has {len(line.cells)} of {layout.width} cells, and spaces do"
                " not show which is missing. Write ? in its place."
            )


def _drop(columns: list[list[Chunk]], dropped: NDArray[np.bool_]) -> None:
    start = 0
    for place, size in enumerate([len(chunk) for chunk in columns[0]]):
        if (part := dropped[start : start + size]).any():
            for chunks in columns:
                chunks[place] = without(chunks[place], part)
        start += size
