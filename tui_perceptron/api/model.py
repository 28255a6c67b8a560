"""A trained model, as programs use it."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..base.arrays import Floats
from ..base.errors import InputError, refusal
from ..base.stop import Stop
from ..model.array_predictor import ArrayPredictor
from ..model.evaluation import Evaluation
from ..model.forecast import forecast_of, require_window
from ..model.matched import MatchedTable
from ..model.perceptron import Perceptron
from ..operations.predict import match_data, run_test
from ..options.commands import STEPS_AHEAD
from ..report.formatting import list_text
from ..report.result_grids import forecast_grid
from ..table.variable import Label
from .errors import emit_warnings, format_errors


class Model(Perceptron):
    """A trained model. The notes that the commands print on its answers are `InputWarning`s."""

    @property
    def labels(self) -> dict[str, tuple[Label, ...]]:
        """The labels of each class target, in the order of its probabilities."""
        return {each.name: each.labels for each in self.targets.variables if each.labels}

    def predict(self, data: Any, threshold: float | None = None) -> NDArray[Any]:
        """Predict in the user's units and labels, in an array of shape (rows, targets).

        A row that gets no answer has NaN, or None among text labels.
        """
        if threshold is None and (fast := self._array_predictor.predict(data)):
            emit_warnings(fast[1], 3)
            return fast[0]
        return self._match(data, threshold).predictions()

    def predict_proba(self, data: Any) -> Floats | list[Floats]:
        """Return probabilities of shape (rows, labels), or a list of those for several targets."""
        matched = self._match(data)
        with format_errors():
            probabilities = list(matched.probabilities(np.arange(len(matched.table))).values())
        return probabilities if len(probabilities) > 1 else probabilities[0]

    def test(self, data: Any, targets: Any = None, threshold: float | None = None) -> Evaluation:
        """Score the model on data that holds the targets, or against the given `targets`."""
        with format_errors():
            matched = match_data(self.with_threshold(threshold), data, targets)
            if (scored := run_test(matched).test) is None:
                names = list_text([each.name for each in self.targets.sources])
                raise InputError(f"A test needs the true values of {names}.")
        emit_warnings(scored.notes, 3)
        return scored

    def forecast(
        self, data: Any, steps: int | None = None, as_table: bool = False
    ) -> NDArray[Any] | dict[str, list[Any]]:
        """Predict the values that follow a series, in an array of shape (steps, targets).

        `as_table` gives the command's columns by name instead, with their dates and groups.
        """
        with format_errors():
            require_window(self)
            matched = match_data(self, data, is_series=True)
            forecast = forecast_of(matched, STEPS_AHEAD.read(steps), Stop())
            if len(forecast.answers) > 1 and not as_table:
                raise refusal("several_series", series=len(forecast.answers))
        emit_warnings(forecast.notes, 3)
        if not as_table:
            return self.decode_answers(forecast.answers[0])
        grid = forecast_grid(forecast)
        return dict(zip(grid.headers, map(list, zip(*grid, strict=True)), strict=True))

    @cached_property
    def _array_predictor(self) -> ArrayPredictor:
        return ArrayPredictor(self)

    def _match(self, data: Any, threshold: float | None = None) -> MatchedTable:
        with format_errors():
            matched = match_data(self.with_threshold(threshold), data)
        emit_warnings(matched.prediction_notes(), 4)
        return matched
