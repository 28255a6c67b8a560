"""A model as formulas for the first row of data in the sheet that it was trained on."""

import re
from collections.abc import Sequence

from ...base.errors import InputError
from ...base.text import printable
from ...model.program import Program, in_order
from ...table.notation import GROUPING_POINT
from ...table.row_code import Assignment
from ...table.variable import Variable
from .language import Language, functions, lowered

MOST_CHARACTERS, MOST_COLUMNS, MOST_CASES, MOST_NESTED = 8_192, 16_384, 127, 30
_TOO_LARGE = "This model has too many inputs or classes for a spreadsheet. Choose another language."
MOST_IN_QUOTES = 120  # the limit is 255, and some characters count as two


class Spreadsheet(Language):
    """One cell for each answer if Excel's limits allow. Otherwise each step has a cell too."""

    title, ending = "A spreadsheet formula", ".txt"
    SIGNS = {"==": "=", "!=": "<>"}
    NEWER = ""
    """What stands before the name of a function that came after Excel 2007."""
    SPELLINGS = {
        name: spelling.upper().replace("{ALL}", "{all}")
        for name, spelling in functions(log="ln", floor="int", all="and", any="or").items()
    } | {
        "^": "POWER({all})",
        "clip": "MEDIAN({all})",
        "truth_text": 'IFERROR(TRIM(IF(ISLOGICAL({0}), N({0}), {0})), "")',
        "retyped": "NOT(ISTEXT({0}))",
        "unreadable": "NA()",
        "text": 'IFERROR(TRIM({0}), "")',
        "number_lacking": '""',
        "text_lacking": '""',
    }

    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self._steps = [step for group in in_order([*program.answers.values()]) for step in group]
        origin = program.origin
        places = origin.sheet_columns or range(len(origin.columns))
        self.places = dict(zip(origin.columns, places, strict=True))
        self.row, self.first_free = origin.sheet_row, max(places) + 1
        self._spellings: dict[Assignment, str] = {}
        self.formulas = self._inlined() or self._in_cells()

    def source(self) -> str:
        return "\t".join(f"={formula}" for formula in self.formulas) + "\n"

    def placing(self) -> str:
        first = self._cell(self.first_free)
        return f"Paste it into {first}, beside the training table, and fill down.{self.extent()}"

    def extent(self) -> str:
        """Say where the answers are, if there is more than one cell."""
        cells, answers = len(self.formulas), len(self.program.answers)
        if answers > 1:
            return f" It fills {cells:,} cells, of which the last {answers} answer."
        last = self._cell(self.first_free + cells - 1)
        return f" It fills {cells:,} cells, and {last} is the answer." * (cells > 1)

    def quoted(self, text: str) -> str:
        """A control character, which may end the cell, goes by its number."""
        pieces = re.findall(rf"[^\0-\x1f\x7f-\x9f]{{1,{MOST_IN_QUOTES}}}|.", text, re.DOTALL) or [
            ""
        ]
        return self.chained(
            "&",
            [
                f"{self.NEWER}UNICHAR({ord(piece)})"
                if len(piece) == 1 and printable(piece) != piece
                else '"' + piece.replace('"', '""') + '"'
                for piece in pieces
            ],
        )

    def column(self, name: str) -> str:
        return f"${self._cell(self.places[name])}"

    def reading(self, operation: str, variable: Variable) -> str:
        cell = self.column(variable.name)
        if operation != "number":
            return super().reading(operation, variable)
        text, replacements = cell, variable.notation.replacements
        for old, new in replacements:
            replaced = f"SUBSTITUTE({text}, {self.quoted(old)}, {self.quoted(new)})"
            if (old, new) == GROUPING_POINT:  # as in 1.234, but not in 1.5
                grouped = f'ISNUMBER(VALUE(MID({cell}&"__", FIND(".", {cell}) + 3, 1)))'
                replaced = f"IF({grouped}, {replaced}, {text})"
            text = replaced
        # The marks are given, so that the spreadsheet's own language changes nothing.
        return f'IF(ISTEXT({cell}), {self.NEWER}NUMBERVALUE({text}, ".", "_"), {cell})'

    def among(self, text: str, others: Sequence[str], exactly: bool) -> str:
        text = lowered(text, exactly)
        if len(others) == 1:
            return f"EXACT({text}, {lowered(self.quoted(others[0]), exactly)})"
        bar = "\x1f" if any("|" in each for each in others) else "|"
        listed, edge = self.quoted(bar.join(["", *others, ""])), self.quoted(bar)
        return f"ISNUMBER(FIND({edge}&{text}&{edge}, {lowered(listed, exactly)}))"

    def reference(self, step: Assignment) -> str:
        return self._spellings[step]

    def cases(self, pairs: Sequence[tuple[str, str]], otherwise: str) -> str:
        if len(pairs) >= MOST_CASES:
            raise InputError(_TOO_LARGE)
        if len(pairs) > MOST_NESTED:
            listed = ", ".join(part for pair in pairs for part in pair)
            return f"{self.NEWER}IFS({listed}, TRUE, {otherwise})"
        opening = "".join(f"IF({test}, {value}, " for test, value in pairs)
        return opening + otherwise + ")" * len(pairs)

    def _cell(self, place: int) -> str:
        return f"{_letters(place)}{self.row}"

    def _formula(self, step: Assignment, beside: int = 0) -> str:
        """A model that does not know its table's place checks the header of its last input."""
        formula, origin = self.spelled(step.value, beside), self.program.origin
        if origin.sheet_columns or not origin.named or step not in self.program.answers.values():
            return formula
        name = max(self.variables, key=self.places.__getitem__)
        header = f"TRIM(${_letters(self.places[name])}$1)"
        return f"IF({header} = {self.quoted(name)}, {formula}, NA())"

    def _inlined(self) -> list[str] | None:
        for step in self._steps:
            self._spellings[step] = self._formula(step, beside=3)
            if len(self._spellings[step]) >= MOST_CHARACTERS:
                return None
        return [self._spellings[step] for step in self.program.answers.values()]

    def _in_cells(self) -> list[str]:
        steps = enumerate(self._steps, self.first_free)
        self._spellings = {step: self._cell(place) for place, step in steps}
        formulas = list(map(self._formula, self._steps))
        too_wide = self.first_free + len(formulas) > MOST_COLUMNS
        if too_wide or max(map(len, formulas)) >= MOST_CHARACTERS:
            raise InputError(_TOO_LARGE)
        return formulas


def _letters(column: int) -> str:
    """
    >>> _letters(0), _letters(26), _letters(702)
    ('A', 'AA', 'AAA')
    """
    return (_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)
