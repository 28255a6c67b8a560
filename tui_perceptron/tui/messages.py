"""What widgets and workers tell the app."""

from dataclasses import dataclass
from typing import Any, Literal

from textual.message import Message
from textual.widget import Widget

from .intents import Intent


class FirstPainted(Message):
    """A message that the window is on the screen, so slow imports may begin."""


class LayoutInvalidated(Message):
    """A message that the size, the focus or the form has changed, so the layout may be stale."""

    def can_replace(self, message: Message) -> bool:
        return isinstance(message, LayoutInvalidated)


@dataclass
class IntentPosted(Message):
    intent: Intent


@dataclass
class JobReported(Message):
    job: int
    kind: Literal["progress", "done", "failed"]
    value: Any


def post_intent(intent: Intent, sender: Widget) -> None:
    sender.app.post_message(IntentPosted(intent))
