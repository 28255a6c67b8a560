"""Comparing a setting's values, and the marked runs."""

import itertools
from dataclasses import replace
from functools import partial
from pathlib import Path

from ...base.errors import InputError
from ...base.stop import Stop
from ...experiments.comparison import Comparison
from ...experiments.history import Run, Setup
from ...operations.compare import ComparisonProgress, run_comparison, with_answers, write_comparison
from ...operations.predict import match_file
from ...operations.train import roles_on
from ...options.commands import Variation, variation_of
from ...options.reading import Reading
from ...options.settings import SETTINGS
from ...reader.source import source_name, source_path
from ...report.command_line import command_line
from ...report.comparison_report import best_run, comparison_conclusions
from ...report.formatting import count
from ...report.sentences import comparison_progress
from ...report.write_report import report_format
from ..context import FlowContext
from ..jobs import Job, Report
from ..screens.dialogs import Choose, Prompt
from ..screens.file_picker import FilePicker
from .save import ask_path
from .train import diagnose_chosen, restore_run

_DEFAULT_VALUES = {
    "seed": "1:5",
    "activation": "linear,tanh,sigmoid,step",
    "speed": "0.001,0.01,0.1",
    "rows": "",  # it follows the table
    "holdout": "0.25,0.5,0.75",
    "decay": "0,0.001,0.01,0.1",
    "window": "1,2,4,8",
    "epochs": "10,100,1000",
    "init": "zeros,random,uniform:0:1",
}


def choose_setting(context: FlowContext) -> None:
    setup, state = context.require_setup(), context.state
    rows, first = len(context.require_table().table), ["window"] * bool(setup.settings.window)
    defaults = _DEFAULT_VALUES | {"rows": ",".join(str(max(1, rows * it // 4)) for it in (1, 2, 3))}

    def on_choice(name: str) -> None:
        setting = SETTINGS[name]
        how = "with commas between" if setting.choices else "as 1,2,5 or 1:5"
        title = f"Values of {setting.label}, {how}"
        offered = defaults.get(name) or ",".join(setting.choices)
        prompt = Prompt(title, offered, partial(variation_of, name))
        context.view.ask(prompt, partial(_compare, context, setup))

    names = dict.fromkeys([*first, *defaults, *SETTINGS])
    suited = [SETTINGS[name] for name in names if name not in state.unsuited_fields]
    options = {it.label: it.name for it in suited if it.applies_to(setup.settings.activation)}
    context.view.ask(Choose("Compare which setting?", options), on_choice)


def compare_on_file(context: FlowContext) -> None:
    context.require_idle()
    if not context.state.compares_runs:
        raise InputError("Compare a setting first, or mark two runs with Space in Runs (Alt+R).")
    context.view.ask(FilePicker("Let each run answer"), partial(_compare_on, context))


def use_best_run(context: FlowContext) -> None:
    restore_run(context, best_run(_require_comparison(context)).number)


def report_on_runs(context: FlowContext) -> None:
    comparison, opened = _require_comparison(context), context.require_table()
    for run in comparison.runs:
        roles_on(run, opened.table)
    unsaved = [f"# Save {opened.table.name} first, and give its file's name below."]
    commands = unsaved * bool(context.state.edits) + [run.command for run in comparison.runs]

    def on_path(path: Path) -> None:
        def on_done(_: None) -> None:
            line = f"Wrote the report on {count(len(comparison.runs), 'run')} to {path}"
            context.say(line, "Space in Runs marks others.", "good")

        def work(stop: Stop, _: Report) -> None:
            write_comparison(comparison, opened, commands, path, stop)

        context.begin(Job("Writing the report", work, on_done))

    ask_path(context, "Write the report as (.html or .md)", "-report.html", on_path, report_format)


def _compare(context: FlowContext, setup: Setup, variation: Variation) -> None:
    state, opened = context.state, context.require_table()

    def on_progress(progress: ComparisonProgress) -> None:
        line = comparison_progress(len(progress.runs), progress.total, progress.epoch)
        context.say(line, "Esc stops it, and keeps the runs that are done.")

    def on_end(result: Comparison | ComparisonProgress) -> None:
        if not result.runs:
            return
        runs = tuple(map(renumber, result.runs, itertools.count(state.next_number)))
        for run in runs:
            state.put_run(run)
        state.marked, comparison = frozenset(run.number for run in runs), Comparison(runs)
        state.choose(best_run(comparison))
        conclusions = " ".join(comparison_conclusions(comparison))
        label = SETTINGS[variation.name].label
        cut_short = ", and stopped" * (len(runs) < len(variation.values))
        line = f"Compared {count(len(runs), 'value')} of {label}{cut_short}"
        if len(runs) > 1:
            line += ". Enter puts the best in the form"
            context.view.reveal("compared")
            context.view.reveal("compare", focus=True)
        context.say(line, conclusions)
        diagnose_chosen(context)
        if state.compared_source and len(runs) > 1 and not cut_short:
            _compare_on(context, state.compared_source, line)

    def renumber(run: Run, number: int) -> Run:
        settings = run.model.settings
        command = command_line("train", opened, setup.roles, run.settings)
        return replace(run, number=number, command=command, setup=replace(setup, settings=settings))

    work = partial(run_comparison, context.task_of(setup), variation)
    context.begin(Job("Comparing", work, on_end, on_progress, on_stop=on_end))


def _compare_on(context: FlowContext, source: str, headline: str = "") -> None:
    comparison, state = _require_comparison(context), context.state

    def work(stop: Stop, _: Report) -> Comparison:
        return with_answers(comparison, lambda it: match_file(it, source, Reading(), stop))

    def on_done(answered: Comparison) -> None:
        state.file_comparison, state.compared_source = answered, source
        state.files_read["compared"] = source_path(source)
        state.choose(best_run(answered))
        diagnose_chosen(context)
        context.view.reveal("compare", focus=True)
        where = f"Each run's answers to {source_name(source)} are at the end of this table"
        context.say(headline or where, " ".join(comparison_conclusions(answered)))

    state.compared_source = None  # a file that fails is not tried again
    context.begin(Job(f"Answering {source_name(source)}", work, on_done))


def _require_comparison(context: FlowContext) -> Comparison:
    context.require_idle()
    if (comparison := context.state.comparison) is None:
        raise InputError("There is no run yet. Press F5 to train.")
    return comparison
