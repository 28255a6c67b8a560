"""Opens the table that a command names."""

from ..files.model_file import is_model_file
from ..files.source import source_name
from ..files.tables import Opened, open_table
from ..network.errors import InputError, Stop
from ..network.model import Model
from .console import Console
from .request import Request


def open_requested(request: Request, console: Console, model: Model | None = None) -> Opened:
    if is_model_file(request.source):
        raise InputError(f"{source_name(request.source)} is JSON; a table is needed here.")
    return open_table(
        request.source,
        request.reading,
        Stop(),
        lambda share: console.progress(share, "Reading"),
        model,
    )
