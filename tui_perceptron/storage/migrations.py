"""Brings a record of any earlier format version up to today's, one version at a time."""

from collections.abc import Callable, Sequence
from typing import Annotated, Any

import msgspec

Record = dict[str, Any]
Migration = Callable[[Record], Record]


class _Runs(msgspec.Struct):
    runs: list[Record]


def _dropping_rows(holder: Record) -> Record:
    """Version 1 filled no gaps. What is damaged is passed on, to be refused by its reader."""
    settings = holder.get("settings")
    return (
        holder | {"settings": settings | {"missing": "drop"}} if type(settings) is dict else holder
    )


def _work_1_to_2(work: Record) -> Record:
    """Its runs keep their rows, while its form takes the new default."""
    runs = msgspec.convert(work, _Runs).runs
    return work | {
        "runs": [
            run | {"setup": _dropping_rows(run["setup"])} if type(run.get("setup")) is dict else run
            for run in runs
        ]
    }


# The first of each turns version 1 into version 2, and so on. A released one never changes.
MODEL_MIGRATIONS: list[Migration] = [_dropping_rows]
WORK_MIGRATIONS: list[Migration] = [_work_1_to_2]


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
