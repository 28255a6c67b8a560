"""Exports a model as one query for SQLite, DuckDB and PostgreSQL."""

import re
import string
from collections import Counter
from collections.abc import Iterator, Sequence

from ...base.errors import InputError
from ...model.program import Program, in_order
from ...table.cells import DECIMAL_COMMA, GROUPING_POINT
from ...table.syntax_tree import Assignment, Node, Operation
from ...table.variable import Variable
from .language import Language, call_templates, comment_text, fold_case

_HEADER = """-- {}
-- A cell that cannot be read stops it with an error, which in SQLite is "integer overflow".
"""
_DIGITS = "'0123456789'"
_LETTERS = string.ascii_lowercase + "äéûабвгдеёжзийклмнопрстуфхцчшщъыьэюя"
_DATE_MARKS = f" -./:,+'_\u00a0\u202f{_LETTERS}{_LETTERS.upper()}"
_COMPARISONS = {"min": "<", "max": ">"}
_BOOLEAN_CASES = "WHEN LOWER({0}) IN ('true', 't') THEN 1 WHEN LOWER({0}) IN ('false', 'f') THEN 0 "
# SQLite would cast any other text too, to the number that it begins with.
_IS_PLAIN = (
    "LTRIM({0}, '+-.0123456789eE') = '' AND {0} NOT LIKE '%.%.%'"
    " AND ({0} NOT LIKE '_%-%' OR LOWER({0}) LIKE '%e-%')"
)


class Sql(Language):
    """A query in which each group of steps is a subquery of the next, from the cells as text."""

    title, ending = "A SQL query", ".sql"
    OPERATORS = {"all": "AND", "any": "OR", "==": "=", "!=": "<>"}
    TEMPLATES = call_templates(log="ln") | {
        "^": "power({all})",
        "clip": "CASE WHEN {0} < {1} THEN {1} WHEN {0} > {2} THEN {2} ELSE {0} END",
        "text": "{0}",
        "holds": "(LOWER({0}) LIKE '%' || {1} || '%')",
        "retyped": "({0} LIKE '____-__-__%' OR {0} LIKE '__:__:__%')",
        "number_lacking": "NULL",
        "text_lacking": "NULL",
    }

    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self._texts = {name: f"cell{number}" for number, name in enumerate(self.variables, 1)}
        counts = Counter(name.lower() for name in program.origin.columns)
        if clashing := [name for name in self.variables if counts[name.lower()] > 1]:
            raise InputError(
                f"SQL cannot tell the column {clashing[0]} from another that differs only by case."
                " Rename one of them, and train again."
            )

    def source(self) -> str:
        answers = (
            f"(\n{self._query(step)}\n) AS {_identifier(f'{name} out')}"
            for name, step in self.program.answers.items()
        )
        return f"{_HEADER.format(self.banner())}SELECT data.*, {', '.join(answers)}\nFROM data;\n"

    def quote(self, text: str) -> str:
        return "'" + text.replace("\0", "").replace("'", "''") + "'"

    def column(self, name: str) -> str:
        return self._texts[name]

    def emit_cell(self, operation: str, variable: Variable) -> str:
        if operation == "number":
            return self._number(variable)
        if operation == "unreadable":
            return f"CAST({self._failure(variable)} AS VARCHAR)"
        return super().emit_cell(operation, variable)

    def emit_in(self, text: str, others: Sequence[str], exact: bool) -> str:
        items = ", ".join(fold_case(self.quote(each), exact) for each in others)
        return f"({text if exact else f'LOWER({text})'} IN ({items}))"

    def emit_cases(self, pairs: Sequence[tuple[str, str]], otherwise: str) -> str:
        whens = "".join(f"WHEN {test} THEN {value} " for test, value in pairs)
        return f"CASE {whens}ELSE {otherwise} END"

    def emit(self, node: Node, context: int = 0) -> str:
        """Add an exponent to long floats, or DuckDB takes them for decimals and loses digits."""
        text = super().emit(node, context)
        return re.sub(r"(\.\d{4,})(?=\)?$)", r"\1e0", text) if isinstance(node, float) else text

    def emit_operation(self, node: Operation) -> str:
        """Emit min and max portably, as the databases do not agree on their names."""
        if node.name == "nth_number":
            return self._nth_number(*node.arguments)
        if node.name not in _COMPARISONS:
            return super().emit_operation(node)
        parts = list(map(self.emit, node.arguments))
        if len(parts) == 2 and not any("CASE" in part for part in parts):
            test = f" {_COMPARISONS[node.name]} ".join(parts)
            return self.emit_cases([(test, parts[0])], parts[1])
        items = " UNION ALL ".join(f"SELECT {part} AS one" for part in parts)
        return f"(SELECT {node.name.upper()}(one) FROM ({items}) AS several)"

    def _nth_number(self, text: Node, place: Node) -> str:
        """Trim away marks and digits in turn, as the databases share no way to split a text."""
        rest = f"LTRIM({self.emit(text)}, date_marks)"
        for _ in range(1, int(place) if isinstance(place, float) else 0):
            rest = f"LTRIM(LTRIM({rest}, {_DIGITS}), date_marks)"
        digits = f"SUBSTR({rest}, 1, LENGTH({rest}) - LENGTH(LTRIM({rest}, {_DIGITS})))"
        return f"CAST('0' || {digits} AS DOUBLE PRECISION)"

    def _number(self, variable: Variable) -> str:
        text, replacements = self.column(variable.name), variable.notation.replacements
        is_flag = {variable.minimum, variable.maximum} <= {0, 1}
        plain = f"{text}_plain" if replacements else text
        # SQLite's text of a number lacks its last digits, but PostgreSQL casts no boolean.
        cast = plain if replacements or is_flag else f"data.{_identifier(variable.name)}"
        return (
            f"CASE {_BOOLEAN_CASES.format(text) * is_flag}WHEN {_IS_PLAIN.format(plain)}"
            f" THEN CAST({cast} AS DOUBLE PRECISION) ELSE {self._failure(variable)} END"
        )

    def _failure(self, variable: Variable) -> str:
        """Emit a cast that fails with a message. In SQLite it gives 0, and ABS then overflows."""
        message = f"{self.quote(f'unreadable {variable.name}: ')} || {self.column(variable.name)}"
        return f"ABS(CAST({message} AS INTEGER) - 9223372036854775807 - 1)"

    def _cells(self) -> Iterator[tuple[str, str]]:
        """Yield the name and the code of each cell's text, and of its number's plain text."""
        yield "date_marks", self.quote(_DATE_MARKS)
        for name, variable in self.variables.items():
            text = f"COALESCE(TRIM(CAST(data.{_identifier(name)} AS VARCHAR)), '')"
            yield self.column(name), text
            replacements = variable.notation.replacements
            for old, new in replacements:
                replaced = f"REPLACE({text}, {self.quote(old)}, {self.quote(new)})"
                if (old, new) == GROUPING_POINT:
                    # Beside decimal commas, 1.234 may as well be a number that was stored as one.
                    ambiguous = "'?'" if DECIMAL_COMMA in replacements else replaced
                    grouped = f"{text} LIKE '%,%' OR {text} LIKE '%.%.%'"
                    cases = [(grouped, replaced), (f"{text} LIKE '%.___'", ambiguous)]
                    replaced = self.emit_cases(cases, text)
                text = replaced
            yield from [(f"{self.column(name)}_plain", text)] * bool(replacements)

    def _step(self, step: Assignment) -> str:
        return f"/* {comment_text(step.comment)} */ " * bool(step.comment) + self.emit(step.value)

    def _query(self, answer: Assignment) -> str:
        """Emit one answer as a subquery, so that its steps add no columns to the result."""
        *groups, _ = in_order([answer])
        layers = [
            dict(self._cells()),
            *({step.name: self._step(step) for step in group} for group in groups),
        ]
        selects = [self.emit(answer.value)]
        for depth, layer in reversed([*enumerate(layers)]):
            # A layer hands on only what is still needed, as a database limits its columns.
            needed = set(re.findall(r"\w+", selects[-1]))
            earlier = [name for each in layers[:depth] for name in each if name in needed]
            steps = [f"{code} AS {name}" for name, code in layer.items() if name in needed]
            selects.append(",\n    ".join([*filter(None, [", ".join(earlier)]), *steps]) or "0")
        # The limit keeps a planner from copying each step into every use of it.
        closings = "".join(f" LIMIT 1) AS step{number}" for number in range(len(layers)))
        return "  SELECT " + "\n  FROM (SELECT ".join(selects) + f"\n {closings}"


def _identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
