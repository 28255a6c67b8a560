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
    compare,
    deriving,
    edit,
    edit_sheet,
    evaluate,
    exporting,
    forecast,
    improving,
    labs,
    load,
    reloading,
    save,
    sheet_file,
    step,
    sweep,
    training,
)

FLOWS: dict[Action, Callable[[FlowContext], None]] = {
    Action.OPEN: load.choose_file,
    Action.RELOAD: reloading.reload,
    Action.READING: reloading.change_reading,
    Action.AFRESH: load.start_afresh,
    Action.START: improving.start_or_stop,
    Action.EXACT: training.finish_exactly,
    Action.IMPROVE: improving.improve,
    Action.DERIVE: deriving.add_derived,
    Action.TARGET: edit.choose_target,
    Action.SWEEP: sweep.start_sweep,
    Action.ADOPT: sweep.adopt_best,
    Action.STUDY: sweep.start_study,
    Action.TEST: evaluate.test_model,
    Action.TEST_FILE: evaluate.test_file,
    Action.STEP: step.step_rows,
    Action.SAVE: sheet_file.save_model_or_table,
    Action.EXPORT: exporting.choose_export,
    Action.CODE: exporting.export_code,
    Action.COPY_EQUATION: save.copy_equation,
    Action.LABS: lambda context: labs.choose_lab(context, partial(carry_out, context)),
    Action.NEW_TABLE: sheet_file.new_table,
    Action.EDIT_TABLE: sheet_file.edit_table,
    Action.SAVE_TABLE: sheet_file.save_table,
    Action.COMPARE: compare.choose_setting,
    Action.COMPARE_ON_FILE: compare.answer_file,
    Action.USE_BEST_RUN: compare.adopt_best_run,
    Action.REPORT: compare.report_on_runs,
    Action.FORECAST: forecast.start_forecast,
    Action.SAVE_PLOT: exporting.save_plot,
}


def carry_out(context: FlowContext, intent: FlowIntent) -> None:
    match intent:
        case Action():
            FLOWS[intent](context)
        case Launch():
            load.open_source(context, intent)
        case FieldEdited(name, text):
            edit.edit_field(context, name, text)
        case ColumnChanged(column, what):
            changes = {"role": edit.cycle_role, "classes": edit.toggle_classes}
            changes.get(what, edit.make_target)(context, column)
        case DerivedDropped(expression):
            deriving.drop_derived(context, expression)
        case RunPicked(_, "unmark"):
            context.state.marked = frozenset()
        case RunPicked(number, purpose):
            flows = {"recall": training.recall, "mark": training.mark, "copy": save.copy_command}
            flows[purpose](context, number)
        case StepTaken(_, "run"):
            step.run_on(context)
        case StepTaken(direction, by):
            (step.step_rows if by == "row" else step.step_epoch)(context, direction)
        case ThresholdMoved(by):
            evaluate.move_threshold(context, by)
        case CellTyped(at, text, goes_on):
            edit_sheet.type_cell(context, at, text, goes_on)
        case CellsPasted(at, text):
            edit_sheet.paste(context, at, text)
        case SheetChanged(at, how):
            edit_sheet.change_sheet(context, at, how)
        case WorkWanted():
            context.work_out(intent)
        case _:
            assert_never(intent)
