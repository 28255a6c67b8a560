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
from ...operations.improve import improved, search_from
from ...report.command_line import command_line
from ...report.sentences import search_line, stage_line
from ..context import FlowContext
from ..jobs import Job, Report
from ..voice import FOR_APP
from . import training


def improve(context: FlowContext, then: Callable[[], None] | None = None) -> None:
    context.require_setup()
    context.state.settings = context.state.unimproved
    training.start(context, then=partial(_search, context, then), again=False)


def start_or_stop(context: FlowContext) -> None:
    if context.jobs.foreground:
        context.stop()
    else:
        (improve if context.state.settings.improve else training.start)(context)


def _search(context: FlowContext, then: Callable[[], None] | None, plain: Result) -> None:
    def progressed(search: Search) -> None:
        gain = gain_so_far(search)
        detail = "Esc stops it, and keeps the best so far." if gain else "Esc stops it."
        context.say(search_line(search.share, FOR_APP.words(gain) if gain else ""), detail)

    finish = partial(_finish, context, then, plain)
    context.begin(Job("Improving", partial(search_from, plain), finish, progressed, on_stop=finish))


def _finish(
    context: FlowContext, then: Callable[[], None] | None, plain: Result, search: Search | Finding
) -> None:
    state, opened = context.state, context.require_table()
    roles = plain.dataset.roles

    def work(stop: Stop, report: Report) -> Result:
        return improved(plain, search, stop, report)

    def progressed(stage: Stage) -> None:
        context.say(f"Improving: {stage_line(stage)}", "Esc stops it.")

    def done(result: Result) -> None:
        if result.plain:
            # A search that was stopped cannot be repeated, but what it found can.
            whole = isinstance(search, Finding) or search.share == 1
            state.settings = settings = result.model.settings
            asked = replace(plain.model.settings, improve=True) if whole else settings
            command = command_line("train", opened, roles, asked)
            setup = Setup(opened.table.fingerprint, roles, settings)
            training.conclude(context, result, setup, state.next_number, command)
            context.view.reveal("line" if result.too_few_rows else "effects")
        elif (run := state.run) and run.setup:
            training.conclude(context, result, run.setup, run.number, run.command)
        if then:
            then()

    context.begin(Job("Improving", work, done, progressed))
