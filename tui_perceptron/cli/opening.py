"""Opens the table that a command names."""

from ..base.stop import Stop
from ..reader.formats import Opened, open_table
from .console import Console
from .flags import Flags


def open_input(flags: Flags, console: Console) -> Opened:
    return open_table(flags.source, flags.request.reading, Stop(), console.read_progress)
