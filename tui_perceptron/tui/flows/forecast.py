"""From a column to its forecast."""

from functools import partial

from ...base.errors import InputError
from ...base.stop import Stop
from ...model.forecast import Forecast, forecast_of
from ...options.commands import DEFAULT_STEPS_AHEAD, STEPS_AHEAD
from ...options.settings import SETTINGS
from ...report.formatting import count
from ...report.sentences import score_text
from ...table.roles import Role, Roles, reassign, series_roles
from ...table.unusable import find_unusable
from ..context import FlowContext
from ..jobs import Job, Report
from ..screens.dialogs import Choose, Prompt
from ..voice import FOR_APP
from .train import start

DEFAULT_WINDOW = 4


def start_forecast(context: FlowContext) -> None:
    """Ask for whatever a forecast still lacks, and train first if that is needed."""
    context.require_idle()
    state = context.state
    if state.model and state.model.settings.window and not state.outdated:
        _ask_steps(context)
    elif state.settings.window:
        start(context, then=lambda _: _ask_steps(context))
    else:
        _ask_column(context)


def _ask_column(context: FlowContext) -> None:
    table, roles = context.require_table().table, context.state.roles
    usable = sorted(set(range(len(table.columns))) - find_unusable(table).keys() | {*roles.targets})
    usable = [index for index in usable if not table.columns[index].is_empty]
    usable.sort(key=lambda index: (table.columns[index].is_text, index not in roles.targets))
    if not usable:
        raise InputError("No column of this table can be forecast.")
    if len(usable) == 1:
        _ask_window(context, usable[0])
    else:
        columns = Choose("Forecast which column?", {table.names[index]: index for index in usable})
        context.view.ask(columns, partial(_ask_window, context))


def _ask_window(context: FlowContext, index: int) -> None:
    table, state = context.require_table().table, context.state

    def on_answer(window: int) -> None:
        column = table.columns[index]
        found = series_roles(table, reassign(table, state.roles, {index: "target"}))
        of_column: list[Role] = [
            it if it in ("group", "time") else "ignored" for it in found.of_column
        ]
        of_column[index] = "target"
        are_classes = column.is_text or column.has_two_values
        state.roles = Roles(
            tuple(of_column),
            frozenset([index] * are_classes),
            frozenset(found.times + found.groups),
        )
        plain = {"window": window, "derive": (), "without_class": ()}
        state.settings = state.settings.unimproved().with_changes(plain)
        start_forecast(context)

    title = f"Learn {table.names[index]} from how many of its last values?"
    offered = str(max(1, min(DEFAULT_WINDOW, len(table) // 3)))
    context.view.ask(Prompt(title, offered, SETTINGS["window"].read), on_answer)


def _ask_steps(context: FlowContext) -> None:
    state = context.state
    if (outputs := state.outputs) is None:
        raise InputError("Press F7 to choose the series that this model is to continue.")

    def on_done(forecast: Forecast) -> None:
        state.latest_forecast, scores = forecast, state.run.validation if state.run else None
        notes = list(map(FOR_APP.words, forecast.notes))
        score = f"One step ahead: {score_text(scores)}. " if scores else ""
        detail = notes[0] if notes else f"{score}Later steps build on earlier ones, and miss more."
        line = f"Forecast {count(forecast.steps, 'step')} ahead"
        context.say(line, detail, "warning" if notes or (scores and scores.unlearnt) else "plain")
        context.view.reveal("series")
        context.view.reveal("forecast", focus=True)

    def on_answer(steps: int) -> None:
        def work(stop: Stop, _: Report) -> Forecast:
            return forecast_of(outputs.matched, steps, stop)

        context.begin(Job("Forecasting", work, on_done))

    prompt = Prompt("How many steps ahead?", str(DEFAULT_STEPS_AHEAD), STEPS_AHEAD.read)
    context.view.ask(prompt, on_answer)
