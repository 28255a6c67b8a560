"""Each action's name, and the function that carries it out on a `FlowContext`."""

from collections.abc import Callable

from . import editing, opening, saving, stepping, sweeping, testing, training

FLOWS: dict[str, Callable[..., None]] = {
    "launch": opening.launch,
    "open": opening.choose_file,
    "reload": opening.reload,
    "reading": opening.change_reading,
    "afresh": opening.start_afresh,
    "edit": editing.edit_field,
    "cycle_role": editing.cycle_role,
    "toggle_classes": editing.toggle_classes,
    "start": training.start_or_stop,
    "exact": training.finish_exactly,
    "recall": training.recall,
    "mark": training.mark,
    "sweep": sweeping.start_sweep,
    "adopt": sweeping.adopt_best,
    "study": sweeping.start_study,
    "test": testing.test_model,
    "test_file": testing.test_file,
    "step": stepping.step_rows,
    "step_epoch": stepping.step_epoch,
    "run_on": stepping.run_on,
    "save": saving.save_model,
    "export": saving.export,
    "copy_equation": saving.copy_equation,
    "copy_command": saving.copy_command,
}
