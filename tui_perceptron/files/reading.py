"""What the user can say about how to read a table, and what was decided."""

from dataclasses import dataclass

from ..network.errors import InputError

SEPARATORS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "space": " ", "none": "\x1f"}
DECIMALS = {"point": ".", "comma": ","}
SPACES, NO_SEPARATOR = SEPARATORS["space"], SEPARATORS["none"]


@dataclass(frozen=True)
class Reading:
    """`None` leaves it to the reader. Separator and decimal take a character or its name."""

    separator: str | None = None
    decimal: str | None = None
    header: bool | None = None
    skip: int | None = None
    encoding: str | None = None
    sheet: str | None = None
    text: tuple[str, ...] = ()
    """Columns, by name or number, that hold labels even where they look like numbers."""

    def __post_init__(self) -> None:
        if self.separator is not None:
            aliases = SEPARATORS | {"\\t": "\t", "spaces": SPACES, "whitespace": SPACES}
            separator = aliases.get(self.separator.lower(), self.separator)
            if len(separator) != 1 or not separator.isascii() or separator in '"\r\n\0':
                raise InputError(
                    f"Separator (--separator) must be one character or {', '.join(SEPARATORS)}."
                )
            object.__setattr__(self, "separator", separator)
        if self.decimal is not None:
            decimal = DECIMALS.get(self.decimal.lower(), self.decimal)
            if decimal not in DECIMALS.values():
                raise InputError("Decimal mark (--decimal) must be point or comma.")
            object.__setattr__(self, "decimal", decimal)
        if self.skip is not None and not 0 <= self.skip <= 10**9:
            raise InputError("Skipped lines (--skip) must be a whole number from 0.")


@dataclass(frozen=True)
class Expectation:
    """What a model knows of the table that it is about to be given."""

    names: frozenset[str] = frozenset()
    """Folded, as are `text_names`."""
    text_names: frozenset[str] = frozenset()


def name_of(character: str | None, names: dict[str, str]) -> str | None:
    return next((name for name, its in names.items() if its == character), character)
