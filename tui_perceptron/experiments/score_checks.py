"""The verdicts that a score is no success, however good it looks."""

import numpy as np

from ..base.errors import InputError
from ..base.findings import Finding
from ..learning.training import Result
from ..model.evaluation import Evaluation
from .facts import Facts
from .leakage import find_leak
from .validation import MIN_SCORED_ROWS, score_on_random_rows

MUCH_BETTER, MIN_POINTS = 1.2, 0.03  # times the error, and of the accuracy
SUSPECTS = 10  # of the inputs that matter most, for a leak
USEFUL_AUC = 0.65  # below it, Balance would find the rare class only by chance


def check_leak(facts: Facts) -> Finding | None:
    if facts.dataset.is_series:  # its past is known in time, however much it tells
        return None
    dates = {each.name for each in facts.dataset.input_recipe.variables if each.calendar}
    suspects = [name for name in facts.importance if name not in dates][:SUSPECTS]
    targets = facts.dataset.target_recipe.variables
    return next(
        filter(None, (find_leak(facts.dataset, suspects, at) for at in range(len(targets)))), None
    )


def check_random_rows(facts: Facts) -> Finding | None:
    """Give both figures where rows held out at random would score much better."""
    scored = facts.result.validation
    if scored is None or scored.split == "random" or facts.dataset.is_series:
        return None
    try:
        at_random = score_on_random_rows(facts.result, facts.stop)
    except InputError:
        return None
    if scored.accuracy is not None and at_random.accuracy is not None:
        own, other = scored.accuracy, at_random.accuracy
        is_easier = 1 - own > MUCH_BETTER * (1 - other) and other - own > MIN_POINTS
    else:
        name = next(iter(scored.rmse))
        own, other = scored.rmse[name], at_random.rmse[name]
        is_easier = own > MUCH_BETTER * other + 1e-9 * (scored.baseline.rmse.get(name) or 0)
    if not is_easier:
        return None
    uses = {
        "group": Finding("for_groups", named=bool(scored.split_by), columns=list(scored.split_by)),
        "blocks": Finding("for_stretches"),
        "time": Finding("for_the_future"),
    }
    return Finding(
        "easier_at_random",
        own=own,
        at_random=other,
        classes=scored.accuracy is not None,
        uses=uses[scored.split or ""],
    )


def check_no_better(facts: Facts) -> Finding | None:
    result, model, dataset = facts.result, facts.model, facts.dataset
    if model.outcome == "diverged":
        return None
    # Its own rows flatter a model, so only a plain failure shows on them.
    scored = _new_rows(result)
    if not (names := scored.unlearnt if scored else _unlearnt_in_training(facts)):
        return None
    sizes = np.bincount(dataset.classes)
    ranks = not scored or scored.auc is None or scored.auc > USEFUL_AUC
    return no_better_verdict(
        names,
        new_rows=bool(scored),
        classes=all(each.labels for each in dataset.target_recipe.variables if each.name in names),
        lopsided=bool(sizes.max() > 3 * sizes.min()) and ranks and not model.weighs_classes,
        improvable=facts.is_improvable,
        in_time=dataset.split.splitter.kind == "time",
        is_series=dataset.is_series,
    )


def check_no_better_on_many_rows(facts: Facts) -> Finding | None:
    return check_no_better(facts) if len(facts.dataset.train) >= MIN_SCORED_ROWS else None


def check_no_better_on_few_rows(facts: Facts) -> Finding | None:
    """Give this verdict after the reason for it, which on a table such as XOR is the lesson."""
    return check_no_better(facts) if len(facts.dataset.train) < MIN_SCORED_ROWS else None


def no_better_verdict(
    targets: list[str],
    new_rows: bool,
    classes: bool,
    lopsided: bool = False,
    improvable: bool = False,
    in_time: bool = False,
    is_series: bool = False,
) -> Finding:
    return Finding(
        "no_better",
        targets=targets,
        new_rows=new_rows,
        classes=classes,
        lopsided=lopsided,
        improvable=improvable,
        in_time=in_time,
        is_series=is_series,
    )


def _new_rows(result: Result) -> Evaluation | None:
    telling = result.test and result.test.rows >= MIN_SCORED_ROWS
    return result.validation or (result.test if telling else None)


def _unlearnt_in_training(facts: Facts) -> list[str]:
    dataset, model = facts.dataset, facts.model
    if facts.accuracy is not None:
        failed = not model.weighs_classes and facts.accuracy <= (
            facts.result.baseline.accuracy or 0
        )
    else:
        failed = dataset.baseline_error > 0 and model.error > 0.995 * dataset.baseline_error
    return [target.name for target in dataset.target_recipe.variables] * failed
