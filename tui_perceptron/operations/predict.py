"""A model's answers to a table from elsewhere, and its test on one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from operator import length_hint
from typing import Any

from ..base.errors import refusal
from ..base.stop import Stop, ignore
from ..model.evaluation import Evaluation, evaluate_table
from ..model.matched import MatchedTable, match_table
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
    kept: Sequence[str] | None = (),
    keeps_all: bool = False,
) -> MatchedTable:
    """Read a file for a model. The `kept` columns stay as typed; None keeps the likeliest id."""
    expected = replace(
        model.expectation, kept=tuple(kept or ()), keeps_id=kept is None, keeps_all=keeps_all
    )
    table = open_table(source, reading, stop, on_progress, expected).table
    return match_table(model, model.check_new_table(table))


def match_data(
    model: Perceptron, data: Any, targets: Any = None, is_series: bool = False
) -> MatchedTable:
    """Lay a model over one of Python's containers, with its targets if they are given."""
    model.require_not_diverged()
    reader = FrameReader(expected=model.expectation)
    # Any more values than one window's are the series itself.
    is_series |= bool(model.settings.window) and length_hint(data) != len(model.inputs.variables)
    inputs = reader.table(data)[0] if is_series else reader.inputs(data)
    matched = match_table(model, model.check_new_table(inputs))
    if targets is None:
        return matched
    table, given = reader.table(data, targets)
    names = [each.name for each in model.targets.sources]
    if given != len(names):
        raise refusal("target_count", needed=len(names), targets=names, given=given)
    pairs = zip(model.targets.sources, table.columns[-given:], strict=True)
    columns = {target.name: column.with_gaps_at(target.sentinels) for target, column in pairs}
    return replace(matched, targets=model.targets.join_sources(columns))


def match_typed(model: Perceptron, texts: Sequence[str]) -> MatchedTable:
    return match_table(model, typed_table(model.inputs.variables, texts))


def run_test(matched: MatchedTable) -> Answered:
    """Score the model on a table, which gets only answers if it lacks the targets."""
    return Answered(matched, None, evaluate_table(matched) if matched.targets else None)
