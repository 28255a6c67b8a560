"""What to open, and what the user's flags said about it."""

from dataclasses import dataclass, field
from typing import Any

from ..options.column_choice import ColumnChoice
from ..options.reading import Reading


@dataclass(frozen=True)
class Launch:
    source: str
    reading: Reading = field(default_factory=Reading)
    choice: ColumnChoice | None = None
    settings: dict[str, Any] = field(default_factory=dict)
    fresh: bool = False
    """Leave the kept work aside. Its runs stay kept, unless they are to be forgotten."""
    forget: bool = False
    init: str | None = None
    """The text of --init, which may name a file."""
