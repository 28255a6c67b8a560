"""What the reader of any format is given, and what it gives back."""

import io
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from ..base.arrays import Indices
from ..base.stop import Stop
from ..options.reading import Reading
from ..table.table import Expectation, Table
from ..table.values import RawColumn, build_table


@dataclass
class Text:
    data: bytes
    encoding: str
    path: Path | None = None
    """An absolute path that holds these very bytes, if there is one."""

    def open(self) -> io.TextIOWrapper:
        """Open the text past any byte-order mark, with every kind of line end as a newline."""
        stream = io.TextIOWrapper(io.BytesIO(self.data), self.encoding)
        if stream.read(1) != "\ufeff":
            stream.seek(0)
        return stream

    def release(self) -> None:
        """Free the bytes once they are parsed, before the columns take their room."""
        self.data = b""


@dataclass(frozen=True)
class ReadJob:
    name: str
    reading: Reading
    expected: Expectation
    stop: Stop
    on_progress: Callable[[float], None]
    member: str | None
    """The file that was chosen from a zip."""

    def progress(self, fraction: float) -> None:
        self.stop.check()
        self.on_progress(fraction)

    def table(self, columns: list[RawColumn], lines: Indices | None = None) -> Table:
        text, decimal = self.reading.text, self.reading.decimal
        return build_table(columns, self.name, text, decimal, self.expected, self.stop, lines)


@dataclass(frozen=True, eq=False)
class ReadResult:
    table: Table
    format: str
    reading: Reading = field(default_factory=Reading)
