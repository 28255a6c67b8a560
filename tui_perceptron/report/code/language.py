"""The base of the code generators, which walks a program and adds the brackets that it needs."""

import re
import sys
from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, ClassVar, cast

from ...model.program import Program
from ...table.lookup import PAIR_SIGN
from ...table.respelling import ambiguous_spellings, gap_spellings
from ...table.syntax_tree import Assignment, Node, Operation, op
from ...table.variable import Variable

_CELL_OPERATIONS = (
    *("number", "no_number", "retyped", "unreadable"),
    *("text", "truth_text", "date_text", "clock_text"),
)
_PRECEDENCE = {"sum": 1, "+": 1, "-": 1, "*": 2, "/": 2}


class Language(ABC):
    TEMPLATES: ClassVar[dict[str, str]]
    """These are the format strings of the operations that are not infix operators."""
    OPERATORS: ClassVar[dict[str, str]] = {}
    """These are the symbols of the infix operators, where they differ from their names."""
    title: ClassVar[str]
    ending: ClassVar[str]

    def __init__(self, program: Program) -> None:
        self.program = program
        self.variables = {each.name: each for each in program.variables}

    @abstractmethod
    def source(self) -> str: ...

    @abstractmethod
    def quote(self, text: str) -> str: ...

    @abstractmethod
    def emit_cases(self, pairs: Sequence[tuple[str, str]], otherwise: str) -> str: ...

    @abstractmethod
    def emit_in(self, text: str, others: Sequence[str], exact: bool) -> str:
        """Emit the test of whether `text`, which is code, is one of the strings `others`."""

    def content(self) -> bytes:
        """Return the bytes of the exported file."""
        return self.source().encode(errors="replace")

    @property
    def has_dates(self) -> bool:
        return any(each.calendar for each in self.program.variables)

    def banner(self) -> str:
        """Say what the code answers, in a line that is safe in any comment."""
        targets = ", ".join(map(comment_text, self.program.answers))
        return f"A single-layer perceptron for {targets[:200]}, exported by tui-perceptron."

    def column(self, name: str) -> str:
        return self.quote(name)

    def emit_cell(self, operation: str, variable: Variable) -> str:
        """Emit an operation on a column's cell."""
        if operation == "no_number" and operation not in self.TEMPLATES:  # its text tells
            return self.emit_in(self.emit_cell("text", variable), gap_spellings(variable), False)
        template = self.TEMPLATES.get(operation) or self.TEMPLATES["text"]
        return template.format(self.column(variable.name))

    def reference(self, step: Assignment) -> str:
        return step.name

    def usage(self) -> str:
        """Return the instructions and caveats that the code itself has no room for."""
        remarks = [self.instructions()]
        for name, each in self.variables.items():
            if each.notation.has_merged_cells:
                remarks.append(f"Fill in the merged cells of {name}: an empty one gets no answer.")
            if each.is_text and ambiguous_spellings(each):
                remarks.append(f"Load {name} as text: as numbers, some of its labels are alike.")
        return " ".join(filter(None, remarks))

    def instructions(self) -> str:
        return ""

    def emit(self, node: Node, context: int = 0) -> str:
        """Emit an expression, in brackets if its precedence is below that of its `context`."""
        if isinstance(node, Assignment):
            return self.reference(node)
        if isinstance(node, str):
            return self.quote(node)
        if not isinstance(node, Operation):
            if abs(node) < sys.float_info.min:  # spreadsheets refuse subnormals
                node = 0.0
            return f"({float(node)!r})" if node < 0 and context > 2 else repr(float(node))
        if (precedence := _PRECEDENCE.get(node.name)) is None:
            return self.emit_operation(node)
        first, *others = node.arguments
        text = self.emit(first, precedence)
        for term in (self.emit(each, precedence + 1) for each in others):
            negative = node.name == "sum" and term.startswith("-")
            operator = "-" if negative else node.name.replace("sum", "+")
            text += f" {operator} {term[negative:]}"
        return f"({text})" if precedence < context else text

    def emit_operation(self, node: Operation) -> str:
        """Emit an operation that is not arithmetic, as code that needs no brackets around it."""
        name, arguments = node.name, node.arguments
        if name in _CELL_OPERATIONS:
            return self.emit_cell(name, self.variables[str(arguments[0])])
        if name in ("like", "exactly"):
            others = [str(each) for each in arguments[1:]]
            return self.emit_in(self.emit(arguments[0]), others, name == "exactly")
        if name == "lookup":
            return self.emit_lookup(arguments[0], arguments[1::2], arguments[2::2])
        parts = [self.emit(each, 3 * (name == "neg")) for each in arguments]
        if name == "cases":
            return self.emit_cases(list(zip(parts[:-1:2], parts[1::2], strict=True)), parts[-1])
        if name in self.TEMPLATES:
            return self.TEMPLATES[name].format(*parts, all=", ".join(parts))
        return self.join_operands(self.OPERATORS.get(name, name), parts)

    def emit_lookup(self, number: Node, knots: Sequence[Any], values: Sequence[Node]) -> str:
        """Emit linear interpolation, as a case for each stretch between two knots."""
        if not all(isinstance(each, float) for each in values):  # so that none is written twice
            parts = []
            for at, value in enumerate(values):
                near = range(max(0, at - 1), min(at + 2, len(knots)))
                hat = (each for it in near for each in (knots[it], float(it == at)))
                parts.append(op("*", op("lookup", number, *hat), value))
            return self.emit(op("sum", *parts), 3)
        points = list(zip(knots, cast("Sequence[float]", values), strict=True))
        cases: list[Node] = [op("<=", number, knots[0]), values[0]]
        for (left, first), (right, second) in pairwise(points):
            rise = op("*", (second - first) / (right - left), op("-", number, left))
            cases += [op("<=", number, right), op("sum", first, rise)]
        return self.emit(op("cases", *cases, values[-1]))

    def join_operands(self, operator: str, parts: list[str]) -> str:
        return parts[0] if len(parts) == 1 else "(" + f" {operator} ".join(parts) + ")"


def comment_text(name: str) -> str:
    """Make a user's name safe in a comment of any language."""
    return re.sub(r"[^\w .,=()-]", "_", name.replace(PAIR_SIGN, " x "))[:200]


def fold_case(code: str, exact: bool) -> str:
    """Wrap SQL or a formula in LOWER, unless case counts or it is in lower case already."""
    return code if exact or code == code.lower() else f"LOWER({code})"


def call_templates(prefix: str = "", **renamed: str) -> dict[str, str]:
    """Return the templates of the operations that are written as function calls."""
    plain = {name: prefix + name for name in ("log", "exp", "sqrt", "sin", "cos", "floor")}
    named = plain | {name: name for name in ("abs", "min", "max")} | renamed
    return {name: f"{function}({{all}})" for name, function in named.items()} | {
        "neg": "(-{0})",
        "digit_runs": "{0}",
    }
