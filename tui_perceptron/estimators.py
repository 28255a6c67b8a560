"""The perceptron as scikit-learn estimators. They need the extra `sklearn`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from .api.errors import format_errors
from .api.functions import task_from
from .api.model import Model
from .api.results import recast
from .base.arrays import Floats
from .base.stop import Stop
from .model.equation import equations
from .model.matched import MatchedTable
from .operations.predict import match_data
from .operations.train import run_training
from .table.roles import Role, reassign

try:
    from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
    from sklearn.utils.metaestimators import available_if
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, validate_data
except ImportError as error:
    raise ImportError("The estimators need: pip install 'tui-perceptron[sklearn]'") from error

__all__ = ["PerceptronClassifier", "PerceptronRegressor"]


@dataclass(kw_only=True, repr=False, eq=False)
class _Estimator(BaseEstimator):
    """The parameters are the keywords of `train`, with `random_state` for its `seed`."""

    activation: str = "auto"
    speed: float | None = None
    epochs: int | None = None
    epsilon: float | None = None
    decay: float | None = None
    scale: str = "minmax"
    derive: str | Sequence[str] = ()
    improve: bool = False
    pairs: int | None = None
    split: str = "auto"
    group: str | int | Sequence[str | int] = ()
    time: str | int | Sequence[str | int] = ()
    na: str | float | Sequence[float] = ()
    random_state: int | np.random.RandomState | None = 0

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _train(self, inputs: Any, targets: Any, classes: bool) -> Self:
        options = self.get_params()
        seed = options.pop("random_state") or 0
        if isinstance(seed, np.random.RandomState):
            seed = seed.randint(2**31)
        # Improve needs its own folds. Any others are the caller's business.
        folds = None if self.improve else 0
        if hasattr(inputs, "iloc"):  # beside named columns, messages need a name for it too
            targets = {f"y{at}": it for at, it in enumerate(targets.reshape(len(targets), -1).T, 1)}
        options |= {"classes": classes, "seed": seed, "folds": folds}
        with format_errors():
            task = task_from(inputs, targets, options, Stop())
            # The caller has chosen the columns, so none is ignored.
            ignored: dict[int, Role] = dict.fromkeys(task.roles.with_role("ignored"), "input")
            task = replace(task, roles=reassign(task.table, task.roles, ignored))
            self.model_ = recast(Model, run_training(task, Stop()).model)
            self.model_.require_not_diverged()
        return self

    def _validate(self, data: Any, y: Any = "no_validation", **checks: Any) -> Any:
        """Check data as `validate_data` does, but keep a frame, for its names and text columns."""
        is_frame = hasattr(data, "iloc")
        dtype = None if is_frame else np.float64
        # It would make one array of a frame, which NumPy cannot of dates and numbers.
        dates = (
            data.select_dtypes(["datetime", "timedelta"])
            if hasattr(data, "columns") and is_frame
            else ()
        )
        plain = data.astype(dict.fromkeys(dates, object)) if [*dates] else data
        checked = validate_data(
            self, plain, y, dtype=dtype, ensure_all_finite=not is_frame and "allow-nan", **checks
        )
        if not is_frame:
            return checked
        return (data, checked[1]) if isinstance(checked, tuple) else data

    def _match(self, data: Any) -> MatchedTable:
        check_is_fitted(self)
        with format_errors():
            matched = match_data(self.model_, self._validate(data, reset=False))
        # Every row must be answered, so one with no value at all is filled like any other.
        recipe = replace(self.model_.inputs, fills_empty_rows=True)
        return replace(matched, model=replace(self.model_, inputs=recipe))

    @property
    def _linear_form(self) -> tuple[Floats, Floats]:
        """Return an intercept and a row of coefficients for each neuron, in the data's units."""
        check_is_fitted(self)
        lines = equations(self.model_)
        coefficients = [list(line.coefficients.values()) for line in lines]
        return np.array([line.intercept for line in lines]), np.array(coefficients)

    def _answers(self, data: Any) -> Floats:
        return (matched := self._match(data)).answers(np.arange(len(matched.table)))


@dataclass(kw_only=True, repr=False, eq=False)
class PerceptronRegressor(RegressorMixin, _Estimator):
    """A layer for one target or several. After `fit`, `model_` is its `Model`."""

    log_target: bool = False

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags

    def fit(self, X: Any, y: Any) -> Self:
        inputs, targets = self._validate(X, y, multi_output=True, y_numeric=True)
        self._is_flat = targets.ndim == 1
        return self._train(inputs, targets, classes=False)

    def predict(self, X: Any) -> Floats:
        answers = self._answers(X)
        return answers[:, 0] if self._is_flat else answers

    @property
    def coef_(self) -> Floats:
        """The coefficient of each input that `model_.inputs.names` lists."""
        coefficients = self._linear_form[1]
        return np.asarray(coefficients[0]) if self._is_flat else coefficients

    @property
    def intercept_(self) -> Floats | float:
        intercepts = self._linear_form[0]
        return float(intercepts[0]) if self._is_flat else intercepts


@dataclass(kw_only=True, repr=False, eq=False)
class PerceptronClassifier(ClassifierMixin, _Estimator):
    """A layer for two classes or more. Its `model_` answers with indexes into `classes_`."""

    balance: bool = False
    threshold: float = 0.5

    def fit(self, X: Any, y: Any) -> Self:
        inputs, labels = self._validate(X, y)
        check_classification_targets(labels)
        self.classes_, indices = np.unique(labels, return_inverse=True)
        return self._train(inputs, indices, classes=True)

    def predict(self, X: Any) -> NDArray[Any]:
        answers = self._answers(X)[:, 0]
        return np.asarray(self.classes_[self._class_indices[answers.astype(np.int64)]])

    def decision_function(self, X: Any) -> Floats:
        """Return each class's score. Two classes have one, which is positive for the second."""
        matched = self._match(X)
        inputs = matched.model.inputs.unscaled(matched.inputs, slice(None))
        scores = self.intercept_ + inputs @ self.coef_.T
        return scores[:, 0] if len(self.classes_) == 2 else scores

    @property
    def coef_(self) -> Floats:
        """The coefficients: a row for each score, a column for each of `model_.inputs.names`."""
        return self._linear_form[1]

    @property
    def intercept_(self) -> Floats:
        # A linear neuron gives the index of the class, which changes halfway from 0 to 1.
        return self._linear_form[0] - 0.5 * (equations(self.model_)[0].form == "value")

    @available_if(lambda self: self.activation in ("auto", "tanh", "sigmoid", "softmax"))
    def predict_proba(self, X: Any) -> Floats:
        matched = self._match(X)
        rows = np.arange(len(matched.table))
        probabilities = np.zeros((len(rows), len(self.classes_)))
        (probabilities[:, self._class_indices],) = matched.probabilities(rows).values()
        return probabilities

    @property
    def _class_indices(self) -> NDArray[np.int64]:
        """The indices in `classes_` of the model's labels."""
        return np.array(self.model_.targets.variables[0].labels, dtype=np.int64)
