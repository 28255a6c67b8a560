"""The command `tui-perceptron study`."""

from functools import partial

from ..base.stop import Stop
from ..operations.compare import run_study
from ..operations.task import task_for
from ..plots.figure import Drawing
from ..report.study_report import study_conclusions, study_report
from ..report.write_report import write_plots
from .console import Console, open_input
from .options import Flags
from .outputs import report_path, requested_outputs
from .scores import score_json
from .sweep import show_progress, sweep_json


def run(flags: Flags) -> int:
    console = Console(flags)
    opened = open_input(flags, console)
    outputs = requested_outputs(flags)
    task, path = task_for(opened.table, flags.request), report_path(flags, "study", outputs)
    study = run_study(task, opened, flags["speeds"], path, Stop(), partial(show_progress, console))
    if plots := outputs.get("plot_file"):
        blocks = study_report(study, opened, "")
        write_plots([block for block in blocks if isinstance(block, Drawing)], plots.path)
    console.title(task)
    console.lines([*study_conclusions(study), "", f"The report is {path}"])
    test = study.constant.test
    result = {
        "report": str(path),
        "sweep": sweep_json(study.sweep),
        "constant_error": study.constant.model.error,
        "linear_error": study.falling.model.error,
        "test": score_json(test) if test else None,
        "conclusions": study_conclusions(study),
    }
    console.finish(result, study.sweep.findings)
    return 0
