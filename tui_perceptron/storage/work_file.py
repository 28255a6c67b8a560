"""The app's work on one table, kept in the state folder between starts."""

import hashlib
import os
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import msgspec
import numpy as np

from ..experiments.diagnosis import Diagnosis
from ..experiments.history import Run, Setup, SpeedCurve
from ..learning.curve import Curve
from ..model.evaluation import Evaluation
from ..options.examples import find_example
from ..options.reading import Reading
from ..reader.source import source_path
from .model_file import ModelRecord, from_record, to_record
from .state_folder import read_state, state_folder, write_state

WORK_VERSION = 1
MOST_KEPT_BYTES = 8_000_000
MOST_FILES = 30


@dataclass(frozen=True)
class Work:
    reading: Reading
    names: tuple[str, ...]
    setup: Setup
    runs: tuple[Run, ...]
    chosen: int | None
    curves: tuple[SpeedCurve, ...]


class _RunRecord(msgspec.Struct):
    number: int
    model: ModelRecord
    curve: bytes
    setup: Setup | None
    command: str
    test: Evaluation | None
    diagnosis: Diagnosis | None
    notes: tuple[str, ...]
    saved: bool


class _WorkRecord(msgspec.Struct):
    version: int
    reading: Reading
    names: tuple[str, ...]
    setup: Setup
    runs: list[msgspec.Raw]
    chosen: int | None
    curves: tuple[SpeedCurve, ...]


class UnreadableWorkError(Exception):
    """The file is damaged or from a newer release. It has been put aside, not deleted."""


def keep_work(source: str, work: Work) -> None:
    # MessagePack, unlike JSON, holds the NaN and the infinities of a diverged run.
    packed: dict[int, bytes] = {}
    room = MOST_KEPT_BYTES
    for run in sorted(work.runs, key=lambda run: (run.number != work.chosen, -run.number)):
        curve = run.curve.points.astype("<f8").tobytes()
        data = msgspec.msgpack.encode(vars(run) | {"model": to_record(run.model), "curve": curve})
        room -= len(data)
        if room < 0 and packed:
            break
        packed[run.number] = data
    runs = [msgspec.Raw(packed[number]) for number in sorted(packed)]
    whole = msgspec.msgpack.encode(vars(work) | {"version": WORK_VERSION, "runs": runs})
    write_state(_file_name(source), hashlib.sha256(whole).digest() + whole)
    _prune()


def recall_work(source: str) -> Work | None:
    name = _file_name(source)
    if (data := read_state(name)) is None:
        return None
    try:
        checksum, whole = data[:32], data[32:]
        if hashlib.sha256(whole).digest() != checksum:
            raise ValueError
        record = msgspec.msgpack.decode(whole, type=_WorkRecord)
        if record.version != WORK_VERSION:
            raise ValueError
        runs = tuple(_run(msgspec.msgpack.decode(raw, type=_RunRecord)) for raw in record.runs)
    except (msgspec.MsgspecError, ValueError):
        with suppress(OSError):
            (state_folder() / name).replace(state_folder() / f"{name}.unreadable")
        raise UnreadableWorkError from None
    return Work(record.reading, record.names, record.setup, runs, record.chosen, record.curves)


def _run(record: _RunRecord) -> Run:
    curve = Curve(np.frombuffer(record.curve, dtype="<f8").reshape(-1, 3))
    parts: dict[str, Any] = {"model": from_record(record.model), "curve": curve}
    return Run(**msgspec.structs.asdict(record) | parts)


def _file_name(source: str) -> str:
    example = find_example(source)
    identity = example.name if example else os.path.realpath(source_path(source))
    return f"{hashlib.sha256(os.fsencode(identity)).hexdigest()[:24]}.work"


def _prune() -> None:
    with suppress(OSError):  # another copy of the app may be pruning too
        files = [path for path in state_folder().iterdir() if path.name != "theme"]
        for path in sorted(files, key=os.path.getmtime)[:-MOST_FILES]:
            path.unlink()
