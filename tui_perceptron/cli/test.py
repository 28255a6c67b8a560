"""tui-perceptron test"""

from .. import api
from ..base.stop import Stop
from ..base.words import listed
from ..model.evaluation import evaluate_table
from ..operations.answering import open_for
from ..report.exports import export_csv
from ..report.result_grids import OUTPUTS, outputs_grid
from .console import Console
from .outputs import requested_output
from .predict import answer
from .request import Request
from .scores import score_json, show_scores


def run(request: Request) -> int:
    console, export = Console(request), requested_output(request, "export")
    model = api.load(request.flags["model"])
    pairing = open_for(model, request.source, request.reading, Stop(), console.reading)
    if not pairing.targets:
        targets = listed([target.name for target in model.targets.variables])
        note = f"{pairing.table.name} lacks {targets}, so these are predictions, not a test."
        answer(console, pairing, export, note)
        return 0
    if export:
        export.require_kind(OUTPUTS)
    evaluation = evaluate_table(pairing)
    show_scores(console, evaluation)
    if export:
        export_csv(outputs_grid(pairing, None), export.path, Stop())
    console.finish(score_json(evaluation), evaluation.notes)
    return 0
