"""What a model remembers of its table's groups and time, to find them again in another."""

from collections.abc import Mapping
from dataclasses import dataclass

from ..base.arrays import Indices
from ..table.cadence import Cadence
from ..table.dates import CLOCK
from ..table.groups import group_codes
from ..table.roles import Roles, column_names, series_roles, series_timeline
from ..table.series import Timeline, timeline_of
from ..table.splitters import TimeSeriesSplitter
from ..table.table import Table
from ..table.time_order import times_of


@dataclass(frozen=True)
class Ordering:
    """Models of format 1 and 2 know none of this, and take a series from the top down."""

    groups: tuple[str, ...] = ()
    times: tuple[str, ...] = ()
    """These two name columns."""
    date_layout: str = ""
    cadence: Cadence | None = None
    """It is set for a series that was ordered by its times."""

    def timeline(self, table: Table, indices: Mapping[str, int]) -> Timeline:
        """Order a series by those of the columns that the table has, at these `indices`."""
        times, groups = _found(self.times, indices), _found(self.groups, indices)
        return timeline_of(table, times, groups, self.date_layout, self.cadence, bool(self.cadence))

    def clusters(self, table: Table, indices: Mapping[str, int], rows: Indices) -> Indices | None:
        """Number the stretches of time or the groups of these rows, if the table shows them."""
        if columns := _found(self.times, indices):
            times = times_of(table, columns, self.date_layout)
            return TimeSeriesSplitter(times.values).clusters(rows) if times else None
        columns = _found(self.groups, indices)
        return group_codes([table.columns[at] for at in columns], rows) if columns else None


def ordering_of(table: Table, roles: Roles, is_series: bool) -> Ordering:
    names, cadence = column_names(table, roles), None
    if is_series:
        roles, cadence = series_roles(table, roles), series_timeline(table, roles).cadence
    dated = (table.columns[at].as_dates for at in roles.times)
    layouts = [dates.layout for dates in dated if dates and dates.layout != CLOCK]
    groups, times = (tuple(names[at] for at in each) for each in (roles.groups, roles.times))
    return Ordering(groups, times, layouts[0] if layouts else "", cadence)


def _found(names: tuple[str, ...], indices: Mapping[str, int]) -> list[int]:
    return [indices[name] for name in names] if indices.keys() >= {*names} else []
