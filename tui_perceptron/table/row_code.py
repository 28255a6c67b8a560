"""The syntax tree of exported code, and the part of it that reads the cells of one row."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from ..base.text import fold
from .respelling import (
    ambiguous_spellings,
    gap_spellings,
    has_truth_labels,
    label_spellings,
    may_be_retyped,
)
from .variable import UNSEEN, Label, Variable, label_text

MAX_EXPONENT = 700.0  # of e; PostgreSQL and LibreOffice raise on underflow, as on overflow

ValueKind = Literal["number", "text", "truth"]


@dataclass(frozen=True)
class Operation:
    """An operator or function of an expression, or one of these:

    number, text      a column's cell, by its name
    truth_text        as text, in a column whose cells may be booleans
    no_number         whether the number in a cell is missing
    retyped           whether a cell of text has been made a date or a number
    unreadable        an error that names a column, in place of its text
    number_lacking, text_lacking      no answer
    like, exactly     whether a text is among the others, with case set aside or not
    sum, all, any     of any number of arguments, as max is here
    cases             a condition and its value, any number of times, and then the value otherwise
    clip, floor, and the comparisons > >= <= == !=
    """

    name: str
    arguments: tuple["Node", ...]


@dataclass(frozen=True, eq=False)
class Assignment:
    name: str
    value: "Node"
    kind: ValueKind


Node = float | str | Operation | Assignment


def op(name: str, *arguments: Node) -> Operation:
    return Operation(name, arguments)


class RowCode:
    """The code that reads a row's cells. Each term writes the code of its features over it."""

    def __init__(self, variables: Iterable[Variable]) -> None:
        self.cells: dict[str, Node] = {}
        self.clipped: dict[str, Node] = {}
        self.gaps: dict[str, Node] = {}
        self.undefined: list[Node] = []  # for each derived input, whether it has no value
        self._spellings: dict[str, tuple[str, list[list[str]]]] = {}
        for number, variable in enumerate(variables, 1):
            read = self._read_text if variable.is_text else self._read_number
            read(f"x{number}", variable)

    def has_label(self, variable: Variable, label: Label) -> Node:
        """Return the code that gives 1 where the row has this label, and else 0."""
        cell, place = self.cells[variable.name], variable.code_of(label_text(label))
        if variable.is_text and place != UNSEEN:
            test, spellings = self._spellings[variable.name]
            return op("cases", op(test, cell, *spellings[place]), 1.0, 0.0)
        if variable.labels and place != UNSEEN:
            label = variable.labels[place]
        if isinstance(label, str) != variable.is_text:
            return 0.0
        return op("cases", op("like" if variable.is_text else "==", cell, label), 1.0, 0.0)

    def _read_text(self, name: str, variable: Variable) -> None:
        column, spellings, gaps = variable.name, label_spellings(variable), gap_spellings(variable)
        folded = [text for texts in spellings for text in {*map(fold, texts)}]
        test = "like" if len(set(folded)) == len(folded) else "exactly"
        self._spellings[column] = test, spellings
        text: Node = op("truth_text" if has_truth_labels(variable) else "text", column)
        if may_be_retyped(variable):
            text = Assignment(f"{name}_text", text, "text")
            unclear = ambiguous_spellings(variable)
            clear = (each for texts in spellings for each in texts if fold(each) not in unclear)
            known = op("like", text, *clear, *gaps)
            checked = op("cases", known, text, op("unreadable", column))
            text = op("cases", op("retyped", column), checked, text)
        cell = self.cells[column] = Assignment(name, text, "text")
        self.gaps[column] = Assignment(f"{name}_gap", op("like", cell, *gaps), "truth")

    def _read_number(self, name: str, variable: Variable) -> None:
        column = variable.name
        gap: Node = op("no_number", column)
        number: Node = op("number", column)
        if sentinels := variable.sentinels:
            number = Assignment(f"{name}_read", op("cases", gap, sentinels[0], number), "number")
            gap = op("any", *(op("==", number, each) for each in sentinels))
        gap = self.gaps[column] = Assignment(f"{name}_gap", gap, "truth")
        # Among numbers that are labels, a gap is none of them.
        filling = 1 + 2 * abs(variable.maximum) if variable.labels else variable.median
        cell = self.cells[column] = Assignment(name, op("cases", gap, filling, number), "number")
        clipped = op("clip", cell, *variable.clip_range)
        self.clipped[column] = Assignment(f"{name}_held", clipped, "number")
