"""The study as one document."""

from collections.abc import Iterator

from ..base.numbers import brief
from ..experiments.study import Study
from ..model.matched import match_table
from ..options.settings import SETTINGS
from ..plots.layer import fit_figure
from ..plots.learning import error_figure, speed_figure
from ..reader.formats import Opened
from ..reader.source import source_name
from .document import Block, Listing, Numbered, Title
from .equation_text import equation_lines
from .grid import Cell, Grid, grid_of
from .result_grids import columns_grid, outputs_grid, rows_grid, sweep_grid, weights_grid
from .score_grids import score_grids
from .sentences import change_formula, decay_text, outcome_line, reading_line, sweep_line, test_line
from .wording import FOR_COMMANDS
from .words import count, percent

MOST_SHOWN_ROWS = 30
MOST_SHOWN_COLUMNS = 16


def study_report(study: Study, opened: Opened, command: str) -> list[Block]:
    return [
        Title(f"A single-layer perceptron on {source_name(opened.source)}", level=1),
        *_data(study, opened),
        *_method(study),
        *_speeds(study),
        *_linear_speed(study),
        *_test(study),
        *_weights(study),
        Title("Conclusions"),
        Numbered(conclusions(study)),
        Title("To repeat it"),
        Listing([command]),
    ]


def conclusions(study: Study) -> list[str]:
    return [
        _speed_conclusion(study),
        _linear_conclusion(study),
        _test_conclusion(study),
        *map(FOR_COMMANDS.words, study.diagnosis.problems),
    ]


def _data(study: Study, opened: Opened) -> Iterator[Block]:
    sample = study.constant.sample
    yield Title("The data")
    yield (
        f"{count(len(sample.table), 'row')}: {len(sample.train):,} to train on and"
        f" {len(sample.test):,} to test on. Read as: {reading_line(opened)}."
    )
    yield from map(FOR_COMMANDS.words, sample.notes)
    yield from _corner(columns_grid(sample.table, sample.roles, study.settings))
    yield from _corner(rows_grid(sample.table, sample.roles))


def _method(study: Study) -> Iterator[Block]:
    model = study.constant.model
    activation = model.activation
    low, high = brief(activation.low), brief(activation.high)
    scaling = f"x = {low} + {brief(activation.high - activation.low)} * (value - min) / (max - min)"
    yield Title("The method")
    yield (
        f"One layer of {count(len(model.weights), 'neuron')} with"
        f" {count(model.inputs.width, 'input')} learns row by row with the Widrow-Hoff rule."
        " An epoch shows it each training row once."
        + (f" Each column is scaled to {low}..{high} by its training rows." * model.inputs.minmax)
    )
    formulas = {
        "scaling": scaling if model.inputs.minmax else "none",
        "net input": "S = w0 + w1*x1 + ... + wN*xN",
        "output": f"Y = {activation.formula}",
        "update": f"w = w + {change_formula(model)}, with x0 = 1 and T the target",
        "error": "E = sqrt(mean of (T - Y)^2 over rows and neurons), after each epoch",
    }
    if model.decay:
        formulas["decay"] = decay_text(model)
    if model.settings.balance:
        formulas["balance"] = "speed is multiplied by rows / (classes * rows of this row's class)"
    yield Listing([f"{name:<11}{formula}" for name, formula in formulas.items()])
    rows: list[list[Cell]] = [
        [setting.label, setting.write(getattr(study.sweep.settings, name))[:80]]
        for name, setting in SETTINGS.items()
        if name not in ("activation", "speed", "linear_speed", "exact", "folds", "decay")
        and setting.applies_to(activation.name)
    ]
    yield grid_of(["Setting", "Value"], [["Activation", activation.name], *rows])


def _speeds(study: Study) -> Iterator[Block]:
    sweep = study.sweep
    yield Title("Experiment 1: epochs against speed")
    yield "Every run starts from the same weights and sees the rows in the same order."
    yield from map(FOR_COMMANDS.words, sweep.findings)
    yield sweep_grid(sweep.points)
    yield speed_figure(sweep.points, sweep.best, sweep.safe_speed)
    yield f"{sweep_line(sweep)}."


def _linear_speed(study: Study) -> Iterator[Block]:
    runs = {"constant": study.constant, "linear": study.falling}
    speeds = (brief(study.constant.speed), f"{brief(study.falling.speed)} falling to 0")
    rows: list[list[Cell]] = [
        [
            name,
            speed,
            run.model.epochs,
            "diverged" if run.model.outcome == "diverged" else run.model.error,
        ]
        for (name, run), speed in zip(runs.items(), speeds, strict=True)
    ]
    yield Title("Experiment 2: constant against linear speed")
    yield "With linear speed, epoch q (from 0) uses:"
    yield Listing(["speed * (1 - q / epochs)"])
    yield grid_of(["Run", "Speed", "Epochs", "E"], rows)
    curves = {name: run.curve for name, run in runs.items()}
    yield error_figure(curves, study.sweep.settings.epsilon, study.diagnosis.floor)


def _test(study: Study) -> Iterator[Block]:
    result = study.constant
    yield Title("Experiment 3: a test on independent rows")
    if result.test is None:
        yield _test_conclusion(study)
        return
    split = result.sample.split
    matched = match_table(result.model, result.sample.table)
    outputs = outputs_grid(matched, split)
    tested = [outputs.rows(row, row + 1)[0] for row in split.test[:MOST_SHOWN_ROWS].tolist()]
    epochs = count(result.model.epochs, "epoch")
    yield f"{test_line(result.test)}. The weights are those of the constant speed, after {epochs}."
    yield from map(FOR_COMMANDS.words, result.test.notes)
    for grid in score_grids(result.test):
        yield from _corner(grid)
    yield from _corner(
        Grid(outputs.headers, len(split.test), lambda start, stop: tested[start:stop])
    )
    yield fit_figure(matched, {"train": split.train, "test": split.test}, 0)


def _weights(study: Study) -> Iterator[Block]:
    model = study.constant.model
    yield Title("The weights")
    yield f"{outcome_line(model)}. These weights apply to scaled values."
    yield from _corner(weights_grid(model))
    yield "In the table's own units:"
    yield Listing(equation_lines(model))


def _speed_conclusion(study: Study) -> str:
    sweep = study.sweep
    parts = [f"{sweep_line(sweep)}."]
    reached = [point for point in sweep.points if point.outcome == "reached"]
    slowest = min(reached, key=lambda point: point.speed, default=None)
    if slowest and sweep.best and slowest != sweep.best:
        parts.append(f"Speed {slowest.speed:g} needed {count(slowest.epochs, 'epoch')}.")
    if diverged := [point.speed for point in sweep.points if point.outcome == "diverged"]:
        parts.append(f"The lowest speed that diverged was {min(diverged):g}.")
    return " ".join(parts)


def _linear_conclusion(study: Study) -> str:
    constant, falling = study.constant.model, study.falling.model
    epochs = count(falling.settings.epoch_limit, "epoch")
    opening = (
        f"Over the same {epochs}, linear speed"
        if not study.prolonged
        else f"A speed cannot fall within one epoch, so both ran for {epochs}. Linear speed"
    )
    if falling.outcome == "diverged":
        return f"{opening} diverged."
    errors = brief(falling.error), brief(constant.error)
    better = "better" if falling.error < constant.error else "worse"
    epsilon = study.sweep.settings.epsilon or 0.0
    return (
        f"{opening} did {'equally well' if errors[0] == errors[1] else better}: E = {errors[0]}"
        f" against {errors[1]}. It ended {'below' if falling.error < epsilon else 'above'}"
        f" Epsilon {epsilon:g}."
    )


def _test_conclusion(study: Study) -> str:
    test, error = study.constant.test, study.constant.model.error
    if test is None:
        return "No test was made: the table has too few rows to hold any out."
    ratio = f", {brief(test.error / error, 3)} times the training error" if error > 1e-9 else ""
    right = "" if test.accuracy is None else f" {percent(test.accuracy)} were classified correctly."
    return f"On {count(test.rows, 'independent row')} E was {brief(test.error)}{ratio}.{right}"


def _corner(grid: Grid) -> Iterator[Block]:
    """As much of it as suits a page."""
    rows = [row[:MOST_SHOWN_COLUMNS] for row in grid.rows(0, min(grid.length, MOST_SHOWN_ROWS))]
    yield (shown := grid_of(grid.headers[:MOST_SHOWN_COLUMNS], rows))
    if (shown.length, len(shown.headers)) != (grid.length, len(grid.headers)):
        yield (
            f"Shown: {shown.length} of {count(grid.length, 'row')}, {len(shown.headers)} of"
            f" {count(len(grid.headers), 'column')}."
        )
