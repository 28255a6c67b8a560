"""The report on a comparison, or on any set of runs."""

from collections.abc import Iterator

import numpy as np

from ..base.numbers import brief
from ..experiments.comparison import BASES, Comparison
from ..experiments.history import Run
from ..model.matched import match_table
from ..options.settings import SETTINGS
from ..plots.learning import comparison_figure, runs_figure
from ..reader.formats import OpenedTable
from ..table.roles import Roles
from ..table.split import Split, split_rows
from ..table.table import Table
from .document import Block, Listing, Numbered, Title
from .formatting import count, list_text, percent
from .grid import Grid, grid_of
from .result_grids import score_grids
from .run_grids import comparison_grid
from .sections import (
    answers_figure,
    data_section,
    grid_excerpt,
    method_section,
    terms_section,
    weights_section,
)
from .sentences import headline, test_line, validation_line, validation_method
from .wording import FOR_COMMANDS

MAX_WEIGHTS = MAX_ANSWERS = 30
RUNS_PER_TABLE = 6
OMISSION_NOTE = (
    f"Layers of over {MAX_WEIGHTS} weights, and answers after the first {MAX_ANSWERS} rows,"
    " are only in the exported table."
)
_ROW_SETTINGS = {"rows", "holdout", "window", "without_class", "without_lines"}
_AFFECT_TRAINING_FIT = _ROW_SETTINGS | {"decay", "derive"}
_AFFECT_SPLIT = _ROW_SETTINGS | {"missing"}


def comparison_report(
    comparison: Comparison, opened: OpenedTable, roles: Roles, commands: list[str]
) -> list[Block]:
    """Build the report on runs that were all made on this table. `roles` are the best run's."""
    best, varied = best_run(comparison), comparison.varied
    split = split_rows(opened.table, roles, best.model.settings)
    by = f", by {list_text([SETTINGS[name].label for name in varied], 3)}" * bool(varied)
    shared_split = None if _AFFECT_SPLIT & {*varied} else split
    notes = map(FOR_COMMANDS.words, comparison.shared_notes)
    return [
        Title(f"A single-layer perceptron on {opened.table.name}{by}", level=1),
        *data_section(opened, roles, best.settings, shared_split, notes),
        *method_section(best.model, best.settings, varied, [it.model for it in comparison.runs]),
        *_runs_section(comparison, best),
        *(_best_section(comparison, best, opened.table, split) if comparison.not_diverged else ()),
        Title("Conclusions"),
        Numbered(comparison_conclusions(comparison)),
        Title("To repeat it"),
        Listing(commands),
    ]


def summary_grid(comparison: Comparison) -> Grid:
    """Return the comparison cut to fit a page. A large layer's weights are left out altogether."""
    few = all(run.model.weights.size <= MAX_WEIGHTS for run in comparison.runs)
    return comparison_grid(comparison, None if few else 0, MAX_ANSWERS)


def best_run(comparison: Comparison) -> Run:
    """Return the run with the best score. Of equal ones, that with the fewest epochs wins."""
    scores = _scores(comparison)
    quickest_first = sorted(scores, key=lambda run: run.model.epochs * comparison.counts_epochs)
    pick = max if comparison.measure == "accuracy" else min
    fallback = (comparison.not_diverged or comparison.runs)[0]
    return pick(quickest_first, key=scores.__getitem__, default=fallback)


def comparison_conclusions(comparison: Comparison) -> list[str]:
    runs, best = comparison.runs, best_run(comparison)
    problems = map(FOR_COMMANDS.words, best.diagnosis.problems if best.diagnosis else ())
    if len(runs) == 1:
        return [f"{headline(best.model, best.validation)}.", *problems]
    label = dict(zip(runs, comparison.labels, strict=True))
    parts = [*_score_conclusions(comparison, label), *_epoch_conclusions(comparison, label)]
    if not all(test.independent for test in comparison.tests.values()):
        parts.append("The test file holds rows that were trained on, so its scores are no test.")
    for outcome, words in (("diverged", "Diverged"), ("stopped", "Stopped")):
        if names := [label[run] for run in runs if run.model.outcome == outcome]:
            parts.append(f"{words}: {list_text(names)}.")
    parts += _weight_conclusions(comparison)
    return parts + [f"With {label[best]}: {problem}" for problem in problems]


def _scores(comparison: Comparison) -> dict[Run, float]:
    pairs = ((run, comparison.score(run, comparison.basis)) for run in comparison.not_diverged)
    return {run: score for run, score in pairs if score is not None}


def _score_conclusions(comparison: Comparison, label: dict[Run, str]) -> Iterator[str]:
    if not (scores := _scores(comparison)):
        return
    measure, best = comparison.measure, best_run(comparison)
    worst = max(scores, key=lambda run: abs(scores[run] - scores[best]))
    high, low = (
        percent(scores[it]) if measure == "accuracy" else brief(scores[it]) for it in (best, worst)
    )
    where = f"On {'the ' * (comparison.basis != 'validation')}{BASES[comparison.basis]}"
    if high == low:
        which = " that did not diverge" * (len(scores) < len(label))
        yield f"{where} every run{which} has {measure} {high}."
        return
    caveat = ""
    if comparison.basis == "training" and _AFFECT_TRAINING_FIT & {*comparison.varied}:
        caveat = " That favours what is easy to fit; a test file is the fairer judge."
    if scored := comparison.scored(best, comparison.basis):
        spread = scored.spread.accuracy if measure == "accuracy" else None
        spread = next(iter(scored.spread.rmse.values()), None) if measure == "RMSE" else spread
        is_close = abs(scores[best] - scores[worst]) < (spread or 0)
        caveat = " That is within one standard error." * is_close
    moves_rows = {"rows", "holdout", *["seed"] * bool(best.settings.holdout)} & {*comparison.varied}
    if comparison.basis == "test" and moves_rows:
        caveat += " Each run had its own test rows."
    if len({it.split for run in scores if (it := comparison.scored(run, comparison.basis))}) > 1:
        caveat += (
            " They held out rows in different ways, so the best may only have the easiest test."
        )
    against = f"against {low} with {label[worst]}"
    yield f"{where} the best is {label[best]}: {measure} {high}, {against}.{caveat}"


def _epoch_conclusions(comparison: Comparison, label: dict[Run, str]) -> Iterator[str]:
    if not comparison.counts_epochs:
        return
    ended = [run for run in comparison.runs if run.model.outcome in ("reached", "settled")]
    reached = [run for run in ended if run.model.outcome == "reached"]
    if len(ended := sorted(reached or ended, key=lambda run: run.model.epochs)) > 1:
        yield (
            f"{'Reaching Epsilon' if reached else 'Settling'} took from"
            f" {count(ended[0].model.epochs, 'epoch')} with {label[ended[0]]} to"
            f" {ended[-1].model.epochs:,} with {label[ended[-1]]}."
        )
    if late := [label[run] for run in comparison.runs if run.model.outcome == "epoch-limit"]:
        yield f"Ran out of epochs: {list_text(late)}."


def _weight_conclusions(comparison: Comparison) -> Iterator[str]:
    models = [run.model for run in comparison.not_diverged]
    frames = [(it.activation, it.inputs, it.targets) for it in models]
    if len(models) > 1 and all(frame == frames[0] for frame in frames):
        gap = float(np.ptp([model.weights for model in models], axis=0).max())
        yield f"The final weights differ by at most {brief(gap, 2)}."


def _runs_section(comparison: Comparison, best: Run) -> Iterator[Block]:
    yield Title("The runs" if len(comparison.runs) > 1 else "The run")
    whole = summary_grid(comparison)
    rows = list(whole)
    for first in range(1, len(whole.headers), RUNS_PER_TABLE):
        headers, *part = ([it[0], *it[first:][:RUNS_PER_TABLE]] for it in (whole.headers, *rows))
        yield grid_of(list(map(str, headers)), part)
    if whole.length < comparison_grid(comparison).length:
        yield OMISSION_NOTE
    if len(comparison.runs) > 1:
        yield from [comparison_figure(comparison, by_epochs=True)] * comparison.counts_epochs
        scores_differ = len({*_scores(comparison).values()}) > 1
        yield from [comparison_figure(comparison, by_epochs=False)] * scores_differ
    yield runs_figure(comparison.runs, best)


def _best_section(comparison: Comparison, best: Run, table: Table, split: Split) -> Iterator[Block]:
    label = comparison.labels[comparison.runs.index(best)]
    title = f"The weights with {label}" if len(comparison.runs) > 1 else "The weights"
    matched = match_table(best.model, table)
    if best.model.settings.improve:
        yield from terms_section(matched, split, best.term_importance)
    yield from weights_section(best.model, title)
    if scored := comparison.test_of(best) or best.validation:
        if scored.folds:
            yield f"{validation_line(scored)}. {validation_method(scored)}"
        else:
            yield f"{test_line(scored)}."
        for grid in score_grids(scored):
            yield from grid_excerpt(grid)
    yield answers_figure(matched, split)
