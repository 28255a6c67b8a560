"""Tells this program's own outputs, which a rerun may replace, from the user's other files."""

import codecs
import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ..base.errors import refusal
from ..base.findings import Finding
from .atomic import is_stream

HEAD_BYTES = 8_000_000  # holds the longest header: that of the steps of 20,000 inputs


@dataclass(frozen=True)
class Kind:
    name: Finding | str
    matches: Callable[[str], object]
    """Whether a file that begins with this text is one."""


def headed(name: str, pattern: str) -> Kind:
    """A CSV export, known by its header. One that a spreadsheet saved again ends it otherwise."""
    return Kind(name, re.compile(f"(?:{pattern})\n").match)


def holds_something(path: Path) -> bool:
    return os.path.isfile(path) and not is_stream(path) and os.path.getsize(path) > 0


def is_of_kind(path: Path, kind: Kind) -> bool:
    try:
        with path.open("rb") as file:
            head = file.read(HEAD_BYTES)
    except OSError:
        return False
    return bool(kind.matches(head.removeprefix(codecs.BOM_UTF8).decode(errors="replace")))


def require_replaceable(path: Path, kind: Kind) -> None:
    if holds_something(path) and not is_of_kind(path, kind):
        raise refusal("other_kind", path=path, kind=kind.name)
