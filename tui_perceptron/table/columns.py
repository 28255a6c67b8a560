"""Builds one column from its chunks, and decides at the end whether it is numbers or text."""

import math
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import chain, compress, islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..base.arrays import Floats, Indices
from ..base.findings import Finding
from ..base.numbers import format_exact
from ..base.text import tidy
from .cells import (
    GAP_MARKS,
    Notation,
    ambiguous_number,
    cell_at,
    currencies,
    is_date_or_time,
    is_measurement,
    is_missing,
    is_stata_missing,
    parse_number,
    replacements_for,
    split_unit,
)
from .labels import text_column
from .table import DATES, Column, Expectation

MAX_CODES = 12  # more different numbers than this before one letter are amounts
MAX_UNITS = 5  # with more, what follows the numbers is part of a name
COMMON_WORD_FRACTION = 0.05  # of a column's cells
_NOT_A_NUMBER = (math.nan, math.nan)


@dataclass(frozen=True, eq=False)
class TextChunk:
    """A chunk that is not plain numbers, factorised into its distinct cells and their codes.

    The arrays have an entry for each distinct cell and a last one, for code -1, that is missing.
    """

    codes: NDArray[np.int32]
    texts: Sequence[str]
    point: Floats
    comma: Floats
    words: NDArray[np.bool_]

    def __len__(self) -> int:
        return len(self.codes)

    @property
    def are_numbers(self) -> NDArray[np.bool_]:
        return np.asarray(~(np.isnan(self.point) & np.isnan(self.comma)))

    @property
    def are_gaps(self) -> NDArray[np.bool_]:
        return ~(self.are_numbers | self.words)

    def numbers(self, mark: str | None) -> tuple[Floats, NDArray[np.bool_]]:
        """Return each distinct cell's value under this mark, and which needed the other mark."""
        first, second = (self.comma, self.point) if mark == "," else (self.point, self.comma)
        other_mark = np.isnan(first) & ~np.isnan(second)
        return np.where(other_mark, second, first), other_mark


Chunk = NDArray[np.floating[Any]] | TextChunk


def downcast(columns: Floats) -> list[Chunk]:
    """Return each column as a chunk, in float32 where that is exact, as for most whole numbers."""
    with np.errstate(over="ignore"):
        small = columns.astype(np.float32)
    lossless = ((small == columns) | np.isnan(columns)).all(axis=1)
    # Copies, so that each column's share of the block is freed when that column is made.
    return [(small if fits else columns)[index].copy() for index, fits in enumerate(lossless)]


def parse_cells(codes: NDArray[Any], texts: Sequence[str]) -> TextChunk:
    found = [parse_number(text) for text in texts]
    point, comma = np.array([*(pair or _NOT_A_NUMBER for pair in found), _NOT_A_NUMBER]).T
    words = [
        not (pair or is_missing(text) or is_stata_missing(text))
        for pair, text in zip(found, texts, strict=True)
    ]
    return TextChunk(codes.astype(np.int32), texts, point, comma, np.array([*words, False]))


def text_chunks(chunks: list[Chunk]) -> list[TextChunk]:
    return [chunk for chunk in chunks if isinstance(chunk, TextChunk)]


def raw_cells(chunks: list[Chunk]) -> NDArray[np.object_]:
    def cells(chunk: Chunk) -> NDArray[np.object_]:
        if isinstance(chunk, TextChunk):
            return np.array([*chunk.texts, ""], dtype=object)[chunk.codes]
        return np.array(["" if np.isnan(value) else format_exact(value) for value in chunk], object)

    return np.concatenate(list(map(cells, chunks)))


def missing_mask(chunk: Chunk) -> NDArray[np.bool_]:
    return chunk.are_gaps[chunk.codes] if isinstance(chunk, TextChunk) else np.isnan(chunk)


def drop_rows(chunk: Chunk, dropped: NDArray[np.bool_]) -> Chunk:
    if not isinstance(chunk, TextChunk):
        return chunk[~dropped]
    used, codes = np.unique(chunk.codes[~dropped], return_inverse=True)
    return parse_cells(codes, ["" if code < 0 else chunk.texts[code] for code in used])


@dataclass(frozen=True, eq=False)
class ColumnBuilder:
    lines: Indices
    decimal: str | None
    """The file's decimal mark, if it is known."""
    decimal_given: bool
    expected: Expectation
    in_file: bool = True
    """Whether `lines` are a file's, and do not merely count the rows."""
    headerless: bool = False
    """Whether the first row may be a header after all."""
    spaced_quotes: bool = False
    """Whether quoted cells follow a space, where other programs take the quotes for text."""

    def build(self, name: str, chunks: list[Chunk], labels: frozenset[str] | None) -> Column:
        """Build a column of numbers or of text. With `labels`, it is text whatever it holds."""
        if labels is not None:
            return self.build_text(name, chunks, labels)
        if not _is_mostly_words(chunks):
            numbers = self._numbers(name, chunks)
            return self._resolve_words(numbers, chunks) if numbers.fault else numbers
        if (found := _strip_unit(chunks, self.expected.units)) is None:
            return self.build_text(name, chunks, None)
        bare, units = found
        numbers = self._numbers(name, bare)
        unit = units[0]
        if (fault := numbers.fault) and (other := split_unit(fault.facts.get("cell", ""))):
            fault = Finding("mixed_units", at=fault.facts["at"], unit=other[1], usual=unit)
        units.sort(key=len, reverse=True)
        notation = Notation(
            (*((each, "") for each in units), (" ", ""), *numbers.notation.replacements),
            (*((each, None) for each in units), *numbers.notation.spellings),
        )
        return replace(numbers, unit=unit, fault=fault, notation=notation)

    def build_text(self, name: str, chunks: list[Chunk], labels: frozenset[str] | None) -> Column:
        """Build a column of text. With `labels`, spellings stay apart and those are never gaps."""
        texts: list[str | None] = []
        codes = []
        local_codes: NDArray[Any]
        for chunk in chunks:
            if isinstance(chunk, TextChunk):
                local_codes = chunk.codes
                found = [
                    None if is_missing(cell) and tidy(cell) not in (labels or ()) else cell
                    for cell in chunk.texts
                ]
            else:
                distinct, local_codes = np.unique(chunk, return_inverse=True)
                found = [None if np.isnan(value) else format_exact(value) for value in distinct]
            codes.append(np.where(local_codes < 0, -1, local_codes + len(texts)))
            texts += found
        merging = labels is None and not self.expected.names  # a model has its own spellings
        column = text_column(name, np.concatenate(codes), texts, merging)
        spellings = (*column.notation.spellings, *_unusual_gaps(chunks, labels or ()))
        if self.spaced_quotes:
            spellings += tuple((f'"{label}"', label) for label in column.labels or ())
        column = replace(column, notation=Notation(spellings=spellings))
        first_labels = (column.labels or ())[:200]
        dates = 2 * sum(map(is_date_or_time, first_labels)) > len(first_labels)
        # Dates that were asked for as labels are not read as dates.
        is_category = labels is not None and bool(dates or column.dates)
        return replace(column, unusable=DATES if dates else None, is_category=is_category)

    def _resolve_words(self, numbers: Column, chunks: list[Chunk]) -> Column:
        """Retype whole numbers whose words are too common to be slips: ticket codes, or "3+"."""
        words = _word_counts(chunks)
        rare = words.total() < max(COMMON_WORD_FRACTION * len(numbers.values), 3)
        if rare or self.expected.names or np.any(numbers.values % 1 > 0):
            return numbers
        if len(words) > MAX_CODES and not any(map(is_measurement, words)):
            return replace(numbers, unusable=Finding("is_codes"))
        few = are_few_codes(numbers.values) and min(words.values()) >= 3
        return self.build_text(numbers.name, chunks, None) if few else numbers

    def _numbers(self, name: str, chunks: list[Chunk]) -> Column:
        textual = text_chunks(chunks)
        mark = self._decimal_mark(textual)
        parts, fault, start = [], None, 0
        for chunk in chunks:
            values, bad = self._values(chunk, mark)
            if bad.any() and not fault:
                row = int(bad.argmax())
                cell = chunk.texts[chunk.codes[row]] if isinstance(chunk, TextChunk) else "inf"
                fault = self._fault(int(self.lines[start + row]), name, cell)
            parts.append(np.where(bad, np.nan, values) if fault else values)
            start += len(chunk)
        signs = sorted(currencies(cell for chunk in textual for cell in chunk.texts))
        if len(signs) > 1 and not fault:
            fault = Finding("mixed_currencies", column=name, signs=signs)
        values = parts[0] if len(parts) == 1 else np.concatenate(parts)
        numbers = [cell for chunk in textual for cell in compress(chunk.texts, chunk.are_numbers)]
        notation = Notation(replacements_for(numbers, mark), _unusual_gaps(chunks, ()))
        return Column(name, values, fault=fault, unit="".join(signs), notation=notation)

    def _decimal_mark(self, chunks: list[TextChunk]) -> str | None:
        """Return the column's own mark if it shows one, as where several people filled a sheet."""
        points = any(np.any(np.isnan(each.comma) & ~np.isnan(each.point)) for each in chunks)
        commas = any(np.any(np.isnan(each.point) & ~np.isnan(each.comma)) for each in chunks)
        if self.decimal_given or not (points or commas):
            return self.decimal
        return None if points and commas else "." if points else ","

    def _values(self, chunk: Chunk, mark: str | None) -> tuple[NDArray[Any], NDArray[np.bool_]]:
        """Return a chunk's numbers, and the cells that cannot be trusted as numbers."""
        if not isinstance(chunk, TextChunk):
            return chunk, np.isinf(chunk)
        values, other_mark = chunk.numbers(mark)
        bad = chunk.words | np.isinf(values) | (other_mark & self.decimal_given)
        if mark is None:
            bad |= (chunk.point < chunk.comma) | (chunk.point > chunk.comma)
        return values[chunk.codes], bad[chunk.codes]

    def _fault(self, line: int, name: str, cell: str) -> Finding:
        at, values = cell_at(line, name, self.in_file), parse_number(cell)
        if values is None:
            first = self.headerless and line == self.lines[0]
            return Finding("stray_word", at=at, cell=cell.strip()[:30], may_be_header=first)
        if any(map(math.isinf, values)):
            return Finding("infinity", at=at)
        if self.decimal_given:
            return Finding("other_mark", at=at, cell=cell.strip(), comma=self.decimal == ",")
        return ambiguous_number(at, cell)


def are_few_codes(values: NDArray[Any]) -> bool:
    """Tell whether the values are a few whole numbers, repeated many times."""
    distinct = np.unique(values[~np.isnan(values)])
    return 0 < len(distinct) <= min(MAX_CODES, len(values) / 5) and not np.any(distinct % 1)


def _unusual_gaps(chunks: list[Chunk], labels: Collection[str]) -> tuple[tuple[str, None], ...]:
    """List the gaps, such as #REF!, that are not written as one of the usual marks."""
    gaps = (compress(chunk.texts, chunk.are_gaps) for chunk in text_chunks(chunks))
    cells = (cell.strip(" ") for cell in chain.from_iterable(gaps))
    unusual = (cell for cell in cells if cell.lower() not in GAP_MARKS and cell not in labels)
    return tuple(dict.fromkeys(unusual).items())


def _is_mostly_words(chunks: list[Chunk]) -> bool:
    if not (textual := text_chunks(chunks)):
        return False
    words = sum(int(chunk.words[chunk.codes].sum()) for chunk in textual)
    filled = sum(int((~missing_mask(chunk)).sum()) for chunk in chunks)
    if not filled:  # nothing but .c and .h
        return any(is_stata_missing(text) for chunk in textual for text in chunk.texts)
    return 2 * words > filled and not _is_one_word_among_fractions(textual)


def _is_one_word_among_fractions(chunks: list[TextChunk]) -> bool:
    """Tell whether one word, as "-" or "ND", stands for a gap or a zero, however common it is."""
    words = {text.strip() for chunk in chunks for text in compress(chunk.texts, chunk.words)}
    if len(words) > 1:
        return False
    numbers = np.unique(np.concatenate([np.fmin(chunk.point, chunk.comma) for chunk in chunks]))
    numbers = numbers[np.isfinite(numbers)]
    return len(numbers) > MAX_CODES or (len(numbers) > 2 and bool(np.any(numbers % 1)))


def _word_counts(chunks: list[Chunk]) -> Counter[str]:
    words: Counter[str] = Counter()
    for chunk in text_chunks(chunks):
        codes, counts = np.unique(chunk.codes[chunk.words[chunk.codes]], return_counts=True)
        words.update(dict(zip((chunk.texts[code] for code in codes), counts.tolist(), strict=True)))
    return words


def _strip_unit(chunks: list[Chunk], known: frozenset[str]) -> tuple[list[Chunk], list[str]] | None:
    """Return the bare numbers and the spellings of their unit, the commonest first.

    The unit alone is a gap. Any other word stays, to be refused as in a column of plain numbers.
    """
    word_cells = (cell for it in text_chunks(chunks) for cell in compress(it.texts, it.words))
    if not any(map(split_unit, islice(word_cells, 200))):  # the usual case, and quick to tell
        return None
    words = _word_counts(chunks)
    parts = {cell: pair for cell in words if (pair := split_unit(cell))}
    rows_by_unit: Counter[str] = Counter()
    for cell, (_, its_unit) in parts.items():
        rows_by_unit[its_unit] += words[cell]
    if not rows_by_unit:
        return None
    unit, *others = (each for each, _ in rows_by_unit.most_common())
    are_amounts = unit in known or (len(parts) > MAX_CODES and not any(map(str.isdecimal, unit)))
    singular = unit.removesuffix("s")
    plurals = [other for other in others if len(other) > 2 and other.removesuffix("s") == singular]
    units = [unit, *plurals * are_amounts]
    bare = {cell: number for cell, (number, its_unit) in parts.items() if its_unit in units}
    is_measured = any(map(is_measurement, bare))
    bare |= {cell: "" for cell in words if cell.strip() in units}
    if stray_fraction := 1 - sum(words[cell] for cell in bare) / words.total():
        mostly_units = 2 * rows_by_unit.total() > words.total()
        has_units = is_measured and len(others) < MAX_UNITS and mostly_units
        if not (are_amounts and (has_units or stray_fraction < COMMON_WORD_FRACTION)):
            return None
    elif not (are_amounts or is_measured):
        return None
    return [
        parse_cells(it.codes, [bare.get(cell, cell) for cell in it.texts])
        if isinstance(it, TextChunk)
        else it
        for it in chunks
    ], units
