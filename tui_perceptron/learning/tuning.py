"""What an automatic run settles on held-out rows: its decay, and which weights to keep."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ..base.arrays import Floats
from ..base.findings import Finding
from ..base.stop import OnStage, Stage, Stop, ignore
from ..base.threads import limit_blas_threads
from ..model.scores import is_lower, log_losses
from ..options.settings import Settings
from ..table.split import stratified_folds
from .dataset import Dataset
from .exact import is_solvable
from .logistic import ROUGH, penalties_for, regressions
from .ridge import estimated_losses, later_losses, left_out_losses
from .training import train_to_end
from .whitening import Whitened, whitened

FEWEST_TUNING_ROWS = 15
PLENTY = 200  # rows for each weight of a neuron, in the rarest class: no decay helps with more
FEW_ROWS = 500  # are cut in 10 parts, which steadies the choice, and more in 5
ENOUGH_HELD_ROWS = 1_000
FOLD_WORK = 2_000_000  # rows times weights, in all the folds that are used
WORTH_DECAYING = 0.01  # of the held-out loss
FEW_INPUTS = 4  # these seldom gain from a decay, so it must win by a standard error too
RARE_LABEL, MANY_RARE_LABELS = 5, 20  # rows at most, and such labels at least
WORTH_THE_RULE = 0.05
STEPS_PAST_THE_BEST = 2
LEVEL, STEPS_BEFORE_LEVEL = 0.002, 6
SERIES_PARTS = 4
ROWS_TO_ESTIMATE = 10  # for each weight; with so many, few rows sway one by themselves


def tune(dataset: Dataset, settings: Settings, stop: Stop, on_stage: OnStage = ignore) -> Dataset:
    if not (settings.automatic and is_solvable(dataset)) or why_no_holding_out(dataset):
        return dataset
    dataset = replace(dataset, is_tuned=True)
    if has_plenty(dataset):
        return dataset
    on_stage(Stage("tuning", 0.0))
    with limit_blas_threads(dataset.train.size):
        if not dataset.activation.is_linear:
            return _tuned_on_classes(dataset, settings, stop, on_stage)
        return _tuned_on_numbers(dataset, stop) if settings.decay is None else dataset


def has_plenty(dataset: Dataset) -> bool:
    return bool(np.bincount(dataset.classes).min() >= PLENTY * dataset.width)


def why_no_holding_out(dataset: Dataset, fewest: int = FEWEST_TUNING_ROWS) -> Finding | None:
    """Why rows that are held out would tell nothing, if that is so."""
    rows, inputs = len(dataset.train), dataset.train[:, 1 : dataset.width]
    if rows == 2 ** len(dataset.inputs.variables) and rows <= 4096:
        inputs = inputs[:, : dataset.inputs.plain_width] if dataset.inputs.plain_width else inputs
        two_valued = np.all((inputs == inputs.min(axis=0)) | (inputs == inputs.max(axis=0)))
        if two_valued and len(np.unique(inputs, axis=0)) == rows:
            return Finding("truth_table")
    if rows < fewest:
        return Finding("few_rows", rows=rows, fewest=fewest)
    for target, y_true in zip(dataset.targets.variables, dataset.y_true.T, strict=True):
        sizes = np.bincount(y_true.astype(np.int64)) if target.labels else None
        if sizes is not None and (np.count_nonzero(sizes > 1) < 2 or 4 * sum(sizes == 1) > rows):
            return Finding("lone_classes", target=target.name)
    return None


def _decays(inputs: Whitened, steps: Sequence[float], most: float) -> list[float]:
    """Round numbers, falling from `most` times the inputs' mean variance; and then 0."""
    if not len(inputs.variances):
        return [0.0]
    top = math.floor(math.log10(most * inputs.variances.sum() / len(inputs.means)))
    return [*(float(f"{step}e{top - down}") for down in range(7) for step in steps), 0.0]


def _chosen(dataset: Dataset, losses: Floats, ends_at_zero: bool = True) -> int:
    """Of losses by decay and row: the best decay's place, or 0's unless that is clearly worse."""
    means = losses.mean(axis=1)
    if _has_rare_labels(dataset):  # of those that do equally well, the largest is the safest
        return int(np.argmax(means <= (1 + LEVEL) * means.min()))
    best = int(means.argmin())
    helps = _beats(
        losses[best], losses[-1], WORTH_DECAYING, errors=dataset.inputs.width <= FEW_INPUTS
    )
    return best if helps or not ends_at_zero else len(losses) - 1


def _has_rare_labels(dataset: Dataset) -> bool:
    """Tell whether many weights rest on a few rows each, so that no decay is the risky choice."""
    columns = (dataset.input_columns[each.name] for each in dataset.inputs.variables if each.labels)
    counts = (np.unique(it.take(dataset.split.train), return_counts=True)[1] for it in columns)
    return sum(int(np.count_nonzero(each <= RARE_LABEL)) for each in counts) >= MANY_RARE_LABELS


def _beats(losses: Floats, others: Floats, share: float, errors: float) -> bool:
    return bool(losses.mean() < (1 - share) * others.mean()) and is_lower(losses, others, errors)


def _is_late(dataset: Dataset) -> NDArray[np.bool_]:
    """The rows of a series that are held out."""
    return np.arange(len(dataset.train)) >= len(dataset.train) * (1 - 1 / SERIES_PARTS)


def _tuned_on_numbers(dataset: Dataset, stop: Stop) -> Dataset:
    inputs = whitened(dataset, stop)
    stop.check()
    decays = _decays(inputs, (7, 5, 3, 2, 1.5, 1), most=100)
    if dataset.is_series:
        losses = later_losses(dataset, int(np.argmax(_is_late(dataset))), np.array(decays), stop)
    elif (
        inputs.is_by_gram
        and len(dataset.train) >= ROWS_TO_ESTIMATE * dataset.width
        and dataset.inputs.width > FEW_INPUTS
    ):
        losses = estimated_losses(dataset, inputs, np.array(decays), stop)[:, None]
    else:
        losses = left_out_losses(dataset, inputs, np.array(decays))
    return replace(dataset, decay=decays[_chosen(dataset, losses)])


def _tuned_on_classes(
    dataset: Dataset, settings: Settings, stop: Stop, on_stage: OnStage
) -> Dataset:
    # Stopping short shrinks weights as a decay does, and that is tried anyway. But with no decay
    # allowed, or with each neuron alone against the rest, the rule may well do better.
    same_aim = dataset.activation.is_joint or len(dataset.targets.spans) == dataset.targets.width
    rule_may_win = settings.exact is None and not (same_aim and settings.decay != 0)
    if settings.decay is not None and not rule_may_win:
        return dataset
    rows, inputs = len(dataset.train), whitened(dataset, stop)
    parts = 10 if rows <= FEW_ROWS else 5
    affordable = FOLD_WORK / (rows * dataset.width * dataset.targets.width)
    folds = math.ceil(min(parts, affordable, ENOUGH_HELD_ROWS * parts / rows))
    fold_of = stratified_folds(dataset.classes, parts, settings.seed)
    held = fold_of == np.arange(folds)[:, None]
    if dataset.is_series:
        held, parts = _is_late(dataset)[None], SERIES_PARTS
    # A class of one row cannot be answered while that row is held out, whatever the decay.
    scored = held & (
        np.bincount(dataset.classes)[dataset.classes] > 1
        if len(dataset.targets.spans) == 1
        else True
    )
    sample_weight = (
        dataset.sample_weight[scored.nonzero()[1]] if len(dataset.sample_weight) else 1.0
    )
    each_target = regressions(dataset, ~held, stop)
    weights, losses = [each.zeros for each in each_target], list[Floats]()
    decays = _decays(inputs, (3, 1), most=10) if settings.decay is None else [settings.decay]
    while len(losses) < len(decays):
        decay = decays[len(losses)]
        on_stage(Stage("tuning", len(losses) / len(decays)))
        # A fold has fewer rows, and so needs more decay than the whole table will.
        penalties = penalties_for(dataset, inputs, decay * parts / (parts - 1))
        pairs = zip(each_target, weights, strict=True)
        weights = [each.solved(start, penalties, ROUGH, stop) for each, start in pairs]
        by_target = [each.losses(it)[0] for each, it in zip(each_target, weights, strict=True)]
        losses.append(np.sum(by_target, axis=0)[scored] * sample_weight)
        means = np.mean(losses, axis=1)
        past = len(means) - 1 - means.argmin() >= STEPS_PAST_THE_BEST
        if past and means[-1] > (1 + 2 * WORTH_DECAYING) * means.min():
            break
        if len(means) > STEPS_BEFORE_LEVEL and np.ptp(means[-3:]) < LEVEL * means[-1]:
            del decays[len(losses) : -1]  # the smaller ones would all do as 0 does
    place = _chosen(dataset, np.array(losses), ends_at_zero=len(losses) == len(decays))
    dataset = replace(dataset, decay=decays[place])
    if not rule_may_win:
        return dataset
    by_rule = [
        _rule_losses(dataset, settings, *rows, stop) for rows in zip(held, scored, strict=True)
    ]
    wins = _beats(np.concatenate(by_rule) * sample_weight, losses[place], WORTH_THE_RULE, errors=1)
    return replace(dataset, rule_wins=wins)


def _rule_losses(
    dataset: Dataset,
    settings: Settings,
    held: NDArray[np.bool_],
    scored: NDArray[np.bool_],
    stop: Stop,
) -> Floats:
    others = replace(dataset.only(np.flatnonzero(~held)), rule_wins=True)
    model = train_to_end(others, settings, stop).model
    nets, y_true = dataset.train[scored, : dataset.width] @ model.weights.T, dataset.y_true[scored]
    by_target = [
        log_losses(model.probabilities(nets, span)[np.arange(len(nets)), places.astype(np.int64)])
        for span, places in zip(dataset.targets.spans, y_true.T, strict=True)
    ]
    return np.asarray(np.sum(by_target, axis=0))
