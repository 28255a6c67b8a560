"""Improve, in two parts, so that a search that was stopped can still be finished."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from ..base.findings import Finding
from ..base.stop import OnStage, Stage, Stop, StoppedError
from ..base.threads import threads_for
from ..experiments.search.gains import gain_between, is_better
from ..experiments.search.search import Search, searching
from ..experiments.search.separating import separating_products
from ..experiments.validation import FEWEST_SCORED_ROWS, cross_validation, folds_for
from ..learning.preparing import prepare
from ..learning.training import Result, train_to_end
from ..learning.tuning import tuned, why_no_holding_out
from ..learning.weights import accuracy
from ..options.settings import Settings


def search_from(plain: Result, stop: Stop, on_search: Callable[[Search], object]) -> Search | None:
    """As far as it got before any Stop. None on a table that is too small for it."""
    sample, settings, latest = plain.sample, plain.model.settings, None
    if why_no_holding_out(sample, FEWEST_SCORED_ROWS):
        return None
    with threads_for(0), suppress(StoppedError):
        for latest in searching(sample, settings, folds_for(sample, settings), stop):
            on_search(latest)
    return latest


def improved(plain: Result, search: Search | None, stop: Stop, on_stage: OnStage) -> Result:
    """The better run, or the plain one with the reason why there is none."""
    sample, settings = plain.sample, plain.model.settings
    if why := why_no_holding_out(sample, FEWEST_SCORED_ROWS):
        return _separated(plain, why, stop, on_stage)
    unchanged = Finding("nothing_helps", stopped=search is None or search.share < 1)
    if search is None or (plan := search.best()) is None:
        return replace(plain, improvement=unchanged)
    by_fold = search.for_each_fold()
    if 2 * by_fold.count(settings) >= len(by_fold):  # the gain hangs on a few of the rows
        return replace(plain, improvement=unchanged)
    on_stage(Stage("solving", 0.0))
    with threads_for(0):
        found = search.for_the_whole(plan, stop)
    better = _trained(plain, found, stop, on_stage)
    # Both are scored, whatever Folds says, and on the same rows.
    scored = cross_validation(better, search.folds, by_fold, stop, on_stage)
    before = plain.validation or cross_validation(
        plain, search.folds, [settings] * search.folds.count, stop, on_stage
    )
    if not is_better(scored, before):
        return replace(plain, improvement=unchanged)
    gain = gain_between(before, scored, found, stopped=search.share < 1)
    return replace(better, validation=scored, plain=plain, improvement=gain)


def _separated(plain: Result, why: Finding, stop: Stop, on_stage: OnStage) -> Result:
    sample, settings = plain.sample, plain.model.settings
    if not sample.targets.only_classes:
        return replace(plain, improvement=Finding("cannot_improve", why=why))
    products = separating_products(sample, settings, stop)
    if not products:
        return replace(plain, improvement=Finding("no_products", needless=products is not None))
    better = _trained(plain, settings.with_found(products), stop, on_stage)
    before, after = (accuracy(each.sample, each.model.weights) for each in (plain, better))
    gain = Finding("separated", before=before, after=after, products=list(products))
    return replace(
        better,
        unscored=plain.unscored,
        too_few_rows=plain.too_few_rows,
        plain=plain,
        improvement=gain,
    )


def _trained(plain: Result, settings: Settings, stop: Stop, on_stage: OnStage) -> Result:
    sample = plain.sample
    sample = prepare(sample.table, sample.roles, sample.split, settings, stop)
    (
        result := train_to_end(tuned(sample, settings, stop, on_stage), settings, stop)
    ).model.require_sound()
    return result
