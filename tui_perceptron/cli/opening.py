"""Opens the table that a command names."""

from ..files.tables import Opened, open_table
from ..network.errors import Stop
from ..network.model import Model
from .console import Console
from .request import Request


def open_requested(request: Request, console: Console, model: Model | None = None) -> Opened:
    return open_table(
        request.source,
        request.reading,
        Stop(),
        lambda share: console.progress(share, "Reading"),
        model,
    )
