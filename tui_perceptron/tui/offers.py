"""Which panels apply to the work as it stands, and which plots suit it best."""

from .actions import TABS
from .state import Workspace


def offered_tabs(state: Workspace) -> list[str]:
    """Return the tabs that apply, in order. The key of any other opens it all the same."""
    opened, model, view = state.opened, state.model, state.model_in_view
    several = state.compares_runs
    has_rows = view and (opened or state.other_table)
    canvas = view.canvas if view else state.canvas
    targets = view.targets if view else None
    applies = {
        "table": state.editor,
        "compare": several,
        "forecast": state.forecast,
        "weights": model,
        "outputs": model and has_rows,
        "predict": model,
        "test": model and state.scores,
        "data": opened,
        "runs": state.runs,
        "step": opened,
        "why": state.run or state.notices,
        "speed": opened,
        "error": state.run and len(state.run.curve.points),
        "compared": several,
        "series": model and has_rows and model.settings.window,
        "pictures": canvas and (opened or state.other_table),
        "templates": view and canvas,
        "line": has_rows and view and (view.targets.has_classes or view.inputs.width == 1),
        "fit": has_rows and targets and not targets.only_classes,
        "layer": view or (opened and state.roles.targets),
        "bars": view,
        "impact": model and state.run and state.run.setup and model.outcome != "stopped",
        "roc": model and state.scores and model.targets.has_two_classes,
        "effects": has_rows and not canvas,
        "noise": model and has_rows and model.canvas and model.targets.only_classes,
        "surface": opened and view,
        "scatter": opened and state.roles.targets and not canvas,
    }
    return [name for name in TABS if applies[name]]


def featured_plots(state: Workspace) -> list[str]:
    """Return the plots that apply, the most informative first. A large window shows several."""
    if state.stepped:
        names = ["line", "fit", "templates", "surface", "bars", "effects"]
    elif state.model:
        is_swept = state.curve and len(state.curve.points) > 1
        names = ["speed"] * bool(is_swept) + ["error", "compared", "series", "templates"]
        names += ["pictures", "line", "fit", "impact", "roc", "bars", "effects", "scatter"]
    else:
        names = ["error", "pictures", "scatter"]
    offered = offered_tabs(state)
    return [name for name in names if name in offered] or ["speed"]
