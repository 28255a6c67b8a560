"""The flow that carries out each intent, and the Labs menu that offers more of them."""

from collections.abc import Callable
from functools import partial
from typing import assert_never

from ..actions import TABS, Action
from ..context import FlowContext
from ..intents import (
    CellsPasted,
    CellTyped,
    ColumnChanged,
    DerivedDropped,
    FieldEdited,
    FlowIntent,
    Launch,
    RunPicked,
    SheetChanged,
    StepTaken,
    TermPicked,
    ThresholdMoved,
    WorkRequested,
)
from ..offers import offered_tabs
from ..screens.dialogs import Menu
from . import (
    compare,
    edit,
    edit_sheet,
    evaluate,
    forecast,
    improve,
    load,
    save,
    sheet_file,
    step,
    sweep,
    train,
)


def choose_lab(context: FlowContext) -> None:
    state, tabs = context.state, offered_tabs(context.state)
    offers: dict[str, tuple[Action | str, object]] = {
        "n": (Action.NEW_TABLE, True),
        "e": (Action.EDIT_TABLE, state.opened),
        "t": (Action.SAVE_TABLE, state.edits),
        "c": (Action.COMPARE, state.opened),
        "m": ("compare", "compare" in tabs),
        "f": (Action.FORECAST, state.opened and "pictures" not in tabs),
        "i": ("series", "series" in tabs),
        "p": ("pictures", "pictures" in tabs),
        "w": ("templates", "templates" in tabs),
        "o": ("noise", "noise" in tabs),
        "s": ("surface", state.opened),
        "d": ("layer", "layer" in tabs),
        "l": (Action.SAVE_PLOT, context.view.drawing()),
        "r": (Action.REPORT, state.runs and state.opened),
    }

    def entry(lab: Action | str) -> tuple[str, str, Callable[[], None]]:
        if isinstance(lab, Action):
            return lab.title, lab.help, partial(dispatch, context, lab)
        return TABS[lab].title, TABS[lab].help, partial(context.view.reveal, lab, focus=True)

    entries = {letter: entry(lab) for letter, (lab, applies) in offers.items() if applies}
    context.view.ask(Menu("Labs", entries), lambda lab: lab())


FLOWS: dict[Action, Callable[[FlowContext], None]] = {
    Action.OPEN: load.choose_file,
    Action.RELOAD: load.reload,
    Action.READING: load.change_reading,
    Action.AFRESH: load.start_afresh,
    Action.START: improve.start_or_stop,
    Action.EXACT: partial(train.start, exact=True),
    Action.IMPROVE: improve.improve,
    Action.DERIVE: edit.add_derived,
    Action.TARGET: edit.choose_target,
    Action.SWEEP: sweep.start_sweep,
    Action.USE_BEST_SPEED: sweep.use_best_speed,
    Action.STUDY: sweep.start_study,
    Action.TEST: evaluate.test_model,
    Action.TEST_FILE: evaluate.test_file,
    Action.STEP: step.step_rows,
    Action.SAVE: sheet_file.save_model_or_table,
    Action.EXPORT: save.choose_export,
    Action.CODE: save.export_code,
    Action.COPY_EQUATION: save.copy_equation,
    Action.LABS: choose_lab,
    Action.NEW_TABLE: sheet_file.new_table,
    Action.EDIT_TABLE: sheet_file.edit_table,
    Action.SAVE_TABLE: sheet_file.save_table,
    Action.COMPARE: compare.choose_setting,
    Action.COMPARE_ON_FILE: compare.compare_on_file,
    Action.USE_BEST_RUN: compare.use_best_run,
    Action.REPORT: compare.report_on_runs,
    Action.FORECAST: forecast.start_forecast,
    Action.SAVE_PLOT: save.save_plot,
}


def dispatch(context: FlowContext, intent: FlowIntent) -> None:
    match intent:
        case Action():
            FLOWS[intent](context)
        case Launch():
            load.open_source(context, intent)
        case FieldEdited(name, text):
            edit.edit_field(context, name, text)
        case ColumnChanged(column, "group" | "time" as role):
            edit.toggle_role(context, column, role)
        case ColumnChanged(column, what):
            changes = {"role": edit.cycle_role, "classes": edit.toggle_classes}
            changes.get(what, edit.make_target)(context, column)
        case DerivedDropped(expression):
            edit.drop_derived(context, expression)
        case TermPicked(name, "drop"):
            improve.drop_term(context, name)
        case TermPicked(name, purpose, neuron):
            context.state.term = name, neuron
            if purpose == "plot":
                context.view.uncover_plots()
                context.view.reveal("effects")
        case RunPicked(_, "unmark"):
            context.state.marked = frozenset()
        case RunPicked(number, purpose):
            flows = {"recall": train.restore_run, "mark": train.toggle_mark}
            flows.get(purpose, save.copy_command)(context, number)
        case StepTaken(_, "run"):
            step.run_to_end(context)
        case StepTaken(direction, by):
            (step.step_rows if by == "row" else step.step_epoch)(context, direction)
        case ThresholdMoved(by):
            evaluate.move_threshold(context, by)
        case CellTyped(at, text, continues):
            edit_sheet.type_cell(context, at, text, continues)
        case CellsPasted(at, text):
            edit_sheet.paste(context, at, text)
        case SheetChanged(at, how):
            edit_sheet.change_sheet(context, at, how)
        case WorkRequested():
            context.compute_for_panel(intent)
        case _:
            assert_never(intent)
