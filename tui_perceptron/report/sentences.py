"""The one-line summaries, and the formulas with their numbers."""

from ..base.numbers import brief
from ..experiments.sweep import Sweep
from ..learning.stepping import Step
from ..model.evaluation import Evaluation
from ..model.perceptron import Perceptron
from ..options.reading import READING
from ..reader.formats import Opened
from ..table.roles import Roles
from ..table.table import Table
from .words import count, percent


def shape_line(table: Table, roles: Roles) -> str:
    return (
        f"{count(len(table), 'row')} · {count(len(roles.inputs), 'input')} →"
        f" {count(len(roles.targets), 'target')}"
    )


def reading_line(opened: Opened) -> str:
    decided = opened.decided
    if opened.format not in ("text", "workbook"):
        return " · ".join(filter(None, [decided.sheet, opened.format, decided.encoding]))
    form = (
        [f"sheet {decided.sheet}"]
        if opened.format == "workbook"
        else [
            *filter(None, [decided.sheet, decided.encoding]),
            f"separator {READING['separator'].write(decided.separator)}",
        ]
    )
    return " · ".join(
        [
            *form,
            f"decimal {READING['decimal'].write(decided.decimal)}",
            "header" if decided.header else "no header",
            f"{count(decided.skip or 0, 'line')} skipped",
        ]
    )


def epoch_line(model: Perceptron) -> str:
    return f"Epoch {model.epochs:,}: E = {brief(model.error)}"


def outcome_line(model: Perceptron) -> str:
    epochs, error = count(model.epochs, "epoch"), f"E = {brief(model.error)}"
    epsilon = model.settings.epsilon
    missed = f", above Epsilon {epsilon:g}" if epsilon else ""
    if model.exact:
        rule = f"the limit of {epochs}" if model.outcome == "epoch-limit" else epochs
        return f"Solved exactly after {rule}: {error}{missed * (model.outcome != 'reached')}"
    return {
        "reached": f"Reached Epsilon {epsilon or 0:g} in {epochs}: {error}",
        "settled": f"Settled after {epochs}: {error}{missed}",
        "epoch-limit": f"Epoch limit of {model.epochs:,}: {error}{missed}",
        "diverged": f"Diverged in epoch {model.epochs:,}: there is no model",
        "stopped": f"Stopped after {epochs}: {error}",
    }[model.outcome]


def test_line(evaluation: Evaluation) -> str:
    rows = count(evaluation.rows, "row")
    opening = f"Test on {rows}" if evaluation.independent else f"Not a test: {rows} it trained on"
    accuracy = evaluation.accuracy
    right = "" if accuracy is None else f", accuracy {percent(accuracy)}"
    return f"{opening}: E = {brief(evaluation.error)}{right}"


def sweep_line(sweep: Sweep) -> str:
    best, epsilon = sweep.best, sweep.settings.epsilon
    if sweep.met_untrained:
        return f"Best speed: none stands out, as the untrained weights meet Epsilon {epsilon:g}"
    if best:
        so_far = " so far (stopped)" if sweep.stopped else ""
        epochs = count(best.epochs, "epoch")
        return f"Best speed {best.speed:g}{so_far}: Epsilon {epsilon:g} in {epochs}"
    if sweep.stopped:
        return "Stopped before any speed reached Epsilon"
    errors = [(point.error, point.speed) for point in sweep.points if point.error is not None]
    if not errors:
        return "Best speed: none, all diverged. Try lower speeds"
    error, speed = min(errors)
    return f"Best speed: none reached Epsilon {epsilon:g}. Least E = {brief(error)}, at {speed:g}"


def sweep_progress(sweep: Sweep) -> str:
    epoch = max(point.epochs for point in sweep.points)
    return f"Sweeping: epoch {epoch:,}, {sweep.finished} of {len(sweep.points)} speeds done"


def step_lines(step: Step, model: Perceptron, neuron: int, most: int = 6) -> list[str]:
    """One neuron's arithmetic, up to the factor by which each input changes its weight."""

    def term(value: float) -> str:
        return f"({brief(value)})" if value < 0 else brief(value)

    pairs = list(zip(step.before[neuron], step.inputs, strict=True))
    products = " + ".join(f"{term(weight)}*{term(value)}" for weight, value in pairs[:most])
    target, output = step.targets[neuron], step.outputs[neuron]
    formula = f"{model.activation.formula} = {brief(output)}"
    if model.activation.jumps:
        formula = f"{brief(output)}, because S {'>=' if output == model.activation.high else '<'} 0"
    return [
        f"S = {products}{' + ...' if len(pairs) > most else ''} = {brief(step.nets[neuron])}",
        f"Y = {formula}",
        f"T - Y = {brief(target)} - {term(output)} = {brief(target - output)};"
        f" speed {brief(step.speed)}",
    ]
