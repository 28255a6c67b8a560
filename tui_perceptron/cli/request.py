"""A command's flags, checked and sorted into what each part of the program takes."""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from ..files.examples import find_example
from ..files.reading import Reading
from ..network.choice import Choice
from ..network.settings import SETTINGS, Settings, read_speeds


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
    def choice(self) -> Choice:
        choice = Choice(**self._given(Choice))
        example = find_example(self.source)
        if example and choice.neurons is None and not (choice.target or choice.class_target):
            return replace(choice, neurons=example.neurons)
        return choice

    @cached_property  # --init may name a file
    def given_settings(self) -> dict[str, Any]:
        given = self._given(Settings)
        if "init" in given:
            from ..files.weights_file import read_init

            given["init"] = read_init(given["init"])
        return {name: SETTINGS[name].read(value) for name, value in given.items()}

    @property
    def settings(self) -> Settings:
        example = find_example(self.source)
        return (example.settings if example else Settings()).changed(self.given_settings)

    @property
    def speeds(self) -> list[float] | None:
        return None if self.flags["speeds"] is None else read_speeds(self.flags["speeds"])

    def output(self, flag: str) -> Path | None:
        """A path to write, refused now rather than after the work."""
        from ..files.atomic import require_writable
        from ..files.source import STANDARD_INPUT, source_path

        if self.flags[flag] is None:
            return None
        path = Path(self.flags[flag])
        sources = filter(None, map(self.flags.get, ("file", "model")))
        read = ("/dev/stdin" if source == STANDARD_INPUT else source for source in sources)
        require_writable(path, *map(source_path, read))
        return path

    @property
    def names_columns(self) -> bool:
        return bool(self._given(Choice))

    def _given(self, kind: Any) -> dict[str, Any]:
        values = ((each.name, self.flags.get(each.name)) for each in fields(kind))
        return {name: value for name, value in values if value is not None and value != ()}
