"""Writes files atomically, through a temporary file and a rename."""

import io
import os
import secrets
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TextIO

from ..base.errors import refusal
from ..base.findings import Finding

_temp_files: set[Path] = set()


@contextmanager
def atomic_open(path: Path, encoding: str = "utf-8", errors: str = "replace") -> Iterator[TextIO]:
    with atomic_open_bytes(path) as file:
        text = io.TextIOWrapper(file, encoding, errors, newline="")
        try:
            yield text
        finally:
            text.detach()


@contextmanager
def atomic_open_bytes(path: Path, mode: int = 0o666) -> Iterator[BinaryIO]:
    try:
        if is_stream(path):
            sys.stdout.flush()
            # Opening /dev/stdout afresh would empty the file that the shell sent it to.
            inherited = _descriptor_of(path)
            with open(path if inherited is None else os.dup(inherited), "wb") as file:
                yield file
            return
        require_writable(path)
        real = Path(os.path.realpath(path))
        temp_file = real.with_name(f".{secrets.token_hex(6)}.draft")
        _temp_files.add(temp_file)
        try:
            descriptor = os.open(temp_file, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode)
            with open(descriptor, "wb") as file:
                with suppress(FileNotFoundError):
                    shutil.copymode(real, temp_file)
                yield file
                file.flush()
                os.fsync(descriptor)
            temp_file.replace(real)
        finally:
            temp_file.unlink(missing_ok=True)
            _temp_files.discard(temp_file)
    except OSError as error:
        raise refusal("cannot_write", path=path, why=error.strerror) from None


def remove_temp_files() -> None:
    """Delete the temporary files of unfinished writes, before the process is ended."""
    for temp_file in list(_temp_files):
        with suppress(OSError):
            temp_file.unlink()


def is_stream(path: Path) -> bool:
    """Tell whether a path is a pipe, a device or our own stream, and so is never replaced."""
    special = os.path.exists(path) and not path.is_file() and not path.is_dir()
    return special or _descriptor_of(path) is not None


def _descriptor_of(path: Path) -> int | None:
    numbered = path.parent.name == "fd" and path.name.isdecimal()
    for descriptor in [int(path.name)] if numbered else [1, 2]:
        with suppress(OSError, OverflowError):
            if os.path.samestat(path.stat(), os.fstat(descriptor)):
                return descriptor
    return None


def require_writable(path: Path, *inputs: Path) -> None:
    """Refuse, before any work is done, a path that cannot or must not be written."""
    exists = os.path.exists(path)
    if os.path.isdir(path):
        reason = Finding("is_folder")
    elif not os.path.isdir(path.parent):
        reason = Finding("no_folder", folder=path.parent)
    elif not (is_stream(path) or os.access(path if exists else path.parent, os.W_OK)):
        reason = Finding("no_permission")
    elif os.path.isfile(path) and any(
        os.path.exists(other) and path.samefile(other) for other in inputs
    ):
        reason = Finding("being_read")
    else:
        return
    raise refusal("cannot_write", path=path, why=reason)


def unused_path(path: Path) -> Path:
    """Return this path or, if it exists, the first free one with a number added."""
    candidate, number = path, 1
    while os.path.lexists(candidate):
        number += 1
        candidate = path.with_stem(f"{path.stem}-{number}")
    return candidate
