"""Testing the model, on its held-out rows or on another file."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from ...base.numbers import brief
from ...base.stop import Stop
from ...base.words import count
from ...experiments.study import DEFAULT_HOLDOUT
from ...model.evaluation import Evaluation, evaluate, evaluate_table, pair
from ...operations.answering import open_for
from ...options.reading import Reading
from ...reader.source import source_name, source_path
from ...report.sentences import test_line
from ..desk import Desk
from ..jobs import Job, Report
from ..screens.dialogs import Choose
from ..screens.file_picker import FilePicker
from ..state import Outputs, Tone
from .training import start


def test(desk: Desk) -> None:
    model, state = desk.require_model(), desk.state
    run, opened = state.run, state.opened
    if not (run and opened and run.setup):
        test_file(desk)
        return
    split = state.split_of(run.setup)
    if split is None or not len(split.test):
        choices: dict[str, Callable[[Desk], None]] = {
            f"Hold out {DEFAULT_HOLDOUT:.0%} of the rows, train again and test": _hold_out,
            "Test on another file": test_file,
        }
        desk.view.ask(Choose("This model has no test rows", choices), lambda flow: flow(desk))
        return

    def done(evaluation: Evaluation) -> None:
        state.put_run(replace(state.run or run, test=evaluation))
        state.other_table = None
        _announce(desk, evaluation)

    if run.test:
        done(run.test)
    else:
        pairing = pair(model, opened.table)
        desk.begin(Job("Testing", lambda *_: evaluate(pairing, split.test, True), done))


def test_file(desk: Desk) -> None:
    desk.require_model()
    desk.view.ask(FilePicker("Test on"), partial(_test_on, desk, reading=Reading()))


def _hold_out(desk: Desk) -> None:
    desk.state.settings = desk.state.settings.changed({"holdout": DEFAULT_HOLDOUT})
    desk.view.fill_form("holdout", "rows")
    start(desk, then=partial(test, desk))


def _test_on(desk: Desk, source: str, reading: Reading) -> None:
    model = desk.require_model()

    def work(stop: Stop, report: Report) -> Outputs:
        pairing = open_for(model, source, reading, stop, report)
        return Outputs(pairing, None, evaluate_table(pairing) if pairing.targets else None)

    def done(outputs: Outputs) -> None:
        desk.state.other_table = outputs
        desk.state.files_read["test"] = source_path(source)
        if outputs.test:
            _announce(desk, outputs.test)
            return
        table = outputs.pairing.table
        desk.view.reveal("outputs")
        desk.say(
            f"Predictions for {count(len(table), 'row')}: {table.name} has no targets",
            " ".join(["Ctrl+E exports them.", *outputs.pairing.prediction_notes()]),
        )

    def failed(message: str) -> None:
        desk.complain(message)
        desk.state.retry = source, reading, partial(_test_on, desk, source)

    desk.begin(Job(f"Testing on {source_name(source)}", work, done, on_failure=failed))


def _announce(desk: Desk, evaluation: Evaluation) -> None:
    model = desk.require_model()
    remark = desk.state.caveat or "".join(evaluation.notes[:1])
    detail = f"On its training rows E = {brief(model.error)}. {remark}".strip()
    tone: Tone = "good" if evaluation.independent else "warning"
    desk.say(test_line(evaluation), detail, tone)
    desk.view.reveal("test")
