"""The notes on what each column was taken for."""

from collections.abc import Iterator

import numpy as np

from ..base.findings import Finding
from .classes import has_few_whole_values, likelier_target
from .labels import spelling_notes
from .roles import Roles, column_names
from .sentinels import sentinel_notes
from .table import Column, Table
from .unusable import find_ignored


def role_notes(table: Table, roles: Roles) -> list[Finding]:
    names = column_names(table, roles)
    used = {names[index]: table.columns[index] for index in sorted(roles.inputs + roles.targets)}
    notes = sentinel_notes(used)
    if roles.by_default and len(roles.targets) == 1:
        (target,) = roles.targets
        inputs = [at for at in roles.with_role("input") if not table.columns[at].as_dates]
        if (likelier := likelier_target(table, target, inputs)) is not None:
            note = Finding("likelier_target", target=names[target], column=names[likelier])
            notes.insert(0, note)
    notes += [
        Finding("ignored_column", column=table.columns[index].name, why=why)
        for index, why in sorted(find_ignored(table, fills=False).items())
        if roles.of_column[index] == "ignored"
    ]
    if ids := [names[index] for index in roles.groups if index not in roles.also_inputs]:
        notes.append(Finding("taken_for_group", columns=ids))
    if codes := [name for name, it in used.items() if it.is_category and not it.is_text]:
        notes.append(Finding("taken_for_codes", columns=codes))
    notes += [
        Finding("whole_numbers", column=names[index], as_classes=index in roles.classes)
        for index in roles.targets
        if has_few_whole_values(table.columns[index])
    ]
    for name, column, role in zip(names, table.columns, roles.of_column, strict=True):
        notes += spelling_notes(name, column) if role != "ignored" else []
        notes += _date_notes(table, name, column) if role in ("input", "time") else []
    return notes


def _date_notes(table: Table, name: str, column: Column) -> Iterator[Finding]:
    if not (dates := column.as_dates):
        return
    if len(dates.days_by_layout) > 1:
        yield Finding("date_order", column=name, day_first=dates.layout.startswith("%d"))
    if dates.gaps:
        rows = np.flatnonzero(
            np.isnan(column.without_stray_dates.values) & ~np.isnan(column.values)
        )
        cell, line = column.text_of(column.values[rows[0]]), table.line(rows[0])
        yield Finding("unread_dates", column=name, cells=len(rows), cell=cell[:30], line=line)
