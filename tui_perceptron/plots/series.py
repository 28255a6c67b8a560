"""A plot of a time series, with the model's one-step-ahead predictions and a forecast."""

import numpy as np

from ..base.arrays import Floats
from ..model.matched import MatchedTable
from ..table.split import Split
from .figure import Axis, Figure, Guide, Series

MAX_SERIES_ROWS = 400


def series_figure(
    matched: MatchedTable, split: Split | None, target: int, ahead: Floats | None = None
) -> Figure:
    """Plot the end of a series, with its one-step-ahead predictions and any forecast."""
    last, name = len(matched.table), matched.model.targets.variables[target].name
    shown = MAX_SERIES_ROWS if ahead is None else min(MAX_SERIES_ROWS, max(60, 3 * len(ahead)))
    rows = np.arange(max(0, last - shown), last)
    series = [
        Series("target", rows + 1, matched.y_true(rows)[:, target], "fine", "cyan", "line"),
        Series("output", rows + 1, matched.answers(rows)[:, target], "plus", "yellow", "dashes"),
    ]
    guides = []
    if split and len(split.test) and split.test[0] >= rows[0]:
        guides.append(Guide("test", split.test[0] + 0.5, "dashed", "green"))
    if ahead is not None:
        times = last + np.arange(1, len(ahead) + 1)
        series.append(Series("forecast", times, ahead[:, target], "star", "magenta", "line"))
        guides.append(Guide("", last + 0.5, "dashed", "magenta"))
    return Figure(Axis("t", whole=True, guides=tuple(guides)), Axis(name), tuple(series))
