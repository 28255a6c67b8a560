"""What an automatic run settles on held-out rows: its decay, and whose weights to keep."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..base.arrays import Floats, subsample
from ..base.findings import Finding
from ..base.stop import OnStage, Stage, Stop, ignore
from ..base.threads import limit_blas_threads
from ..model.scores import is_lower, log_losses
from ..options.settings import Settings
from ..table.splitters import Fold, Folds
from .additive.fitting import fit_additive
from .dataset import Dataset
from .leave_one_out import gcv_losses, leave_one_out_losses
from .losses import LogLoss, Loss
from .solver import ROUGH, Solver, held_out_ridge_losses
from .training import train_to_end
from .whitening import fit_whitening

MIN_TUNING_ROWS = 15
PLENTY = 200  # rows for each weight of a neuron, in the rarest class: no decay helps with more
FEW_ROWS = 500  # are cut in 10 folds, which steadies the choice, and more in 5
ENOUGH_HELD_OUT_ROWS = 1_000
MAX_FOLD_WORK = 2_000_000  # rows times weights, in all the folds that are used
GCV_CELLS, GCV_ROWS_A_WEIGHT = 200_000, 10  # from which few rows have a high leverage
FEW_INPUTS = 4  # these seldom gain from a decay, so it must win by a standard error too
RARE_LABEL, MANY_RARE_LABELS = 5, 20  # rows at most, and such labels at least
STEPS_PAST_THE_BEST, STEPS_BEFORE_PLATEAU = 2, 6

# Each of these is a share of the held-out loss.
MIN_GAIN_OF_DECAY, MIN_GAIN_OF_RULE, PLATEAU = 0.01, 0.05, 0.002


def tune(dataset: Dataset, settings: Settings, stop: Stop, on_stage: OnStage = ignore) -> Dataset:
    """Set `decay` and `keeps_rule_weights`, or Improve's terms, from the training rows alone."""
    if settings.improve and not why_no_holding_out(dataset):
        return fit_additive(replace(dataset, can_hold_out=True), settings, stop)
    if not (settings.automatic and (loss := dataset.solvable_loss)) or why_no_holding_out(dataset):
        return dataset
    dataset = replace(dataset, can_hold_out=True)
    if has_plenty_of_rows(dataset):
        return dataset
    on_stage(Stage("tuning", 0.0))
    if settings.decay is not None and not rule_may_win(dataset, settings):
        return dataset
    with limit_blas_threads(dataset.train.size):
        decays = _decay_grid(dataset, loss, stop) if settings.decay is None else [settings.decay]
        if loss.is_quadratic:
            losses = _ridge_losses(dataset, loss, np.array(decays), stop)
        else:
            losses = _path_losses(dataset, loss, decays, stop, on_stage)
        dataset = replace(dataset, decay=_best_decay(dataset, losses))
        if not rule_may_win(dataset, settings):
            return dataset
        by_rule = _rule_losses(dataset, settings, stop)
    wins = _beats(by_rule, losses[dataset.decay], MIN_GAIN_OF_RULE, standard_errors=1)
    return replace(dataset, keeps_rule_weights=wins)


def has_plenty_of_rows(dataset: Dataset) -> bool:
    return bool(np.bincount(dataset.classes).min() >= PLENTY * dataset.n_weights)


def rule_may_win(dataset: Dataset, settings: Settings) -> bool:
    """Tell whether the rule's weights are worth trying against the solver's on held-out rows.

    Early stopping shrinks weights as a decay does, and that is tried anyway. But with no decay
    allowed, or with each neuron alone against the rest, the rule may well do better on classes.
    """
    if not isinstance(dataset.loss, LogLoss) or settings.exact is not None:
        return False
    is_one_vs_rest = len(dataset.target_recipe.spans) < dataset.n_neurons
    return settings.decay == 0 or (is_one_vs_rest and not dataset.activation.is_joint)


def why_no_holding_out(dataset: Dataset, min_rows: int = MIN_TUNING_ROWS) -> Finding | None:
    """Return why held-out rows would tell nothing, if that is so."""
    rows = len(dataset.train)
    if rows == 2 ** len(dataset.input_recipe.variables) and rows <= 4096:
        inputs = dataset.train.inputs[:, 1:][:, dataset.input_recipe.plain_features or slice(None)]
        two_valued = np.all((inputs == inputs.min(axis=0)) | (inputs == inputs.max(axis=0)))
        if two_valued and len(np.unique(inputs, axis=0)) == rows:
            return Finding("truth_table")
    if rows < min_rows:
        return Finding("few_rows", rows=rows, fewest=min_rows)
    splitter = dataset.split.splitter
    if (
        not splitter.rows_are_independent
        and splitter.max_folds(subsample(dataset.split.train, 5_000)) < 2
    ):
        return Finding("one_group", in_time=splitter.kind == "time")
    for target, y_true in zip(dataset.target_recipe.variables, dataset.y_true.T, strict=True):
        sizes = np.bincount(y_true.astype(np.int64)) if target.labels else None
        if sizes is not None and (np.count_nonzero(sizes > 1) < 2 or 4 * sum(sizes == 1) > rows):
            return Finding("lone_classes", target=target.name)
    return None


def _decay_grid(dataset: Dataset, loss: Loss, stop: Stop) -> list[float]:
    """List round decays, falling from well over the inputs' mean variance, and then 0."""
    variances = fit_whitening(dataset.train, True, stop).variances[1:]
    if not len(variances):
        return [0.0]
    # With a closed form, one more decay costs next to nothing.
    steps, reach = ((7, 5, 3, 2, 1.5, 1), 100) if loss.is_quadratic else ((3, 1), 10)
    # Rounded, or the variance of z-scores would fall on either side of 1 by chance.
    top = math.floor(round(math.log10(reach * variances.sum() / dataset.input_recipe.width), 9))
    return [*(float(f"{step}e{top - down}") for down in range(7) for step in steps), 0.0]


def _ridge_losses(dataset: Dataset, loss: Loss, decays: Floats, stop: Stop) -> dict[float, Floats]:
    """Return the held-out rows' losses at each decay, or just GCV's estimate of their mean."""
    design, whitening = dataset.train, fit_whitening(dataset.train, True, stop)
    stop.check()
    is_large = design.size > GCV_CELLS and len(design) >= GCV_ROWS_A_WEIGHT * design.width
    if not dataset.split.splitter.rows_are_independent:
        losses = held_out_ridge_losses(design, loss, _tuning_folds(dataset), decays, stop)
    elif is_large and dataset.input_recipe.width > FEW_INPUTS:
        losses = gcv_losses(design, whitening, decays)[:, None]
    else:
        losses = leave_one_out_losses(design, whitening, decays)
    return dict(zip(decays.tolist(), losses, strict=True))


def _tuning_folds(dataset: Dataset) -> Folds:
    """Cut the rows into folds, and keep as many as are worth their cost.

    They share the dataset's preprocessing, which can sway the choice but never the score.
    """
    rows = dataset.split.train
    folds = dataset.split.splitter.tuning_folds(
        rows, dataset.classes, 10 if len(rows) <= FEW_ROWS else 5
    )
    affordable = MAX_FOLD_WORK / (len(rows) * dataset.n_weights * dataset.n_neurons)
    return folds.first(math.ceil(min(affordable, ENOUGH_HELD_OUT_ROWS * folds.count / len(rows))))


def _path_losses(
    dataset: Dataset, loss: Loss, decays: list[float], stop: Stop, on_stage: OnStage
) -> dict[float, Floats]:
    """Return the held-out rows' losses along a regularisation path of falling decays.

    Each fit is warm-started from the last. The path ends once it is clearly past its best, and
    skips along a plateau.
    """
    folds = _tuning_folds(dataset)
    solver = Solver(dataset.train, loss, stop, ROUGH, folds)
    rows = np.concatenate([fold.test for fold in _scorable(dataset, folds)])
    test, own_fold = dataset.train.take(rows), folds.test_fold[rows]
    losses, weights, left = dict[float, Floats](), None, list(decays)
    while left:
        on_stage(Stage("tuning", len(losses) / (len(losses) + len(left))))
        decay = left.pop(0)
        # A fold has fewer rows, and so needs more decay than the whole table will.
        weights = solver.solve(decay / folds.train_share, weights)
        nets = test.net_inputs(weights)[own_fold, :, np.arange(len(rows))]
        losses[decay] = (
            np.minimum(loss.row_losses(nets.T, test.targets), dataset.max_log_loss)
            * test.row_weights
        )
        means = np.mean([*losses.values()], axis=1)
        is_past_best = len(means) - 1 - means.argmin() >= STEPS_PAST_THE_BEST
        if is_past_best and means[-1] > (1 + 2 * MIN_GAIN_OF_DECAY) * means.min():
            break
        if len(means) > STEPS_BEFORE_PLATEAU and np.ptp(means[-3:]) < PLATEAU * means[-1]:
            del left[:-1]  # the smaller ones would all do as 0 does
    return losses


def _scorable(dataset: Dataset, folds: Folds) -> Iterator[Fold]:
    """Drop each test row of a class that its fold never trains on.

    No decay could get it right, and the heaviest would win by being the least wrong.
    """
    classes, is_one_target = dataset.classes, len(dataset.target_recipe.spans) == 1
    for train, test in folds:
        is_known = np.isin(classes[test], np.flatnonzero(np.bincount(classes[train])))
        yield Fold(train, test[is_known] if is_one_target and is_known.any() else test)


def _best_decay(dataset: Dataset, losses: dict[float, Floats]) -> float:
    """Return the decay with the least held-out loss, or 0 unless that is clearly worse."""
    means = dict(zip(losses, np.mean([*losses.values()], axis=1).tolist(), strict=True))
    best = min(means, key=means.__getitem__)
    if _has_rare_labels(dataset):  # of those that do equally well, the largest is the safest
        return max(decay for decay in means if means[decay] <= (1 + PLATEAU) * means[best])
    margin = int(dataset.input_recipe.width <= FEW_INPUTS)
    helps = 0 not in losses or _beats(losses[best], losses[0], MIN_GAIN_OF_DECAY, margin)
    return best if helps else 0.0


def _has_rare_labels(dataset: Dataset) -> bool:
    """Tell whether many weights rest on a few rows each, so that no decay is the risky choice."""
    columns = (
        dataset.input_columns[each.name] for each in dataset.input_recipe.variables if each.labels
    )
    counts = (np.unique(it.take(dataset.split.train), return_counts=True)[1] for it in columns)
    return sum(int(np.count_nonzero(each <= RARE_LABEL)) for each in counts) >= MANY_RARE_LABELS


def _beats(losses: Floats, others: Floats, min_gain: float, standard_errors: float) -> bool:
    is_lower_by_share = losses.mean() < (1 - min_gain) * others.mean()
    return bool(is_lower_by_share) and is_lower(losses, others, standard_errors)


def _rule_losses(dataset: Dataset, settings: Settings, stop: Stop) -> Floats:
    """Train by the rule alone in each of the tuning's folds, and return the held-out log-losses."""
    by_rule, losses = replace(dataset, keeps_rule_weights=True), []
    for train, rows in _scorable(dataset, _tuning_folds(dataset)):
        model = train_to_end(by_rule.take(train), settings, stop).model
        test, y_true = dataset.train.take(rows), dataset.y_true[rows].astype(np.int64)
        nets = test.net_inputs(model.weights).T
        by_target = (
            log_losses(model.probabilities(nets, span)[np.arange(len(rows)), codes])
            for span, codes in zip(dataset.target_recipe.spans, y_true.T, strict=True)
        )
        losses.append(sum(by_target) * test.row_weights)
    return np.concatenate(losses)
