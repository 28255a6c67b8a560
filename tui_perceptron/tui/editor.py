"""A table that is being typed or edited, with its undo history."""

from collections import deque
from dataclasses import dataclass, field

from ..options.conversions import parse_ranges
from ..options.reading import Reading
from ..reader.formats import OpenedTable
from ..reader.source import source_name
from ..storage.edits_file import Edits
from ..table.roles import Roles
from ..table.sentinels import mask_sentinels
from ..table.sheet import Sheet
from ..table.table import Expectation
from .intents import Cursor

MAX_UNDOS = 200
TYPED_DESCRIPTION = "typed here, and not saved"


@dataclass(frozen=True)
class UndoState:
    """Everything that one undo restores."""

    sheet: Sheet
    roles: Roles
    excluded_rows: frozenset[int]
    cursor: Cursor


@dataclass(eq=False)
class Editor:
    sheet: Sheet
    base: str
    """The fingerprint of the table that the edits began from, as in `Edits`."""
    on_disk: tuple[Sheet, OpenedTable] | None = None
    """The file as it was read, if it has been read since the app started."""
    original_without_lines: str = ""
    """The setting Without lines as it was before the edits, which renumber the rows."""
    undo_stack: deque[UndoState] = field(default_factory=lambda: deque(maxlen=MAX_UNDOS))
    redo_stack: list[UndoState] = field(default_factory=list)
    cursor: tuple[object, Cursor] = (None, (0, 0))
    """The cell to which a flow last moved the cursor, with a token that is new each time."""

    @property
    def edits(self) -> Edits | None:
        is_saved = self.on_disk and self.on_disk[0] == self.sheet
        return None if is_saved else Edits(self.sheet, self.base)

    @property
    def lines(self) -> list[int]:
        """Each row's line number: in the file until there is an edit, then as it would be saved."""
        if self.on_disk and self.edits is None:
            return list(self.on_disk[1].table.with_vacant_rows().all_lines.tolist())
        return list(range(self.sheet.line(0), self.sheet.line(len(self.sheet))))

    def as_opened(self, source: str, asked: Reading) -> OpenedTable:
        if self.on_disk and self.edits is None:
            return self.on_disk[1]
        table = self.sheet.table(source_name(source))
        table = mask_sentinels(table, asked.na, Expectation())
        return OpenedTable(source, table, asked, Reading(), TYPED_DESCRIPTION)

    def rows_at_lines(self, lines: str) -> frozenset[int]:
        """Return the indices of the rows that a value of Without lines names."""
        if not (ranges := parse_ranges(lines)):
            return frozenset()
        pairs = enumerate(self.lines)
        return frozenset(row for row, line in pairs if any(a <= line <= b for a, b in ranges))

    def move_to(self, cursor: Cursor) -> None:
        self.cursor = object(), cursor
