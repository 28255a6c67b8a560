"""The flow that carries out each intent."""

from collections.abc import Callable
from functools import partial
from typing import assert_never

from ..actions import Action
from ..context import FlowContext
from ..intents import (
    CellsPasted,
    CellTyped,
    ColumnChanged,
    DerivedDropped,
    FieldEdited,
    FlowIntent,
    RunPicked,
    SheetChanged,
    StepTaken,
    ThresholdMoved,
    WorkWanted,
)
from ..launch import Launch
from . import (
    comparing,
    deriving,
    editing,
    exporting,
    forecasting,
    improving,
    labs,
    opening,
    reloading,
    saving,
    sheet_changes,
    sheet_files,
    stepping,
    sweeping,
    testing,
    training,
)

FLOWS: dict[Action, Callable[[FlowContext], None]] = {
    Action.OPEN: opening.choose_file,
    Action.RELOAD: reloading.reload,
    Action.READING: reloading.change_reading,
    Action.AFRESH: opening.start_afresh,
    Action.START: improving.start_or_stop,
    Action.EXACT: training.finish_exactly,
    Action.IMPROVE: improving.improve,
    Action.DERIVE: deriving.add_derived,
    Action.TARGET: editing.choose_target,
    Action.SWEEP: sweeping.start_sweep,
    Action.ADOPT: sweeping.adopt_best,
    Action.STUDY: sweeping.start_study,
    Action.TEST: testing.test_model,
    Action.TEST_FILE: testing.test_file,
    Action.STEP: stepping.step_rows,
    Action.SAVE: sheet_files.save_model_or_table,
    Action.EXPORT: exporting.choose_export,
    Action.CODE: exporting.export_code,
    Action.COPY_EQUATION: saving.copy_equation,
    Action.LABS: lambda context: labs.choose_lab(context, partial(carry_out, context)),
    Action.NEW_TABLE: sheet_files.new_table,
    Action.EDIT_TABLE: sheet_files.edit_table,
    Action.SAVE_TABLE: sheet_files.save_table,
    Action.COMPARE: comparing.choose_setting,
    Action.COMPARE_ON_FILE: comparing.answer_file,
    Action.USE_BEST_RUN: comparing.adopt_best_run,
    Action.REPORT: comparing.report_on_runs,
    Action.FORECAST: forecasting.start_forecast,
    Action.SAVE_PLOT: exporting.save_plot,
}


def carry_out(context: FlowContext, intent: FlowIntent) -> None:
    match intent:
        case Action():
            FLOWS[intent](context)
        case Launch():
            opening.open_source(context, intent)
        case FieldEdited(name, text):
            editing.edit_field(context, name, text)
        case ColumnChanged(column, what):
            changes = {"role": editing.cycle_role, "classes": editing.toggle_classes}
            changes.get(what, editing.make_target)(context, column)
        case DerivedDropped(expression):
            deriving.drop_derived(context, expression)
        case RunPicked(_, "unmark"):
            context.state.marked = frozenset()
        case RunPicked(number, purpose):
            flows = {"recall": training.recall, "mark": training.mark, "copy": saving.copy_command}
            flows[purpose](context, number)
        case StepTaken(_, "run"):
            stepping.run_on(context)
        case StepTaken(direction, by):
            (stepping.step_rows if by == "row" else stepping.step_epoch)(context, direction)
        case ThresholdMoved(by):
            testing.move_threshold(context, by)
        case CellTyped(at, text, goes_on):
            sheet_changes.type_cell(context, at, text, goes_on)
        case CellsPasted(at, text):
            sheet_changes.paste(context, at, text)
        case SheetChanged(at, how):
            sheet_changes.change_sheet(context, at, how)
        case WorkWanted():
            context.work_out(intent)
        case _:
            assert_never(intent)
