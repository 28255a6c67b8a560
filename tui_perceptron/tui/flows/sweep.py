"""The sweep, its best speed, and the study that is built on it."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from ...base.errors import InputError
from ...experiments.history import Setup, SpeedCurve
from ...experiments.study import Study
from ...experiments.sweep import Sweep
from ...operations.compare import run_study
from ...operations.train import run_sweep
from ...report.sentences import sweep_line, sweep_progress
from ...report.write_report import report_format
from ..context import FlowContext
from ..jobs import Job
from ..voice import FOR_APP
from .save import ask_path


def start_sweep(context: FlowContext) -> None:
    setup = context.require_setup()
    work = partial(run_sweep, context.task_of(setup), None)

    def on_end(result: Sweep) -> None:
        if result.trial_epoch is not None:
            return
        _record_curve(context, setup, result)
        chosen = FOR_APP.words(result.chosen_epsilon) if result.chosen_epsilon else ""
        if result.met_untrained:
            context.say(sweep_line(result), chosen, "warning")
        elif result.best:
            context.say(sweep_line(result), f"F4 puts it in the form. {chosen}", "good")
        else:
            advice = "" if result.stopped else "Raise Epsilon, or set it to auto."
            context.say(sweep_line(result), advice, "warning")

    _begin(context, Job("Sweeping", work, on_end, partial(_show_progress, context, setup), on_end))


def use_best_speed(context: FlowContext) -> None:
    state = context.state
    if (curve := state.curve) and curve.met_untrained:
        raise InputError("No speed stands out, as the untrained weights meet Epsilon.")
    if curve is None or (best := curve.best) is None:
        raise InputError("There is no best speed yet. Press F6 to sweep.")
    epsilon = curve.setup.settings.epsilon
    state.settings = replace(state.settings, speed=best.speed, epsilon=epsilon)
    also = f", and Epsilon {epsilon:g}" if epsilon else ""
    context.say(f"Speed is now {best.speed:g}{also}", f"F5 trains with {'them' if also else 'it'}.")


def start_study(context: FlowContext) -> None:
    setup = context.require_setup()

    def begin(path: Path) -> None:
        work = partial(run_study, context.task_of(setup), context.require_table(), None, path)

        def on_done(result: Study) -> None:
            _record_curve(context, setup, result.sweep)
            context.say(f"Wrote the study to {path}", f"{sweep_line(result.sweep)}.", "good")

        _begin(context, Job("The study", work, on_done, partial(_show_progress, context, setup)))

    ask_path(context, "Write the study as (.html or .md)", "-study.html", begin, report_format)


def _begin(context: FlowContext, job: Job) -> None:
    context.begin(job)
    context.view.uncover_plots("step")
    context.view.reveal("speed")


def _show_progress(context: FlowContext, setup: Setup, progress: Sweep) -> None:
    if progress.trial_epoch is None:
        _record_curve(context, setup, progress)
    context.say(sweep_progress(progress), "Esc stops it.")


def _record_curve(context: FlowContext, setup: Setup, result: Sweep) -> None:
    swept = replace(setup, settings=result.settings)
    curve = SpeedCurve(swept, result.points, result.safe_speed, result.met_untrained)
    context.state.put_curve(curve)
