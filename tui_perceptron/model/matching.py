"""Finds a model's columns in another table."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from ..base.arrays import Indices
from ..base.errors import refusal
from ..base.findings import Finding
from ..base.text import fold
from ..table.cells import is_number, split_unit
from ..table.lookup import TableAxis
from ..table.recipe import Recipe
from ..table.sentinels import sentinel_notes
from ..table.series import Timeline, lag_columns
from ..table.table import Column, Columns, Expectation, Table, is_rounding_noise
from ..table.targets import TargetRecipe
from ..table.unusable import date_doubt
from ..table.variable import UNSEEN, Variable, label_text
from .ordering import Ordering
from .positions import layouts


@dataclass(frozen=True)
class Origin:
    """What a model remembers of the table that it was trained on."""

    table: str
    columns: tuple[str, ...]
    named: bool
    rows: int
    sketch: str
    """A sample of the training rows' hashes, from `overlap.sketch`."""
    sheet_columns: tuple[int, ...]
    """The index of each column in a spreadsheet. Models of format 1 and 2 do not know it."""
    sheet_row: int
    """The number that it gives to the first row of data."""
    ordering: Ordering

    def indices_in(self, table: Table) -> dict[str, int]:
        """Find its columns in a table: by their names, or by position where either has none."""
        if self.named and table.named:
            indices = {fold(name): at for at, name in enumerate(table.names)}
            return {name: indices[fold(name)] for name in self.columns if fold(name) in indices}
        is_alike = len(table.columns) == len(self.columns)
        return {name: at for at, name in enumerate(self.columns) if is_alike}


def match_columns(
    table: Table, origin: Origin, inputs: Recipe, targets: TargetRecipe
) -> tuple[Columns, Columns]:
    """Find the table's column for each of the recipe's variables, and for each target it has.

    The inputs are checked; a target is not, since prediction ignores it.
    """
    input_names = [variable.name for variable in inputs.variables]
    target_names = [variable.name for variable in targets.sources]
    found = by_name(table, origin, input_names, target_names)
    if found is None:
        found = _by_position(table, origin, input_names, target_names)
    for name in inputs.unused:  # no answer depends on it, so it need not be there, nor readable
        values = given.values if (given := found.get(name)) else np.full(len(table), np.nan)
        found[name] = Column(name, np.where(np.isnan(values), np.nan, 0.0))
    if missing := [name for name in input_names if not found.get(name)]:
        raise refusal(
            "missing_inputs",
            inputs=missing,
            table=table.name,
            columns=table.names,
            may_be_garbled=not "".join(table.names).isascii(),
        )
    columns, answers = (_as_known(found, each) for each in (inputs.variables, targets.sources))
    for variable in inputs.used_variables:
        require_compatible(table, variable, columns[variable.name])
    return columns, answers


def match_series(
    table: Table, origin: Origin, inputs: Recipe, targets: TargetRecipe, window: int
) -> tuple[Columns, Columns, Timeline | None]:
    """Match the columns of a table that holds the series, or else a window in each row."""
    lags, names = ([each.name for each in it] for it in (inputs.variables, targets.variables))
    orders = [each for each in (origin.columns, names) if len(each) == len(table.columns)]
    found = by_name(table, origin, names, [])
    if found is None and orders:
        found = dict(zip(orders[0], table.columns, strict=True))
    series = _as_known(found or {}, targets.variables)
    windows = by_name(table, replace(origin, named=True), lags, names)
    if windows and all(map(windows.get, lags)):
        return *match_columns(table, replace(origin, named=True), inputs, targets), None
    if len(series) == len(names):
        for target in targets.variables:
            require_compatible(table, target, series[target.name])
        timeline = origin.ordering.timeline(table, origin.indices_in(table))
        return lag_columns(timeline, series, window), series, timeline
    if not table.named and len(table.columns) == len(lags):
        return *match_columns(table, replace(origin, columns=tuple(lags)), inputs, targets), None
    raise refusal("no_series", table=table.name, series=names, columns=table.names)


def _as_known(found: Mapping[str, Column | None], variables: Iterable[Variable]) -> Columns:
    """Take each variable's column, if it was found, with the gaps that training knew it to have."""
    return {
        each.name: each.with_known_gaps(column)
        for each in variables
        if (column := found.get(each.name))
    }


def by_name(
    table: Table, origin: Origin, inputs: list[str], targets: list[str]
) -> dict[str, Column | None] | None:
    """Find the columns by their names, or return None if there are no names to go by."""
    exact, known = dict(zip(table.names, table.columns, strict=True)), set(origin.columns)
    # A column that is another of the model's, as A is beside a, stands in for none.
    folded = {fold(name): column for name, column in exact.items() if name not in known}
    found = {name: exact.get(name) or folded.pop(fold(name), None) for name in inputs + targets}
    return found if table.named and (origin.named or all(map(found.get, inputs))) else None


def require_compatible(table: Table, variable: Variable, column: Column) -> None:
    column.require_no_fault()
    if variable.calendar:
        _require_dates(table, variable, column)
        return
    worded = () if variable.is_text else column.labels or ()
    if worded and all(variable.code_of(label) == UNSEEN for label in worded[:100]):
        words = [
            code
            for code, label in enumerate(worded)
            if not is_number(label) and (split_unit(label) or ("", None))[1] != variable.unit
        ]
        row = int(np.argmax(np.isin(column.values, words) if words else ~np.isnan(column.values)))
        (cell,) = column.cells(slice(row, row + 1))
        raise refusal(
            "words_for_numbers",
            column=variable.name,
            table=table.name,
            line=table.line(row),
            cell=cell,
        )
    if variable.unit and column.unit and fold(variable.unit) != fold(column.unit):
        raise refusal(
            "other_unit",
            column=variable.name,
            table=table.name,
            unit=column.unit,
            trained=variable.unit,
        )


def _require_dates(table: Table, variable: Variable, column: Column) -> None:
    dates, layout = column.dates, variable.calendar.layout if variable.calendar else ""
    is_open = dates and not dates.is_settled and layout not in dates.days_by_layout
    if dates and (is_open or dates.is_half_converted):
        raise refusal("day_or_month", column=variable.name, why=date_doubt(dates))
    unread = np.isnan(variable.read(column, slice(None))) & ~np.isnan(column.values)
    if unread.any():
        row = int(unread.argmax())
        raise refusal(
            "no_date",
            column=variable.name,
            table=table.name,
            line=table.line(row),
            cell=column.text_of(column.values[row])[:30],
            example=variable.text_of(variable.maximum),
        )


def input_notes(inputs: Recipe, columns: Columns, rows: Indices) -> Iterator[Finding]:
    """Report where these rows go beyond what the training rows showed."""
    yield from sentinel_notes(columns)
    yield from filling_notes(inputs, columns, rows)
    extents = {}
    for variable in inputs.used_variables:
        column = columns[variable.name]
        if variable.labels is not None:
            yield from label_notes(variable, column, rows, is_target=False)
        elif variable.calendar:
            if variable.calendar.has_trend and len(rows):
                extents[variable] = Column("", variable.read(column, rows)).extent
        elif len(rows) == len(column.values):
            extents[variable] = column.extent
        elif len(rows):
            extents[variable] = Column("", column.values[rows]).extent
    yield from range_notes(extents)
    held = [
        term.symbol
        for term in inputs.lookups
        if term.is_own or term.is_pair  # a trend in time goes on without its bend
        if any(_goes_beyond(axis, extents) for axis in term.axes)
    ]
    yield from [Finding("held_terms", terms=held)] * bool(held)


def _goes_beyond(axis: TableAxis, extents: Mapping[Variable, tuple[float, float]]) -> bool:
    low, high = extents.get(axis.variable, (np.nan, np.nan))
    return not axis.is_discrete and (low < axis.points[0] or high > axis.points[-1])


def range_notes(extents: Mapping[Variable, tuple[float, float]]) -> Iterator[Finding]:
    def goes_beyond(variable: Variable) -> bool:
        # Later dates are what a trend is for, but not without end.
        last = variable.maximum + (variable.maximum - variable.minimum) * bool(variable.calendar)
        pairs = (extents[variable][0], variable.minimum), (last, extents[variable][1])
        return any(low < high and not is_rounding_noise(low, high) for low, high in pairs)

    if outside := [
        Finding(
            "training_range",
            column=each.name,
            low=each.text_of(each.minimum),
            high=each.text_of(each.maximum),
        )
        for each in filter(goes_beyond, extents)
    ]:
        yield Finding("outside_range", ranges=outside)


def filling_notes(inputs: Recipe, columns: Columns, rows: Indices) -> Iterator[Finding]:
    fills = []
    for each in inputs.used_variables:
        column = columns[each.name]
        if column.missing and (gaps := np.count_nonzero(np.isnan(column.values[rows]))):
            how = Finding("by_median", median=each.text_of(each.median))
            if each.labels:
                how = Finding("by_category", own=each.marks_gaps)
            fills.append(Finding("filled_column", column=each.name, gaps=int(gaps), how=how))
    if fills:
        yield Finding("filled", columns=fills)
    doubtful = inputs.derived if inputs.fills else []
    cells = inputs.cells(columns, rows) if doubtful else {}
    for derived in doubtful:
        if gaps := np.count_nonzero(np.isnan(derived.values(cells)[0])):
            own = derived.variable
            yield Finding("undefined", expression=own.name, rows=int(gaps), median=own.median)


def label_notes(
    variable: Variable, column: Column, rows: Indices, is_target: bool
) -> Iterator[Finding]:
    labels = [label_text(label) for label in variable.labels or ()]
    values = (value for value in np.unique(column.take(rows)) if not np.isnan(value))
    codes = {column.text_of(value): variable.code_in(column, value) for value in values}
    if unseen := [text for text, code in codes.items() if code == UNSEEN]:
        yield Finding("unseen_labels", column=variable.name, labels=unseen, is_target=is_target)
    if respelled := [
        Finding("same_label", spellings=(text, labels[code]))
        for text, code in codes.items()
        if code != UNSEEN and text != labels[code]
    ]:
        yield Finding("respelled_labels", column=variable.name, groups=respelled)


def _by_position(
    table: Table, origin: Origin, inputs: list[str], targets: list[str]
) -> dict[str, Column | None]:
    for names in layouts(origin.columns, inputs, targets):
        if len(names) == len(table.columns):
            return dict(zip(names, table.columns, strict=True))
    raise refusal(
        "unnamed_columns",
        inputs=inputs,
        needed=len(inputs),
        targets=len(targets),
        table=table.name,
        columns=len(table.columns),
    )


def expectation_of(columns: tuple[str, ...], inputs: Recipe, targets: TargetRecipe) -> Expectation:
    variables = inputs.variables + targets.variables
    return Expectation(
        frozenset(map(fold, columns)),
        frozenset(fold(each.name) for each in inputs.variables),
        {
            fold(each.name): frozenset(map(str, each.labels or ()))
            for each in variables
            if each.is_text
        },
        frozenset(each.unit for each in variables),
        targets=frozenset(fold(each.name) for each in targets.sources),
        ranges={
            fold(it.name): (it.minimum, it.maximum)
            for it in variables
            if not (it.is_text or it.calendar)
        },
    )
