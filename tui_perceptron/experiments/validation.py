"""Cross-validation: each row is answered by a model whose weights were found without it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ..base.arrays import Floats, Indices, subsample
from ..base.errors import InputError, refusal
from ..base.findings import Finding
from ..base.stop import OnStage, Stage, Stop, StoppedError
from ..base.threads import FEWEST_SHARED_CELLS, parallel_map
from ..learning.dataset import Dataset
from ..learning.exact import fold_weights, is_finished_exactly
from ..learning.preprocessing import prepare
from ..learning.training import Result, final_model
from ..learning.tuning import has_plenty, tune, why_no_holding_out
from ..model.evaluation import Evaluation, evaluation_of
from ..model.matched import MatchedTable
from ..model.predictions import Predictions, concatenate_predictions, predict_rows
from ..options.settings import Settings
from ..table.split import Split, stratified_folds

FEWEST_SCORED_ROWS = 20
USUAL_FOLDS, FOLDS_IF_LARGE = 5, 3
LARGE = 5_000_000  # rows times weights
ENOUGH_ROWS = 50_000  # more would change neither the models nor the score
ENOUGH_ROWS_A_WEIGHT = 200
SHARED_FROM = 10_000  # rows, among which a fold's own ranges, medians and decay would be the same


@dataclass(frozen=True, eq=False)
class Folds:
    rows: Indices
    classes: Indices
    fold_of: Indices
    count: int
    in_time: bool

    def train_indices(self, fold: int) -> Indices:
        """The rows that a fold's model learns from."""
        return self.rows[self.fold_of < fold if self.in_time else self.fold_of != fold]


def cross_validate(result: Result, stop: Stop, on_stage: OnStage) -> Result:
    """With its `validation`, or why it has none. A Stop costs only that."""
    dataset, settings = result.dataset, result.model.settings
    wanted = settings.automatic if settings.folds is None else settings.folds
    if not wanted or result.model.outcome in ("stopped", "diverged"):
        return result
    if settings.folds is None and (why := why_no_holding_out(dataset, FEWEST_SCORED_ROWS)):
        return replace(result, unscored=Finding("unscored", why=why), too_few_rows=True)
    folds = folds_for(dataset, settings)
    by_fold = [settings] * folds.count
    try:
        return replace(result, validation=cross_validation(result, folds, by_fold, stop, on_stage))
    except StoppedError:
        return without_score(result)
    except InputError as error:
        if error.finding is None:
            raise
        why = Finding("fold_failed", why=error.finding)
        return replace(result, unscored=Finding("unscored", why=why))


def without_score(result: Result) -> Result:
    """A finished run whose cross-validation was stopped."""
    return replace(result, unscored=Finding("unscored", why=Finding("scoring_stopped")))


def require_enough_rows(dataset: Dataset, settings: Settings) -> None:
    rows = len(dataset.train) // (2 if dataset.is_series else 1)
    if (settings.folds or 0) > rows:
        raise refusal("too_many_folds", folds=settings.folds, rows=rows, late=dataset.is_series)


def folds_for(dataset: Dataset, settings: Settings) -> Folds:
    places, weights = np.arange(len(dataset.train)), dataset.width * dataset.targets.width
    if has_plenty(dataset) and not settings.folds:
        places = subsample(places, max(ENOUGH_ROWS, ENOUGH_ROWS_A_WEIGHT * weights))
    count = settings.folds or (FOLDS_IF_LARGE if len(places) * weights > LARGE else USUAL_FOLDS)
    classes = dataset.classes[places]
    fold_of = stratified_folds(classes, count, settings.seed)
    if dataset.is_series:  # the first half only teaches, and the rest is cut into stretches
        late = len(places) // 2
        fold_of = np.maximum((np.arange(len(places)) - len(places) + late) * count // late, -1)
    return Folds(dataset.split.train[places], classes, fold_of, count, dataset.is_series)


def cross_validation(
    result: Result, folds: Folds, by_fold: Sequence[Settings], stop: Stop, on_stage: OnStage
) -> Evaluation:
    """Each fold has settings of its own where a search chose them, from its own rows."""
    dataset, model, table = result.dataset, result.model, result.dataset.table
    rows, fold_of = folds.rows, folds.fold_of

    def with_shared_encoding(layers: list[Floats], fold: int) -> Predictions:
        fitted, held = replace(model, weights=layers[fold]), rows[fold_of == fold]
        matched = MatchedTable(fitted, table, dataset.input_columns, dataset.target_columns)
        encoded = dataset.train.take(dataset.split.train.searchsorted(held), axis=0)
        nets = encoded[:, : dataset.width] @ fitted.weights.T
        return predict_rows(matched, held, model.targets, nets)

    def from_scratch(fold: int) -> Predictions:
        settings = by_fold[fold]
        on_stage(Stage("validating", fold / folds.count))
        split = Split(folds.train_indices(fold), rows[:0], rows[:0])
        others = tune(prepare(table, dataset.roles, split, settings, stop), settings, stop)
        (fitted := final_model(others, settings, stop)).require_not_diverged()
        matched = MatchedTable(fitted, table, others.input_columns, dataset.target_columns)
        return predict_rows(matched, rows[fold_of == fold], model.targets)

    on_stage(Stage("validating", 0.0))
    if layers := _layers_at_once(result, folds, by_fold, stop):
        answered = partial(with_shared_encoding, layers)
        parts = parallel_map(answered, range(folds.count), len(rows) * dataset.width)
    else:
        # A large table has threads in its algebra already, and no memory for several folds.
        cells = dataset.train.size * (dataset.train.size < FEWEST_SHARED_CELLS)
        parts = parallel_map(from_scratch, range(folds.count), cells)
    return replace(evaluation_of(model, table, concatenate_predictions(parts)), folds=folds.count)


def _layers_at_once(
    result: Result, folds: Folds, by_fold: Sequence[Settings], stop: Stop
) -> list[Floats] | None:
    """On many rows the folds share the table's encoding and decay, and differ in their weights."""
    dataset, settings = result.dataset, result.model.settings
    is_alike = {*by_fold} == {settings} and not (folds.in_time or settings.is_improved)
    is_large = len(folds.rows) >= max(SHARED_FROM, 5 * dataset.width) and folds.count <= 10
    if not (is_alike and is_large and is_finished_exactly(dataset, settings)):
        return None
    if len(folds.rows) < len(dataset.train):
        dataset = dataset.only(dataset.split.train.searchsorted(folds.rows))
    return fold_weights(dataset, folds.fold_of, folds.count, stop)
