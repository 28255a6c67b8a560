"""A model's answers to a table from elsewhere."""

from collections.abc import Callable

from ..base.stop import Stop
from ..model.evaluation import MatchedTable, match_table
from ..model.perceptron import Perceptron
from ..options.reading import Reading
from ..reader.formats import open_table


def open_for(
    model: Perceptron,
    source: str,
    reading: Reading,
    stop: Stop,
    on_progress: Callable[[float], None] = lambda share: None,
) -> MatchedTable:
    table = open_table(source, reading, stop, on_progress, model.expectation).table
    return match_table(model, model.ready_to_answer(table))
