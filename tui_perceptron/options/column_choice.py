"""What the user can say about the columns' roles."""

from dataclasses import dataclass
from functools import partial

from .conversions import optional, whole_number
from .option import OptionGroup, column_list, option, options_of, switch

ColumnRef = str | int
"""A column's name, or its number from 1."""
NO_COLUMN = "none"


@dataclass(frozen=True)
class ColumnChoice(OptionGroup):
    """The roles that the user has given to columns. The other columns follow the defaults."""

    neurons: int | None = option(
        None,
        "Neuron count",
        "The last K columns are the targets.",
        "a whole number from 1",
        optional(partial(whole_number, 1, 10**9)),
        placeholder="K",
    )
    target: tuple[ColumnRef, ...] = column_list("Target", "A target, by name or by number from 1.")
    input: tuple[ColumnRef, ...] = column_list("Input", "Use only these as inputs.")
    ignore: tuple[ColumnRef, ...] = column_list("Ignored", "Leave a column out.")
    group: tuple[ColumnRef, ...] = column_list(
        "Group", "An id whose rows are held out together, or none. Unless given, it is found."
    )
    time: tuple[ColumnRef, ...] = column_list(
        "Time", "A column that orders the rows, or none. Unless given, it is found."
    )
    classes: bool | None = switch(
        ("auto", "yes", "no"), "Classes", "Take numeric targets as classes, or not."
    )
    class_target: tuple[ColumnRef, ...] = column_list(
        "Class target", "A target that is classes, beside targets that are numbers."
    )


COLUMN_CHOICE = options_of(ColumnChoice)
