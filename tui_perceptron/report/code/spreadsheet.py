"""Exports a model as formulas for the first data row of its training sheet, or as a workbook."""

import io
import re
from collections.abc import Sequence

from ...base.errors import InputError
from ...base.text import printable
from ...model.program import Program, in_order
from ...table.cells import GROUPING_POINT
from ...table.syntax_tree import Assignment
from ...table.variable import Variable
from .language import Language, call_templates, fold_case

MAX_CHARACTERS, MAX_COLUMNS, MAX_CASES, MAX_NESTED = 8_192, 16_384, 127, 30
_TOO_LARGE = "This model has too many inputs or classes for a spreadsheet. Choose another language."
MAX_LITERAL = 120  # the limit is 255, and some characters count as two

DATE_WIDTH = 40  # the characters of a date that are read
_IS_SERIAL = "AND(ISNUMBER({0}), N({0}) < 190000)"  # a date as a spreadsheet keeps it; not 20240131
_DATE, _TIME = 'YEAR({0})&"-"&MONTH({0})&"-"&DAY({0})', 'HOUR({0})&":"&MINUTE({0})&":"&SECOND({0})'
# Without array formulas, each character has to be looked at by itself.
_DIGITS_ONLY = "&".join(
    f'IF(ISNUMBER(FIND(MID({{0}}, {at}, 1), "0123456789")), MID({{0}}, {at}, 1), " ")'
    for at in range(1, DATE_WIDTH + 1)
)


class Spreadsheet(Language):
    """Formulas with one cell for each answer if Excel's limits allow, or else for each step too."""

    title, ending = "A spreadsheet formula", ".txt"
    OPERATORS = {"==": "=", "!=": "<>"}
    XLFN = ""
    """This prefix goes before the name of a function that came after Excel 2007."""
    TEMPLATES = {
        name: template.upper().replace("{ALL}", "{all}")
        for name, template in call_templates(log="ln", floor="int", all="and", any="or").items()
    } | {
        "^": "POWER({all})",
        "clip": "MEDIAN({all})",
        "truth_text": 'IFERROR(TRIM(IF(ISLOGICAL({0}), N({0}), {0})), "")',
        "date_text": f'IFERROR(IF({_IS_SERIAL}, {_DATE}&" "&{_TIME}, TRIM({{0}})), "")',
        "clock_text": f'IFERROR(IF({_IS_SERIAL}, {_TIME}, TRIM({{0}})), "")',
        "digit_runs": f'SUBSTITUTE(TRIM({_DIGITS_ONLY}), " ", REPT(" ", {DATE_WIDTH}))',
        "nth_number": f'VALUE("0"&TRIM(MID({{0}}, {DATE_WIDTH} * ({{1}} - 1) + 1, {DATE_WIDTH})))',
        "holds": "ISNUMBER(FIND({1}, LOWER({0})))",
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
        indices = origin.sheet_columns or range(len(origin.columns))
        self.indices = dict(zip(origin.columns, indices, strict=True))
        self.row, self.first_free = origin.sheet_row, max(indices) + 1
        self._references: dict[Assignment, str] = {}
        self.formulas = self._inline_formulas() or self._cell_formulas()

    def source(self) -> str:
        return "\t".join(f"={formula}" for formula in self.formulas) + "\n"

    def instructions(self) -> str:
        first = self._cell(self.first_free)
        return f"Paste it into {first}, beside the training table, and fill down.{self._extent()}"

    def _extent(self) -> str:
        """Say where the answers are, if there is more than one cell."""
        cells, answers = len(self.formulas), len(self.program.answers)
        if answers > 1:
            return f" It fills {cells:,} cells, of which the last {answers} answer."
        last = self._cell(self.first_free + cells - 1)
        return f" It fills {cells:,} cells, and {last} is the answer." * (cells > 1)

    def quote(self, text: str) -> str:
        """Quote text. A control character, which may end the cell, is written as its code point."""
        pieces = re.findall(rf"[^\0-\x1f\x7f-\x9f]{{1,{MAX_LITERAL}}}|.", text, re.DOTALL)
        literals = [
            f"{self.XLFN}UNICHAR({ord(piece)})"
            if len(piece) == 1 and printable(piece) != piece
            else '"' + piece.replace('"', '""') + '"'
            for piece in pieces or [""]
        ]
        return self.join_operands("&", literals)

    def column(self, name: str) -> str:
        return f"${self._cell(self.indices[name])}"

    def emit_cell(self, operation: str, variable: Variable) -> str:
        cell = self.column(variable.name)
        if operation != "number":
            return super().emit_cell(operation, variable)
        text, replacements = cell, variable.notation.replacements
        for old, new in replacements:
            replaced = f"SUBSTITUTE({text}, {self.quote(old)}, {self.quote(new)})"
            if (old, new) == GROUPING_POINT:  # as in 1.234, but not in 1.5
                grouped = f'ISNUMBER(VALUE(MID({cell}&"__", FIND(".", {cell}) + 3, 1)))'
                replaced = f"IF({grouped}, {replaced}, {text})"
            text = replaced
        # The marks are given, so that the spreadsheet's own language changes nothing.
        return f'IF(ISTEXT({cell}), {self.XLFN}NUMBERVALUE({text}, ".", "_"), {cell})'

    def emit_in(self, text: str, others: Sequence[str], exact: bool) -> str:
        text = fold_case(text, exact)
        if len(others) == 1:
            return f"EXACT({text}, {fold_case(self.quote(others[0]), exact)})"
        bar = "\x1f" if any("|" in each for each in others) else "|"
        items, edge = self.quote(bar.join(["", *others, ""])), self.quote(bar)
        return f"ISNUMBER(FIND({edge}&{text}&{edge}, {fold_case(items, exact)}))"

    def reference(self, step: Assignment) -> str:
        return self._references[step]

    def emit_cases(self, pairs: Sequence[tuple[str, str]], otherwise: str) -> str:
        if len(pairs) >= MAX_CASES:
            raise InputError(_TOO_LARGE)
        if len(pairs) > MAX_NESTED:
            items = ", ".join(part for pair in pairs for part in pair)
            return f"{self.XLFN}IFS({items}, TRUE, {otherwise})"
        opening = "".join(f"IF({test}, {value}, " for test, value in pairs)
        return opening + otherwise + ")" * len(pairs)

    def _cell(self, index: int) -> str:
        return f"{_column_letters(index)}{self.row}"

    def _formula(self, step: Assignment, context: int = 0) -> str:
        """Emit a step. If the table's position is unknown, answers check the last input's name."""
        formula, origin = self.emit(step.value, context), self.program.origin
        if origin.sheet_columns or not origin.named or step not in self.program.answers.values():
            return formula
        name = max(self.variables, key=self.indices.__getitem__)
        header = f"TRIM(${_column_letters(self.indices[name])}$1)"
        return f"IF({header} = {self.quote(name)}, {formula}, NA())"

    def _inline_formulas(self) -> list[str] | None:
        for step in self._steps:
            self._references[step] = self._formula(step, context=3)
            if len(self._references[step]) >= MAX_CHARACTERS:
                return None
        return [self._references[step] for step in self.program.answers.values()]

    def _cell_formulas(self) -> list[str]:
        steps = enumerate(self._steps, self.first_free)
        self._references = {step: self._cell(index) for index, step in steps}
        formulas = list(map(self._formula, self._steps))
        too_wide = self.first_free + len(formulas) > MAX_COLUMNS
        if too_wide or max(map(len, formulas)) >= MAX_CHARACTERS:
            raise InputError(_TOO_LARGE)
        return formulas


def _column_letters(column: int) -> str:
    """
    >>> _column_letters(0), _column_letters(26), _column_letters(702)
    ('A', 'AA', 'AAA')
    """
    return (_column_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


class Xlsx(Spreadsheet):
    """A workbook, which opens in any locale: the header, and a typical row with the formulas."""

    title, ending = "A workbook (.xlsx) with that formula", ".xlsx"
    XLFN = "_xlfn."

    def instructions(self) -> str:
        return f"Paste your rows over row {self.row}, and fill its formula down.{self._extent()}"

    def content(self) -> bytes:
        from openpyxl import Workbook  # slow to import

        book = Workbook()
        sheet = book.active

        def put(row: int, index: int, value: str | float) -> None:
            cell = sheet.cell(row, index + 1, printable(value) if isinstance(value, str) else value)
            if isinstance(value, str):
                cell.data_type = "s"  # even if it begins with =

        answers = [f"{name} out" for name in self.program.answers]
        first_answer = self.first_free + len(self.formulas) - len(answers)
        headers = {index: name for name, index in self.indices.items()}
        for index, name in (headers | dict(enumerate(answers, first_answer))).items():
            if self.row > 1:
                put(self.row - 1, index, name)
        for name, each in self.variables.items():
            typical = each.labels[0] if each.labels else each.median
            put(
                self.row,
                self.indices[name],
                each.text_of(each.median) if each.calendar else typical,
            )
        for index, formula in enumerate(self.formulas, self.first_free):
            sheet.cell(self.row, index + 1, f"={formula}")
        book.save(file := io.BytesIO())
        return file.getvalue()
