"""The user's private state folder. Nothing that goes wrong in it may stop the app."""

import hashlib
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from platformdirs import user_state_path

from ..base.errors import InputError, refusal
from ..options.examples import UNTITLED, find_example
from ..reader.source import source_path
from .atomic import atomic_open_bytes

EDITS_ENDING = ".edits"


class UnreadableStateError(Exception):
    """The file is damaged or from a newer release. It has been renamed, not deleted."""


def state_folder() -> Path:
    return user_state_path("tui-perceptron", appauthor=False)


def state_name(source: str, ending: str) -> str:
    example = find_example(source)
    identity = example.name if example else os.path.realpath(source_path(source))
    identity = UNTITLED if source == UNTITLED else identity
    return hashlib.sha256(os.fsencode(identity)).hexdigest()[:24] + ending


def edits_files(source: str) -> list[Path]:
    """List a table's sets of unsaved edits, the newest last."""
    return oldest_first(state_folder().glob(state_name(source, f"*{EDITS_ENDING}")))


def has_edits(source: str) -> bool:
    return bool(edits_files(source))


def oldest_first(paths: Iterable[Path]) -> list[Path]:
    dated = []
    with suppress(OSError):
        for path in paths:
            with suppress(OSError):  # another copy of the app may have removed it
                dated.append((path.stat().st_mtime_ns, path))
    return [path for _, path in sorted(dated)]


def remove_state(paths: Iterable[Path]) -> None:
    for path in paths:
        with suppress(OSError):
            path.unlink()


def quarantine(name: str) -> None:
    with suppress(OSError):
        (state_folder() / name).replace(state_folder() / f"{name}.unreadable")


def read_state(name: str) -> bytes | None:
    try:
        return (state_folder() / name).read_bytes()
    except OSError:
        return None


def write_state(name: str, data: bytes) -> None:
    folder = state_folder()
    try:
        for each in (folder, (folder / name).parent):
            each.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise refusal("cannot_make", path=folder, why=error.strerror) from None
    with atomic_open_bytes(folder / name, mode=0o600) as file:
        file.write(data)


def load_theme() -> str:
    return (read_state("theme") or b"").decode(errors="replace")


def store_theme(theme: str) -> None:
    with suppress(InputError):
        write_state("theme", theme.encode())
