"""What the user can say about how to read a table, and what was decided."""

from dataclasses import dataclass

from ..base.errors import InputError
from .column_choice import column_refs, require_switch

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
    """Columns, by name or number, whose cells are labels just as they are written."""

    def __post_init__(self) -> None:
        for name in ("separator", "decimal", "encoding", "sheet"):
            if (value := getattr(self, name)) is not None:
                object.__setattr__(self, name, str(value))
        object.__setattr__(self, "text", tuple(map(str, column_refs(self.text, "text"))))
        require_switch(self.header, "header")
        object.__setattr__(self, "header", None if self.header is None else bool(self.header))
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
        if self.skip is not None:
            if not (str(self.skip).isdecimal() and len(str(self.skip)) < 10):
                raise InputError("Skipped lines (--skip) must be a whole number from 0.")
            object.__setattr__(self, "skip", int(self.skip))


def name_of(character: str | None, names: dict[str, str]) -> str | None:
    return next((name for name, its in names.items() if its == character), character)
