"""The bytes behind a path, an example's name or "-"."""

import io
import os
import sys
from pathlib import Path
from typing import IO

from ..base.errors import refusal
from ..base.stop import Stop
from ..options.examples import EXAMPLES, UNTITLED, find_example

MAX_BYTES = 2 * 1024**3
STANDARD_INPUT = "-"


def source_path(source: str) -> Path:
    example = find_example(source)
    return example.path if example else Path(os.path.expanduser(source))


def source_name(source: str) -> str:
    if source == STANDARD_INPUT:
        return "standard input"
    name = Path(source).name or source
    return os.fsencode(name).decode(errors="replace")


def source_stem(source: str) -> str:
    """Return the start of the names offered for files made from this one."""
    return source_name(source).split(".")[0].replace(UNTITLED, "") or "table"


def read_bytes(source: str, stop: Stop) -> bytes:
    name = source_name(source)
    try:
        if source == STANDARD_INPUT:
            return _read_limited(sys.stdin.buffer, name, stop)
        require_file(source)
        with source_path(source).open("rb") as file:
            require_byte_limit(size := os.fstat(file.fileno()).st_size, name)
            return file.read() if size else _read_limited(file, name, stop)  # a pipe has no size
    except OSError as error:
        raise refusal("cannot_read", path=source, why=error.strerror) from None


def rereadable_path(source: str) -> Path | None:
    """Return the source's path, if it can be read a second time."""
    path = source_path(source).absolute()
    return path if source != STANDARD_INPUT and path.is_file() else None


def require_file(source: str) -> None:
    if not os.path.lexists(source_path(source)):
        raise refusal("no_file", path=source, examples=list(EXAMPLES))


def require_byte_limit(size: int, name: str) -> None:
    if size > MAX_BYTES:
        raise refusal("too_many_bytes", file=name, gigabytes=MAX_BYTES / 1024**3)


def _read_limited(file: IO[bytes], name: str, stop: Stop) -> bytes:
    whole = io.BytesIO()
    while block := file.read(1 << 24):
        stop.check()
        whole.write(block)
        require_byte_limit(whole.tell(), name)
    return whole.getvalue()
