"""Chooses the form of the target, and how many stages of an additive model to keep."""

from dataclasses import replace

import numpy as np

from ...base.arrays import Floats
from ...base.stop import Stop
from ...base.threads import limit_blas_threads
from ...options.settings import Settings
from ...table.splitters import Fold, stratified_subsample
from ...table.term_names import is_listed
from ..dataset import Dataset
from ..preprocessing import prepare
from ..solver import ROUGH, Solver
from .bases import Bases
from .evidence import Posterior
from .layer import ANSWER_MARGIN
from .stages import STAGES, Problem, Stage, deviations_of

LOPSIDED = 2  # a target's largest value over its least, below which a log changes little
INNER_FOLDS, MAX_INNER_ROWS = 3, 5_000
MIN_GAIN = 0.01  # of the held-out loss, for a model that is less plain


def fit_additive(dataset: Dataset, settings: Settings, stop: Stop) -> Dataset:
    """Return the dataset encoded by an additive model's terms, with a penalty for each.

    The evidence and leave-one-out both assume independent rows. Where they are not, held-out rows
    decide between the fits that those propose.
    """
    problems = _problems(dataset, settings, stop)
    if not all(each.bases.lines for each in problems):
        return dataset
    with limit_blas_threads(len(problems[0].bases.rows) * dataset.n_weights // 4):
        is_independent = dataset.split.splitter.rows_are_independent
        fits = [(each, each.fit("pairs" if is_independent else "lines")) for each in problems]
        if len(fits) > 1:
            fits.sort(key=lambda fit: _leave_one_out_loss(*fit))
        problem, posterior = fits[0]
        if not is_independent:
            problem, stage = _choose_by_folds([each for each, _ in fits])
            posterior = problem.fit(stage)
        return problem.layer(posterior)


def _problems(dataset: Dataset, settings: Settings, stop: Stop) -> list[Problem]:
    """Pose the problem for the targets as they are and, where that is open, for their logs."""
    targets = dataset.target_recipe
    plain = Problem(Bases(dataset, settings), targets, stop)
    numbers = [each for each in targets.variables if each.labels is None]
    if (
        targets.logs
        or not any(each.maximum > LOPSIDED * each.minimum for each in numbers)
        or any(
            it.minimum <= 0 or is_listed(settings.without_term, f"log({it.name})") for it in numbers
        )
        # Unscaled targets have set the limits of a bounded activation.
        or (settings.scale == "none" and not dataset.activation.is_linear)
    ):
        return [plain]
    columns = (dataset.table.columns[index] for index in dataset.roles.inputs)
    if any(column.as_dates for column in columns):  # a season may show only in the logs
        asked = replace(settings, log_target=True)
        dated = prepare(dataset.table, dataset.roles, dataset.split, asked, stop)
        bases = Bases(replace(dated, can_hold_out=True), settings)
        return [plain, Problem(bases, dated.target_recipe, stop)]
    logs = targets.with_logs(True).fit_moments(dataset.target_columns, dataset.split.train)
    return [plain, Problem(plain.bases, logs, stop)]


def _choose_by_folds(problems: list[Problem]) -> tuple[Problem, Stage]:
    """Fit every stage anew in a few folds. The first problem's lines win unless they are beaten."""
    whole = problems[0].bases
    some = stratified_subsample(classes := whole.dataset.classes[whole.places], MAX_INNER_ROWS)
    folds = whole.dataset.split.splitter.tuning_folds(whole.rows[some], classes[some], INNER_FOLDS)
    losses = np.zeros((len(STAGES), len(problems), folds.count))
    for index, (train, test) in enumerate(folds):
        fold = Fold(some[train], some[test])
        parts = {bases: bases.of_fold(fold) for bases in {each.bases for each in problems}}
        for at, problem in enumerate(problems if all(it.lines for it in parts.values()) else ()):
            part = replace(problem, bases=parts[problem.bases])
            fits = list(map(part.fit, STAGES))
            by_fit = {fit: _held_out_loss(part, fit) for fit in {*fits}}  # no pair may be found
            losses[:, at, index] = [by_fit[fit] for fit in fits]
    best = 0, 0
    for stage, at in np.ndindex(losses.shape[:2]):
        own, to_beat = losses[stage, at], losses[best]
        if own.sum() < (1 - MIN_GAIN) * to_beat.sum() and np.median(own - to_beat) < 0:
            best = stage, at
    return problems[best[1]], STAGES[best[0]]


def _leave_one_out_loss(problem: Problem, posterior: Posterior) -> float:
    columns, rows = problem.bases.dataset.target_columns, problem.bases.rows
    scaled = problem.form.encode(columns, rows)
    answers = (posterior.targets.values - posterior.leave_one_out_residuals).T
    outputs = answers * deviations_of(scaled) + scaled.mean(axis=0)
    held = replace(problem.form, margin=ANSWER_MARGIN)
    return _squared_error(problem, held.inverse_transform(outputs), held_out=False)


def _held_out_loss(problem: Problem, posterior: Posterior) -> float:
    """Solve for the layer that a posterior gives, and add up its loss on the test rows."""
    dataset, loss = problem.layer(posterior), posterior.targets.loss
    (weights,) = Solver(dataset.train, loss, problem.stop, ROUGH).solve(dataset.decay)
    nets = dataset.test.net_inputs(weights)
    if loss.is_quadratic:
        answers = dataset.target_recipe.inverse_transform(nets.T)
        return _squared_error(problem, answers, held_out=True)
    return float(
        np.minimum(loss.row_losses(nets, dataset.test.targets), dataset.max_log_loss).sum()
    )


def _squared_error(problem: Problem, answers: Floats, held_out: bool) -> float:
    """Add up the squared errors in the user's units, each as a share of its target's variance."""
    dataset, plain = problem.bases.dataset, problem.form.with_logs(False)
    seen = plain.unscaled(dataset.target_columns, problem.bases.rows)
    y_true = plain.unscaled(dataset.target_columns, dataset.split.test) if held_out else seen
    return float(np.square(np.clip((answers - y_true) / deviations_of(seen), -1e50, 1e50)).sum())
