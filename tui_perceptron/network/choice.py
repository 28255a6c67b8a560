"""What the user said about columns."""

from dataclasses import dataclass

ColumnRef = str | int
"""A name, or a number from 1."""


@dataclass(frozen=True)
class Choice:
    """Whatever is left unsaid follows the defaults."""

    target: tuple[ColumnRef, ...] = ()
    input: tuple[ColumnRef, ...] = ()
    ignore: tuple[ColumnRef, ...] = ()
    neurons: int | None = None
    classes: bool | None = None
    class_target: tuple[ColumnRef, ...] = ()
