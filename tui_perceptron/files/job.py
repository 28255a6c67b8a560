"""What the reader of any format is given, and what it gives back."""

from collections.abc import Callable
from dataclasses import dataclass, field

from ..network.errors import Stop
from ..network.expectation import Expectation
from ..network.table import Indices, Table
from ..network.values import Values, table_of
from .reading import Reading


@dataclass(frozen=True)
class ReadJob:
    name: str
    reading: Reading
    expected: Expectation
    stop: Stop
    on_progress: Callable[[float], None]
    member: str | None
    """The file that was chosen from a zip."""

    @property
    def sheet_flag(self) -> str:
        return f"--sheet {self.member}/NAME" if self.member else "--sheet"

    def progress(self, share: float) -> None:
        self.stop.check()
        self.on_progress(share)

    def table(self, columns: list[Values], lines: Indices | None = None) -> Table:
        text, decimal = self.reading.text, self.reading.decimal
        return table_of(columns, self.name, text, decimal, self.expected, self.stop, lines)


@dataclass(frozen=True, eq=False)
class Found:
    table: Table
    format: str
    decided: Reading = field(default_factory=Reading)
