"""What the user can say about how to read a table, and what was decided."""

from dataclasses import dataclass
from functools import partial
from typing import Any

from ..base.numbers import format_exact
from .conversions import column_refs, optional, read_number, split_items, text_or_none, whole_number
from .option import OptionGroup, column_list, option, options_of, switch

SEPARATORS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "space": " ", "none": "\x1f"}
DECIMALS = {"point": ".", "comma": ","}
NO_SENTINELS = "none"
SPACES, NO_SEPARATOR = SEPARATORS["space"], SEPARATORS["none"]


def _separator(given: Any) -> str | None:
    if given is None or given == "auto":
        return None
    aliases = SEPARATORS | {"\\t": "\t", "spaces": SPACES, "whitespace": SPACES}
    separator = aliases.get(str(given).lower(), str(given))
    if len(separator) != 1 or not separator.isascii() or separator in '"\r\n\0':
        raise ValueError
    return separator


def _decimal(given: Any) -> str:
    return (DECIMALS | {".": ".", ",": ","})[str(given).lower()]


def _sentinels(given: Any) -> tuple[str, ...]:
    texts = tuple(text.lower() for text in split_items(given))
    return (
        texts if texts == (NO_SENTINELS,) else tuple(format_exact(read_number(it)) for it in texts)
    )


@dataclass(frozen=True)
class Reading(OptionGroup):
    """The options for reading a table. `None` leaves the choice to the reader."""

    separator: str | None = option(
        None,
        "Separator",
        f"A character, or {', '.join(SEPARATORS)}.",
        f"one character or {', '.join(SEPARATORS)}",
        _separator,
        ("auto", *SEPARATORS),
        placeholder="SEP",
    )
    decimal: str | None = option(
        None,
        "Decimal mark",
        "point or comma.",
        "point or comma",
        optional(_decimal),
        ("auto", *DECIMALS),
        placeholder="MARK",
    )
    header: bool | None = switch(("auto", "yes", "no"), "Header", "Whether the first row is names.")
    skip: int | None = option(
        None,
        "Skipped lines",
        "Skip the first N lines.",
        "a whole number from 0",
        optional(partial(whole_number, 0, 10**9)),
        placeholder="N",
    )
    encoding: str | None = option(
        None,
        "Encoding",
        "Such as utf-8, utf-16, cp1251 or cp1252.",
        "a name",
        text_or_none,
        placeholder="NAME",
    )
    sheet: str | None = option(
        None,
        "Sheet or file",
        "A workbook's sheet or a zip's file, by name or number.",
        "a name or a number",
        text_or_none,
        placeholder="NAME",
    )
    text: tuple[str, ...] = column_list(
        "Text columns",
        "Read a column as labels, each just as it is written.",
        lambda given: tuple(map(str, column_refs(given))),
    )
    na: tuple[str, ...] = option(
        (),
        "Gap values",
        "A number that stands for a gap, such as -999, or none. Unless given, they are found.",
        "numbers, or none",
        _sentinels,
        repeatable=True,
    )


READING = options_of(Reading)
