"""The command `tui-perceptron test`."""

from ..base.stop import Stop
from ..model.predictions import rows_worst_first
from ..operations.predict import match_file, run_test
from ..report.exports import export_csv
from ..report.formatting import count, list_text
from ..report.result_grids import OUTPUTS, outputs_grid
from ..report.sentences import test_line
from ..storage.model_file import read_model
from .console import Console
from .options import Flags
from .outputs import requested_outputs
from .plotting import AnswerPlots, show_plots
from .predict import print_predictions
from .scores import score_json, show_scores


def run(flags: Flags) -> int:
    console, outputs = Console(flags), requested_outputs(flags, "export")
    export = outputs.get("export")
    model = read_model(flags["model"]).with_threshold(flags["threshold"])
    matched = match_file(model, flags.source, flags.request.reading, Stop(), console.read_progress)
    targets = list_text([target.name for target in model.targets.variables])
    if (evaluation := run_test(matched).test) is None:
        note = f"{matched.table.name} lacks {targets}, so these are predictions, not a test."
        print_predictions(console, flags, matched, export, note)
        return 0
    if export:
        export.require_kind(OUTPUTS)
    inputs = count(len(model.inputs.variables), "input")
    console.lines([f"{matched.table.name} · {inputs} → {targets}"])
    show_scores(console, test_line(evaluation), evaluation, model)
    plots = AnswerPlots(matched, None, evaluation)
    default = "series" if model.settings.window else "roc" if evaluation.auc else "fit"
    defaults = [default] if "plot_file" in outputs else []
    plot_notes = show_plots(console, flags, plots.plotters, defaults, outputs)
    if export:
        order = rows_worst_first(matched) if flags["worst_first"] else None
        export_csv(outputs_grid(matched, None, order), export.path, Stop(), console.write_progress)
    console.finish(score_json(evaluation) | plots.as_json(flags), [*evaluation.notes, *plot_notes])
    return 0
