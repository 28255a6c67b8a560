"""An option is declared once, as a field. Its flag, keyword, form field and help follow."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cache
from typing import Any

from ..base.errors import InputError, refusal
from ..base.numbers import format_exact
from .conversions import REJECTIONS, Convert, column_refs, on_or_off, optional


@dataclass(frozen=True)
class Option:
    label: str
    help: str
    allowed: str
    convert: Convert
    choices: tuple[str, ...] = ()
    """The values that a form offers. `convert` may take more."""
    used_by: tuple[str, ...] = ()
    """The activations that use the option, or none if all do."""
    placeholder: str = "VALUE"
    """The metavar in a command's help, with a word for each argument that the flag takes."""
    repeatable: bool = False
    name: str = ""
    default: str = ""
    """The default value, as it is shown."""

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")

    @property
    def negated_flag(self) -> str:
        return "--no-" + self.flag[2:]

    @property
    def is_switch(self) -> bool:
        return "on" in self.choices or "yes" in self.choices

    def applies_to(self, activation: str) -> bool:
        return not self.used_by or activation in self.used_by

    def read(self, given: object) -> Any:
        """Return the value meant by typed text, or by a Python value, if it is allowed."""
        try:
            return self.convert(given)
        except InputError:
            raise
        except REJECTIONS:
            shown = " ".join(map(str, given)) if isinstance(given, tuple) else str(given)
            raise refusal(
                "bad_value", option=self.name, allowed=self.allowed, given=shown[:40]
            ) from None

    def write(self, value: Any) -> str:
        """Return the text that `read` turns back into this value."""
        match value:
            case None:
                return self.default or "auto"
            case float():
                return format_exact(value)
            case "":
                return ""
            case tuple() if self.repeatable:
                return "; ".join(map(str, value))
            case (tuple(), *_):
                return ";".join(",".join(map(format_exact, row)) for row in value)
            case tuple():
                return " ".join(map(format_exact, value))
        return next((word for word in self.choices if self.read(word) == value), str(value))

    def as_flags(self, value: Any) -> list[str]:
        """Return the words of a command that give this value."""
        if isinstance(value, bool):
            return [self.flag if value else self.negated_flag]
        if self.repeatable:
            return [word for each in value for word in (self.flag, str(each))]
        return [self.flag, *self.write(value).split(" ", self.placeholder.count(" "))]


class OptionGroup:
    """The base of a frozen dataclass whose fields are options. It reads and checks them all."""

    @property
    def options(self) -> dict[str, Option]:
        group: type = type(self)
        return options_of(group)

    def __post_init__(self) -> None:
        for name, each in self.options.items():
            object.__setattr__(self, name, each.read(getattr(self, name)))


def option(default_value: Any, label: str, help: str, *args: Any, **kwargs: Any) -> Any:
    """Declare a field of an `OptionGroup`, from its default and the arguments of `Option`."""
    return field(default=default_value, metadata={"option": Option(label, help, *args, **kwargs)})


def one_of(choices: tuple[str, ...], label: str, help: str) -> Any:
    def convert(given: Any) -> str:
        return choices[choices.index(str(given).lower())]

    return option(choices[0], label, help, _join_choices(choices), convert, choices)


def switch(choices: tuple[str, ...], label: str, help: str, **kwargs: Any) -> Any:
    """Declare a boolean field, where auto is None. The first choice is the default."""
    convert = optional(on_or_off) if "auto" in choices else on_or_off
    allowed = _join_choices(choices) if "auto" in choices else "on or off"
    return option(convert(choices[0]), label, help, allowed, convert, choices, **kwargs)


def column_list(label: str, help: str, convert: Convert = column_refs) -> Any:
    allowed = "columns' names or numbers"
    return option((), label, help, allowed, convert, placeholder="COL", repeatable=True)


@cache
def options_of(group: Any) -> dict[str, Option]:
    declared = ((each, each.metadata["option"]) for each in fields(group))
    return {
        each.name: replace(declaration, name=each.name, default=declaration.write(each.default))
        for each, declaration in declared
    }


def pick_values(options: Mapping[str, Option], values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: values[name] for name in options if name in values}


def _join_choices(choices: tuple[str, ...]) -> str:
    return f"{', '.join(choices[:-1])} or {choices[-1]}"
