"""What a user asked for, sorted and checked. Flags and keywords have the same names."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..options.column_choice import COLUMN_CHOICE, ColumnChoice
from ..options.commands import SPEEDS
from ..options.option import pick_values
from ..options.reading import READING, Reading
from ..options.settings import SETTINGS, Settings


@dataclass(frozen=True)
class Request:
    reading: Reading = field(default_factory=Reading)
    choice: ColumnChoice = field(default_factory=ColumnChoice)
    changes: dict[str, Any] = field(default_factory=dict)
    """The settings that were given. The others depend on the table."""
    speeds: list[float] | None = None
    init_file: Path | None = None


def request_of(given: Mapping[str, Any]) -> Request:
    changes, path = pick_values(SETTINGS, given), None
    if isinstance(init := changes.get("init"), str | os.PathLike):
        from ..storage.weights_file import init_file, read_init  # the first paint needs no NumPy

        changes["init"], path = read_init(os.fspath(init)), init_file(os.fspath(init))
    checked = Settings().with_changes(changes)
    return Request(
        Reading(**pick_values(READING, given)),
        ColumnChoice(**pick_values(COLUMN_CHOICE, given)),
        {name: getattr(checked, name) for name in changes},
        SPEEDS.read(given.get(SPEEDS.name)),
        path,
    )
