"""Opens the table that a command names."""

from ..base.stop import Stop
from ..reader.formats import Opened, open_table
from .console import Console
from .request import Request


def open_requested(request: Request, console: Console) -> Opened:
    return open_table(request.source, request.reading, Stop(), console.reading)
