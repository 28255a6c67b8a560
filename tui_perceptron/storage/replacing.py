"""Tells this program's own outputs, which a rerun may replace, from the user's other files."""

import codecs
import hashlib
import os
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ..base.errors import InputError, refusal
from ..base.findings import Finding
from .atomic import is_stream
from .state_folder import oldest_first, read_state, remove_state, state_folder, write_state

HEAD_BYTES = 8_000_000  # holds the longest header: that of the steps of 20,000 inputs
MAX_RECEIPTS = 1_000


@dataclass(frozen=True)
class FileKind:
    name: Finding | str
    matches: Callable[[str], object]
    """This tells whether a file that begins with the given text is of this kind."""


def csv_kind(name: str, pattern: str) -> FileKind:
    """Recognise a CSV export by its header. A spreadsheet's re-save changes the line ending."""
    return FileKind(name, re.compile(f"(?:{pattern})\n").match)


def is_nonempty_file(path: Path) -> bool:
    return os.path.isfile(path) and not is_stream(path) and os.path.getsize(path) > 0


def is_of_kind(path: Path, kind: FileKind) -> bool:
    try:
        with path.open("rb") as file:
            head = file.read(HEAD_BYTES)
    except OSError:
        return False
    return bool(kind.matches(head.removeprefix(codecs.BOM_UTF8).decode(errors="replace")))


def require_replaceable(path: Path, kind: FileKind) -> None:
    if is_nonempty_file(path) and not is_of_kind(path, kind):
        raise refusal("other_kind", path=path, kind=kind.name)


def write_receipt(path: Path) -> None:
    """Record the checksum of an output whose text could pass for a user's own table."""
    if is_nonempty_file(path):
        with suppress(InputError, OSError):  # then replacing it needs --force
            write_state(_receipt_name(path), _digest(path))
            remove_state(oldest_first(state_folder().glob("receipts/*"))[:-MAX_RECEIPTS])


def has_receipt(path: Path) -> bool:
    """Tell whether this file is still just as this program wrote it."""
    with suppress(OSError):
        return is_nonempty_file(path) and read_state(_receipt_name(path)) == _digest(path)
    return False


def _receipt_name(path: Path) -> str:
    return f"receipts/{hashlib.sha256(os.fsencode(os.path.realpath(path))).hexdigest()[:24]}"


def _digest(path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()
