"""A model's formulas in a workbook, which a spreadsheet opens in its own language."""

import io

from ...base.text import printable
from .spreadsheet import Spreadsheet


class Xlsx(Spreadsheet):
    """The training table's header, and one row of usual values with the formulas beside it."""

    title, ending = "A workbook (.xlsx) with that formula", ".xlsx"
    NEWER = "_xlfn."

    def placing(self) -> str:
        return f"Paste your rows over row {self.row}, and fill its formula down.{self.extent()}"

    def content(self) -> bytes:
        from openpyxl import Workbook  # slow to import

        book = Workbook()
        sheet = book.active

        def put(row: int, place: int, value: str | float) -> None:
            cell = sheet.cell(row, place + 1, printable(value) if isinstance(value, str) else value)
            if isinstance(value, str):
                cell.data_type = "s"  # even if it begins with =

        answers = [f"{name} out" for name in self.program.answers]
        first_answer = self.first_free + len(self.formulas) - len(answers)
        headers = {place: name for name, place in self.places.items()}
        for place, name in (headers | dict(enumerate(answers, first_answer))).items():
            if self.row > 1:
                put(self.row - 1, place, name)
        for name, each in self.variables.items():
            put(self.row, self.places[name], each.labels[0] if each.labels else each.median)
        for place, formula in enumerate(self.formulas, self.first_free):
            sheet.cell(self.row, place + 1, f"={formula}")
        book.save(file := io.BytesIO())
        return file.getvalue()
