"""tui-perceptron study"""

from functools import partial
from pathlib import Path

from ..base.errors import refusal
from ..base.stop import Stop
from ..operations.running import run_study
from ..operations.task import task_for
from ..reader.source import source_stem
from ..report.study_report import conclusions
from ..storage.atomic import unused_path
from .console import Console
from .flags import Flags
from .opening import open_requested
from .outputs import require_unread
from .scores import score_json
from .sweep import show_progress, sweep_json


def run(flags: Flags) -> int:
    console = Console(flags)
    opened = open_requested(flags, console)
    task, path = task_for(opened.table, flags.request), _report_path(flags)
    study = run_study(task, opened, flags["speeds"], path, Stop(), partial(show_progress, console))
    console.lines([*conclusions(study), "", f"The report is {path}"])
    test = study.constant.test
    console.finish(
        {
            "report": str(path),
            "sweep": sweep_json(study.sweep),
            "constant_error": study.constant.model.error,
            "linear_error": study.falling.model.error,
            "test": score_json(test) if test else None,
            "conclusions": conclusions(study),
        },
        study.sweep.findings,
    )
    return 0


def _report_path(flags: Flags) -> Path:
    folder: Path = flags["out"]
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise refusal("cannot_make", path=folder, why=error.strerror) from None
    path = folder / f"{source_stem(flags.source)}-study.md"
    if not flags["force"]:  # an earlier report may have been edited
        path = unused_path(path)
    require_unread(flags, path)
    return path
