"""Exports a model as a Python module."""

from collections.abc import Sequence
from typing import Any

from ...model.program import in_order
from ...table.cells import GAP_MARKS, GROUPING_POINT, MISSING
from ...table.syntax_tree import Node
from ...table.variable import Variable
from .language import Language, call_templates, comment_text

_HELPERS = f"""
import math
import re

GAPS = {GAP_MARKS!r}


def _text(cell):
    if isinstance(cell, float):
        cell = "" if math.isnan(cell) else int(cell) if cell.is_integer() else cell
    return "" if cell is None else " ".join(str(cell).split())


def _like(text, labels):
    return text.casefold() in map(str.casefold, labels)


def _number(cell, replacements=()):
    if not isinstance(cell, str):
        return float(cell)
    for old, new in replacements:
        if (old, new) != {GROUPING_POINT!r} or re.search(r"[.]\\d{{3}}(?!\\d)", cell):
            cell = cell.replace(old, new)
    return float({{"true": 1, "t": 1, "false": 0, "f": 0}}.get(cell.strip().lower(), cell))


def _unreadable(column):
    raise ValueError(f"Give the cells of {{column}} as text, as they are written in the file.")
"""
_DATE_HELPER = r"""

def _nth_number(text, place):
    return float([*re.findall(r"[0-9]+", text), *"000000"][int(place) - 1])
"""
_LOOKUP_HELPER = '''

def _lookup(number, table):
    """Draw straight lines between a table's points, and hold its end values beyond them."""
    left = max((knot for knot in table if knot <= number), default=min(table))
    right = min((knot for knot in table if knot > number), default=left)
    share = (number - left) / (right - left) if right > left else 0.0
    return table[left] + share * (table[right] - table[left])
'''
_OPENING = r'''

def predict(row: dict) -> dict:
    """The answer for each target, from the cells by their columns' names. None is a gap."""
    row = {_text(name).lstrip("\ufeff"): cell for name, cell in row.items()}
'''


class Python(Language):
    title, ending = "A Python function", ".py"
    OPERATORS = {"all": "and", "any": "or"}
    TEMPLATES = call_templates("math.") | {
        "^": "math.pow({all})",
        "clip": "min(max({0}, {1}), {2})",
        "text": "_text(row[{0}])",
        "nth_number": "_nth_number({all})",
        "holds": "{1} in {0}.lower()",
        "retyped": "(not isinstance(row[{0}], str))",
        "unreadable": "_unreadable({0})",
        "number_lacking": "None",
        "text_lacking": "None",
    }

    def source(self) -> str:
        answers = self.program.answers
        steps = (step for group in in_order([*answers.values()]) for step in group)
        # A dict keeps only the last of two columns with one name, which would pass for the first.
        duplicates = (f"{name} (2)" for name in self.variables)
        lines = [
            f"row[{self.quote(duplicate)}]  # the second column of its name must be given as this"
            for duplicate in duplicates
            if duplicate in self.program.origin.columns
        ]
        for step in steps:
            lines += [f"# {comment_text(step.comment)}"] * bool(step.comment)
            lines.append(f"{step.name} = {self.emit(step.value)}")
        entries = (f"{self.quote(name)}: {step.name}" for name, step in answers.items())
        lines.append(f"return {{{', '.join(entries)}}}")
        helpers = _HELPERS + _DATE_HELPER * self.has_dates
        helpers += _LOOKUP_HELPER * any("_lookup(" in line for line in lines) + _OPENING
        return f'"""{self.banner()}"""\n{helpers}' + "".join(f"    {line}\n" for line in lines)

    def quote(self, text: str) -> str:
        return ascii(text)

    def emit_cell(self, operation: str, variable: Variable) -> str:
        cell = f"row[{self.quote(variable.name)}]"
        if operation == "number":
            replacements = variable.notation.replacements
            return f"_number({cell}, {replacements!a})" if replacements else f"_number({cell})"
        if operation == "text" and {"None", *MISSING} & {*(variable.labels or ())}:
            # pandas reads such a label as NaN, just as it does a gap.
            unreadable = super().emit_cell("unreadable", variable)
            return self.emit_cases([(f"{cell} != {cell}", unreadable)], f"_text({cell})")
        return super().emit_cell(operation, variable)

    def emit_in(self, text: str, others: Sequence[str], exact: bool) -> str:
        items = "GAPS" if tuple(others) == GAP_MARKS else ascii(list(others))
        return f"({text} in {items})" if exact else f"_like({text}, {items})"

    def emit_lookup(self, number: Node, knots: Sequence[Any], values: Sequence[Node]) -> str:
        points = (f"{knot!r}: {self.emit(it)}" for knot, it in zip(knots, values, strict=True))
        return f"_lookup({self.emit(number)}, {{{', '.join(points)}}})"

    def emit_cases(self, pairs: Sequence[tuple[str, str]], otherwise: str) -> str:
        return f"({''.join(f'{value} if {test} else ' for test, value in pairs)}{otherwise})"
