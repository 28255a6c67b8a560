"""Improve: the plain run, the better one beside it, and the dropping of its terms."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from ...base.stop import Stage, Stop
from ...experiments.history import Setup
from ...learning.training import Result
from ...operations.improve import run_improve
from ...options.settings import Settings
from ...report.command_line import command_line
from ...report.sentences import stage_line
from ...table.lookup import PAIR_SIGN
from ..actions import TABS
from ..context import FlowContext
from ..jobs import Job, Report
from . import edit, train


def improve(context: FlowContext, then: Callable[[], None] | None = None) -> None:
    asked = replace(context.require_setup().settings, improve=True)
    train.start(context, then=partial(_improve_on, context, asked, then), again=False)


def start_or_stop(context: FlowContext) -> None:
    if context.jobs.foreground:
        context.stop()
    else:
        (improve if context.state.settings.improve else train.start)(context)


def drop_term(context: FlowContext, name: str) -> None:
    """Improve the chosen model again without this term."""
    context.require_idle()
    state, model = context.state, context.require_model()
    context.require_setup()
    if name in (each.name for each in model.inputs.derived):
        edit.drop_derived(context, name)
    else:
        without = (*model.settings.without_term, name.replace(PAIR_SIGN, "*"))
        state.settings = replace(state.settings, without_term=without)
    improve(context)


def _improve_on(
    context: FlowContext, asked: Settings, then: Callable[[], None] | None, plain: Result
) -> None:
    state, opened, roles = context.state, context.require_table(), plain.dataset.roles

    def work(stop: Stop, report: Report) -> Result:
        return run_improve(plain, asked, stop, on_stage=report)

    def show_progress(stage: Stage) -> None:
        context.say(f"Improving: {stage_line(stage)}", "Esc stops it, and keeps the plain layer.")

    def done(result: Result) -> None:
        if result.plain:
            state.settings = settings = result.model.settings
            setup = Setup(opened.table.fingerprint, roles, settings)
            command = command_line("train", opened, roles, asked)
            train.finish_run(context, result, setup, state.number_for(setup), command)
            context.view.uncover_plots(*TABS)
            context.view.reveal("line" if result.too_few_rows else "effects")
        elif (run := state.run) and run.setup:
            state.settings = replace(state.settings, improve=False)
            train.finish_run(context, result, run.setup, run.number, run.command)
        if then:
            then()

    context.begin(Job("Improving", work, done, show_progress))
