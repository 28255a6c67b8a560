"""Everything that the app knows. A plain object: flows change it, and panels read it."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import Literal

from ..base.errors import InputError
from ..base.findings import Finding
from ..base.stop import Stop
from ..experiments.comparison import Comparison
from ..experiments.history import Run, Setup, SpeedCurve, Work
from ..learning.stepping import Step, Stepper
from ..model.evaluation import Evaluation
from ..model.forecast import Forecast
from ..model.matched import match_table
from ..model.perceptron import Perceptron
from ..operations.predict import Answered
from ..options.reading import Reading
from ..options.settings import Settings
from ..reader.formats import OpenedTable
from ..storage.edits_file import Edits
from ..table.pixels import MIN_PIXELS, Canvas
from ..table.roles import Roles
from ..table.split import Split, split_rows
from ..table.structure import choose_splitter
from ..table.table import Table
from .editor import Editor
from .form_state import CLASS_FIELDS, NON_SERIES_FIELDS, FormState
from .outline import Outline

MAX_RUNS = 100
MAX_CURVES = 20
WORKING = "Working it out…"

Tone = Literal["plain", "good", "warning", "error"]
Retry = tuple[str, Reading, Callable[[Reading], None]]
"""The file that last failed to be read, how it was tried, and how to try it again."""


@dataclass(frozen=True)
class Status:
    headline: str
    detail: str = ""
    tone: Tone = "plain"
    run: int | None = None
    """The number of the run that it describes, whose verdict shows if there is no detail."""


@dataclass(frozen=True, eq=False)
class SteppedRun:
    setup: Setup
    stepper: Stepper
    step: Step
    model: Perceptron


@dataclass(frozen=True, eq=False)
class PanelResult:
    key: object
    stop: Stop
    value: object = WORKING
    """The result, or a message that says why there is none."""


@dataclass(eq=False)
class Workspace:
    opened: OpenedTable | None = None
    roles: Roles = field(default_factory=lambda: Roles(()))
    settings: Settings = field(default_factory=Settings)
    form: FormState = field(default_factory=FormState)
    runs: tuple[Run, ...] = ()
    chosen: int | None = None
    marked: frozenset[int] = frozenset()
    curves: tuple[SpeedCurve, ...] = ()
    hidden_work: Work | None = None
    """The saved work that a fresh start left aside. It is not shown, but stays saved."""
    files_read: dict[str, Path | None] = field(default_factory=dict)
    """The files that were read, by their purpose. No output may replace them."""
    other_table: Answered | None = None
    """The test or prediction on another file, which lasts until the model changes."""
    other_source: tuple[str, Reading] | None = None
    """The source of `other_table`, and how it was read."""
    stepped: SteppedRun | None = None
    term: tuple[str, int] = "", 0
    """The term and the neuron that the user has moved to, in the table of terms or their plot."""
    retry: Retry | None = None
    editor: Editor | None = None
    file_comparison: Comparison | None = None
    """The compared runs with their answers to another file."""
    compared_source: str | None = None
    """The source of `file_comparison`, which later comparisons answer too."""
    latest_forecast: Forecast | None = None
    computed: dict[str, PanelResult] = field(default_factory=dict)
    """The results of slow computations, by the panel that requested each."""
    status: Status = Status("")
    is_busy: bool = False
    _outline: Outline = field(default_factory=Outline)
    _split: tuple[Setup, Split] | None = None

    @property
    def setup(self) -> Setup | None:
        """The setup that Start would run."""
        if self.opened is None:
            return None
        return Setup(self.opened.table.fingerprint, self.roles, self.settings)

    @property
    def form_errors(self) -> dict[str, str]:
        self.form.sync(self.settings, self.roles, len(self.neurons))
        return self.form.errors

    @property
    def run(self) -> Run | None:
        return self.find_run(self.chosen)

    @property
    def model(self) -> Perceptron | None:
        run = self.run
        return run.model if run and run.model.outcome != "diverged" else None

    @property
    def model_in_view(self) -> Perceptron | None:
        return self.stepped.model if self.stepped else self.model

    @property
    def outdated(self) -> bool:
        """Whether the chosen run was made with other data, roles or settings than now."""
        run, setup = self.run, self.setup
        if not (run and run.setup and setup and self.opened):
            return False
        return _differs(run.setup, setup, self.opened.table)

    @property
    def caveat(self) -> str:
        """A warning to print with the chosen model's results if it is outdated, or else empty."""
        return "This model is older than the form or the data; F5 trains again. " * self.outdated

    @property
    def flag(self) -> str:
        if self.edits:
            return "outdated, " * self.outdated + "table unsaved"
        if not (self.model and self.run):
            return ""
        if self.outdated and self.compares_runs and self.is_current(self.run.setup):
            return f"run {self.run.number}, not the form's"
        return "outdated" if self.outdated else "" if self.run.saved else "unsaved"

    @property
    def curve(self) -> SpeedCurve | None:
        """The latest speed curve for the data and the roles as they are now."""
        matching = (each for each in reversed(self.curves) if each.setup.roles == self.roles)
        return next((each for each in matching if self.is_current(each.setup)), None)

    @property
    def next_number(self) -> int:
        runs = self.runs or (self.hidden_work.runs if self.hidden_work else ())
        return max((run.number for run in runs), default=0) + 1

    @property
    def outputs(self) -> Answered | None:
        run = self.run
        if self.other_table or not (run and self.model and self.opened):
            return self.other_table
        try:
            matched = match_table(run.model, self.opened.table)
        except InputError:
            return None
        return Answered(matched, self.split_of(run.setup), run.test)

    @property
    def test(self) -> Evaluation | None:
        tested = self.other_table or self.run
        return tested.test if tested else None

    @property
    def scores(self) -> Evaluation | None:
        """The latest test, or else the chosen run's cross-validation."""
        return self.test or (self.run.validation if self.run else None)

    @property
    def edits(self) -> Edits | None:
        return self.editor.edits if self.editor else None

    @property
    def comparison(self) -> Comparison | None:
        """The comparison of the marked runs, or else of the chosen one alone."""
        marked = [run for run in self.runs if run.number in self.marked]
        if not (runs := tuple(marked or filter(None, [self.run]))):
            return None
        plain, answered = Comparison(runs), self.file_comparison
        models = [it.model for it in answered.answers.values()] if answered else []
        if answered and all(run.model in models for run in plain.not_diverged):
            return replace(answered, runs=runs)
        return plain

    @property
    def forecast(self) -> Forecast | None:
        """The latest forecast, until the model or its table changes."""
        found, outputs = self.latest_forecast, self.other_table
        table = outputs.matched.table if outputs else self.opened and self.opened.table
        current = found and found.matched.model is self.model and found.matched.table is table
        return found if current else None

    @property
    def canvas(self) -> Canvas | None:
        """The shape of the picture, if the table's inputs are pixels."""
        return self._outline.canvas(self.opened, self.roles, self.settings.grid)

    @property
    def compares_runs(self) -> bool:
        return sum(run.number in self.marked for run in self.runs) > 1

    @property
    def neurons(self) -> list[str]:
        """The names of the neurons that Start would train."""
        return self._outline.neurons(self.opened, self.roles, self.settings)

    @property
    def used_rows(self) -> int:
        return self._outline.used_rows(self.opened, self.roles, self.settings)

    @property
    def notices(self) -> list[Finding]:
        notices = self._outline.notices(self.opened, self.roles)
        return [it for it in notices if not (self.settings.window and it.kind == "lone_column")]

    @property
    def unsuited_fields(self) -> frozenset[str]:
        """The fields that do not apply to the table."""
        roles, names = self.roles, set[str]()
        names |= CLASS_FIELDS if not roles.classes else set()
        names |= {"log_target"} if len(roles.classes) == len(roles.targets) else set()
        names |= {"grid"} if len(roles.inputs) < MIN_PIXELS else set()
        names |= NON_SERIES_FIELDS if self.settings.window else set()
        return frozenset(names if self.opened else ())

    def is_current(self, setup: Setup | None) -> bool:
        """Return whether the setup was made on the table as it is now."""
        return bool(setup and self.opened and setup.data == self.opened.table.fingerprint)

    def split_of(self, setup: Setup | None) -> Split | None:
        if not (setup and self.opened and self.is_current(setup)):
            return None
        if self._split is None or self._split[0] != setup:
            self.cache_split(setup, split_rows(self.opened.table, setup.roles, setup.settings))
        return self._split and self._split[1]

    def cache_split(self, setup: Setup, split: Split) -> None:
        self._split = setup, split

    def find_run(self, number: int | None) -> Run | None:
        return next((run for run in self.runs if run.number == number), None)

    def number_for(self, setup: Setup) -> int:
        """Return the number of the latest run with this setup, or else the next free one."""
        same = (run.number for run in reversed(self.runs) if run.setup == setup)
        return next(same, self.next_number)

    def put_run(self, run: Run) -> None:
        """Add a run, or replace the one with its number."""
        others = (each for each in self.runs if each.number != run.number)
        self.runs = tuple(sorted([*others, run], key=lambda each: each.number))[-MAX_RUNS:]

    def choose(self, run: Run) -> None:
        self.put_run(run)
        self.chosen, self.other_table, self.stepped = run.number, None, None

    def put_curve(self, curve: SpeedCurve) -> None:
        for earlier in self.curves:
            if earlier.setup == curve.setup:
                curve = earlier.merge(curve)
        others = (each for each in self.curves if each.setup != curve.setup)
        self.curves = (*others, curve)[-MAX_CURVES:]

    def as_work(self) -> Work | None:
        if not (self.opened and (setup := self.setup)):
            return None
        names = tuple(self.opened.table.names)
        runs, chosen, curves = self.runs, self.chosen, self.curves
        if hidden_work := self.hidden_work:
            runs, chosen = (hidden_work.runs + runs)[-MAX_RUNS:], chosen or hidden_work.chosen
            swept = [curve.setup for curve in curves]
            older = tuple(curve for curve in hidden_work.curves if curve.setup not in swept)
            curves = (older + curves)[-MAX_CURVES:]
        return Work(self.opened.requested, names, setup, runs, chosen, curves, self.marked)

    def mark_saved(self, number: int | None) -> None:
        if run := self.find_run(number):
            self.put_run(replace(run, saved=True))


@lru_cache(1)
def _differs(trained: Setup, now: Setup, table: Table) -> bool:
    # Exact finish can be asked for one run, without the form.
    missing = (now if table.has_gaps else trained).settings.missing
    settings = replace(now.settings, exact=trained.settings.exact, missing=missing)
    settings = settings if settings.improve else settings.unimproved()
    if (trained.settings.split, settings.split) == ("random", "auto"):  # as in an earlier release
        with suppress(InputError):
            settings = replace(settings, split=choose_splitter(table, now.roles, settings).kind)
    return trained != replace(now, settings=settings)
