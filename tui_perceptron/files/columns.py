"""Gathers one column, chunk by chunk, and decides at the end whether it is numbers or text."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..network.table import Column, Floats, Indices, text_column
from ..network.words import in_full, listed
from .cells import currencies, either_way, is_date_or_time, is_missing, readings, split_unit
from .reading import DECIMALS, name_of

_NEITHER = (math.nan, math.nan)


@dataclass(frozen=True, eq=False)
class Spelled:
    """A chunk that pandas could not read as plain numbers: its distinct cells, and where they are.

    The arrays have an entry for each distinct cell and a last one, for code -1, that is missing.
    """

    codes: NDArray[np.int32]
    texts: Sequence[str]
    point: Floats
    comma: Floats
    words: NDArray[np.bool_]

    def __len__(self) -> int:
        return len(self.codes)

    def numbers(self, mark: str | None) -> tuple[Floats, NDArray[np.bool_]]:
        """Each distinct cell's value under this decimal mark, and which needed the other mark."""
        first, second = (self.comma, self.point) if mark == "," else (self.point, self.comma)
        other_mark = np.isnan(first) & ~np.isnan(second)
        return np.where(other_mark, second, first), other_mark


Chunk = NDArray[np.floating[Any]] | Spelled


def plain(columns: Floats) -> list[Chunk]:
    """In half the memory where nothing is lost: whole numbers take least room in a file."""
    with np.errstate(over="ignore"):
        small = columns.astype(np.float32)
    lossless = ((small == columns) | np.isnan(columns)).all(axis=1)
    # Copies, so that each column's share of the block is freed when that column is made.
    return [(small if fits else columns)[place].copy() for place, fits in enumerate(lossless)]


def spelled(codes: NDArray[Any], texts: Sequence[str]) -> Spelled:
    found = [readings(text) for text in texts]
    point, comma = np.array([*(pair or _NEITHER for pair in found), _NEITHER]).T
    words = [not pair and not is_missing(text) for pair, text in zip(found, texts, strict=True)]
    return Spelled(codes.astype(np.int32), texts, point, comma, np.array([*words, False]))


def missing_in(chunk: Chunk) -> NDArray[np.bool_]:
    if isinstance(chunk, Spelled):
        return np.asarray(
            (np.isnan(chunk.point) & np.isnan(chunk.comma) & ~chunk.words)[chunk.codes]
        )
    return np.isnan(chunk)


def without(chunk: Chunk, dropped: NDArray[np.bool_]) -> Chunk:
    if not isinstance(chunk, Spelled):
        return chunk[~dropped]
    used, codes = np.unique(chunk.codes[~dropped], return_inverse=True)
    return spelled(codes, ["" if code < 0 else chunk.texts[code] for code in used])


@dataclass(frozen=True, eq=False)
class ColumnMaker:
    lines: Indices
    decimal: str | None
    """The file's mark, if known."""
    decimal_given: bool

    def column(self, name: str, chunks: list[Chunk], as_text: bool) -> Column:
        if as_text:
            return _text(name, chunks)
        if not _mostly_words(chunks):
            return self._numbers(name, chunks)
        if (found := _without_unit(chunks)) is None:
            return _text(name, chunks)
        bare, unit = found
        return replace(self._numbers(name, bare), unit=unit)

    def _numbers(self, name: str, chunks: list[Chunk]) -> Column:
        dressed = [chunk for chunk in chunks if isinstance(chunk, Spelled)]
        mark = self._mark(dressed)
        parts, fault, start = [], "", 0
        for chunk in chunks:
            values, bad = self._values(chunk, mark)
            if bad.any():
                row = int(bad.argmax())
                cell = chunk.texts[chunk.codes[row]] if isinstance(chunk, Spelled) else "inf"
                fault = fault or self._fault(int(self.lines[start + row]), name, cell)
                values = np.where(bad, np.nan, values)
            parts.append(values)
            start += len(chunk)
        signs = sorted(currencies(cell for chunk in dressed for cell in chunk.texts))
        if len(signs) > 1 and not fault:
            fault = (
                f"Column {name} mixes {listed(signs)}. Convert it to one currency, or ignore it."
            )
        values = parts[0] if len(parts) == 1 else np.concatenate(parts)
        return Column(name, values, fault=fault, unit="".join(signs))

    def _mark(self, chunks: list[Spelled]) -> str | None:
        """The column's own mark if its cells show one, as in a sheet that several people filled."""
        points = any(np.any(np.isnan(each.comma) & ~np.isnan(each.point)) for each in chunks)
        commas = any(np.any(np.isnan(each.point) & ~np.isnan(each.comma)) for each in chunks)
        if self.decimal_given or not (points or commas):
            return self.decimal
        return None if points and commas else "." if points else ","

    def _values(self, chunk: Chunk, mark: str | None) -> tuple[NDArray[Any], NDArray[np.bool_]]:
        """A chunk's numbers, and the cells that cannot be trusted as numbers."""
        if not isinstance(chunk, Spelled):
            return chunk, np.isinf(chunk)
        values, other_mark = chunk.numbers(mark)
        bad = chunk.words | np.isinf(values) | (other_mark & self.decimal_given)
        if mark is None:
            bad |= (chunk.point < chunk.comma) | (chunk.point > chunk.comma)
        return values[chunk.codes], bad[chunk.codes]

    def _fault(self, line: int, name: str, cell: str) -> str:
        where = f"Line {line}, column {name}:"
        values = readings(cell)
        if values is None:
            other = (
                "--header if it is a name" if line == self.lines[0] else "--text if it is labels"
            )
            return (
                f"{where} {cell.strip()[:30]!r} is not a number. Correct or empty it, --ignore"
                f" the column, or give {other}."
            )
        if any(map(math.isinf, values)):
            return f"{where} an infinity cannot be learnt from. Correct or empty the cell."
        if self.decimal_given:
            return (
                f"{where} {cell.strip()} does not fit --decimal {name_of(self.decimal, DECIMALS)}."
            )
        return either_way(line, name, cell)


def _mostly_words(chunks: list[Chunk]) -> bool:
    words = sum(int(each.words[each.codes].sum()) for each in chunks if isinstance(each, Spelled))
    return words > 0 and 2 * words > sum(int((~missing_in(chunk)).sum()) for chunk in chunks)


def _without_unit(chunks: list[Chunk]) -> tuple[list[Chunk], str] | None:
    """Bare numbers and their unit, if every word is a number with one and the same unit."""
    units = set()
    bare: list[Chunk] = []
    for chunk in chunks:
        if not isinstance(chunk, Spelled):
            bare.append(chunk)
            continue
        texts = list(chunk.texts)
        for place in np.flatnonzero(chunk.words):
            if (parts := split_unit(texts[place])) is None:
                return None
            texts[place] = parts[0]
            units.add(parts[1])
        bare.append(spelled(chunk.codes, texts))
    return (bare, units.pop()) if len(units) == 1 else None


def _text(name: str, chunks: list[Chunk]) -> Column:
    texts: list[str | None] = []
    codes = []
    places: NDArray[Any]
    for chunk in chunks:
        if isinstance(chunk, Spelled):
            places, found = (
                chunk.codes,
                [None if is_missing(cell) else cell for cell in chunk.texts],
            )
        else:
            distinct, places = np.unique(chunk, return_inverse=True)
            found = [None if np.isnan(value) else in_full(value) for value in distinct]
        codes.append(np.where(places < 0, -1, places + len(texts)))
        texts += found
    column = text_column(name, np.concatenate(codes), texts)
    some = (column.labels or ())[:200]
    dates = 2 * sum(map(is_date_or_time, some)) > len(some)
    return replace(column, unusable="holds dates or times") if dates else column
