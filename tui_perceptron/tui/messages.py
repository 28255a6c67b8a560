"""What widgets and workers tell the app."""

from dataclasses import dataclass
from typing import Any, Literal

from textual.message import Message
from textual.widget import Widget

from .intents import Intent


class FirstPainted(Message):
    """The window is on the screen, so slow imports may begin."""


@dataclass
class Requested(Message):
    intent: Intent


@dataclass
class JobReported(Message):
    job: int
    kind: Literal["progress", "done", "failed"]
    value: Any


def ask_for(intent: Intent, sender: Widget) -> None:
    sender.app.post_message(Requested(intent))
