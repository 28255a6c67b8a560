"""The header of Weka's ARFF."""

import re

from ..network.errors import InputError
from .layout import Layout, Text, require_narrow

_ATTRIBUTE = re.compile(r"""@attribute\s+(?:'([^']*)'|"([^"]*)"|([^\s{]+))\s*(.+)""", re.IGNORECASE)


def arff_layout(text: Text, name: str) -> tuple[Layout, set[int]] | None:
    """The layout and the places of the columns that are not numeric; None if it is not ARFF."""
    lines = ((number, line.strip()) for number, line in enumerate(text.open(), 1))
    statements = ((number, line) for number, line in lines if line and not line.startswith("%"))
    if not re.match(r"@relation\s", next(statements, (0, ""))[1], re.IGNORECASE):
        return None
    names: list[str] = []
    text_places = set()
    for number, line in statements:
        if line.lower() == "@data":
            break
        if not (found := _ATTRIBUTE.fullmatch(line)):
            raise InputError(f"Line {number} of {name} is neither an @attribute nor @data.")
        if not found[4].lower().startswith(("numeric", "real", "integer")):
            text_places.add(len(names))
        names.append(found[1] or found[2] or found[3] or "")
    require_narrow(len(names), name)
    first_line, first_row = next(statements, (0, ""))
    if not names or not first_row:
        raise InputError(f"{name} has no attributes, or no rows under @data.")
    if first_row.startswith("{"):
        raise InputError(f"{name} is sparse ARFF. Save it from Weka as ordinary ARFF or CSV.")
    quote = '"' if re.search(rb'(^|,) ?"', text.data[-100_000:], re.MULTILINE) else "'"
    separator = "," if "," in first_row else "\t"
    return Layout(separator, ".", names, len(names), 0, first_line, quote, "%"), text_places
