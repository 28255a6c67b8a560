"""A command's flags, checked and sorted into what each part of the program takes."""

from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

from ..options.column_choice import ColumnChoice
from ..options.examples import find_example
from ..options.reading import Reading
from ..options.settings import SETTINGS, Settings, read_speeds


@dataclass(frozen=True)
class Request:
    flags: dict[str, Any]

    @property
    def source(self) -> str:
        return str(self.flags["file"])

    @property
    def reading(self) -> Reading:
        return Reading(**self._given(Reading))

    @property
    def choice(self) -> ColumnChoice:
        return ColumnChoice(**self._given(ColumnChoice))

    @cached_property  # --init may name a file
    def given_settings(self) -> dict[str, Any]:
        given = self._given(Settings)
        if "init" in given:
            from ..storage.weights_file import read_init

            given["init"] = read_init(given["init"])
        return {name: SETTINGS[name].read(value) for name, value in given.items()}

    @property
    def settings(self) -> Settings:
        example = find_example(self.source)
        return (example.settings if example else Settings()).changed(self.given_settings)

    @property
    def speeds(self) -> list[float] | None:
        return None if self.flags["speeds"] is None else read_speeds(self.flags["speeds"])

    @property
    def names_columns(self) -> bool:
        return bool(self._given(ColumnChoice))

    def _given(self, kind: Any) -> dict[str, Any]:
        values = ((each.name, self.flags.get(each.name)) for each in fields(kind))
        return {name: value for name, value in values if value is not None and value != ()}
