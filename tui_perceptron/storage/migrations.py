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


def _without_found(record: Any) -> Any:
    """Restate the settings Found and Tame, which version 3 lacks.

    A truth table's products become derived inputs. A searched model is made anew by Improve, as
    its inputs would flatter any score if they passed for the user's own.
    """
    if type(record) is not dict or type(settings := record.get("settings")) is not dict:
        return record
    found, derive = settings.get("found"), settings.get("derive", [])
    if found and settings.get("tame"):
        settings = settings | {"improve": True, "decay": None, "log_target": False}
    elif isinstance(found, list) and isinstance(derive, list):
        settings = settings | {"derive": derive + found}
    return record | {"settings": settings}


def _ran_in_version_2(record: Any) -> Any:
    """Restate a model or a run's setup. Outside a series, version 2 held out rows at random."""
    record = _without_found(_unset_default_limits(record, is_run=True))
    if type(record) is not dict or type(settings := record.get("settings")) is not dict:
        return record
    return record | {
        "settings": settings | {"split": "auto" if settings.get("window") else "random"}
    }


def _model_2_to_3(model: Record) -> Record:
    """Move into the model itself what Log target and Tame did to its answers."""
    settings = model["settings"] if type(model.get("settings")) is dict else {}
    logs, is_tame = settings.get("log_target", False), settings.get("tame", False)
    margin = (0.05 if logs and model.get("derived") else 1.0) if is_tame else None
    return dict(_ran_in_version_2(model), logs=logs, margin=margin, clips=is_tame)


def _work_2_to_3(work: Record) -> Record:
    parts = msgspec.convert(work, _WorkLists)
    return work | {
        "setup": _without_found(_unset_default_limits(work.get("setup"), is_run=False)),
        "runs": [run | {"setup": _ran_in_version_2(run.get("setup"))} for run in parts.runs],
        "curves": [
            curve | {"setup": _ran_in_version_2(curve.get("setup"))} for curve in parts.curves
        ],
    }


# The first of each turns version 1 into version 2, and so on. A released one never changes.
MODEL_MIGRATIONS: list[Migration] = [_keep_dropping, _model_2_to_3]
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
