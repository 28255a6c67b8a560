"""The state in a few words: the top line, what auto chose, and the status."""

from rich.text import Text

from ..base.numbers import brief
from ..report.formatting import count
from ..report.sentences import rows_text
from ..table.roles import column_names
from .state import Workspace
from .voice import FOR_APP
from .widgets.text import plain

_TONES = {"plain": "bold", "good": "bold green", "warning": "bold yellow", "error": "bold red"}


def title_parts(state: Workspace) -> tuple[str, str, str]:
    if state.opened is None:
        return "", "", state.flag
    table, roles, window = state.opened.table, state.roles, state.settings.window
    inputs = f"window of {window}" if window else count(len(roles.inputs), "input")
    targets = count(len(roles.targets), "target")
    if len(roles.targets) == 1:
        classes = f" ({max(2, len(state.neurons))} classes)" * bool(roles.classes)
        targets = column_names(table, roles)[roles.targets[0]] + classes
    return table.name, f"{rows_text(state.used_rows, table)} · {inputs} → {targets}", state.flag


def auto_values(state: Workspace) -> dict[str, str]:
    """Return what auto chose for each field, while the form still matches the model in view."""
    stepped, run, settings = state.stepped, state.run, state.settings
    if stepped and stepped.setup == state.setup:
        model, speed, folds, exact = stepped.model, stepped.step.speed, "", ""
        split = ""
    elif run and run.setup and not state.outdated:
        model, speed = run.model, run.speed or 0.0
        folds = str(run.validation.folds if run.validation else 0)
        split = (scored.split if (scored := run.validation or run.test) else None) or ""
        exact = "on" if model.exact else "off"
    else:
        return {}
    chosen = {
        "activation": model.activation.name,
        "speed": brief(speed, 2) if speed else "",
        "limits": " ".join(map(brief, model.inputs.limits)),
        "decay": brief(model.decay),
        "folds": folds,
        "split": split,
        "exact": exact,
        "grid": f"{model.canvas.width}x{model.canvas.height}" if model.canvas else "off",
    }
    return {name: it for name, it in chosen.items() if getattr(settings, name) in (None, "auto")}


def status_parts(state: Workspace) -> tuple[Text, str, str, str]:
    status, more = state.status, ""
    tone, detail, run = status.tone, status.detail, state.find_run(status.run)
    notices = list(map(FOR_APP.words, state.notices[:1]))
    if run and run.diagnosis and not detail:
        first, *others = run.diagnosis.verdicts
        detail = FOR_APP.words(first)
        rest = len(others) + len(run.notes)
        more = f"+{rest} in Why (Alt+Y)" if rest else "Why: Alt+Y"
    if state.outdated and not state.is_busy and status.run is not None:
        detail = "The form or the data has changed since this result. F5 trains again."
        tone, more = "plain" if tone == "good" else tone, ""
    notice = "" if notices == [detail] else "".join(notices)
    if notice and len(state.notices) > 1:
        notice = f"(1 of {len(state.notices)}) {notice}"
    return plain(status.headline, _TONES[tone]), detail, more, notice
