"""A model's answers to a table from elsewhere."""

from collections.abc import Callable

from ..base.stop import Stop
from ..model.evaluation import Pairing, pair
from ..model.perceptron import Model
from ..options.reading import Reading
from ..reader.formats import open_table


def open_for(
    model: Model,
    source: str,
    reading: Reading,
    stop: Stop,
    on_progress: Callable[[float], None] = lambda share: None,
) -> Pairing:
    table = open_table(source, reading, stop, on_progress, model.expectation).table
    return pair(model, model.ready_to_answer(table))
