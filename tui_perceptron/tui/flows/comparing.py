"""Comparing a setting's values, and the marked runs."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from ...base.errors import InputError
from ...base.stop import Stop
from ...experiments.comparison import Comparison
from ...experiments.history import Run, Setup
from ...operations.answering import match_file
from ...operations.comparing import Comparing, run_comparison, with_answers, write_comparison
from ...operations.running import roles_on
from ...options.reading import Reading
from ...options.settings import SETTINGS
from ...options.variation import Variation, variation_of
from ...reader.source import source_name, source_path
from ...report.command_line import command_line
from ...report.comparison_report import best_run, comparison_conclusions
from ...report.handing_in import report_format
from ...report.sentences import comparing_line
from ...report.words import count
from ..context import FlowContext
from ..jobs import Job, Report
from ..screens.dialogs import Choose, Prompt
from ..screens.file_picker import FilePicker
from .saving import ask_path
from .training import diagnose_chosen

_USUAL_VALUES = {
    "seed": "1:5",
    "activation": "linear,tanh,sigmoid,step",
    "speed": "0.001,0.01,0.1",
    "rows": "",
    "decay": "0,0.001,0.01,0.1",
    "window": "1,2,4,8",
    "epochs": "10,100,1000",
    "init": "zeros,random,uniform:0:1",
}


def choose_setting(context: FlowContext) -> None:
    setup, state = context.require_setup(), context.state
    rows, first = len(context.require_table().table), ["window"] * bool(setup.settings.window)
    usual = _USUAL_VALUES | {"rows": ",".join(str(max(1, rows * it // 4)) for it in (1, 2, 3))}

    def chosen(name: str) -> None:
        setting = SETTINGS[name]
        title = f"Values of {setting.label}: a list as 1,2,5 or a range as 1:5"
        offered = usual.get(name) or ",".join(setting.choices)
        prompt = Prompt(title, offered, partial(variation_of, name))
        context.view.ask(prompt, partial(_compare, context, setup))

    names = [
        name
        for name in dict.fromkeys([*first, *usual, *SETTINGS])
        if name not in state.unsuited and SETTINGS[name].applies_to(setup.settings.activation)
    ]
    context.view.ask(
        Choose("Compare which setting?", {SETTINGS[it].label: it for it in names}), chosen
    )


def answer_file(context: FlowContext) -> None:
    comparison, state = _require_comparison(context), context.state

    def chosen(source: str) -> None:
        def work(stop: Stop, _: Report) -> Comparison:
            return with_answers(comparison, lambda it: match_file(it, source, Reading(), stop))

        def done(answered: Comparison) -> None:
            state.answered, state.files_read["compared"] = answered, source_path(source)
            context.view.reveal("compare", focus=True)
            scored = " ".join(comparison_conclusions(answered)) if answered.basis == "file" else ""
            if answered.tests and not scored:
                scored = "It holds rows that were trained on, so its scores are no test."
            where = "They are at the end of the table: press End."
            context.say(f"Added each run's answers to {source_name(source)}", scored or where)

        context.begin(Job(f"Answering {source_name(source)}", work, done))

    if "compare" not in state.lab_tabs:
        raise InputError("Compare a setting first, or mark two runs with Space in Runs (Alt+R).")
    context.view.ask(FilePicker("Let each run answer"), chosen)


def report_on_runs(context: FlowContext) -> None:
    comparison, opened = _require_comparison(context), context.require_table()
    for run in comparison.runs:
        roles_on(run, opened.table)
    commands = [run.command for run in comparison.runs]

    def named(path: Path) -> None:
        def done(_: None) -> None:
            runs = count(len(comparison.runs), "run")
            context.say(
                f"Wrote the report on {runs} to {path}", "Space in Runs marks others.", "good"
            )

        def work(stop: Stop, _: Report) -> None:
            write_comparison(comparison, opened, commands, path, stop)

        context.begin(Job("Writing the report", work, done))

    ask_path(context, "Write the report as (.html or .md)", "-report.html", named, report_format)


def _compare(context: FlowContext, setup: Setup, variation: Variation) -> None:
    state, opened = context.state, context.require_table()

    def progressed(so_far: Comparing) -> None:
        line = comparing_line(len(so_far.runs), so_far.wanted, so_far.epoch)
        context.say(line, "Esc stops it, and keeps the runs that are done.")

    def ended(found: Comparison | Comparing) -> None:
        if not found.runs:
            return
        runs = tuple(
            as_ours(run, number) for number, run in enumerate(found.runs, state.next_number)
        )
        for run in runs:
            state.put_run(run)
        state.marked, comparison = frozenset(run.number for run in runs), Comparison(runs)
        state.choose(best_run(comparison))
        conclusions = " ".join(comparison_conclusions(comparison))
        label = SETTINGS[variation.name].label
        cut_short = ", and stopped" * (len(runs) < len(variation.values))
        context.say(f"Compared {count(len(runs), 'value')} of {label}{cut_short}", conclusions)
        if len(runs) > 1:
            context.view.reveal("compared")
            context.view.reveal("compare", focus=True)
        diagnose_chosen(context)

    def as_ours(run: Run, number: int) -> Run:
        settings = run.model.settings
        command = command_line("train", opened, setup.roles, run.settings)
        return replace(run, number=number, command=command, setup=replace(setup, settings=settings))

    work = partial(run_comparison, context.task_of(setup), variation)
    context.begin(Job("Comparing", work, ended, progressed, on_stop=ended))


def _require_comparison(context: FlowContext) -> Comparison:
    context.require_idle()
    if (comparison := context.state.comparison) is None:
        raise InputError("There is no run yet. Press F5 to train.")
    return comparison
