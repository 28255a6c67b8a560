"""Parses one cell as a gap, a number or a word, and records how a column's cells were written."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import lru_cache

from ..base.findings import Finding
from ..base.numbers import format_exact

MISSING = ("", "?", ".", "NA", "N/A", "n/a", "NaN", "nan", "null", "NULL", "#N/A", "#DIV/0!")
GAP_MARKS = tuple(dict.fromkeys(word.lower() for word in (*MISSING, "#NV", "<NA>", "NaT")))
_STATA_MISSING = re.compile(r"\.[a-z]")
_SPREADSHEET_ERROR = re.compile(r"#[¡¿]?[^\W\d][\w/.]*[!?]|#[^\W\d]/[^\W\d]|Err:\d{3}")
_TO_ASCII = str.maketrans("\u2212\u2013\u00a0\u202f\u2009\u2019\uff0e\uff0c", "--   '.,")
_PLAIN_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?")
_CURRENCY = r"[$€£¥₽₹]"
_ACCOUNTING_ZERO = re.compile(rf"{_CURRENCY} *-|- *{_CURRENCY}")
_FORMATTED_NUMBER = re.compile(
    rf"(?:(?:{_CURRENCY} *)?(?P<open>\())?(?P<sign>[-+]?) ?{_CURRENCY}? *(?P<inner>-?)"
    r"(?P<digits>(?! )[\d.,' ]*\d[.,]?)"
    rf"(?P<exponent>[eE][-+]?\d+)? ?(?P<percent>%?){_CURRENCY}?(?P<trailing>-?)(?(open)\))"
)
_WITH_POINT = re.compile(r"(?:[1-9]\d{0,2}([,' ])\d{3}(?:\1\d{3})*|\d*)(?:\.\d*)?")
_WITH_COMMA = re.compile(r"(?:[1-9]\d{0,2}([.' ])\d{3}(?:\1\d{3})*|\d*)(?:,\d*)?")
_WITH_UNIT = re.compile(r"(.*\d) ?([^\W\d]\S{0,9}|°\w?)")
_USUAL_UNIT = re.compile(
    r"°.?|[kcmµμ]?[mglмгл][23²³]?|[кмс][мгл]|[mµμn]?s|min|h|in|ft|lbs?|oz|[kMG]?(Hz|Pa|Wh)|[kMGT]B"
)
_DATE_OR_TIME = re.compile(
    r"(\d{8}T\d{4}|\d{1,4}[-./]\d{1,2}[-./]\d{1,4}|\d{4}-\d\d$|\d{1,2}:\d\d"
    r"|\d{1,2}[- .][^\W\d]{3,9}\.?([- .]\d{2,4}|$)(?<!\D)|[^\W\d]{3,9}\.? \d{1,2}, \d{4})"
)

NumberPair = tuple[float, float]
"""A cell's value with a decimal point and with a decimal comma; NaN where it has none."""
GROUPING_POINT, DECIMAL_COMMA = (".", ""), (",", ".")
_SPACES = " \t\u00a0\u202f\u2009"
# In the order in which they are replaced. An exponent makes a percentage its share.
_SIGNS = {
    **dict.fromkeys(_SPACES + "'\u2019)", ""),
    **dict.fromkeys("(\u2212\u2013", "-"),
    "%": "e-2",
}


@dataclass(frozen=True)
class Notation:
    replacements: tuple[tuple[str, str], ...] = ()
    """The pairs of old and new text that, applied in order, leave a plain number."""
    spellings: tuple[tuple[str, str | None], ...] = ()
    """The cells that differ from their labels, each with its label, or with None for a gap."""
    has_merged_cells: bool = False
    """Whether a cell spans several rows, of which other programs leave all but one empty."""


def is_missing(cell: str) -> bool:
    cell = cell.strip()
    return cell.lower() in GAP_MARKS or bool(_SPREADSHEET_ERROR.fullmatch(cell))


def is_stata_missing(cell: str) -> bool:
    """Match Stata's .a to .z, which are gaps among numbers but may be file endings among words."""
    return bool(_STATA_MISSING.fullmatch(cell.strip()))


def is_date_or_time(cell: str) -> bool:
    return bool(_DATE_OR_TIME.match(cell))


def is_number(cell: str) -> bool:
    return bool(_PLAIN_NUMBER.fullmatch(cell)) or parse_number(cell) is not None


def is_word(cell: str) -> bool:
    return not is_missing(cell) and not is_number(cell)


@lru_cache(maxsize=16384)
def parse_number(cell: str) -> NumberPair | None:
    """Return a cell's value under each decimal mark, or None if it is no number.

    >>> parse_number("1,234"), parse_number("(2.5%)"), parse_number("tree")
    ((1234.0, 1.234), (-0.025, nan), None)
    """
    text = cell.translate(_TO_ASCII).strip()
    if text.lower().lstrip("+-") in ("inf", "infinity", "∞"):
        return math.inf, math.inf
    if not (parts := _FORMATTED_NUMBER.fullmatch(text)):
        return (0.0, 0.0) if _ACCOUNTING_ZERO.fullmatch(text) else None
    digits = parts["digits"]
    bare = re.sub("[' ]", "", digits)
    point = bare.replace(",", "") if _WITH_POINT.fullmatch(digits) else None
    comma = bare.replace(".", "").replace(",", ".") if _WITH_COMMA.fullmatch(digits) else None
    minus_signs = len(parts["inner"] + parts["trailing"] + (parts["open"] or ""))
    minus_signs += parts["sign"] == "-"
    if (point is None and comma is None) or minus_signs > 1:
        return None

    def value(plain: str | None) -> float:
        if plain is None:
            return math.nan
        number = float(plain + (parts["exponent"] or ""))
        if parts["percent"]:
            number = float(f"{number / 100:.15g}")  # 0.7% is 0.007, not 0.006999...
        return -number if minus_signs else number

    return value(point), value(comma)


def decimal_evidence(cell: str) -> str | None:
    """Return the decimal mark that this cell needs in order to be a number, if it needs one."""
    if (bare := _PLAIN_NUMBER.fullmatch(cell)) and len(bare[1] or "") > len(".000"):
        return "."  # the usual case, and much quicker to tell
    point, comma = parse_number(cell) or (0.0, 0.0)
    return "," if math.isnan(point) else "." if math.isnan(comma) else None


def decimal_votes(cells: Iterable[str]) -> Counter[str | None]:
    """Count the numbers that need each decimal mark. Those that take either count for None."""
    marked = (cell for cell in cells if ("." in cell or "," in cell) and is_number(cell))
    return Counter(map(decimal_evidence, marked))


def currencies(cells: Iterable[str]) -> set[str]:
    return set(re.findall(_CURRENCY, "".join(cells)))


def split_unit(cell: str) -> tuple[str, str] | None:
    """Split a cell into a number and its unit, or return None if it is no such pair.

    >>> split_unit("12,5 kg")
    ('12,5', 'kg')
    """
    parts = _WITH_UNIT.fullmatch(cell.translate(_TO_ASCII).strip())
    return (parts[1], parts[2]) if parts and is_number(parts[1]) else None


def is_measurement(cell: str) -> bool:
    """Tell whether a number with letters after it can be nothing but that number in a unit.

    >>> [is_measurement(cell) for cell in ("2 bar", "2kg", "2.5V", "2D", "20141230T000000")]
    [True, True, True, False, False]
    """
    number, unit = split_unit(cell) or ("", "")
    attached = cell.strip().startswith(number + unit[:1])
    return bool(unit) and not (attached and number.isdecimal() and not _USUAL_UNIT.fullmatch(unit))


def number_as_cell(value: float) -> str:
    """Format a number, with a fourth decimal where 1.234 could pass for thousands."""
    text = format_exact(value)
    return text + "0" if re.search(r"\.\d{3}$", text) else text


def cell_at(line: int, column: str | int, in_file: bool = True) -> Finding:
    return Finding("at", line=line, column=column, in_file=in_file)


def ambiguous_number(at: Finding, cell: str) -> Finding:
    point, comma = parse_number(cell) or (math.nan, math.nan)
    return Finding("either_way", at=at, cell=cell.strip(), point=point, comma=comma)


def replacements_for(cells: Collection[str], decimal: str | None) -> tuple[tuple[str, str], ...]:
    """Find what turns these numbers into plain ones, given the decimal mark that they share.

    >>> replacements_for(["$1,200.50", "(7)"], ".")
    (('$', ''), (')', ''), ('(', '-'), (',', ''))
    """
    used = set("".join(cell.strip(" ") for cell in cells))
    pairs = [(sign, "") for sign in sorted(currencies(used))]
    pairs += [pair for pair in _SIGNS.items() if pair[0] in used]
    if "-" in used and any(not re.search(r"\d", cell) for cell in cells):
        pairs.append(("-", "-0"))  # the accounting format writes 0 as a lone dash
    if decimal == ",":
        only_groups = "." in used and "," not in used
        return (*pairs, *[GROUPING_POINT] * ("." in used), *[DECIMAL_COMMA] * (not only_groups))
    return (*pairs, *[(",", "" if decimal else ".")] * ("," in used))
