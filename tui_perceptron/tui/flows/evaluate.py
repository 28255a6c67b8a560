"""Testing the model, on its held-out rows or on another file."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from ...base.errors import InputError
from ...base.numbers import brief
from ...base.stop import Stop
from ...experiments.study import DEFAULT_HOLDOUT
from ...model.evaluation import Evaluation, evaluate_held_out, evaluate_left_out
from ...model.perceptron import Perceptron
from ...operations.predict import Answered, match_file, run_test
from ...options.reading import Reading
from ...reader.source import source_name, source_path
from ...report.command_line import with_threshold_flag
from ...report.formatting import count, percent
from ...report.sentences import score_text, test_line
from ...table.split import rows_left_out_by_line
from ...table.table import Table
from ..context import FlowContext
from ..jobs import Job, Report
from ..screens.dialogs import Choose
from ..screens.file_picker import FilePicker
from ..state import Tone
from ..voice import FOR_APP
from .improve import improve
from .train import start


def test_model(context: FlowContext) -> None:
    context.require_model()
    state = context.state
    run, opened = state.run, state.opened
    if not (run and opened and run.setup):
        test_file(context)
        return
    split = state.split_of(run.setup)
    if split and len(split.test):
        if run.test:
            _show_test(context, run.test)
        else:
            _test_by(partial(evaluate_held_out, split=split), context)
        return
    choices: dict[str, Callable[[FlowContext], None]] = {}
    if split and len(rows := rows_left_out_by_line(opened.table, run.setup.roles, run.settings)):
        on_rows = partial(_test_by, partial(evaluate_left_out, rows=rows))
        choices[f"Test on the {count(len(rows), 'row')} left out"] = on_rows
    choices[f"Hold out {DEFAULT_HOLDOUT:.0%} of the rows, train again and test"] = _hold_out
    choices["Test on another file"] = test_file
    context.view.ask(Choose("This model has no test rows", choices), lambda flow: flow(context))


def _test_by(evaluate: Callable[[Perceptron, Table], Evaluation], context: FlowContext) -> None:
    model, table = context.require_model(), context.require_table().table
    on_done = partial(_show_test, context)
    context.begin(Job("Testing", lambda *_: evaluate(model, table), on_done))


def _show_test(context: FlowContext, evaluation: Evaluation) -> None:
    if run := context.state.run:
        context.state.put_run(replace(run, test=evaluation))
    context.state.other_table = None
    _announce_test(context, evaluation)


def test_file(context: FlowContext) -> None:
    context.require_model()
    context.view.ask(FilePicker("Test on"), partial(_test_on, context, reading=Reading()))


def move_threshold(context: FlowContext, delta: float) -> None:
    """Move the decision threshold, and update the scores and the form. The weights stay."""
    model, state = context.require_model(), context.state
    if not (state.run and state.scores and state.scores.auc is not None):
        raise InputError("A threshold can be moved on the scores of one target of two classes.")
    run, threshold = state.run, min(0.99, max(0.01, round(model.targets.threshold + delta, 2)))
    model, setup, command = model.with_threshold(threshold), run.setup, run.command
    other = state.other_table.test if state.other_table else None
    test, validation, other = (
        each and each.at_threshold(threshold, model.weighs_classes)
        for each in (run.test, run.validation, other)
    )
    if setup:
        setup = replace(setup, settings=replace(setup.settings, threshold=threshold))
        command = with_threshold_flag(command, threshold)
    if state.other_table:
        state.other_table = Answered(replace(state.other_table.matched, model=model), None, other)
    state.settings = replace(state.settings, threshold=threshold)
    diagnosis = run.diagnosis and run.diagnosis.at_threshold(threshold, validation or test)
    run = replace(run, model=model, setup=setup, command=command, saved=False, accuracy=None)
    state.put_run(replace(run, test=test, validation=validation, diagnosis=diagnosis))
    if scores := state.scores:
        name, score = next(iter(scores.classes.items()))
        second = score.labels[1]
        recall, precision = score.recall[second], score.precision[second]
        detail = f"It never answers {name} = {second}."
        if precision is not None:
            detail = (
                f"It finds {percent(recall or 0)} of {name} = {second},"
                f" and {percent(precision)} of those answers are right."
            )
        if scores.unlearnt:
            detail += " That is not clearly better than the baseline."
        tone: Tone = "warning" if scores.unlearnt else "plain"
        context.say(f"Threshold {threshold:g}: {score_text(scores)}", detail, tone)


def _hold_out(context: FlowContext) -> None:
    context.state.settings = context.state.settings.with_changes({"holdout": DEFAULT_HOLDOUT})
    if context.state.settings.improve:
        improve(context, then=partial(test_model, context))
    else:
        start(context, then=lambda _: test_model(context))


def _test_on(context: FlowContext, source: str, reading: Reading) -> None:
    model = context.require_model()

    def work(stop: Stop, report: Report) -> Answered:
        return run_test(match_file(model, source, reading, stop, report, kept=None))

    def on_done(outputs: Answered) -> None:
        context.state.other_table, context.state.other_source = outputs, (source, reading)
        context.state.files_read["test"] = source_path(source)
        if outputs.test:
            _announce_test(context, outputs.test)
            return
        table = outputs.matched.table
        context.view.reveal("outputs")
        notes = map(FOR_APP.words, outputs.matched.prediction_notes())
        line = f"Predictions for {count(len(table), 'row')}: {table.name} has no targets"
        context.say(line, " ".join(["Ctrl+E exports them.", *notes]))

    on_failure = partial(context.offer_retry, (source, reading, partial(_test_on, context, source)))
    title = f"Testing on {source_name(source)}"
    context.begin(Job(title, work, on_done, context.show_progress, on_failure=on_failure))


def _announce_test(context: FlowContext, evaluation: Evaluation) -> None:
    model = context.require_model()
    run = context.state.run
    doubts = [
        *(run.diagnosis.doubts if run and run.diagnosis else ()),
        *(note for note in evaluation.notes if note.kind == "test_no_better"),
    ]
    remark = context.state.caveat or "".join(map(FOR_APP.words, [*doubts, *evaluation.notes][:1]))
    detail = remark if doubts else f"On its training rows E = {brief(model.error)}. {remark}"
    is_good = evaluation.independent and not (evaluation.unlearnt or doubts)
    context.say(test_line(evaluation), detail.strip(), "good" if is_good else "warning")
    context.view.reveal("test")
