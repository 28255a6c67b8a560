"""The syntax tree of exported code."""

from dataclasses import dataclass
from typing import Literal

MAX_EXPONENT = 700.0  # of e; PostgreSQL and LibreOffice raise on underflow, as on overflow

ValueKind = Literal["number", "text", "truth"]


@dataclass(frozen=True)
class Operation:
    """An operator or function of an expression, or one of these:

    number, text      a column's cell, by its name
    truth_text        as text, in a column whose cells may be booleans
    date_text, clock_text     as text, with what a spreadsheet has made a date written as ISO 8601
    digit_runs        a text, made ready for nth_number
    nth_number        the nth run of digits in that, from 1, or 0 if it has fewer
    holds             whether a text has a word in it, with case set aside at least in ASCII
    no_number         whether the number in a cell is missing
    retyped           whether a cell of text has been made a date or a number
    unreadable        an error that names a column, in place of its text
    number_lacking, text_lacking      no answer
    like, exactly     whether a text is among the others, with case set aside or not
    sum, all, any     of any number of arguments, as max is here
    cases             a condition and its value, any number of times, and then the value otherwise
    lookup            a number, then rising knots that each have a value: linear between them
    clip, floor, and the comparisons > >= <= == !=
    """

    name: str
    arguments: tuple["Node", ...]


@dataclass(frozen=True, eq=False)
class Assignment:
    name: str
    value: "Node"
    kind: ValueKind
    comment: str = ""


Node = float | str | Operation | Assignment


def op(name: str, *arguments: Node) -> Operation:
    return Operation(name, arguments)
