"""What to open, and what the user's flags said about it."""

from dataclasses import dataclass, field

from ..operations.request import Request


@dataclass(frozen=True)
class Launch:
    source: str
    request: Request = field(default_factory=Request)
    fresh: bool = False
    """Leave the kept work aside. Its runs stay kept, unless they are to be forgotten."""
    forget: bool = False
