"""Migrates a record of any earlier format version to the current one, a version at a time."""

from collections.abc import Callable, Sequence
from typing import Annotated, Any

import msgspec

Record = dict[str, Any]
Migration = Callable[[Record], Record]


class _WorkLists(msgspec.Struct):
    runs: list[Record]
    curves: list[Record]


def _keep_dropping(record: Any) -> Any:
    """Keep version 1's dropping of rows with gaps. Damage is left for the reader to refuse."""
    if type(record) is not dict or type(settings := record.get("settings")) is not dict:
        return record
    return record | {"settings": settings | {"missing": "drop"}}


def _work_1_to_2(work: Record) -> Record:
    """Let the runs go on dropping rows with gaps, while the form takes the new default."""
    runs = [
        run | {"setup": _keep_dropping(run["setup"])} if "setup" in run else run
        for run in msgspec.convert(work, _WorkLists).runs
    ]
    return work | {"runs": runs}


def _unset_default_limits(record: Any, is_run: bool) -> Any:
    """Unset Limits of -1 1, as version 2 wrote them, unless that would now change a run."""
    if type(record) is not dict or type(settings := record.get("settings")) is not dict:
        return record
    is_bounded = settings.get("activation") in ("step", "linear-threshold")
    if settings.get("limits") != [-1, 1] or (
        is_run and is_bounded and settings.get("scale") == "none"
    ):
        return record
    return record | {"settings": settings | {"limits": None}}


def _ran_in_version_2(record: Any) -> Any:
    """Restate a model or a run's setup. Outside a series, version 2 held out rows at random."""
    record = _unset_default_limits(record, is_run=True)
    if type(record) is not dict or type(settings := record.get("settings")) is not dict:
        return record
    return record | {
        "settings": settings | {"split": "auto" if settings.get("window") else "random"}
    }


def _run_2_to_3(run: Record) -> Record:
    """Credit Decay, Log target and Tame to Improve if it found inputs, as version 2 assumed."""
    setup = _ran_in_version_2(run.get("setup"))
    settings = setup.get("settings") if type(setup) is dict else None
    is_improved = type(settings) is dict and (
        settings.get("found") or (settings.get("tame") and settings.get("log_target"))
    )
    chosen = ["decay", "log_target", "tame"] if is_improved else []
    return run | {"setup": setup, "chosen_by_improve": chosen}


def _work_2_to_3(work: Record) -> Record:
    parts = msgspec.convert(work, _WorkLists)
    return work | {
        "setup": _unset_default_limits(work.get("setup"), is_run=False),
        "runs": list(map(_run_2_to_3, parts.runs)),
        "curves": [
            curve | {"setup": _ran_in_version_2(curve.get("setup"))} for curve in parts.curves
        ],
    }


# The first of each turns version 1 into version 2, and so on. A released one never changes.
MODEL_MIGRATIONS: list[Migration] = [_keep_dropping, _ran_in_version_2]
WORK_MIGRATIONS: list[Migration] = [_work_1_to_2, _work_2_to_3]


class NewerFormatError(Exception):
    def __init__(self, version: int) -> None:
        self.version = version


class _Versioned(msgspec.Struct):
    version: Annotated[int, msgspec.Meta(ge=1)]


def latest_version(migrations: Sequence[Migration]) -> int:
    return 1 + len(migrations)


def migrate(record: Record, migrations: Sequence[Migration]) -> Record:
    version = msgspec.convert(record, _Versioned).version
    if version > latest_version(migrations):
        raise NewerFormatError(version)
    for migration in migrations[version - 1 :]:
        record = migration(record)
    return record
