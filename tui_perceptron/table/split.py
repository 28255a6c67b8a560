"""Which rows train, which test and which are left out."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from ..base.arrays import Indices
from ..base.errors import InputError, refusal, refusal_of
from ..base.findings import Finding
from ..base.stop import Stop
from ..options.settings import Settings
from .recipe import fit_recipe
from .role_notes import role_notes
from .roles import Roles, columns_read, series_timeline, used_columns
from .row_filter import omitted_rows
from .splitters import Splitter
from .structure import choose_splitter
from .table import Column, Columns, Table
from .unusable import date_doubt


@dataclass(frozen=True, eq=False)
class Split:
    """The table's rows by what a run does with them, and how it holds out any more of them."""

    train: Indices
    test: Indices
    left_out: Indices
    """The rows that lack a value. Rows that the user omits, and a series' first, are in no set."""
    splitter: Splitter

    def with_rows(self, train: Indices, test: Indices | None = None) -> "Split":
        return Split(train, train[:0] if test is None else test, train[:0], self.splitter)

    @property
    def sets(self) -> dict[str, Indices]:
        return {"train": self.train, "test": self.test}

    def sets_of(self, rows: Indices) -> NDArray[np.object_]:
        names = np.full(len(rows), "left out", dtype=object)
        for name, own in self.sets.items():
            if len(own):
                names[own[np.minimum(own.searchsorted(rows), len(own) - 1)] == rows] = name
        return names


def split_rows(table: Table, roles: Roles, settings: Settings) -> Split:
    """Split the rows as the settings ask, or refuse roles that cannot be trained on."""
    _require_usable(table, roles, settings)
    usable, left_out = rows_for_training(table, roles, settings)
    if not len(usable):
        raise refusal_of(_why_no_rows(table, roles, settings, left_out))
    splitter = choose_splitter(table, roles, settings)
    if settings.holdout:
        target = next((table.columns[at] for at in roles.targets if at in roles.classes), None)
        strata = np.zeros(len(usable)) if target is None else target.take(usable)
        if not len(test := splitter.hold_out(usable, strata, settings.holdout)):
            raise refusal("nothing_held_out", share=settings.holdout, rows=len(usable))
        return Split(np.delete(usable, test), usable[test], left_out, splitter)
    if settings.rows is not None and settings.rows > len(table):
        raise refusal("too_few_rows", given=settings.rows, rows=len(table))
    cut = int(np.searchsorted(usable, settings.rows or len(table)))
    if not cut:
        raise refusal("no_training_row")
    return Split(usable[:cut], usable[cut:], left_out, splitter)


def _why_no_rows(table: Table, roles: Roles, settings: Settings, left_out: Indices) -> Finding:
    window = settings.window or 0
    timeline = series_timeline(table, roles) if window else None
    if timeline and (longest := max(map(len, timeline.by_group))) <= window:
        return Finding("long_window", window=window, rows=longest)
    if not len(left_out):
        return Finding("no_rows_left")
    if timeline and timeline.cadence:
        return Finding("no_whole_window", column=timeline.time_name, window=window)
    return Finding("no_complete_row", column=emptiest(used_columns(table, roles)).name)


def emptiest(columns: Iterable[Column]) -> Column:
    return max(columns, key=lambda column: column.missing)


def first_fault(table: Table, roles: Roles, settings: Settings) -> Finding | None:
    """Return why the used columns cannot be trained on, if one has a faulty cell."""
    for index in roles.targets if settings.window else roles.inputs + roles.targets:
        if (column := table.columns[index]).fault:
            may_be_labels = column.fault.kind == "stray_word"
            return Finding("faulty_column", fault=column.fault, may_be_labels=may_be_labels)
    for index in roles.times if settings.window else roles.inputs + roles.times:
        column = table.columns[index]
        if (dates := column.as_dates) and not dates.is_settled:
            return Finding("day_or_month", column=column.name, why=date_doubt(dates))
    return None


def rows_for_training(table: Table, roles: Roles, settings: Settings) -> tuple[Indices, Indices]:
    """Return the rows that a run with these settings can use, and those that lack a value."""
    inputs, targets = columns_read(table, roles, settings)
    needed = [*targets.values()]
    if settings.derive and not settings.fills:
        recipe = fit_recipe(inputs, np.arange(len(table)), (0, 1), settings, Stop())
        needed += recipe.derived_columns(inputs, slice(None))
    usable, lacking = usable_rows(table, inputs, needed, settings.fills)
    if not (settings.window or settings.without_class or settings.without_lines):
        return usable, lacking
    omitted = omitted_rows(table, roles, settings)
    if window := settings.window:  # none reaches back before the series, or over what is left out
        timeline = series_timeline(table, roles)
        for earlier in timeline.lags(omitted.astype(np.float32), window) if omitted.any() else ():
            omitted |= earlier == 1
        omitted[timeline.first_rows(window)] = True
    return usable[~omitted[usable]], lacking[~omitted[lacking]]


def count_used_rows(table: Table, roles: Roles, settings: Settings) -> int:
    """Count the rows that are neither left out by the user nor lost to a gap."""
    try:
        if settings.window:  # its first rows are used too, as the past of the others
            return len(table) - int(omitted_rows(table, roles, settings).sum())
        return len(rows_for_training(table, roles, replace(settings, derive=()))[0])
    except InputError:  # training says what is wrong
        return len(table)


def rows_left_out_by_line(table: Table, roles: Roles, settings: Settings) -> Indices:
    """Return the rows that a run would have used but for Without lines."""
    without, with_them = (
        rows_for_training(table, roles, each)[0]
        for each in (settings, replace(settings, without_lines=""))
    )
    return np.setdiff1d(with_them, without)


def usable_rows(
    table: Table, inputs: Columns, needed: Iterable[Column], fills: bool
) -> tuple[Indices, Indices]:
    """Return the usable rows and the rest.

    A usable row has all the `needed` columns and every input, or any one if gaps are imputed.
    """
    lacking = np.zeros(len(table), dtype=bool)
    for column in (*needed, *(() if fills else inputs.values())):
        if column.missing:
            lacking |= np.isnan(column.values)
    if fills and inputs and all(column.missing for column in inputs.values()):
        lacking |= np.all([np.isnan(column.values) for column in inputs.values()], axis=0)
    return np.flatnonzero(~lacking), np.flatnonzero(lacking)


def lacking_note(table: Table, rows: Indices, asked: bool = False) -> list[Finding]:
    """Report the rows that lack a value, whether left out or `asked` for an answer."""
    lines = [table.line(row) for row in rows[:5]]
    note = Finding("lacking_rows", rows=len(rows), lines=lines, more=len(rows) > 5, asked=asked)
    return [note] if lines else []


def _require_usable(table: Table, roles: Roles, settings: Settings) -> None:
    if fault := first_fault(table, roles, settings):
        raise refusal_of(fault)
    if not (roles.inputs or settings.derive or settings.window) or not roles.targets:
        lone = len(table.columns) == 1
        of_reading = [note for note in table.notes if note.kind == "lone_column"]
        notes = of_reading if lone else role_notes(table, roles)[:3]
        raise refusal("lacks_a_role", table=table.name, notes=notes, lone=lone)
