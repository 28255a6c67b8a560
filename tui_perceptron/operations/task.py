"""All that a run needs, with the defaults filled in."""

from dataclasses import dataclass

from ..base.stop import Stop
from ..learning.dataset import Dataset
from ..learning.preprocessing import prepare
from ..options.settings import Settings
from ..table.role_choice import choose_roles
from ..table.roles import Roles
from ..table.split import split_rows
from ..table.table import Table
from .request import Request


@dataclass(frozen=True, eq=False)
class Task:
    table: Table
    roles: Roles
    settings: Settings

    def dataset(self, stop: Stop) -> Dataset:
        split = split_rows(self.table, self.roles, self.settings)
        return prepare(self.table, self.roles, split, self.settings, stop)


def task_for(table: Table, request: Request) -> Task:
    settings = table.default_settings.with_changes(request.changes)
    roles = choose_roles(table, request.choice, settings.fills, bool(settings.window))
    return Task(table, roles, settings)
