"""Improve: the plain run, the search, and the better run beside it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from ...base.findings import Finding
from ...base.stop import Stage, Stop
from ...experiments.history import Setup
from ...experiments.search.gains import gain_so_far
from ...experiments.search.search import Search
from ...learning.training import Result
from ...operations.improve import run_improve
from ...report.command_line import command_line
from ...report.sentences import search_line, stage_line
from ..context import FlowContext
from ..jobs import Job, Report
from ..voice import FOR_APP
from . import train


def improve(context: FlowContext, then: Callable[[], None] | None = None) -> None:
    context.require_setup()
    context.state.settings = context.state.own_settings
    train.start(context, then=partial(_improve_on, context, then), again=False)


def start_or_stop(context: FlowContext) -> None:
    if context.jobs.foreground:
        context.stop()
    else:
        (improve if context.state.settings.improve else train.start)(context)


def _improve_on(context: FlowContext, then: Callable[[], None] | None, plain: Result) -> None:
    state, opened, roles = context.state, context.require_table(), plain.dataset.roles

    def work(stop: Stop, report: Report) -> Result:
        return run_improve(plain, stop, on_search=report, on_stage=report)

    def show_progress(progress: Search | Stage) -> None:
        if isinstance(progress, Stage):
            context.say(f"Improving: {stage_line(progress)}", "Esc gives up what it has found.")
            return
        gain = gain_so_far(progress)
        detail = "Esc stops it, and keeps the best so far." if gain else "Esc stops it."
        context.say(search_line(progress.share, FOR_APP.words(gain) if gain else ""), detail)

    def done(result: Result) -> None:
        if result.plain:
            # A search that was stopped cannot be repeated, but what it found can.
            stopped = result.improvement and result.improvement.facts.get("stopped")
            state.settings = settings = result.model.settings
            asked = settings if stopped else replace(plain.model.settings, improve=True)
            command = command_line("train", opened, roles, asked)
            setup = Setup(opened.table.fingerprint, roles, settings)
            train.finish_run(context, result, setup, state.next_number, command)
            context.view.reveal("line" if result.too_few_rows else "effects")
        elif (run := state.run) and run.setup:
            train.finish_run(context, result, run.setup, run.number, run.command)
        if then and result.improvement != Finding("improve_stopped"):
            then()

    context.begin(Job("Improving", work, done, show_progress, outlasts_stop=True))
