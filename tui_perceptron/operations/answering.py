"""A model's answers to a table from elsewhere, and its test on one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from ..base.stop import Stop, ignore
from ..model.evaluation import Evaluation, MatchedTable, evaluate_table, match_table
from ..model.perceptron import Perceptron
from ..options.reading import Reading
from ..reader.formats import open_table
from ..reader.frames import FrameReader
from ..reader.typed import typed_table
from ..table.split import Split


@dataclass(frozen=True, eq=False)
class Answered:
    """A model laid over a table. `split` is known only on the table that it was trained on."""

    matched: MatchedTable
    split: Split | None
    test: Evaluation | None = None


def match_file(
    model: Perceptron,
    source: str,
    reading: Reading,
    stop: Stop,
    on_progress: Callable[[float], None] = ignore,
) -> MatchedTable:
    table = open_table(source, reading, stop, on_progress, model.expectation).table
    return match_table(model, model.ready_to_answer(table))


def match_data(model: Perceptron, data: Any) -> MatchedTable:
    """For one of Python's containers."""
    model.require_sound()
    table = FrameReader(expected=model.expectation).inputs(data)
    return match_table(model, model.ready_to_answer(table))


def match_typed(model: Perceptron, texts: Sequence[str]) -> MatchedTable:
    return match_table(model, typed_table(model.inputs.variables, texts))


def run_test(matched: MatchedTable) -> Answered:
    """A table that lacks the targets has answers, but is no test."""
    return Answered(matched, None, evaluate_table(matched) if matched.targets else None)
