"""A model as a Python module."""

from collections.abc import Sequence

from ...model.program import GAP_MARKS, in_order
from .language import Language, functions

_OPENING = f'''"""A single-layer perceptron, exported by tui-perceptron."""

import math


def _text(cell):
    if isinstance(cell, float):
        cell = "" if math.isnan(cell) else int(cell) if cell.is_integer() else cell
    return "" if cell is None else " ".join(str(cell).split())


def _like(text, label):
    return text.casefold() == label.casefold()


def _is_gap(cell):
    return _text(cell).upper() in {(*GAP_MARKS, "NAN")}


def predict(row: dict) -> dict:
    """The answer for each target, from the cells by their columns' names. None is a gap."""
'''


class Python(Language):
    title, ending = "A Python function", ".py"
    SIGNS = {"all": "and", "any": "or", "exactly": "=="}
    SPELLINGS = functions("math.") | {
        "^": "math.pow({all})",
        "clip": "min(max({0}, {1}), {2})",
        "like": "_like({all})",
        "number": "float(row[{0}])",
        "no_number": "_is_gap(row[{0}])",
        "text": "_text(row[{0}])",
        "number_lacking": "None",
        "text_lacking": "None",
    }

    def source(self) -> str:
        answers = self.program.answers
        steps = (step for group in in_order([*answers.values()]) for step in group)
        lines = [f"{step.name} = {self.spelled(step.value)}" for step in steps]
        entries = (f"{self.quoted(name)}: {step.name}" for name, step in answers.items())
        lines.append(f"return {{{', '.join(entries)}}}")
        return _OPENING + "".join(f"    {line}\n" for line in lines)

    def quoted(self, text: str) -> str:
        return ascii(text)

    def cases(self, pairs: Sequence[tuple[str, str]], otherwise: str) -> str:
        return f"({''.join(f'{value} if {test} else ' for test, value in pairs)}{otherwise})"
