"""One-line summaries of results, and the formulas with their numbers."""

import re

import numpy as np

from ..base.numbers import brief
from ..base.stop import Stage
from ..experiments.sweep import Sweep
from ..learning.stepping import Step
from ..model.evaluation import Evaluation
from ..model.perceptron import Perceptron
from ..options.reading import READING
from ..options.settings import Settings
from ..reader.formats import OpenedTable
from ..table.groups import noun_of
from ..table.roles import Roles, column_names
from ..table.split import count_used_rows
from ..table.table import Table
from ..table.terms import INDICATOR_PENALTY
from .formatting import count, list_text, percent

MIN_ROWS_FOR_SPREAD = 10  # on fewer, a standard error is itself mostly chance
NEW_ROWS = "New rows"


def shape_line(table: Table, roles: Roles, settings: Settings) -> str:
    window = settings.window
    inputs = f"window of {window}" if window else count(len(roles.inputs), "input")
    rows, names = count_used_rows(table, roles, settings), column_names(table, roles)
    targets = list_text([names[index] for index in roles.targets], 3) or "no target"
    return f"{rows_text(rows, table)} · {inputs} → {targets}"


def title_line(table: Table, roles: Roles, settings: Settings) -> str:
    return f"{table.name} · {shape_line(table, roles, settings)}"


def rows_text(used: int, table: Table) -> str:
    return f"{used:,} of " * (used < len(table)) + count(len(table), "row")


def reading_line(opened: OpenedTable) -> str:
    reading = opened.detected
    if opened.format not in ("text", "workbook"):
        return " · ".join(filter(None, [reading.sheet, opened.format, reading.encoding]))
    parts = [f"sheet {reading.sheet}"]
    if opened.format == "text":
        separator = READING["separator"].write(reading.separator)
        parts = [*filter(None, [reading.sheet, reading.encoding]), f"separator {separator}"]
    parts += [
        f"decimal {READING['decimal'].write(reading.decimal)}",
        "header" if reading.header else "no header",
        f"{count(reading.skip or 0, 'line')} skipped",
    ]
    return " · ".join(parts)


def epoch_line(model: Perceptron) -> str:
    return f"Epoch {model.epochs:,}: E = {brief(model.error)}"


def outcome_line(model: Perceptron) -> str:
    epochs, error = count(model.epochs, "epoch"), f"E = {brief(model.error)}"
    epsilon = model.settings.epsilon
    missed = f", above Epsilon {epsilon:g}" if epsilon else ""
    if model.exact:
        rule = f"the limit of {epochs}" if model.outcome == "epoch-limit" else epochs
        return f"Solved exactly after {rule}: {error}{missed * (model.outcome != 'reached')}"
    ran = f"Ran {epochs}" if model.settings.has_fixed_epochs else f"Epoch limit of {model.epochs:,}"
    return {
        "reached": f"Reached Epsilon {epsilon or 0:g} in {epochs}: {error}",
        "settled": f"Settled after {epochs}: {error}{missed}",
        "epoch-limit": f"{ran}: {error}{missed}",
        "diverged": f"Diverged in epoch {model.epochs:,}: there is no model",
        "stopped": f"Stopped after {epochs}: {error}",
    }[model.outcome]


def test_line(evaluation: Evaluation) -> str:
    rows = count(evaluation.rows, "row")
    opening, trained_on = f"Test on {rows}", evaluation.trained_on
    if (title := held_out_title(evaluation)) != NEW_ROWS and not evaluation.in_time:
        opening += f" ({title[0].lower()}{title[1:].partition(' (')[0]})"
    if not evaluation.independent:
        opening = f"Not a test: {rows} it trained on"
        if trained_on not in (None, evaluation.rows):
            opening = f"Not a test: it trained on {trained_on:,} of these {rows}"
    return f"{opening}: {score_text(evaluation)} · E = {brief(evaluation.error)}"


def headline(model: Perceptron, validation: Evaluation | None) -> str:
    """Return the expected score on new rows if it is known, or else how the run ended."""
    if validation is None:
        return outcome_line(model)
    ending = f"E = {brief(model.error)}" if model.settings.automatic else outcome_line(model)
    return f"{validation_line(validation)} · {ending}"


def validation_line(validation: Evaluation) -> str:
    return f"{held_out_title(validation)}: {score_text(validation)}"


def held_out_title(scored: Evaluation) -> str:
    """Say what is new about the rows that were scored."""
    if scored.split == "group" and scored.split_by:
        return f"New {_plural_of(scored.split_by)} ({', '.join(scored.split_by)})"
    titles = {"time": "Later rows", "blocks": "New stretches of the file"}
    return titles.get(scored.split or "", NEW_ROWS)


def _plural_of(columns: tuple[str, ...]) -> str:
    """Name the things that an id is of, where its name is an English noun.

    >>> [_plural_of((name,)) for name in ("patient_id", "CompanyNo", "batch", "id")]
    ['patients', 'companies', 'batches', 'groups']
    """
    noun = noun_of(columns[0]) or ""
    if len(columns) > 1 or not re.fullmatch("[a-z]+[a-ik-rt-z]", noun) or noun.endswith("id"):
        return "groups"
    return re.sub("(?<=[^aeiou])y$", "ie", re.sub("(ch|sh|x)$", r"\1e", noun)) + "s"


def validation_method(validation: Evaluation) -> str:
    in_time = validation.split == "time"
    mean = "the last known value or the mean, whichever is better" if in_time else "the mean"
    baselines = ["the commonest class"] * bool(validation.classes)
    baselines += [mean] * bool(validation.numbers)
    rows = count(validation.rows, "row")
    method = f"By {validation.folds}-fold cross-validation on {rows}"
    if in_time:
        method = f"{'One step ahead on' if validation.in_time else 'On'} the last {rows}, in"
        method += f" {validation.folds} parts, each by a model of the rows before it"
    elif validation.split == "blocks":
        method += ", in whole stretches, as neighbouring rows are alike"
    elif validation.split == "group":
        method += ", in whole groups" if validation.split_by else ", with a row's copies beside it"
    unit = "stretches" if validation.split != "group" else "groups"
    over = f" over {validation.clusters:,} {unit}" * bool(validation.clusters)
    baseline = f"The baseline always answers {' or '.join(baselines)}."
    return f"{method}, ± one standard error{over}. {baseline}"


def score_text(scored: Evaluation) -> str:
    """Format scores in the user's units beside the baseline. Only the first RMSE is given."""

    def format_score(value: str, spread: str | None, unit: str, baseline: str | None) -> str:
        has_spread = spread and scored.rows >= MIN_ROWS_FOR_SPREAD
        text = f"{value} ± {spread}{unit}" if has_spread else value + unit
        return f"{text}, baseline {baseline}" if baseline and scored.rows > 1 else text

    def format_accuracy(accuracy: float, spread: float, baseline: float | None, unit: str) -> str:
        naive = None if baseline is None else percent(baseline)
        return format_score(percent(accuracy), f"{brief(100 * spread, 2)}%", unit, naive)

    parts = []
    if scored.by_class and scored.sole_class:
        parts.append(format_accuracy(*scored.sole_class.balanced_accuracy(), " right by class"))
    elif scored.accuracy is not None:
        spread = scored.spread.accuracy or 0.0
        unit = f" right on {list_text(list(scored.classes), 2)}" if scored.numbers else " right"
        parts.append(format_accuracy(scored.accuracy, spread, scored.baseline.accuracy, unit))
    for name, score in list(scored.numbers.items())[:1]:
        several = len(scored.numbers) + len(scored.classes) > 1
        error = brief(score.spread, 2) if score.spread else None
        naive = brief(score.baseline, 4) if score.baseline else None
        value = f"RMSE {f'of {name} ' * several}{brief(score.rmse)}"
        parts.append(format_score(value, error, "", naive))
    return "; ".join(parts)


def brief_score(scored: Evaluation) -> str:
    """Format a score briefly enough to follow an outcome on its line."""
    if scored.accuracy is not None:
        return f"{percent(scored.accuracy)} right"
    name, score = next(iter(scored.numbers.items()))
    baseline = f", baseline {brief(score.baseline, 3)}" if score.baseline else ""
    return f"RMSE {f'{name} ' * (len(scored.numbers) > 1)}{brief(score.rmse, 3)}{baseline}"


def probability_line(scored: Evaluation, model: Perceptron) -> str:
    """Describe the quality of the predicted probabilities. It is empty for regression."""
    figures = {"AUC": scored.auc, "log-loss": scored.log_loss}
    if scored.auc is not None and not model.activation.jumps:
        figures["threshold"] = model.targets.threshold
    parts = [f"{name} {brief(it, 3)}" for name, it in figures.items() if it is not None]
    if scored.by_class and scored.accuracy is not None:
        parts.append(f"{percent(scored.accuracy)} of all rows right")
    elif scored.sole_class and np.ptp(scored.sole_class.sizes) > 1:
        parts.append(f"{percent(scored.sole_class.balanced_accuracy()[0])} right by class")
    return " · ".join(parts)


def stage_line(stage: Stage) -> str:
    labels = {
        "tuning": "Choosing the decay",
        "solving": "Solving exactly",
        "improving": "Fitting curves and pairs",
        "validating": "Cross-validating",
    }
    return f"{labels[stage.name]}…{f' {stage.share:.0%}' if stage.share else ''}"


def decay_text(model: Perceptron) -> str:
    inputs, text = model.inputs, f"{model.decay:g}, 0 for w0"
    if model.settings.improve:
        return f"{text}, and times a factor of each term's own"
    if any(feature.is_indicator for feature in inputs.features):
        text += f", {model.decay * INDICATOR_PENALTY:g} for categories"
    return text


def change_formula(model: Perceptron) -> str:
    """Return the formula for what one row adds to a weight."""
    change = "((T - Y) * x - decay * w)" if model.decay else "(T - Y) * x"
    return f"speed * {change}"


def update_formula(model: Perceptron) -> str:
    if model.settings.update == "batch":
        return f"the sum of the epoch's {change_formula(model)}"
    return change_formula(model)


def sweep_line(sweep: Sweep) -> str:
    best, epsilon = sweep.best, sweep.settings.epsilon
    if sweep.met_untrained:
        return f"Best speed: none stands out, as the untrained weights meet Epsilon {epsilon:g}"
    if best:
        so_far = " so far (stopped)" if sweep.stopped else ""
        epochs = count(best.epochs, "epoch")
        goal = f"Epsilon {epsilon:g}" if epsilon else f"settled at E = {brief(best.error or 0.0)}"
        return f"Best speed {best.speed:g}{so_far}: {goal} in {epochs}"
    if sweep.stopped:
        return "Stopped before any speed reached Epsilon"
    errors = [(point.error, point.speed) for point in sweep.points if point.error is not None]
    if not errors:
        return "Best speed: none, all diverged. Try lower speeds"
    error, speed = min(errors)
    goal = "settled" if epsilon is None else f"reached Epsilon {epsilon:g}"
    return f"Best speed: none {goal}. Least E = {brief(error)}, at {speed:g}"


def comparison_progress(done: int, total: int, epoch: int) -> str:
    return f"Comparing: epoch {epoch:,}, {done} of {total} runs done"


def sweep_progress(sweep: Sweep) -> str:
    if sweep.trial_epoch is not None:
        return f"Choosing Epsilon by an automatic run: epoch {sweep.trial_epoch:,}"
    epoch = max(point.epochs for point in sweep.points)
    return f"Sweeping: epoch {epoch:,}, {sweep.finished} of {len(sweep.points)} speeds done"


def step_lines(step: Step, model: Perceptron, neuron: int, max_terms: int = 6) -> list[str]:
    """Show one neuron's arithmetic, up to the factor by which each input changes its weight."""

    def term(value: float) -> str:
        return f"({brief(value)})" if value < 0 else brief(value)

    decay = f"; decay {decay_text(model)}" if model.decay else ""
    pairs = list(zip(step.before[neuron], step.inputs, strict=True))
    products = " + ".join(f"{term(weight)}*{term(value)}" for weight, value in pairs[:max_terms])
    target, output = step.targets[neuron], step.outputs[neuron]
    formula = f"{model.activation.formula} = {brief(output)}"
    if model.activation.is_joint and np.abs(step.nets).max() < 700:  # else exp overflows
        powers = np.exp(step.nets)
        total = " + ".join(map(brief, powers)) if len(powers) <= max_terms else brief(powers.sum())
        formula = f"exp(S) / sum = {brief(powers[neuron])} / ({total}) = {brief(output)}"
    if model.activation.jumps:
        formula = f"{brief(output)}, because S {'>=' if output == model.activation.high else '<'} 0"
    return [
        f"S = {products}{' + ...' if len(pairs) > max_terms else ''} = {brief(step.nets[neuron])}",
        f"Y = {formula}",
        f"T - Y = {brief(target)} - {term(output)} = {brief(target - output)};"
        f" speed {brief(step.speed)}{' for its class' * model.settings.balance}" + decay,
    ]
