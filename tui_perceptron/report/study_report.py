"""The report on the study's three experiments."""

from collections.abc import Iterator

from ..base.numbers import brief
from ..experiments.study import Study
from ..model.matched import match_table
from ..plots.learning import error_figure, speed_figure
from ..reader.formats import OpenedTable
from ..reader.source import source_name
from .document import Block, Listing, Numbered, Title
from .formatting import count, percent
from .grid import Cell, Grid, grid_of
from .result_grids import outputs_grid, score_grids, sweep_grid
from .sections import (
    MAX_SHOWN_ROWS,
    answers_figure,
    data_section,
    grid_excerpt,
    method_section,
    weights_section,
)
from .sentences import sweep_line, test_line
from .wording import FOR_COMMANDS


def study_report(study: Study, opened: OpenedTable, command: str) -> list[Block]:
    model, dataset = study.constant.model, study.constant.dataset
    notes = map(FOR_COMMANDS.words, dataset.notes)
    return [
        Title(f"A single-layer perceptron on {source_name(opened.source)}", level=1),
        *data_section(opened, dataset.roles, study.settings, dataset.split, notes),
        *method_section(model, study.sweep.settings, ["speed"]),
        *_sweep_section(study),
        *_linear_speed_section(study),
        *_test_section(study),
        *weights_section(model),
        Title("Conclusions"),
        Numbered(study_conclusions(study)),
        Title("To repeat it"),
        Listing([command]),
    ]


def study_conclusions(study: Study) -> list[str]:
    return [
        _speed_conclusion(study),
        _linear_conclusion(study),
        _test_conclusion(study),
        *map(FOR_COMMANDS.words, study.diagnosis.problems),
    ]


def _sweep_section(study: Study) -> Iterator[Block]:
    sweep = study.sweep
    yield Title("Experiment 1: epochs against speed")
    yield "Every run starts from the same weights and sees the rows in the same order."
    yield from map(FOR_COMMANDS.words, sweep.findings)
    yield sweep_grid(sweep.points)
    yield speed_figure(sweep.points, sweep.best, sweep.safe_speed)
    yield f"{sweep_line(sweep)}."


def _linear_speed_section(study: Study) -> Iterator[Block]:
    runs = {"constant": study.constant, "linear": study.falling}
    speeds = (brief(study.constant.speed), f"{brief(study.falling.speed)} falling to 0")
    rows: list[list[Cell]] = []
    for (name, run), speed in zip(runs.items(), speeds, strict=True):
        error = "diverged" if run.model.outcome == "diverged" else run.model.error
        rows.append([name, speed, run.model.epochs, error])
    yield Title("Experiment 2: constant against linear speed")
    yield "With linear speed, epoch q (from 0) uses:"
    yield Listing(["speed * (1 - q / epochs)"])
    yield grid_of(["Run", "Speed", "Epochs", "E"], rows)
    curves = {name: run.curve for name, run in runs.items()}
    yield error_figure(curves, study.sweep.settings.epsilon, study.diagnosis.floor)


def _test_section(study: Study) -> Iterator[Block]:
    result, split = study.constant, study.constant.dataset.split
    matched = match_table(result.model, result.dataset.table)
    yield Title("Experiment 3: a test on independent rows")
    if result.test is None:
        yield _test_conclusion(study)
        yield answers_figure(matched, split)
        return
    outputs = outputs_grid(matched, split)
    tested = [outputs.rows(row, row + 1)[0] for row in split.test[:MAX_SHOWN_ROWS].tolist()]
    epochs = count(result.model.epochs, "epoch")
    yield f"{test_line(result.test)}. The weights are those of the constant speed, after {epochs}."
    yield from map(FOR_COMMANDS.words, result.test.notes)
    for grid in score_grids(result.test):
        yield from grid_excerpt(grid)
    test_rows = Grid(outputs.headers, len(split.test), lambda start, stop: tested[start:stop])
    yield from grid_excerpt(test_rows)
    yield answers_figure(matched, split)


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
    opening = f"Over the same {epochs}, linear speed"
    if study.prolonged:
        opening = f"A speed cannot fall within one epoch, so both ran for {epochs}. Linear speed"
    if falling.outcome == "diverged":
        return f"{opening} diverged."
    errors = brief(falling.error), brief(constant.error)
    better = "better" if falling.error < constant.error else "worse"
    epsilon = study.sweep.settings.epsilon or 0.0
    ending = f" It ended {'below' if falling.error < epsilon else 'above'} Epsilon {epsilon:g}."
    return (
        f"{opening} did {'equally well' if errors[0] == errors[1] else better}: E = {errors[0]}"
        f" against {errors[1]}.{ending * bool(epsilon)}"
    )


def _test_conclusion(study: Study) -> str:
    test, error = study.constant.test, study.constant.model.error
    if test is None:
        return "No test was made: the table has too few rows to hold any out."
    ratio = f", {brief(test.error / error, 3)} times the training error" if error > 1e-9 else ""
    right = "" if test.accuracy is None else f" {percent(test.accuracy)} were classified correctly."
    return f"On {count(test.rows, 'independent row')} E was {brief(test.error)}{ratio}.{right}"
