"""Cross-validation: each row is answered by a model that was made, from scratch, without it."""

from dataclasses import replace

import numpy as np

from ..base.arrays import thinned
from ..base.errors import InputError, refusal
from ..base.findings import Finding
from ..base.stop import OnStage, Stage, Stop, StoppedError
from ..learning.preparing import prepare
from ..learning.sample import Sample
from ..learning.training import Result, final_model
from ..learning.tuning import tuned, why_no_holding_out
from ..model.evaluation import Evaluation, evaluation_of
from ..model.matched import MatchedTable
from ..model.perceptron import Perceptron
from ..model.responses import pooled, responses_to
from ..options.settings import Settings
from ..table.roles import columns_by_role
from ..table.split import Split, dealt

FEWEST_SCORED_ROWS = 20
USUAL_FOLDS, FOLDS_IF_LARGE = 5, 3
LARGE = 5_000_000  # rows times weights
ENOUGH_ROWS = 50_000  # more would change neither the models nor the score
ENOUGH_ROWS_A_WEIGHT = 200


def validated(result: Result, stop: Stop, on_stage: OnStage) -> Result:
    """With its `validation`, or why it has none. A Stop costs only that."""
    sample, settings = result.sample, result.model.settings
    wanted = settings.automatic if settings.folds is None else settings.folds
    if not wanted or result.model.outcome in ("stopped", "diverged"):
        return result
    if settings.folds is None and (why := why_no_holding_out(sample, FEWEST_SCORED_ROWS)):
        return replace(result, unscored=Finding("unscored", why=why), too_few_rows=True)
    try:
        return replace(result, validation=_cross_validation(sample, result.model, stop, on_stage))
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


def require_enough_rows(sample: Sample, settings: Settings) -> None:
    if (settings.folds or 0) > len(sample.train):
        raise refusal("too_many_folds", folds=settings.folds, rows=len(sample.train))


def _cross_validation(
    sample: Sample, model: Perceptron, stop: Stop, on_stage: OnStage
) -> Evaluation:
    table, settings = sample.table, model.settings
    places = np.arange(len(sample.train))
    if (
        not settings.folds
        and np.bincount(sample.classes).min() >= ENOUGH_ROWS_A_WEIGHT * sample.width
    ):
        places = thinned(places, max(ENOUGH_ROWS, ENOUGH_ROWS_A_WEIGHT * model.weights.size))
    large = len(places) * model.weights.size > LARGE
    folds = settings.folds or (FOLDS_IF_LARGE if large else USUAL_FOLDS)
    rows, fold_of = sample.split.train[places], dealt(sample.classes[places], folds, settings.seed)
    inputs, parts = columns_by_role(table, sample.roles)[0], []
    for fold in range(folds):
        on_stage(Stage("validating", fold / folds))
        split = Split(rows[fold_of != fold], rows[:0], rows[:0])
        others = tuned(prepare(table, sample.roles, split, settings, stop), settings, stop)
        (fitted := final_model(others, settings, stop)).require_sound()
        matched = MatchedTable(fitted, table, inputs, sample.target_columns)
        parts.append(responses_to(matched, rows[fold_of == fold], model.targets))
    return replace(evaluation_of(model, table, pooled(parts)), folds=folds)
