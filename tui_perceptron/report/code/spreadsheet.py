"""A model as formulas for the second row of the sheet that it was trained on."""

import re
from collections.abc import Sequence

from ...base.errors import InputError
from ...base.text import printable
from ...model.program import Assignment, Program, in_order
from .language import Language, functions

MOST_CHARACTERS, MOST_COLUMNS, MOST_CASES, MOST_NESTED = 8_192, 16_384, 127, 30
_TOO_LARGE = "This model has too many inputs or classes for a spreadsheet. Choose another language."
MOST_IN_QUOTES = 120  # the limit is 255, and some characters count as two


class Spreadsheet(Language):
    """One cell for each answer if Excel's limits allow. Otherwise each step has a cell too."""

    title, ending = "A spreadsheet formula", ".txt"
    SIGNS = {"like": "=", "==": "=", "!=": "<>"}
    SPELLINGS = {
        name: spelling.upper().replace("{ALL}", "{all}")
        for name, spelling in functions(log="ln", floor="int", all="and", any="or").items()
    } | {
        "^": "POWER({all})",
        "clip": "MEDIAN({all})",
        "exactly": "EXACT({all})",
        "number": "{0}",
        "no_number": "NOT(ISNUMBER({0}))",
        "text": 'IFERROR(TRIM({0}), "")',
        "number_lacking": '""',
        "text_lacking": '""',
    }

    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self._steps = [step for group in in_order([*program.answers.values()]) for step in group]
        self._inputs = {name: f"${_letters(at)}2" for at, name in enumerate(program.columns)}
        self._spellings: dict[Assignment, str] = {}
        self._formulas = self._inlined() or self._in_cells()

    def source(self) -> str:
        return "\t".join(f"={formula}" for formula in self._formulas) + "\n"

    def usage(self) -> str:
        first = len(self.program.columns)
        last, answers = first + len(self._formulas) - 1, len(self.program.answers)
        steps = f" It fills {len(self._formulas):,} cells, of which the last {answers} answer."
        if answers == 1:
            steps = f" It fills {len(self._formulas):,} cells, and {_letters(last)}2 is the answer."
        return (
            f"Paste it into {_letters(first)}2, beside the table with its header in row 1 from A1,"
            f" and fill down.{steps * (last > first)}"
        )

    def quoted(self, text: str) -> str:
        """A control character, which may end the cell, goes by its number."""
        pieces = re.findall(rf"[^\0-\x1f\x7f-\x9f]{{1,{MOST_IN_QUOTES}}}|.", text, re.DOTALL) or [
            ""
        ]
        return self.chained(
            "&",
            [
                f"UNICHAR({ord(piece)})"
                if len(piece) == 1 and printable(piece) != piece
                else '"' + piece.replace('"', '""') + '"'
                for piece in pieces
            ],
        )

    def column(self, name: str) -> str:
        return self._inputs[name]

    def reference(self, step: Assignment) -> str:
        return self._spellings[step]

    def cases(self, pairs: Sequence[tuple[str, str]], otherwise: str) -> str:
        if len(pairs) >= MOST_CASES:
            raise InputError(_TOO_LARGE)
        if len(pairs) > MOST_NESTED:
            return f"IFS({', '.join(part for pair in pairs for part in pair)}, TRUE, {otherwise})"
        opening = "".join(f"IF({test}, {value}, " for test, value in pairs)
        return opening + otherwise + ")" * len(pairs)

    def _inlined(self) -> list[str] | None:
        for step in self._steps:
            self._spellings[step] = self.spelled(step.value, beside=3)
            if len(self._spellings[step]) >= MOST_CHARACTERS:
                return None
        return [self._spellings[step] for step in self.program.answers.values()]

    def _in_cells(self) -> list[str]:
        first = len(self.program.columns)
        self._spellings = {step: f"{_letters(at)}2" for at, step in enumerate(self._steps, first)}
        formulas = [self.spelled(step.value) for step in self._steps]
        if first + len(formulas) > MOST_COLUMNS or max(map(len, formulas)) >= MOST_CHARACTERS:
            raise InputError(_TOO_LARGE)
        return formulas


def _letters(column: int) -> str:
    """
    >>> _letters(0), _letters(26), _letters(702)
    ('A', 'AA', 'AAA')
    """
    return (_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)
