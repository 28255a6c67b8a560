"""Improve: train an additive model beside the plain run, and keep it if it scores better."""

from dataclasses import replace

from ..base.errors import InputError
from ..base.findings import Finding
from ..base.stop import OnStage, Stage, Stop, StoppedError
from ..experiments.gains import gain_between, is_better
from ..experiments.separating import separating_products
from ..experiments.validation import MIN_SCORED_ROWS, score_out_of_fold, scoring_folds
from ..learning.dataset import Dataset
from ..learning.preprocessing import prepare
from ..learning.solver import release_copies
from ..learning.training import Result, train_to_end
from ..learning.tuning import tune, why_no_holding_out
from ..learning.weights import accuracy
from ..options.settings import Settings
from ..table.term_names import require_known_terms

SMALL = 10_000  # rows times neurons, in a table whose products are tried


def run_improve(plain: Result, settings: Settings, stop: Stop, on_stage: OnStage) -> Result:
    """Return a better run than the plain one, or that one with the reason why there is none."""
    require_known_terms(settings.without_term, plain.dataset.input_recipe, plain.model.targets)
    if not isinstance(settings.init, str):  # listed weights suit only the plain layer
        settings = replace(settings, init="random")
    try:
        if plain.dataset.is_series:
            return replace(plain, improvement=Finding("not_for_series"))
        if (why := why_no_holding_out(plain.dataset, MIN_SCORED_ROWS)) is None:
            return _fit_and_score(plain, settings, stop, on_stage)
        if plain.dataset.target_recipe.only_classes and plain.dataset.train.targets.size <= SMALL:
            return _separate_classes(plain, settings, stop)
        return replace(plain, improvement=Finding("cannot_improve", why=why))
    except InputError as error:
        if error.finding is None:
            raise
        return replace(plain, improvement=Finding("improve_failed", why=error.finding))
    except StoppedError:
        return replace(plain, improvement=Finding("improve_stopped"))


def _fit_and_score(plain: Result, settings: Settings, stop: Stop, on_stage: OnStage) -> Result:
    on_stage(Stage("improving", 0.0))
    untuned = replace(plain.dataset, decay=settings.decay or 0.0, keeps_rule_weights=False)
    additive = _train(untuned, settings, stop)
    # Both are scored, whatever Folds says, and on the same rows.
    folds = scoring_folds(plain.dataset, settings)
    after = score_out_of_fold(additive, folds, stop, on_stage)
    before = plain.validation or score_out_of_fold(plain, folds, stop, on_stage)
    # The plain layer would bring back a term that the user has dropped.
    if not (is_better(after, before, additive.model) or settings.without_term):
        return replace(plain, improvement=Finding("nothing_helps"))
    gain = gain_between(before, after, additive.model)
    return replace(
        additive, validation=after, plain=replace(plain, validation=before), improvement=gain
    )


def _separate_classes(plain: Result, settings: Settings, stop: Stop) -> Result:
    """Derive the fewest products that separate the classes of a table too small to score."""
    dataset = plain.dataset
    products = separating_products(dataset, settings, stop)
    if not products:
        return replace(plain, improvement=Finding("no_products", needless=products is not None))
    settings = replace(settings.unimproved(), derive=(*settings.derive, *products))
    dataset = prepare(dataset.table, dataset.roles, dataset.split, settings, stop)
    better = _train(dataset, settings, stop)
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


def _train(dataset: Dataset, settings: Settings, stop: Stop) -> Result:
    result = train_to_end(tune(dataset, settings, stop), settings, stop)
    release_copies(result.dataset.train)
    result.model.require_not_diverged()
    return result
