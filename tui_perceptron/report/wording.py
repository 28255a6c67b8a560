"""Puts findings into words, with each option named as the user of that front end gives it.

A phrase is a format string over the finding's facts, with these additions:

    {rows:count row}    one of `_FORMATS`, and its argument
    {tested:?yes|no}    one of two phrases, as the fact is true or not; the second may be left out
    {--rows:named}      an option by its label: Input data (--rows)
    {--skip:3}          how to give an option, with any values, between bars: --skip 3
    {--improve:run}     how to set off what is a key in the app: --improve
    {give}, {Give}      the verb that goes with that
"""

import shlex
import traceback
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from string import Formatter
from typing import Any

from ..base.errors import InputError
from ..base.findings import Finding, StoredFinding
from ..base.numbers import brief
from ..options.column_choice import COLUMN_CHOICE
from ..options.commands import OPTIONS
from ..options.option import Option
from ..options.reading import READING
from .formatting import count, format_line_numbers, list_text, percent
from .phrases import PHRASES

_FORMATS: dict[str, Callable[[Any, str], str]] = {
    "brief": lambda value, digits: brief(value, int(digits or 4)),
    "percent": lambda fraction, _: percent(fraction),
    "count": count,
    "list": lambda items, limit: list_text(items, int(limit or 5)),
    "lines": lambda numbers, _: format_line_numbers(numbers),
    "join": lambda items, between: between.join(items),
    "sentences": lambda sentences, _: "".join(f" {each}" for each in sentences),
    "quoted": lambda text, _: repr(text),
}


class Voice:
    """Formats findings for the commands, naming options as flags. Other front ends subclass it."""

    verb = "give"

    def words(self, finding: Finding) -> str:
        return str(self._render(finding, set()))

    def explain(self, error: BaseException) -> str:
        """Return one message for any error, expected or not."""
        if isinstance(error, InputError):
            return self.words(error.finding) if error.finding else str(error)
        if isinstance(error, MemoryError):
            return "There is not enough memory. Use fewer rows or columns."
        if isinstance(error, OSError):
            return f"{error.strerror or error}{f': {error.filename}' if error.filename else ''}."
        frames = traceback.extract_tb(error.__traceback__)
        location = f" in {frames[-1].name}, line {frames[-1].lineno}" if frames else ""
        name = type(error).__name__
        return f"Unexpected {name}{location}: {error}. This is a bug; please report it."

    def option_label(self, name: str) -> str:
        return f"{OPTIONS[name].label} ({self.how_to_set(OPTIONS[name], [], set())})"

    def how_to_run(self, option: Option) -> str:
        return self.how_to_set(option, ["on"], set())

    def how_to_set(self, option: Option, values: list[str], mentioned: set[str]) -> str:
        """Say how to set an option. `mentioned` holds the hints that this message has given."""
        ways = (shlex.join(option.as_flags(option.read(value))) for value in values)
        return " or ".join(ways) or option.flag

    def _render(self, value: Any, mentioned: set[str]) -> Any:
        if isinstance(value, StoredFinding):
            return value.facts["words"]
        if isinstance(value, Finding):
            return self._fill(PHRASES[value.kind], value.facts, mentioned)
        if isinstance(value, list):
            return [self._render(each, mentioned) for each in value]
        return value

    def _fill(self, phrase: str, facts: dict[str, Any], mentioned: set[str]) -> str:
        return "".join(
            text + (self._field(name, spec or "", facts, mentioned) if name else "")
            for text, name, spec, _ in Formatter().parse(phrase)
        )

    def _field(self, name: str, spec: str, facts: dict[str, Any], mentioned: set[str]) -> str:
        if name.lower() == "give":
            return self.verb.title() if name.istitle() else self.verb
        if spec == "named":
            return self.option_label(facts.get(name) or _option_name(name))
        if spec == "run":
            return self.how_to_run(OPTIONS[_option_name(name)])
        if name.startswith("--"):
            values = [text for it in spec.split("|") if (text := self._fill(it, facts, mentioned))]
            options = (OPTIONS[_option_name(flag)] for flag in name.split(", "))
            ways = (self.how_to_set(option, values, mentioned) for option in options)
            return ", ".join(dict.fromkeys(ways))
        if spec.startswith("?"):
            if_true, _, otherwise = spec[1:].partition("|")
            return self._fill(if_true if facts[name] else otherwise, facts, mentioned)
        value, (kind, _, argument) = self._render(facts[name], mentioned), spec.partition(" ")
        return _FORMATS[kind](value, argument) if kind in _FORMATS else format(value, spec)


class PythonVoice(Voice):
    def how_to_set(self, option: Option, values: list[str], mentioned: set[str]) -> str:
        parsed = (value if option.repeatable else option.read(value) for value in values)
        ways = (f"{option.name}={value!r}" for value in parsed)
        return " or ".join(ways) or f"{option.name}="


@dataclass(frozen=True)
class AppVoice(Voice):
    fields: Mapping[str, Option]
    """These are the options on the form, which the user has in view."""
    reading_key: str
    roles_key: str
    improve_key: str
    verb = "set"

    def option_label(self, name: str) -> str:
        return (self.fields.get(name) or OPTIONS[name]).label

    def how_to_run(self, option: Option) -> str:
        return f"{option.label} ({self.improve_key})"

    def how_to_set(self, option: Option, values: list[str], mentioned: set[str]) -> str:
        if option.name in COLUMN_CHOICE:
            key = {"target": "*", "group": "I", "time": "T"}.get(option.name, "C")
            return f"it in Data ({self.roles_key}, then {key})" if values else self.roles_key
        way = option.label + (f" to {' or '.join(values)}" if values else "")
        if option.name in READING and self.reading_key not in mentioned:
            mentioned.add(self.reading_key)
            return f"{way} ({self.reading_key})"
        return way


def _option_name(flag: str) -> str:
    return flag.removeprefix("--").replace("-", "_")


FOR_COMMANDS, FOR_PYTHON = Voice(), PythonVoice()
