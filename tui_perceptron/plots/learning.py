"""Plots of training: learning curves, comparisons of runs, and epochs against speed."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..base.arrays import Floats
from ..base.numbers import brief
from ..experiments.comparison import BASES, Comparison, setting_text
from ..experiments.facts import Floor
from ..experiments.history import COMMON_E, Run, scales_differ
from ..experiments.sweep import SweepPoint
from ..learning.learning_curve import LearningCurve
from .figure import Axis, Figure, Guide, Marker, Series, series_style


def error_figure(
    curves: Mapping[str, LearningCurve], epsilon: float | None, floor: Floor | None, name: str = "E"
) -> Figure:
    """Plot one run's training and test error, or the training errors of several named runs."""
    series = []
    for index, (label, curve) in enumerate(curves.items()):
        marker, colour = series_style(index)
        marker = marker if len(curves) > 1 else "fine"
        series.append(Series(label, curve.epochs, curve.train, marker, colour, "line"))
    only = next(iter(curves.values()))
    if len(curves) == 1 and not np.isnan(only.test).all():
        series.append(Series("test", only.epochs, only.test, "plus", "magenta", "dashes"))
    guides = [Guide(f"Epsilon {epsilon:g}", epsilon, "dashed", "yellow")] if epsilon else []
    errors = np.concatenate([curve.train for curve in curves.values()])
    if floor and not floor.beaten_by(errors.min(initial=np.inf)):
        kind = "floor" if floor.exact else "est. floor"
        guides.append(Guide(f"{kind} {brief(floor.error, 3)}", floor.error, "solid", "green"))
    epochs = max(curve.epochs.max(initial=1) for curve in curves.values())
    return Figure(
        Axis("epoch", log=bool(epochs > 200), whole=True),
        Axis(name, log=_needs_log_scale(errors), guides=tuple(guides)),
        tuple(series),
    )


def runs_figure(runs: Sequence[Run], chosen: Run, squared: bool = False) -> Figure:
    """Plot the runs' errors by epoch, on a common scale if their output ranges differ."""
    floor = chosen.diagnosis.floor if chosen.diagnosis else None
    epsilon, name, curves = chosen.model.settings.epsilon, "E", [run.curve for run in runs]
    if scales_differ(runs):
        factors = (run.model.to_common_scale for run in runs)
        curves = [
            LearningCurve(it.points * [1, by, by]) for it, by in zip(curves, factors, strict=True)
        ]
        epsilon, floor, name = None, None, COMMON_E
    if squared:
        with np.errstate(over="ignore"):
            curves = [LearningCurve(curve.points ** [1, 2, 2]) for curve in curves]
        floor = floor and replace(floor, error=floor.error**2)
        epsilon, name = None, name.replace("E", "MSE", 1)
    return error_figure(_label_curves(runs, curves), epsilon, floor, name)


def mistakes_figure(runs: Sequence[Run], curves: Sequence[LearningCurve]) -> Figure:
    figure = error_figure(_label_curves(runs, curves), None, None)
    highest = max(curve.train.max(initial=1) for curve in curves)
    return replace(figure, y=Axis("mistakes", whole=True, limits=(0, highest)))


def comparison_figure(comparison: Comparison, by_epochs: bool) -> Figure:
    """Plot each run's epochs or score against the setting that varies."""
    runs, varied = comparison.runs, comparison.varied
    values = [getattr(run.settings, varied[0]) if len(varied) == 1 else None for run in runs]
    if ordered := all(type(it) in (int, float) for it in values) and len({*values}) == len(runs):
        x = np.array(values, dtype=np.float64)
        whole = all(type(it) is int for it in values)
        x_axis = Axis(varied[0], log=_needs_log_scale(x), whole=whole)
    else:
        x, only = np.arange(float(len(runs))), varied[0] if len(varied) == 1 else None
        names = (setting_text(run, only) if only else str(run.number) for run in runs)
        x_axis = Axis(only or "run", names=tuple(names))
    scores = (comparison.score(run, comparison.basis) for run in runs)
    y = np.array([run.model.epochs for run in runs] if by_epochs else list(scores), dtype=float)
    outcomes = np.array([run.model.outcome for run in runs])
    diverged, missed = outcomes == "diverged", (outcomes == "epoch-limit") & by_epochs
    y[diverged] = np.fmax.reduce(y[~diverged], initial=0.0)
    line = np.argsort(x)[~diverged[np.argsort(x)]] if ordered and varied != ["seed"] else []
    is_flat = not by_epochs and comparison.measure == "accuracy" and len({*y}) == 1
    name = "epochs" if by_epochs else f"{comparison.measure}, {BASES[comparison.basis]}"
    limits = (y[0] - 0.1, min(1, y[0] + 0.1)) if is_flat else None
    y_axis = Axis(name, log=_needs_log_scale(y), whole=by_epochs, limits=limits)
    series = (
        Series("", x[line], y[line], "fine", "cyan", "line"),
        Series("", x[~diverged & ~missed], y[~diverged & ~missed], "dot", "cyan"),
        Series("epoch limit", x[missed], y[missed], "triangle", "yellow"),
        Series("diverged", x[diverged], y[diverged], "cross", "red"),
    )
    return Figure(x_axis, y_axis, series)


def _label_curves(runs: Sequence[Run], curves: Sequence[LearningCurve]) -> dict[str, LearningCurve]:
    names = Comparison(tuple(runs)).labels if len(runs) > 1 else ["train"]
    return dict(zip(names, curves, strict=True))


def speed_figure(
    points: Sequence[SweepPoint], best: SweepPoint | None, safe_speed: float | None
) -> Figure:
    points = sorted(points, key=lambda point: point.speed)
    reached = [point for point in points if point.outcome == "reached"]
    top = max((point.epochs for point in points), default=1)

    def marks(label: str, chosen: Sequence[SweepPoint], marker: Marker, colour: str) -> Series:
        # A run that missed Epsilon goes at the top, so that it never passes for a fast one.
        heights = [point.epochs if point.outcome == "reached" else top for point in chosen]
        return Series(label, [point.speed for point in chosen], heights, marker, colour)

    def with_outcome(outcome: str) -> list[SweepPoint]:
        return [point for point in points if point.outcome == outcome]

    if reached and len(reached) < len(points):
        top = max(top, round(1.5 * max(point.epochs for point in reached)) + 1)
    settled = with_outcome("settled")
    series = (
        replace(marks("", reached, "fine", "cyan"), shape="line"),
        marks("", reached, "dot", "cyan"),
        Series("settled", [p.speed for p in settled], [p.epochs for p in settled], "plus", "cyan"),
        marks("missed", with_outcome("epoch-limit"), "triangle", "yellow"),
        marks("unfinished", with_outcome("stopped"), "query", "blue"),
        marks("diverged", with_outcome("diverged"), "cross", "red"),
        marks(f"best {best.speed:g}" if best else "", [best] if best else [], "diamond", "green"),
    )
    speeds = np.array([point.speed for point in points])
    guides: tuple[Guide, ...] = ()
    legend: tuple[Series, ...] = ()
    if safe_speed and len(speeds):
        label = f"safe to {brief(safe_speed, 3)}"
        if safe_speed < 2 * speeds.max():
            guides = (Guide(label, safe_speed, "solid", "magenta"),)
        else:  # named, but not allowed to squeeze the points into a corner
            legend = (Series(label, [np.nan], [np.nan], "arrow", "magenta"),)
    heights = np.array([top, *(point.epochs for point in reached)])
    return Figure(
        Axis("speed", log=_needs_log_scale(speeds), guides=guides),
        Axis("epochs", log=_needs_log_scale(heights), whole=True),
        series + legend,
    )


def _needs_log_scale(values: Floats) -> bool:
    finite = values[np.isfinite(values)]
    return bool(len(finite)) and bool(finite.max() / 25 > finite.min() > 0)
