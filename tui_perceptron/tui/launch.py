"""What to open, and what the user's flags said about it."""

from dataclasses import dataclass, field

from ..operations.request import Request


@dataclass(frozen=True)
class Launch:
    source: str
    request: Request = field(default_factory=Request)
    fresh: bool = False
    """Whether to hide the saved work. Its runs stay saved, unless `forget` is set."""
    forget: bool = False
