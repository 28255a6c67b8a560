"""The export languages, by the names that users give them."""

from ...model.perceptron import Perceptron
from ...model.program import program_of
from .c import C
from .language import Language
from .python import Python
from .spreadsheet import Spreadsheet, Xlsx
from .sql import Sql

LANGUAGES: dict[str, type[Language]] = {
    "python": Python,
    "sql": Sql,
    "c": C,
    "excel": Spreadsheet,
    "xlsx": Xlsx,
}


def as_code(model: Perceptron, language: str) -> Language:
    model.require_not_diverged()
    return LANGUAGES[language](program_of(model))
