"""A table's unsaved edits, kept in the state folder. The records' fields are the file format.

A file is named by its content, so that two copies of the app cannot write over each other's.
"""

import hashlib
import os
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
    edits_files,
    quarantine,
    read_state,
    remove_state,
    state_folder,
    state_name,
    write_state,
)


@dataclass(frozen=True)
class Edits:
    sheet: Sheet
    base: str
    """This is the fingerprint of the file's table when editing began, or empty with no file."""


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


def store_edits(source: str, edits: Edits | None, replaced: Edits | None = None) -> None:
    """Write these edits, if any, and then delete those that they replace."""
    if edits:
        data = _encode(edits)
        write_state(_file_name(source, data), data)
    if replaced and replaced != edits:
        remove_state([state_folder() / _file_name(source, _encode(replaced))])


def is_stored(source: str, edits: Edits) -> bool:
    return os.path.isfile(state_folder() / _file_name(source, _encode(edits)))


def load_edits(source: str) -> Edits | None:
    """Return a table's newest unsaved edits, if it has any."""
    paths = edits_files(source)
    if not paths or (data := read_state(paths[-1].name)) is None:
        return None
    with suppress(msgspec.MsgspecError, UnicodeError, InputError):
        record = msgspec.msgpack.decode(data, type=_EditsRecord)
        if len({len(column.cells) for column in record.columns}) == 1:
            columns = (SheetColumn(*msgspec.structs.astuple(each)) for each in record.columns)
            edits = Edits(Sheet(tuple(columns), record.named, record.separator), record.base)
            with suppress(OSError):  # earlier releases named it by the table alone
                paths[-1].replace(state_folder() / _file_name(source, _encode(edits)))
            return edits
    quarantine(paths[-1].name)
    raise UnreadableStateError


def _encode(edits: Edits) -> bytes:
    sheet = edits.sheet
    columns = [_ColumnRecord(it.name, it.cells, it.decimal, it.as_labels) for it in sheet.columns]
    record = _EditsRecord(1, columns, sheet.named, sheet.separator, edits.base)
    return msgspec.msgpack.encode(record)


def _file_name(source: str, data: bytes) -> str:
    return state_name(source, f"-{hashlib.sha256(data).hexdigest()[:16]}{EDITS_ENDING}")
