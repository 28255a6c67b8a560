"""Plots of the table itself, which need no model: a scatter plot and one-line histograms."""

import numpy as np

from ..base.arrays import Floats, subsample
from ..table.dates import date_axis
from ..table.roles import Roles, column_names
from ..table.table import Column, Table
from .effects import MAX_PLOTTED_ROWS, scatter_series
from .figure import MAX_CLASSES, Axis, Figure, Series, series_style
from .layer import MAX_SERIES_ROWS

HEIGHTS = " ▁▂▃▄▅▆▇"
MAX_COUNTED_ROWS = 20_000
MAX_RANKED_INPUTS = 200
MAX_NAMED_LABELS = 12


def scatter_figure(table: Table, roles: Roles, is_series: bool, turn: int) -> Figure:
    """Plot the first target against inputs. Each `turn` takes the next most correlated input."""
    names, target = column_names(table, roles), roles.targets[0]
    columns = [it if at == target else _as_plotted(it) for at, it in enumerate(table.columns)]

    def axis(index: int) -> Axis:
        labels = columns[index].labels or ()
        title = names[index] if columns[index] is table.columns[index] else columns[index].name
        return Axis(title, names=labels if len(labels) <= MAX_NAMED_LABELS else ())

    if is_series or not roles.inputs:
        rows = np.arange(len(table))[-MAX_SERIES_ROWS:]
        line = Series(names[target], rows + 1, columns[target].take(rows), "fine", "cyan", "line")
        return Figure(Axis("t", whole=True), axis(target), (line,))
    rows = subsample(np.arange(len(table)), MAX_PLOTTED_ROWS)
    values = {at: columns[at].take(rows) for at in roles.inputs[:MAX_RANKED_INPUTS]}
    y_true = columns[target].take(rows)
    ranked = sorted(values, key=lambda at: (columns[at].is_text, -_abs_corr(values[at], y_true)))
    across, up = (ranked[(turn + step) % len(ranked)] for step in (0, 1))
    classes = np.unique(y_true[~np.isnan(y_true)]).tolist()
    if target not in roles.classes or len(classes) > MAX_CLASSES or across == up:
        return Figure(axis(across), axis(target), (scatter_series("rows", values[across], y_true),))
    series = []
    for index, label in enumerate(classes):
        x, y = values[across][y_true == label], values[up][y_true == label]
        series.append(Series(columns[target].text_of(label), x, y, *series_style(index), "rows"))
    return Figure(axis(across), axis(up), tuple(series))


def _as_plotted(column: Column) -> Column:
    if not (dates := column.as_dates):
        return column
    days = Column("", column.without_stray_dates.days(slice(None)))
    title, origin, unit = date_axis(column.name, *days.extent, dates.layout)
    return Column(title, (days.values - origin) / unit)


def _abs_corr(x: Floats, y: Floats) -> float:
    known = np.isfinite(x) & np.isfinite(y)
    if known.sum() < 2:
        return 0.0
    with np.errstate(all="ignore"):
        return float(np.nan_to_num(abs(np.corrcoef(x[known], y[known])[0, 1])))


def histogram(column: Column, width: int) -> str:
    """Draw a bar for each label, for each of a few evenly spaced values, or for each bin."""
    column = _as_plotted(column)
    values = subsample(column.values, MAX_COUNTED_ROWS).astype(np.float64)
    distinct, counts = np.unique(values[np.isfinite(values)], return_counts=True)
    if len(distinct) > width and column.is_text:
        counts = np.sort(counts)[::-1][:width]
    elif len(distinct) > width or not (column.is_text or np.allclose(np.diff(distinct, 2), 0)):
        fractions = (distinct / 2 - distinct[0] / 2) / (distinct[-1] / 2 - distinct[0] / 2)
        counts = np.histogram(fractions, width, (0, 1), weights=counts)[0]
    levels = np.ceil(counts / counts.max(initial=1) * (len(HEIGHTS) - 1)).astype(int)
    pitch = min(3, width // max(1, len(levels)))
    bars = (HEIGHTS[level] * max(1, pitch - 1) + " " * (pitch > 1) for level in levels)
    return "".join(bars).ljust(width)
