"""A model as it is stored. These names are the format: to change one takes a migration."""

import math
from collections.abc import Iterable
from dataclasses import asdict, replace
from typing import Annotated, Literal

import msgspec
import numpy as np
from msgspec import Meta, Struct

from ..base.errors import refusal
from ..base.stamp import MODEL_FORMAT
from ..model.activation import FUNCTIONS
from ..model.matching import Origin
from ..model.ordering import Ordering
from ..model.perceptron import Perceptron
from ..options.expression import MAX_EXPRESSIONS
from ..options.option import pick_values
from ..options.settings import MAX_LIMIT, SETTINGS, Settings
from ..table.cadence import MAX_STEPS_A_WEEK, Cadence
from ..table.date_term import CYCLE_LABELS
from ..table.dates import LAYOUTS
from ..table.derived import derived_term
from ..table.lookup import Lookup, TableAxis, lookup_term
from ..table.recipe import input_recipe
from ..table.series import lag_names
from ..table.targets import target_recipe
from ..table.terms import Term
from ..table.variable import LARGEST_VALUE, Variable
from .migrations import MODEL_MIGRATIONS, Record, latest_version, migrate

StoredOutcome = Literal["reached", "settled", "epoch-limit", "diverged", "stopped"]

_Moments = tuple[tuple[float, Annotated[float, Meta(ge=0)]], ...]


class _ActivationRecord(Struct):
    name: str
    b0: float
    b1: Annotated[float, Meta(gt=0)]
    alpha: Annotated[float, Meta(gt=0)]
    low: float
    high: float


class _CalendarRecord(Struct):
    layout: str
    has_time: bool
    has_trend: bool
    cycles: tuple[tuple[Literal["weekday", "month", "hour"], tuple[int, ...]], ...]


class _VariableRecord(Struct):
    name: str
    minimum: float
    maximum: float
    labels: tuple[str | float, ...] | None
    unit: str = ""
    median: float = 0.0
    marks_gaps: bool = False
    sentinels: tuple[float, ...] = ()
    replacements: tuple[tuple[Annotated[str, Meta(min_length=1)], str], ...] = ()
    spellings: tuple[tuple[str, str | None], ...] = ()
    has_merged_cells: bool = False
    calendar: _CalendarRecord | None = None


class _AxisRecord(Struct):
    column: str
    points: Annotated[tuple[float, ...], Meta(min_length=1)]
    cycle: str


class _LookupRecord(Struct):
    axes: Annotated[list[_AxisRecord], Meta(min_length=1, max_length=2)]
    shapes: Annotated[list[list[float]], Meta(min_length=1)]
    """Each has a value for every combination of the axes' points, with the last axis inmost."""
    is_own: bool


class _CadenceRecord(Struct):
    step: Annotated[float, Meta(ge=0, le=1e300)]
    in_months: bool
    closed: tuple[int, ...]


class _OrderingRecord(Struct, frozen=True):
    groups: tuple[str, ...] = ()
    times: tuple[str, ...] = ()
    date_layout: str = ""
    cadence: _CadenceRecord | None = None


class _OriginRecord(Struct):
    table: str
    columns: tuple[str, ...]
    named: bool
    rows: int
    sketch: Annotated[str, Meta(pattern=r"^([0-9a-f]{8})*\Z")]
    sheet_columns: tuple[Annotated[int, Meta(ge=0)], ...] = ()
    sheet_row: Annotated[int, Meta(ge=1)] = 2
    ordering: _OrderingRecord = _OrderingRecord()


class _ModelRecord(Struct):
    format: str
    version: int
    weights: list[list[float]]
    activation: _ActivationRecord
    scale: str
    inputs: Annotated[list[_VariableRecord], Meta(min_length=1)]
    targets: Annotated[list[_VariableRecord], Meta(min_length=1)]
    settings: Record
    """The settings by their names in the manual. Those of a later release are passed over."""
    outcome: StoredOutcome
    epochs: Annotated[int, Meta(ge=0)]
    error: Annotated[float, Meta(ge=0)]
    exact: bool
    origin: _OriginRecord
    decay: Annotated[float, Meta(ge=0)] = 0.0
    one_hot: tuple[str, ...] = ()
    derived: Annotated[list[_VariableRecord], Meta(max_length=2 * MAX_EXPRESSIONS)] = []
    """The derived inputs, each of which has its expression for a name."""
    only_sources: list[str] = []
    """The inputs that have no term of their own."""
    input_moments: _Moments = ()
    target_moments: _Moments = ()
    lookups: list[_LookupRecord] = []
    logs: bool = False
    margin: Annotated[float, Meta(ge=0, le=1e6)] | None = None
    clips: bool = False
    """These three are as in `TargetRecipe` and `Derived`."""


def record_of_model(model: Perceptron) -> Record:
    f = model.activation
    record = _ModelRecord(
        MODEL_FORMAT,
        latest_version(MODEL_MIGRATIONS),
        model.weights.tolist(),
        _ActivationRecord(f.name, f.b0, f.b1, f.alpha, f.low, f.high),
        model.inputs.scale,
        _variable_records(model.inputs.variables),
        _variable_records(model.targets.terms),
        asdict(model.settings),
        model.outcome,
        model.epochs,
        math.inf if math.isnan(model.error) else model.error,
        model.exact,
        msgspec.convert(model.origin, _OriginRecord, from_attributes=True),
        model.decay,
        model.targets.one_hot,
        _variable_records(model.inputs.derived),
        sorted(model.inputs.only_sources | model.inputs.unused),
        model.inputs.moments,
        model.targets.moments,
        [msgspec.convert(each.record(), _LookupRecord) for each in model.inputs.lookups],
        model.targets.logs,
        model.targets.margin,
        any(each.clips for each in model.inputs.derived),
    )
    return msgspec.structs.asdict(record)


def model_from(stored: Record) -> Perceptron:
    """Rebuild a model from a record of any version up to today's, and check it in full."""
    _require(stored.get("format") == MODEL_FORMAT, "format")
    record = msgspec.convert(migrate(stored, MODEL_MIGRATIONS), _ModelRecord)
    f, origin = record.activation, record.origin
    _require(f.name in FUNCTIONS and -MAX_LIMIT < f.low < f.high < MAX_LIMIT, "activation")
    activation = FUNCTIONS[f.name](f.b0, f.b1, f.alpha, f.low, f.high)
    settings = Settings(**pick_values(SETTINGS, record.settings))
    _require(settings.scale == record.scale, "scale")
    variables = tuple(map(_variable_from, record.inputs))
    derived = (derived_term(_variable_from(it), variables, settings) for it in record.derived)
    derived = (replace(each, clips=record.clips) for each in derived)
    lookups = [_lookup_from(each, {it.name: it for it in variables}) for each in record.lookups]
    inputs = input_recipe(
        variables, derived, activation.input_limits, settings, record.only_sources, lookups
    )
    inputs = replace(inputs, moments=record.input_moments)
    outputs = tuple(map(_variable_from, record.targets))
    has_logarithms = all(each.labels or each.minimum > 0 for each in outputs)
    _require(has_logarithms or not record.logs, "ranges")
    targets = target_recipe(outputs, (f.low, f.high), settings, record.one_hot)
    targets = replace(
        targets.with_logs(record.logs), moments=record.target_moments, margin=record.margin
    )
    for recipe in (inputs, targets):
        _require(len(recipe.moments) == recipe.width * (record.scale == "zscore"), "scale")
    names = [each.name for each in inputs.variables + targets.sources]
    lags = lag_names((each.name for each in targets.sources), settings.window or 0)
    _require(len(set(names)) == len(names) and set(names) <= {*origin.columns, *lags}, "columns")
    _require(not lags or lags == names[: len(variables)], "columns")
    _require(len(origin.sheet_columns) in (0, len(origin.columns)), "columns")
    if record.one_hot or activation.is_joint:
        fewest = 3 if activation.is_joint else 2
        _require(
            len(record.targets) == 1 and len(record.targets[0].labels or ()) >= fewest, "targets"
        )
    _require(all(term.value_features() for term in inputs.terms), "dates")
    shape = [1 + inputs.width] * targets.width
    _require(inputs.width > 0 and list(map(len, record.weights)) == shape, "weights")
    return Perceptron(
        np.array(record.weights),
        activation,
        inputs,
        targets,
        replace(Origin(**msgspec.structs.asdict(origin)), ordering=_ordering_from(origin.ordering)),
        settings,
        record.outcome,
        record.epochs,
        record.error,
        record.exact,
        record.decay,
    )


def _variable_records(owners: Iterable[Term | Variable]) -> list[_VariableRecord]:
    return [msgspec.convert(each.record(), _VariableRecord) for each in owners]


def _variable_from(each: _VariableRecord) -> Variable:
    _require(-LARGEST_VALUE <= each.minimum <= each.maximum <= LARGEST_VALUE, "ranges")
    _require(abs(each.median) <= LARGEST_VALUE, "ranges")
    if (labels := each.labels) is not None:
        _require(len(set(labels)) == len(labels) and len(set(map(type, labels))) == 1, "labels")
    if calendar := each.calendar:
        _require(calendar.layout in LAYOUTS and labels is None, "dates")
        _require(max(-each.minimum, each.maximum, abs(each.median)) < 1e6, "dates")
        for cycle, values in calendar.cycles:
            _require(set() < {*values} <= {*range(len(CYCLE_LABELS[cycle]))}, "dates")
    own = msgspec.structs.asdict(each)
    return Variable.from_record(own | {"calendar": calendar and msgspec.structs.asdict(calendar)})


def _lookup_from(record: _LookupRecord, variables: dict[str, Variable]) -> Lookup:
    _require(all(each.column in variables for each in record.axes), "curves")
    axes = tuple(TableAxis(variables[it.column], it.points, it.cycle) for it in record.axes)
    for axis in axes:
        points, calendar = np.array(axis.points), axis.variable.calendar
        _require(np.isfinite(points).all() and all(np.diff(points) > 0), "curves")
        if axis.is_discrete:
            cycles = dict(calendar.cycles if calendar else ())
            known = (
                cycles.get(axis.cycle, ()) if axis.cycle else range(len(axis.variable.labels or ()))
            )
            _require(len(axes) == 2 and {*axis.points} <= {*known}, "curves")
        else:
            _require(len(points) > 1, "curves")
    sizes = [len(axis.points) for axis in axes]
    _require(all(len(shape) == math.prod(sizes) for shape in record.shapes), "curves")
    table = np.reshape(record.shapes, (-1, *sizes))
    _require(np.isfinite(table).all() and not (record.is_own and len(axes) > 1), "curves")
    return lookup_term(axes, table, record.is_own)


def _ordering_from(record: _OrderingRecord) -> Ordering:
    cadence = Cadence(*msgspec.structs.astuple(record.cadence)) if record.cadence else None
    if cadence and cadence.closed:
        a_week = round(7 / cadence.step) if cadence.step >= 7 / (MAX_STEPS_A_WEEK + 1) else 0
        _require(len(cadence.closed) < a_week, "dates")
    return Ordering(record.groups, record.times, record.date_layout, cadence)


def _require(holds: bool | np.bool_, part: str) -> None:
    if not holds:
        raise refusal("faulty_part", part=part)
