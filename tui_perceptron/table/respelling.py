"""The forms in which other programs hand a label of the training file to exported code."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain

from ..base.numbers import format_exact
from ..base.text import fold, tidy
from .cells import GAP_MARKS, is_date_or_time, is_number, parse_number
from .variable import UNSEEN, Variable, is_true, label_text

# What a database may store as a boolean, beside the words for true and false themselves.
_BOOLEANS = dict.fromkeys(("t", "yes", "y", "on", "1"), True)
_BOOLEANS |= dict.fromkeys(("f", "no", "n", "off", "0"), False)
_DATE_TO_A_SPREADSHEET = re.compile(r"\d+[-/:]\d+|[^\W\d]{3,9}[-/ ]?\d{1,4}")


def label_spellings(variable: Variable) -> list[list[str]]:
    """List each label's spellings: those of the file, then those that loading it may leave.

    A respelling that could stand for two labels is given to neither.
    """
    written, retyped = _written_and_retyped(variable)
    taken = _repeated(retyped) | {fold(text) for texts in written for text in texts}
    return [[*own, *sorted(others - taken)] for own, others in zip(written, retyped, strict=True)]


def ambiguous_spellings(variable: Variable) -> set[str]:
    """Find the texts that loading may make of two labels, as 1.1 is made of 1.1 and 1.10."""
    return _repeated(_written_and_retyped(variable)[1])


def gap_spellings(variable: Variable) -> list[str]:
    """List the texts that are a gap in this column."""
    unusual = (cell for cell, label in variable.notation.spellings if label is None)
    marks = (*GAP_MARKS, *(text for cell in unusual for text in _spacing_variants(cell)))
    return [mark for mark in dict.fromkeys(marks) if variable.code_of(mark) == UNSEEN]


def has_truth_labels(variable: Variable) -> bool:
    return bool(_truths([label_text(label) for label in variable.labels or ()]))


def may_be_retyped(variable: Variable) -> bool:
    """Tell whether loading may turn a label into a date or a number that names it no longer."""
    return bool(ambiguous_spellings(variable)) or any(
        is_date_or_time(text)
        or _DATE_TO_A_SPREADSHEET.fullmatch(text)
        or (is_number(text) and not (text.isdecimal() and len(text) < 12))
        for text in map(label_text, variable.labels or ())
    )


def _written_and_retyped(variable: Variable) -> tuple[list[list[str]], list[set[str]]]:
    labels = [label_text(label) for label in variable.labels or ()]
    written: dict[str | None, list[str]] = {label: [label] for label in labels}
    for cell, label in variable.notation.spellings:
        written.get(label, []).extend(_spacing_variants(cell))
    truths = _truths(labels)
    return (
        [[*dict.fromkeys(written[label])] for label in labels],
        [{*_type_variants(written[label], truths.get(label))} for label in labels],
    )


def _repeated(groups: list[set[str]]) -> set[str]:
    return {text for text, count in Counter(chain.from_iterable(groups)).items() if count > 1}


def _truths(labels: list[str]) -> dict[str, bool]:
    """Find the labels that mean true or false. A word such as "on" does so only in a pair."""
    found = {label: is_true(label) for label in labels if not is_number(label)}
    paired = {label: _BOOLEANS.get(fold(label), found.get(label)) for label in labels}
    found = paired if None not in paired.values() else found
    return {label: truth for label, truth in found.items() if truth is not None}


def _spacing_variants(cell: str) -> list[str]:
    line_ends = (re.sub("\r?\n", end, cell) for end in ("\n", "\r\n"))
    return [cell, *line_ends, re.sub(" +", " ", cell), tidy(cell)]


def _type_variants(cells: list[str], truth: bool | None) -> Iterator[str]:
    if truth is not None:
        yield from ("true", "t", "1", "1.0") if truth else ("false", "f", "0", "0.0")
    for value in {value for cell in cells for value in parse_number(cell.removesuffix("+")) or ()}:
        if math.isfinite(value):
            yield from (format_exact(value), repr(value))
