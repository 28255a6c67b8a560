"""tui-perceptron test"""

from ..base.stop import Stop
from ..base.words import listed
from ..model.evaluation import evaluate_table
from ..operations.answering import open_for
from ..report.exports import export_csv
from ..report.result_grids import OUTPUTS, outputs_grid
from ..storage.model_file import read_model
from .console import Console
from .outputs import requested_output
from .predict import answer
from .request import Request
from .scores import score_json, show_scores


def run(request: Request) -> int:
    console, export = Console(request), requested_output(request, "export")
    model = read_model(request.flags["model"])
    matched = open_for(model, request.source, request.reading, Stop(), console.reading)
    if not matched.targets:
        targets = listed([target.name for target in model.targets.variables])
        note = f"{matched.table.name} lacks {targets}, so these are predictions, not a test."
        answer(console, matched, export, note)
        return 0
    if export:
        export.require_kind(OUTPUTS)
    evaluation = evaluate_table(matched)
    show_scores(console, evaluation)
    if export:
        export_csv(outputs_grid(matched, None), export.path, Stop())
    console.finish(score_json(evaluation), evaluation.notes)
    return 0
