"""tui-perceptron test"""

from ..base.stop import Stop
from ..operations.answering import match_file, run_test
from ..report.exports import export_csv
from ..report.result_grids import OUTPUTS, outputs_grid
from ..report.words import listed
from ..storage.model_file import read_model
from .console import Console
from .flags import Flags
from .outputs import requested_output
from .predict import answer
from .scores import score_json, show_scores


def run(flags: Flags) -> int:
    console, export = Console(flags), requested_output(flags, "export")
    model = read_model(flags["model"])
    matched = match_file(model, flags.source, flags.request.reading, Stop(), console.reading)
    if (evaluation := run_test(matched).test) is None:
        targets = listed([target.name for target in model.targets.variables])
        note = f"{matched.table.name} lacks {targets}, so these are predictions, not a test."
        answer(console, matched, export, note)
        return 0
    if export:
        export.require_kind(OUTPUTS)
    show_scores(console, evaluation)
    if export:
        export_csv(outputs_grid(matched, None), export.path, Stop())
    console.finish(score_json(evaluation), evaluation.notes)
    return 0
