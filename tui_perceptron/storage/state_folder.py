"""The user's private state folder. Nothing that goes wrong in it may stop the app."""

from contextlib import suppress
from pathlib import Path

from platformdirs import user_state_path

from ..base.errors import InputError, refusal
from .atomic import writing_bytes


def state_folder() -> Path:
    return user_state_path("tui-perceptron", appauthor=False)


def read_state(name: str) -> bytes | None:
    try:
        return (state_folder() / name).read_bytes()
    except OSError:
        return None


def write_state(name: str, data: bytes) -> None:
    folder = state_folder()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise refusal("cannot_make", path=folder, why=error.strerror) from None
    with writing_bytes(folder / name, mode=0o600) as file:
        file.write(data)


def recall_theme() -> str:
    return (read_state("theme") or b"").decode(errors="replace")


def remember_theme(theme: str) -> None:
    with suppress(InputError):
        write_state("theme", theme.encode())
