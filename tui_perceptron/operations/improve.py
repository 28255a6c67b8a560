"""Improve: search for derived inputs, train with them, and score each fold on its own finds."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from ..base.errors import InputError
from ..base.findings import Finding
from ..base.stop import OnStage, Stage, Stop, StoppedError
from ..base.threads import limit_blas_threads
from ..experiments.search.gains import gain_between, is_better
from ..experiments.search.search import Search, searching
from ..experiments.search.separating import separating_products
from ..experiments.validation import MIN_SCORED_ROWS, score_out_of_fold, scoring_folds
from ..learning.preprocessing import prepare
from ..learning.solver import release_copies
from ..learning.training import Result, train_to_end
from ..learning.tuning import tune, why_no_holding_out
from ..learning.weights import accuracy
from ..options.settings import Settings


def run_improve(
    plain: Result, stop: Stop, on_search: Callable[[Search], object], on_stage: OnStage
) -> Result:
    """Return a better run than the plain one, or that one with the reason why there is none.

    A Stop ends the search, and the best that it has found is still trained. Another ends that.
    """
    try:
        search = _search(plain, stop, on_search)
        with stop.deferred():
            if isinstance(search, Search):
                return _train_and_score(plain, search, stop, on_stage)
            if search.kind == "cannot_improve" and plain.dataset.target_recipe.only_classes:
                return _separate_classes(plain, stop, on_stage)
            return replace(plain, improvement=search)
    except InputError as error:
        if error.finding is None:
            raise
        return replace(plain, improvement=Finding("improve_failed", why=error.finding))
    except StoppedError:
        return replace(plain, improvement=Finding("improve_stopped"))


def _search(plain: Result, stop: Stop, on_search: Callable[[Search], object]) -> Search | Finding:
    """Return the search as far as it got before any Stop, or why there is none."""
    dataset, settings = plain.dataset, plain.model.settings
    if dataset.is_series:
        return Finding("not_for_series")
    if why := why_no_holding_out(dataset, MIN_SCORED_ROWS):
        return Finding("cannot_improve", why=why)
    latest: Search | Finding = Finding("nothing_helps", stopped=True)
    with limit_blas_threads(0), suppress(StoppedError):
        for latest in searching(dataset, settings, scoring_folds(dataset, settings), stop):
            on_search(latest)
    return latest


def _train_and_score(plain: Result, search: Search, stop: Stop, on_stage: OnStage) -> Result:
    settings, unchanged = plain.model.settings, Finding("nothing_helps", stopped=search.share < 1)
    if (scheme := search.best()) is None:
        return replace(plain, improvement=unchanged)
    by_fold = search.for_each_fold()
    if 2 * by_fold.count(settings) >= len(by_fold):  # the gain hangs on a few of the rows
        return replace(plain, improvement=unchanged)
    on_stage(Stage("solving", 0.0))
    with limit_blas_threads(0):
        found = search.for_the_whole(scheme, stop)
    better = _retrain(plain, found, stop, on_stage)
    # Both are scored, whatever Folds says, and on the same rows.
    scored = score_out_of_fold(better, search.folds, by_fold, stop, on_stage)
    before = plain.validation or score_out_of_fold(
        plain, search.folds, [settings] * search.folds.count, stop, on_stage
    )
    if not is_better(scored, before):
        return replace(plain, improvement=unchanged)
    gain = gain_between(before, scored, found, stopped=search.share < 1)
    return replace(
        better, validation=scored, plain=replace(plain, validation=before), improvement=gain
    )


def _separate_classes(plain: Result, stop: Stop, on_stage: OnStage) -> Result:
    """Add the fewest products that separate the classes of a table too small to score."""
    dataset, settings = plain.dataset, plain.model.settings
    products = separating_products(dataset, settings, stop)
    if not products:
        return replace(plain, improvement=Finding("no_products", needless=products is not None))
    better = _retrain(plain, settings.with_found(products), stop, on_stage)
    before, after = (accuracy(each.dataset, each.model.weights) for each in (plain, better))
    if after <= before:  # the run's own settings may not get there
        return replace(plain, improvement=Finding("no_products", needless=False))
    gain = Finding("separated", before=before, after=after, products=list(products))
    return replace(
        better,
        unscored=plain.unscored,
        too_few_rows=plain.too_few_rows,
        plain=plain,
        improvement=gain,
    )


def _retrain(plain: Result, settings: Settings, stop: Stop, on_stage: OnStage) -> Result:
    dataset = plain.dataset
    dataset = prepare(dataset.table, dataset.roles, dataset.split, settings, stop)
    result = train_to_end(tune(dataset, settings, stop, on_stage), settings, stop)
    release_copies(dataset.train)
    result.model.require_not_diverged()
    return result
