"""The part of exported code that reads the cells of one row."""

from collections.abc import Iterable

from ..base.text import fold
from .date_code import date_code
from .dates import CLOCK
from .respelling import (
    ambiguous_spellings,
    gap_spellings,
    has_truth_labels,
    label_spellings,
    may_be_retyped,
)
from .syntax_tree import Assignment, Node, op
from .variable import UNSEEN, Label, Variable, label_text


class RowCode:
    """The code that reads a row's cells. Each term writes the code of its features over it."""

    def __init__(self, variables: Iterable[Variable]) -> None:
        self.cells: dict[str, Node] = {}
        self.clipped: dict[str, Node] = {}
        self.gaps: dict[str, Node] = {}
        self.undefined: list[Node] = []  # for each derived input, whether it has no value
        self.cycles: dict[str, dict[str, Node]] = {}  # a date's weekday, month and hour
        self.bad_dates: list[Node] = []  # for each date, whether it is neither one nor a gap
        self._spellings: dict[str, tuple[str, list[list[str]]]] = {}
        for number, variable in enumerate(variables, 1):
            read = self._read_text if variable.is_text else self._read_number
            (self._read_date if variable.calendar else read)(f"x{number}", variable)

    def has_label(self, variable: Variable, label: Label) -> Node:
        """Return the code that gives 1 where the row has this label, and else 0."""
        test = self.is_label(variable, label)
        return op("cases", test, 1.0, 0.0) if test else 0.0

    def is_label(self, variable: Variable, label: Label) -> Node:
        """Return the test of whether the row has this label, or 0 if no row can."""
        if variable.calendar:
            return op("==", self.cells[variable.name], variable.value_of(label))
        cell, place = self.cells[variable.name], variable.code_of(label_text(label))
        if variable.is_text and place != UNSEEN:
            test, spellings = self._spellings[variable.name]
            return op(test, cell, *spellings[place])
        if variable.labels and place != UNSEEN:
            label = variable.labels[place]
        if isinstance(label, str) != variable.is_text:
            return 0.0
        return op("like" if variable.is_text else "==", cell, label)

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

    def _read_date(self, name: str, variable: Variable) -> None:
        column, calendar = variable.name, variable.calendar
        assert calendar is not None
        operation = "clock_text" if calendar.layout == CLOCK else "date_text"
        text = Assignment(f"{name}_text", op(operation, column), "text")
        gap = Assignment(f"{name}_gap", op("like", text, *gap_spellings(variable)), "truth")
        days, cycles, is_bad = date_code(name, text, calendar)
        cell = Assignment(name, op("cases", gap, variable.median, days), "number")
        self.cells[column], self.gaps[column] = cell, gap
        self.clipped[column] = op("clip", cell, *variable.clip_range)
        self.cycles[column] = {
            cycle: Assignment(f"{name}_{cycle}_index", op("cases", gap, -1.0, code), "number")
            for cycle, code in cycles.items()
        }
        self.bad_dates.append(op("==", op("cases", gap, 0.0, is_bad, 1.0, 0.0), 1.0))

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
