"""Which rows train, which test and which are left out."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ..base.arrays import Indices
from ..base.errors import InputError
from ..base.words import count, line_list
from ..options.settings import Settings
from .roles import Roles, role_notes, used_columns
from .table import Column, Table


@dataclass(frozen=True, eq=False)
class Split:
    train: Indices
    test: Indices
    left_out: Indices

    def set_of(self, row: int) -> str:
        for name, rows in (("test", self.test), ("left out", self.left_out)):
            if (place := rows.searchsorted(row)) < len(rows) and rows[place] == row:
                return name
        return "train"


def split_rows(table: Table, roles: Roles, settings: Settings) -> Split:
    """The split that the settings ask for. It refuses roles that cannot be trained on."""
    _require_usable(table, roles)
    usable, left_out = complete_rows(table, used_columns(table, roles))
    if not len(usable):
        name = emptiest(used_columns(table, roles)).name
        raise InputError(
            f"Every row lacks a value. Column {name} lacks most; ignore it (--ignore)."
        )
    if settings.holdout:
        held = _hold_out(table, roles, usable, settings)
        return Split(np.delete(usable, held), usable[held], left_out)
    if settings.rows is not None and settings.rows > len(table):
        raise InputError(
            f"Input data (--rows) is {settings.rows:,}, but the table has"
            f" {count(len(table), 'row')}."
        )
    cut = int(np.searchsorted(usable, settings.rows or len(table)))
    if not cut:
        raise InputError("Every training row lacks a value. Raise Input data (--rows).")
    return Split(usable[:cut], usable[cut:], left_out)


def emptiest(columns: Iterable[Column]) -> Column:
    return max(columns, key=lambda column: column.missing)


def first_fault(table: Table, roles: Roles) -> str | None:
    """Why the used columns cannot be trained on, if one has a faulty cell."""
    for column in used_columns(table, roles):
        if column.fault:
            return (
                f"{column.fault} Or --ignore the column{f', or {column.cure}' * bool(column.cure)}."
            )
    return None


def complete_rows(table: Table, columns: Iterable[Column]) -> tuple[Indices, Indices]:
    """The rows that have a value in all these columns, and the others."""
    lacking = np.zeros(len(table), dtype=bool)
    for column in columns:
        if column.missing:
            lacking |= np.isnan(column.values)
    return np.flatnonzero(~lacking), np.flatnonzero(lacking)


def lacking_note(table: Table, rows: Indices, fate: str = "Left out") -> list[str]:
    if not len(rows):
        return []
    lines = line_list([table.line(row) for row in rows[:5]]) + (", ..." if len(rows) > 5 else ".")
    return [f"{fate} {count(len(rows), 'row')} with a missing value: {lines}"]


def _hold_out(table: Table, roles: Roles, usable: Indices, settings: Settings) -> Indices:
    """Places in `usable`: a seeded share of each class, which always keeps a row to train on."""
    strata = next((index for index in roles.targets if index in roles.classes), None)
    classes = np.zeros(len(usable)) if strata is None else table.columns[strata].take(usable)
    shuffled = np.random.default_rng(settings.seed).permutation(len(usable))
    grouped = shuffled[np.argsort(classes[shuffled], kind="stable")]
    sizes = np.unique(classes, return_counts=True)[1]
    ends = np.cumsum(sizes)
    # Rounding the running total keeps the overall share right however small the classes are.
    shares = np.minimum(np.diff(np.floor(ends * settings.holdout + 0.5), prepend=0), sizes - 1)
    held = [grouped[end - int(share) : end] for end, share in zip(ends, shares, strict=True)]
    if not shares.sum():
        raise InputError(
            f"Hold out (--holdout) {settings.holdout:g} leaves none of the"
            f" {count(len(usable), 'row')} for the test."
        )
    return np.sort(np.concatenate(held))


def _require_usable(table: Table, roles: Roles) -> None:
    if fault := first_fault(table, roles):
        raise InputError(fault)
    if not roles.inputs or not roles.targets:
        lone = len(table.columns) == 1
        notes = table.notes[-1:] if lone else role_notes(table, roles)[:3]
        cure = " ".join([*notes, *["Set the roles (--input, --target)."] * (not lone)])
        raise InputError(f"Training on {table.name} needs an input and a target. {cure}".strip())
