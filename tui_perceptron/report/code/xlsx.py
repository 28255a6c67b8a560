"""A model's formulas in a workbook, which a spreadsheet opens in its own language."""

import io

from ...base.text import printable
from .spreadsheet import Spreadsheet


class Xlsx(Spreadsheet):
    """The training table's header, and one row of usual values with the formulas beside it."""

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
            put(self.row, self.indices[name], each.labels[0] if each.labels else each.median)
        for index, formula in enumerate(self.formulas, self.first_free):
            sheet.cell(self.row, index + 1, f"={formula}")
        book.save(file := io.BytesIO())
        return file.getvalue()
