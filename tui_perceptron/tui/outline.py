"""What the screen says of a table before any run, cached until its arguments change."""

from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

import numpy as np

from ..base.errors import InputError
from ..base.findings import Finding
from ..learning.preprocessing import neuron_names
from ..options.settings import Settings
from ..reader.formats import OpenedTable
from ..table.pixels import Canvas, table_canvas
from ..table.role_notes import role_notes
from ..table.roles import Roles, column_names
from ..table.split import count_used_rows, rows_for_training


class Outline:
    def __init__(self) -> None:
        self.canvas = lru_cache(1)(_canvas)
        self.notices = lru_cache(1)(_notices)
        self._neurons = lru_cache(1)(neurons_for)
        self._used_rows = lru_cache(1)(count_used_rows)

    def used_rows(self, opened: OpenedTable | None, roles: Roles, settings: Settings) -> int:
        return self._used_rows(opened.table, roles, _row_settings(settings)) if opened else 0

    def neurons(self, opened: OpenedTable | None, roles: Roles, settings: Settings) -> list[str]:
        return self._neurons(opened, roles, _row_settings(settings))


def neurons_for(opened: OpenedTable | None, roles: Roles, settings: Settings) -> list[str]:
    if opened is None:
        return []
    table, names = opened.table, column_names(opened.table, roles)
    with suppress(InputError):  # Start says what is wrong
        if roles.classes:
            rows = rows_for_training(table, roles, settings)[0]
            rows = rows[: np.searchsorted(rows, settings.rows or len(table))]
            return neuron_names(table, roles, settings, rows)
    return [names[index] for index in roles.targets]


@lru_cache(1)
def _row_settings(settings: Settings) -> Settings:
    """Return only the settings that decide rows and classes, so the rest never miss the cache."""
    names = ("activation", "rows", "missing", "window", "without_class", "without_lines")
    kept = Settings(**{name: getattr(settings, name) for name in names})
    # Of the rest it only counts whether the run is automatic, and any speed says that it is not.
    return kept if settings.automatic else replace(kept, speed=1.0)


def _canvas(opened: OpenedTable | None, roles: Roles, grid: str) -> Canvas | None:
    return table_canvas(opened.table, roles, grid) if opened else None


def _notices(opened: OpenedTable | None, roles: Roles) -> list[Finding]:
    return [*opened.table.notes, *role_notes(opened.table, roles)] if opened else []
