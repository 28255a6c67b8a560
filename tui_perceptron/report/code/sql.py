"""A model as one query in standard SQL."""

from collections.abc import Sequence

from ...model.program import GAP_MARKS, Assignment, Operation, in_order
from .language import Language, functions

_AS_TEXT = "COALESCE(TRIM(CAST({0} AS VARCHAR)), '')"
_PREFERRED = {"min": "<", "max": ">"}


class Sql(Language):
    title, ending = "A SQL query", ".sql"
    SIGNS = {"all": "AND", "any": "OR", "exactly": "=", "==": "=", "!=": "<>"}
    SPELLINGS = functions(log="ln") | {
        "^": "power({all})",
        "clip": "CASE WHEN {0} < {1} THEN {1} WHEN {0} > {2} THEN {2} ELSE {0} END",
        "like": "(LOWER({0}) = LOWER({1}))",
        "number": "CAST({0} AS DOUBLE PRECISION)",
        "no_number": f"({_AS_TEXT} IN {GAP_MARKS})",
        "text": _AS_TEXT,
        "number_lacking": "NULL",
        "text_lacking": "NULL",
    }

    def source(self) -> str:
        answers = (
            f"(\n{self._query(step)}\n) AS {_identifier(f'{name} out')}"
            for name, step in self.program.answers.items()
        )
        return f"SELECT data.*, {', '.join(answers)}\nFROM data;\n"

    def quoted(self, text: str) -> str:
        return "'" + text.replace("'", "''") + "'"

    def column(self, name: str) -> str:
        return f"data.{_identifier(name)}"

    def cases(self, pairs: Sequence[tuple[str, str]], otherwise: str) -> str:
        whens = "".join(f"WHEN {test} THEN {value} " for test, value in pairs)
        return f"CASE {whens}ELSE {otherwise} END"

    def applied(self, node: Operation) -> str:
        """The databases do not agree on a name for the greatest of some numbers."""
        if node.name not in _PREFERRED:
            return super().applied(node)
        parts = list(map(self.spelled, node.arguments))
        if len(parts) == 2 and not any("CASE" in part for part in parts):
            return self.cases([(f" {_PREFERRED[node.name]} ".join(parts), parts[0])], parts[1])
        listed = " UNION ALL ".join(f"SELECT {part} AS one" for part in parts)
        return f"(SELECT {node.name.upper()}(one) FROM ({listed}) AS several)"

    def _query(self, answer: Assignment) -> str:
        """A subquery, so that its steps add no columns to the result."""
        *groups, _ = in_order([answer])
        selects = [f"SELECT {self.spelled(answer.value)}"]
        for group in reversed(groups):
            steps = [f"{self.spelled(step.value)} AS {step.name}" for step in group]
            selects.append("SELECT " + ",\n    ".join(["*"] * (group is not groups[0]) + steps))
        closings = "".join(f") AS step{number + 1}" for number in range(len(groups)))
        return "  " + "\n  FROM (".join(selects) + f"\n  {closings}"


def _identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
