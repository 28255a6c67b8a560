"""Improve, in two parts, so that a search that was stopped can still be finished."""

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
from ..experiments.validation import FEWEST_SCORED_ROWS, cross_validation, folds_for
from ..learning.preprocessing import prepare
from ..learning.training import Result, train_to_end
from ..learning.tuning import tune, why_no_holding_out
from ..learning.weights import accuracy
from ..options.settings import Settings


def search_from(
    plain: Result, stop: Stop, on_search: Callable[[Search], object]
) -> Search | Finding:
    """As far as it got before any Stop, or why there is none."""
    dataset, settings = plain.dataset, plain.model.settings
    if dataset.is_series:
        return Finding("not_for_series")
    if why := why_no_holding_out(dataset, FEWEST_SCORED_ROWS):
        return Finding("cannot_improve", why=why)
    latest: Search | Finding = Finding("nothing_helps", stopped=True)
    try:
        with limit_blas_threads(0), suppress(StoppedError):
            for latest in searching(dataset, settings, folds_for(dataset, settings), stop):
                on_search(latest)
    except InputError as error:
        return _failure(error)
    return latest


def improved(plain: Result, search: Search | Finding, stop: Stop, on_stage: OnStage) -> Result:
    """The better run, or the plain one with the reason why there is none."""
    try:
        if isinstance(search, Search):
            return _carried_out(plain, search, stop, on_stage)
        if search.kind == "cannot_improve" and plain.dataset.targets.only_classes:
            return _separated(plain, stop, on_stage)
    except InputError as error:
        return replace(plain, improvement=_failure(error))
    except StoppedError:
        return replace(plain, improvement=Finding("nothing_helps", stopped=True))
    return replace(plain, improvement=search)


def _carried_out(plain: Result, search: Search, stop: Stop, on_stage: OnStage) -> Result:
    settings, unchanged = plain.model.settings, Finding("nothing_helps", stopped=search.share < 1)
    if (scheme := search.best()) is None:
        return replace(plain, improvement=unchanged)
    by_fold = search.for_each_fold()
    if 2 * by_fold.count(settings) >= len(by_fold):  # the gain hangs on a few of the rows
        return replace(plain, improvement=unchanged)
    on_stage(Stage("solving", 0.0))
    with limit_blas_threads(0):
        found = search.for_the_whole(scheme, stop)
    better = _trained(plain, found, stop, on_stage)
    # Both are scored, whatever Folds says, and on the same rows.
    scored = cross_validation(better, search.folds, by_fold, stop, on_stage)
    before = plain.validation or cross_validation(
        plain, search.folds, [settings] * search.folds.count, stop, on_stage
    )
    if not is_better(scored, before):
        return replace(plain, improvement=unchanged)
    gain = gain_between(before, scored, found, stopped=search.share < 1)
    return replace(
        better, validation=scored, plain=replace(plain, validation=before), improvement=gain
    )


def _separated(plain: Result, stop: Stop, on_stage: OnStage) -> Result:
    dataset, settings = plain.dataset, plain.model.settings
    products = separating_products(dataset, settings, stop)
    if not products:
        return replace(plain, improvement=Finding("no_products", needless=products is not None))
    better = _trained(plain, settings.with_found(products), stop, on_stage)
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


def _trained(plain: Result, settings: Settings, stop: Stop, on_stage: OnStage) -> Result:
    dataset = plain.dataset
    dataset = prepare(dataset.table, dataset.roles, dataset.split, settings, stop)
    result = train_to_end(tune(dataset, settings, stop, on_stage), settings, stop)
    result.model.require_not_diverged()
    return result


def _failure(error: InputError) -> Finding:
    if error.finding is None:
        raise error
    return Finding("improve_failed", why=error.finding)
