"""Brings a record of any earlier format version up to today's, one version at a time."""

from collections.abc import Callable, Sequence
from typing import Annotated, Any

import msgspec

Record = dict[str, Any]
Migration = Callable[[Record], Record]

# The first of each turns version 1 into version 2, and so on. A released one never changes.
MODEL_MIGRATIONS: list[Migration] = []
WORK_MIGRATIONS: list[Migration] = []


class NewerFormatError(Exception):
    def __init__(self, version: int) -> None:
        self.version = version


class _Versioned(msgspec.Struct):
    version: Annotated[int, msgspec.Meta(ge=1)]


def latest_version(migrations: Sequence[Migration]) -> int:
    return 1 + len(migrations)


def migrated(record: Record, migrations: Sequence[Migration]) -> Record:
    version = msgspec.convert(record, _Versioned).version
    if version > latest_version(migrations):
        raise NewerFormatError(version)
    for migrate in migrations[version - 1 :]:
        record = migrate(record)
    return record
