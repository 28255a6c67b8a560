"""A column's histogram in one line of text."""

import numpy as np

from ..base.arrays import subsample
from ..table.table import Column

HEIGHTS = " ▁▂▃▄▅▆▇"
MAX_COUNTED_ROWS = 20_000


def histogram(column: Column, width: int) -> str:
    """Draw a bar for each label, for each of a few evenly spaced values, or for each bin."""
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
