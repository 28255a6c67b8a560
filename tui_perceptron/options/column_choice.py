"""What the user said about columns."""

from dataclasses import dataclass
from numbers import Integral
from typing import Any

from ..base.errors import InputError

ColumnRef = str | int
"""A name, or a number from 1."""


@dataclass(frozen=True)
class ColumnChoice:
    """Whatever is left unsaid follows the defaults."""

    target: tuple[ColumnRef, ...] = ()
    input: tuple[ColumnRef, ...] = ()
    ignore: tuple[ColumnRef, ...] = ()
    neurons: int | None = None
    classes: bool | None = None
    class_target: tuple[ColumnRef, ...] = ()

    def __post_init__(self) -> None:
        for name in ("target", "input", "ignore", "class_target"):
            object.__setattr__(self, name, column_refs(getattr(self, name), name))
        if self.neurons is not None:
            if not str(self.neurons).lstrip("-").isdecimal():
                raise InputError("Neuron count (--neurons) must be a whole number from 1.")
            object.__setattr__(self, "neurons", int(self.neurons))
        require_switch(self.classes, "classes")


def column_refs(given: Any, option: str) -> tuple[ColumnRef, ...]:
    """One column or several, as Python may give them."""
    several = hasattr(given, "__iter__") and not isinstance(given, str)
    refs = () if given is None else tuple(given) if several else (given,)
    if not all(isinstance(ref, str | Integral) for ref in refs):
        raise InputError(f"{option} takes columns' names or numbers, not {str(given)[:40]}.")
    return tuple(ref if isinstance(ref, str) else int(ref) for ref in refs)


def require_switch(given: object, option: str) -> None:
    if str(given) not in ("True", "False", "None") or isinstance(given, str):
        raise InputError(f"{option} must be True or False, not {str(given)[:40]!r}.")
