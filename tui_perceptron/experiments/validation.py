"""Cross-validation: each row is predicted by a model that was fitted without it.

On a large table that holds for the weights alone. The folds then share the table's ranges, medians,
labels and decay, which moves the score by much less than its standard error.
"""

from dataclasses import replace

import numpy as np

from ..base.arrays import subsample
from ..base.errors import InputError, refusal
from ..base.findings import Finding
from ..base.stop import OnStage, Stage, Stop, StoppedError, ignore
from ..base.threads import MIN_SHARED_CELLS, parallel_map
from ..learning.dataset import Dataset
from ..learning.exact import plan_finish
from ..learning.preprocessing import prepare
from ..learning.solver import ROUGH, Solver
from ..learning.training import Result, fit_for_scoring
from ..learning.tuning import has_plenty_of_rows, rule_may_win, tune, why_no_holding_out
from ..model.evaluation import Evaluation, evaluation_by
from ..model.matched import MatchedTable
from ..model.predictions import Predictions, concatenate_predictions, predict_held_out
from ..options.settings import Settings
from ..table.splitters import FORWARD_FOLDS, Folds, StratifiedSplitter

MIN_SCORED_ROWS = 20
USUAL_FOLDS, FOLDS_IF_LARGE = 5, 3
LARGE = 5_000_000  # rows times weights
ENOUGH_ROWS = 50_000  # more would change neither the models nor the score
ENOUGH_ROWS_A_WEIGHT = 200
SHARED_FROM = 10_000  # rows; a test holds the shared score to the refitted one at this size


def cross_validate(result: Result, stop: Stop, on_stage: OnStage) -> Result:
    """Add the run's `validation`, or why it has none. A Stop costs only that."""
    dataset, settings = result.dataset, result.model.settings
    is_requested = settings.automatic if settings.folds is None else settings.folds
    if not is_requested or result.model.outcome in ("stopped", "diverged"):
        return result
    if settings.folds is None and (why := why_no_holding_out(dataset, MIN_SCORED_ROWS)):
        return replace(result, unscored=Finding("unscored", why=why), too_few_rows=True)
    folds = scoring_folds(dataset, settings)
    try:
        return replace(result, validation=score_out_of_fold(result, folds, stop, on_stage))
    except StoppedError:
        return without_score(result)
    except InputError as error:
        if error.finding is None:
            raise
        why = Finding("fold_failed", why=error.finding)
        return replace(result, unscored=Finding("unscored", why=why))


def without_score(result: Result) -> Result:
    """Mark a finished run as one whose cross-validation was stopped."""
    return replace(result, unscored=Finding("unscored", why=Finding("scoring_stopped")))


def require_enough_rows(dataset: Dataset, settings: Settings) -> None:
    splitter = dataset.split.splitter
    if settings.folds and settings.folds > (most := splitter.max_folds(dataset.split.train)):
        by_group, late = splitter.kind == "group", splitter.kind == "time"
        raise refusal(
            "too_many_folds", folds=settings.folds, rows=most, by_group=by_group, late=late
        )


def scoring_folds(dataset: Dataset, settings: Settings) -> Folds:
    """Cut the training rows into folds, or a subsample if they far outnumber the weights."""
    used, weights = np.arange(len(dataset.train)), dataset.n_weights * dataset.n_neurons
    if has_plenty_of_rows(dataset) and not settings.folds:
        used = subsample(used, max(ENOUGH_ROWS, ENOUGH_ROWS_A_WEIGHT * weights))
    splitter, count = dataset.split.splitter, USUAL_FOLDS
    if len(used) * weights > LARGE:
        count = FOLDS_IF_LARGE
    elif splitter.kind == "time" and not dataset.is_series:
        count = FORWARD_FOLDS
    return splitter.k_fold(
        dataset.split.train[used], dataset.classes[used], settings.folds or count
    )


def score_out_of_fold(result: Result, folds: Folds, stop: Stop, on_stage: OnStage) -> Evaluation:
    """Score the pooled predictions of all the folds."""
    on_stage(Stage("validating", 0.0))
    if _may_share_preprocessing(result, folds):
        parts = _predict_with_shared_preprocessing(result, folds, stop)
    else:
        parts = _predict_by_refitting(result, folds, stop, on_stage)
    return _pool(result, parts)


def score_on_random_rows(result: Result, stop: Stop) -> Evaluation:
    """Cross-validate as if the rows were independent, and so as Split `random` would."""
    settings, splitter = result.model.settings, StratifiedSplitter(result.model.settings.seed)
    split = replace(result.dataset.split, splitter=splitter)
    dataset = replace(result.dataset, split=split)
    if not settings.improve:  # its folds share nothing with the whole
        dataset = tune(dataset, settings, stop)
    folds = scoring_folds(dataset, settings)
    return score_out_of_fold(replace(result, dataset=dataset), folds, stop, ignore)


def _pool(result: Result, parts: list[Predictions]) -> Evaluation:
    splitter, table = result.dataset.split.splitter, result.dataset.table
    scored = evaluation_by(splitter, result.model, table, concatenate_predictions(parts))
    return replace(scored, folds=len(parts))


def _predict_by_refitting(
    result: Result, folds: Folds, stop: Stop, on_stage: OnStage
) -> list[Predictions]:
    """Impute, scale, tune and train afresh in each fold, so that nothing leaks from its rows."""
    whole, table, settings = result.dataset, result.dataset.table, result.model.settings

    def predict_fold(index: int) -> Predictions:
        on_stage(Stage("validating", index / folds.count))
        train, test = folds[index]
        dataset = prepare(
            table, whole.roles, whole.split.with_rows(folds.rows[train]), settings, stop
        )
        dataset = tune(dataset, settings, stop)
        model = fit_for_scoring(dataset, settings, result.model.origin, stop)
        model.require_not_diverged()
        matched = MatchedTable(model, table, dataset.input_columns, whole.target_columns)
        split = whole.split.with_rows(folds.rows[train], folds.rows[test])
        return predict_held_out(matched, split, whole.target_recipe)

    # A large table has threads in its algebra already, and no memory for several folds.
    cells = whole.train.size * (whole.train.size < MIN_SHARED_CELLS)
    return parallel_map(predict_fold, range(folds.count), cells)


def _may_share_preprocessing(result: Result, folds: Folds) -> bool:
    """Tell whether refitting in each fold would change nothing that counts but the weights."""
    dataset, settings = result.dataset, result.model.settings
    is_alike = not (folds.is_forward or settings.improve)
    is_large = len(folds.rows) >= max(SHARED_FROM, 5 * dataset.n_weights) and folds.count <= 10
    # Where the tuning tries the rule too, a fold may keep its weights though the whole did not.
    is_open = rule_may_win(dataset, settings) and not has_plenty_of_rows(dataset)
    is_solved = plan_finish(dataset, settings).weights_from == "solver" and not is_open
    return is_alike and is_large and is_solved


def _predict_with_shared_preprocessing(
    result: Result, folds: Folds, stop: Stop
) -> list[Predictions]:
    """Take the fast path: keep the table's encoding and decay, and solve all folds at once."""
    dataset, design = result.dataset, result.dataset.train
    if len(folds.rows) < len(design):
        design = design.take(dataset.split.train.searchsorted(folds.rows))
    assert dataset.loss is not None
    weights = Solver(design, dataset.loss, stop, ROUGH, folds).solve(dataset.decay)

    def predict_fold(index: int) -> Predictions:
        model, (train, test) = replace(result.model, weights=weights[index]), folds[index]
        matched = MatchedTable(model, dataset.table, dataset.input_columns, dataset.target_columns)
        nets = design.take(test).net_inputs(model.weights).T
        split = dataset.split.with_rows(folds.rows[train], folds.rows[test])
        return predict_held_out(matched, split, dataset.target_recipe, nets)

    return parallel_map(predict_fold, range(folds.count), design.size)
