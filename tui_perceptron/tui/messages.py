"""What widgets and workers tell the main screen."""

from dataclasses import dataclass
from typing import Any, Literal

from textual.message import Message


@dataclass
class Requested(Message):
    """The user asked for an action, by the name that `Presenter.perform` knows."""

    action: str
    arguments: tuple[Any, ...] = ()


@dataclass
class JobReported(Message):
    job: int
    kind: Literal["progress", "done", "failed"]
    value: Any
