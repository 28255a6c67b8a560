"""Prints the plots that a command is asked for, and saves them to a file."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

from ..base.arrays import Indices
from ..base.errors import InputError, refusal
from ..base.stop import Stop
from ..experiments.history import Run
from ..experiments.inspection import accuracy_by_noise
from ..learning.replay import Replay
from ..model.evaluation import Evaluation
from ..model.forecast import require_window
from ..model.matched import MatchedTable
from ..plots.figure import Drawing
from ..plots.layer import fit_figure, roc_figure, series_figure
from ..plots.learning import mistakes_figure, runs_figure
from ..plots.pictures import answers_gallery, evaluation_rows, noise_figure, weights_gallery
from ..report.wording import FOR_COMMANDS
from ..report.write_report import write_plots
from ..table.split import Split
from .console import Console
from .options import Flags
from .outputs import Output

MAX_PLOTTED_NEURONS = 4
MAX_PRINTED_PICTURES = 12  # as pictures

Plotters = Mapping[str, Callable[[], Iterable[Drawing]]]
"""Plotters are keyed by their names for --plot. One that does not apply raises InputError."""


def show_plots(
    console: Console,
    flags: Flags,
    plotters: Plotters,
    default: Sequence[str],
    outputs: Mapping[str, Output],
    stopped: bool = False,
) -> list[str]:
    """Print and save the plots, and return notes on what was written or could not be drawn."""
    output, requested = outputs.get("plot_file"), flags.get("plot") or default
    drawings, notes = list[Drawing](), []
    for name, plotter in plotters.items() if output or not console.json else ():
        try:
            drawings += list(plotter()) if name in requested or "all" in requested else []
        except InputError as error:
            notes += [FOR_COMMANDS.explain(error)] * (name in requested)
    for drawing in drawings:
        console.figure(drawing)
    if output and drawings:
        path, note = output.destination(stopped)
        write_plots(drawings, path)
        notes.append(note)
    elif output:
        notes.append(f"{output.path} was not written, because there is no plot.")
    return notes


def curve_plotters(runs: Sequence[Run], replay: Callable[[Run], Replay]) -> Plotters:
    return {
        "error": lambda: [runs_figure(runs, runs[0])],
        "mse": lambda: [runs_figure(runs, runs[0], squared=True)],
        "mistakes": lambda: [mistakes_figure(runs, [replay(run).mistakes(Stop()) for run in runs])],
    }


@dataclass(frozen=True, eq=False)
class AnswerPlots:
    """The plots of a model's predictions on a table that holds its targets."""

    matched: MatchedTable
    split: Split | None
    scored: Evaluation | None

    @property
    def plotters(self) -> Plotters:
        return {
            "fit": self._fit,
            "series": self._series,
            "pictures": self._pictures,
            "noise": lambda: [noise_figure(self._noise, evaluation_rows(self._sets)[1])],
            "roc": self._roc,
        }

    def as_json(self, flags: Flags) -> dict[str, object]:
        """Return the data of the noise plot, the only one that a script cannot work out."""
        model = self.matched.model
        requested = flags["json"] and "noise" in flags["plot"]
        if not (requested and model.canvas and model.targets.only_classes):
            return {}
        return {"noise": [{"flipped": at, "accuracy": it} for at, it in self._noise.items()]}

    @cached_property
    def _sets(self) -> dict[str, Indices]:
        return self.split.sets if self.split else {"rows": self.matched.scorable_rows()[0]}

    @cached_property
    def _noise(self) -> dict[float, float]:
        return accuracy_by_noise(self.matched, evaluation_rows(self._sets)[0], Stop())

    def _fit(self) -> Iterable[Drawing]:
        neurons = range(min(len(self.matched.model.weights), MAX_PLOTTED_NEURONS))
        return map(partial(fit_figure, self.matched, self._sets), neurons)

    def _series(self) -> Iterable[Drawing]:
        require_window(model := self.matched.model)
        targets = range(min(len(model.targets.variables), MAX_PLOTTED_NEURONS))
        return map(partial(series_figure, self.matched, self.split), targets)

    def _pictures(self) -> Iterator[Drawing]:
        if (canvas := self.matched.model.canvas) is None:
            raise refusal("no_pictures", classes=False)
        rows, title = evaluation_rows(self._sets)
        yield answers_gallery(self.matched, canvas, rows[:MAX_PRINTED_PICTURES], title)
        yield weights_gallery(self.matched.model, canvas)

    def _roc(self) -> Iterator[Drawing]:
        if not (figure := self.scored and roc_figure(self.scored)):
            raise InputError(
                "There is no ROC curve: it needs two classes, and rows of both to test on."
            )
        yield figure
