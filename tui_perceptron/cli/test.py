"""tui-perceptron test"""

from ..base.stop import Stop
from ..model.responses import rows_worst_first
from ..operations.answering import match_file, run_test
from ..report.exports import export_csv
from ..report.result_grids import OUTPUTS, outputs_grid
from ..report.sentences import test_line
from ..report.words import listed
from ..storage.model_file import read_model
from .console import Console
from .flags import Flags
from .outputs import requested_output
from .predict import answer
from .scores import score_json, show_roc, show_scores


def run(flags: Flags) -> int:
    console, export = Console(flags), requested_output(flags, "export")
    model = read_model(flags["model"]).with_threshold(flags["threshold"])
    matched = match_file(model, flags.source, flags.request.reading, Stop(), console.reading)
    if (evaluation := run_test(matched).test) is None:
        targets = listed([target.name for target in model.targets.variables])
        note = f"{matched.table.name} lacks {targets}, so these are predictions, not a test."
        answer(console, flags, matched, export, note)
        return 0
    if export:
        export.require_kind(OUTPUTS)
    show_scores(console, test_line(evaluation), evaluation, model)
    no_curve = show_roc(console, evaluation) if flags["plot"] else []
    if export:
        order = rows_worst_first(matched) if flags["worst_first"] else None
        export_csv(outputs_grid(matched, None, order), export.path, Stop())
    console.finish(score_json(evaluation), [*evaluation.notes, *no_curve])
    return 0
