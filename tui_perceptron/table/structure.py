"""Chooses how rows are held out, from the roles, the setting Split and the rows themselves."""

import numpy as np

from ..base.arrays import Floats, Indices
from ..base.errors import refusal
from ..options.settings import Settings
from .groups import group_codes
from .likeness import compare_neighbours, find_copies
from .roles import Roles, series_roles
from .splitters import (
    BlockSplitter,
    GroupSplitter,
    Splitter,
    StratifiedSplitter,
    TimeSeriesSplitter,
)
from .table import Table
from .time_order import direction_of, times_of


def choose_splitter(table: Table, roles: Roles, settings: Settings) -> Splitter:
    """Return the splitter that was asked for, or else the first that the table calls for.

    The order is time, groups, stretches of alike rows, copies, and last single rows at random.
    """
    kind, seed = settings.split, settings.seed
    if kind == "random":
        return StratifiedSplitter(seed)
    if settings.window:
        roles = series_roles(table, roles)
    times, groups = times_of(table, roles.times), _groups(table, roles)
    if times and not (roles.times or settings.window or kind == "time"):
        times = times if direction_of(times.values, groups) else None  # an index in no order
    if kind == "time" or (kind == "auto" and (times or settings.window)):
        values = times.values if times else _places(table, groups)
        return TimeSeriesSplitter(values, groups, bool(settings.window))
    if groups is not None and kind != "blocks":
        return GroupSplitter(groups, seed)
    inputs = [table.columns[at] for at in roles.inputs]
    classes = [table.columns[at] for at in sorted(roles.classes)]
    numbers = [table.columns[at] for at in roles.targets if at not in roles.classes]
    if not inputs and kind == "auto":
        return StratifiedSplitter(seed)
    copies = table.cached(("copies", roles), lambda: find_copies(inputs or numbers, classes))
    neighbours = table.cached(
        ("neighbours", roles), lambda: compare_neighbours(inputs, numbers, classes, copies)
    )
    if kind == "blocks" or (kind == "auto" and neighbours.are_alike):
        return BlockSplitter(neighbours.layers, neighbours.jumps, copies, seed)
    if copies is not None:
        return GroupSplitter(copies, seed)
    if kind == "group":
        raise refusal("no_group")
    return StratifiedSplitter(seed)


def _groups(table: Table, roles: Roles) -> Indices | None:
    return group_codes([table.columns[at] for at in roles.groups]) if roles.groups else None


def _places(table: Table, groups: Indices | None) -> Floats:
    """Stand in for time with each row's place in the file, or in its group as a share of that."""
    if groups is None:
        return np.arange(float(len(table)))
    order, sizes = np.argsort(groups, kind="stable"), np.bincount(groups)
    places = np.empty(len(table))
    places[order] = np.arange(1, len(table) + 1) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    return places / sizes[groups]
