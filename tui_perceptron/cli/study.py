"""tui-perceptron study"""

from pathlib import Path

from ..base.errors import InputError
from ..base.stop import Stop
from ..experiments.study import Study, studying
from ..reader.source import source_stem
from ..report.command_line import command_line
from ..report.study_report import conclusions, study_report
from ..storage.atomic import unused_path, writing
from ..table.roles import choose_roles
from .console import Console
from .opening import open_requested
from .outputs import require_unread
from .request import Request
from .scores import score_json
from .sweep import show_progress, sweep_json


def run(request: Request) -> int:
    console, settings, speeds = Console(request), request.settings, request.speeds
    opened = open_requested(request, console)
    roles = choose_roles(opened.table, request.choice)
    path = _report_path(request)
    for study in studying(opened.table, roles, settings, speeds, Stop()):
        if not isinstance(study, Study):
            show_progress(console, study)
    assert isinstance(study, Study)
    extra = ["--speeds", request.flags["speeds"]] if speeds else []
    with writing(path) as file:
        command = command_line("study", opened, roles, study.settings, extra)
        file.write(study_report(study, opened, command))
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
        study.sweep.notes,
    )
    return 0


def _report_path(request: Request) -> Path:
    folder: Path = request.flags["out"]
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot make the folder {folder}: {error.strerror}.") from None
    path = folder / f"{source_stem(request.source)}-study.md"
    if not request.flags["force"]:  # an earlier report may have been edited
        path = unused_path(path)
    require_unread(request, path)
    return path
