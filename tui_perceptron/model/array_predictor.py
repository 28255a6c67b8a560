"""Answers to an array of numbers as it lies, with no table made of it first."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..base.arrays import Floats
from ..base.findings import Finding
from ..base.threads import map_blocks
from ..table.sentinels import may_be_sentinel
from .equation import net_input_line, origins_of
from .matching import range_notes
from .perceptron import Perceptron

FOLDED_FROM = 10_000  # rows
ROWS_SIDE_BY_SIDE = 64


class ArrayPredictor:
    def __init__(self, model: Perceptron) -> None:
        self._model, inputs = model, model.inputs
        is_plain = all(
            not (each.labels or each.marks_gaps or each.sentinels or each.calendar)
            for each in inputs.variables
        )
        is_sound = model.outcome != "diverged"
        is_plain &= not (inputs.derived or inputs.lookups or inputs.unused or model.settings.window)
        self._applies = is_plain and is_sound and model.targets.margin is None
        self._lows, self._highs = np.array([(it.minimum, it.maximum) for it in inputs.variables]).T

    def predict(self, data: Any) -> tuple[NDArray[Any], list[Finding]] | None:
        """Return the answers and notes, or None unless the data is an array of finite inputs."""
        if (x := self._numbers(data) if self._applies else None) is None:
            return None
        model, answers = self._model, np.empty((len(x), len(self._model.targets.spans)))
        # Folding the scaling into the weights moves the last digit, and by hand that decides a tie.
        folds = len(x) >= FOLDED_FROM and model.exact and not origins_of(model.inputs).any()
        intercepts, slopes = (
            net_input_line(model) if folds else (model.weights[:, 0], model.weights[:, 1:])
        )

        def fill(rows: slice) -> tuple[Floats, Floats]:
            block = x[rows].astype(np.float64, copy=False)
            with np.errstate(over="ignore", invalid="ignore"):
                inputs = block if folds else model.inputs.scaling.apply(np.asfortranarray(block))
                answers[rows] = model.answers(intercepts + inputs @ slopes.T)
            return _extents(block)

        parts = map_blocks(fill, len(x), x.shape[1] // 4 + 1)
        lows, highs = parts[0] if len(parts) == 1 else _extents(np.concatenate(parts))
        if ((lows >= self._lows) & (highs <= self._highs)).all():
            return model.decode_answers(answers), []
        beyond = [*lows[~(lows >= self._lows)], *highs[~(highs <= self._highs)]]
        if not np.isfinite(beyond).all() or any(map(may_be_sentinel, beyond)):
            return None
        extents = zip(
            model.inputs.variables, zip(lows.tolist(), highs.tolist(), strict=True), strict=True
        )
        return model.decode_answers(answers), list(range_notes(dict(extents)))

    def _numbers(self, data: Any) -> NDArray[Any] | None:
        if type(data) is list and data and type(data[0]) in (list, float, int):
            try:
                data = np.array(data)
            except ValueError:
                return None
        elif (
            hasattr(data, "iloc") and list(getattr(data, "columns", ())) == self._model.inputs.names
        ):
            is_numbers = all(
                isinstance(kind, np.dtype) and kind.kind in "iuf" for kind in data.dtypes
            )
            data = data.to_numpy() if is_numbers else None
        if type(data) is not np.ndarray or data.dtype.kind not in "iuf" or not data.size:
            return None
        rows = data[None] if data.ndim == 1 else data
        return rows if rows.shape[1:] == self._lows.shape else None


def _extents(block: Floats) -> tuple[Floats, Floats]:
    """Return the minimum and maximum of each column, or NaN where it holds one."""
    if len(block) == 1:
        return block[0], block[0]
    whole = len(block) // ROWS_SIDE_BY_SIDE * ROWS_SIDE_BY_SIDE
    if whole > ROWS_SIDE_BY_SIDE and block.flags.c_contiguous:  # NumPy is slow along short rows
        long_rows = block[:whole].reshape(-1, ROWS_SIDE_BY_SIDE * block.shape[1])
        ends = np.reshape([long_rows.min(axis=0), long_rows.max(axis=0)], (-1, block.shape[1]))
        block = np.concatenate([ends, block[whole:]])
    return block.min(axis=0), block.max(axis=0)
