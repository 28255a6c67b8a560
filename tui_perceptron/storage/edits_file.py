"""A table's unsaved edits, kept in the state folder. These names are the format."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from ..base.errors import InputError
from ..table.sheet import Sheet, SheetColumn
from .state_folder import (
    EDITS_ENDING,
    UnreadableStateError,
    put_aside,
    read_state,
    state_folder,
    state_name,
    write_state,
)


@dataclass(frozen=True)
class Edits:
    sheet: Sheet
    base: str
    """The fingerprint of the file's table when the editing began; empty if there is no file."""


class _ColumnRecord(Struct):
    name: str
    cells: Annotated[tuple[str, ...], Meta(min_length=1)]
    decimal: str
    as_labels: bool


class _EditsRecord(Struct):
    version: Literal[1]
    columns: Annotated[list[_ColumnRecord], Meta(min_length=1)]
    named: bool
    separator: str | None
    base: str


def keep_edits(source: str, edits: Edits | None) -> None:
    """None forgets them."""
    if edits is None:
        with suppress(OSError):
            (state_folder() / _file_name(source)).unlink()
        return
    sheet = edits.sheet
    columns = [_ColumnRecord(it.name, it.cells, it.decimal, it.as_labels) for it in sheet.columns]
    record = _EditsRecord(1, columns, sheet.named, sheet.separator, edits.base)
    write_state(_file_name(source), msgspec.msgpack.encode(record))


def recall_edits(source: str) -> Edits | None:
    if (data := read_state(_file_name(source))) is None:
        return None
    with suppress(msgspec.MsgspecError, UnicodeError, InputError):
        record = msgspec.msgpack.decode(data, type=_EditsRecord)
        if len({len(column.cells) for column in record.columns}) == 1:
            columns = (SheetColumn(*msgspec.structs.astuple(each)) for each in record.columns)
            return Edits(Sheet(tuple(columns), record.named, record.separator), record.base)
    put_aside(_file_name(source))
    raise UnreadableStateError


def _file_name(source: str) -> str:
    return state_name(source, EDITS_ENDING)
