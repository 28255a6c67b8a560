"""Writes a file whole or not at all."""

import io
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TextIO

from ..network.errors import InputError


@contextmanager
def writing(path: Path, encoding: str = "utf-8") -> Iterator[TextIO]:
    with writing_bytes(path) as file:
        text = io.TextIOWrapper(file, encoding, errors="replace", newline="")
        yield text
        text.detach()


@contextmanager
def writing_bytes(path: Path, mode: int = 0o666) -> Iterator[BinaryIO]:
    try:
        if is_stream(path):
            with path.open("wb") as file:
                yield file
            return
        require_writable(path)
        real = Path(os.path.realpath(path))
        draft = real.with_name(f".{secrets.token_hex(6)}.draft")
        descriptor = os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode)
        try:
            with open(descriptor, "wb") as file:
                with suppress(FileNotFoundError):
                    shutil.copymode(real, draft)
                yield file
                file.flush()
                os.fsync(descriptor)
            draft.replace(real)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None


def is_stream(path: Path) -> bool:
    """Whether it is a pipe or a device, which is written to and never replaced."""
    return path.exists() and not path.is_file() and not path.is_dir()


def require_writable(path: Path, *precious: Path) -> None:
    """Refuse, before any work is done, a path that cannot or must not be written."""
    exists = os.path.exists(path)
    if os.path.isdir(path):
        reason = "it is a folder; add a file name"
    elif not os.path.isdir(path.parent):
        reason = f"there is no folder {path.parent}"
    elif not os.access(path if exists else path.parent, os.W_OK):
        reason = "there is no permission to write there"
    elif os.path.isfile(path) and any(
        os.path.exists(other) and path.samefile(other) for other in precious
    ):
        reason = "that file is being read; choose another name"
    else:
        return
    raise InputError(f"Cannot write {path}: {reason}.")


def unused_path(path: Path) -> Path:
    """This path, or the first like it that no file has."""
    candidate, number = path, 1
    while os.path.lexists(candidate):
        number += 1
        candidate = path.with_stem(f"{path.stem}-{number}")
    return candidate
