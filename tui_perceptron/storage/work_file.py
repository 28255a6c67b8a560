"""The app's work on one table, kept in the state folder between starts."""

import hashlib
import os
from contextlib import suppress

import msgspec

from ..base.errors import InputError
from ..base.findings import Wording
from ..experiments.history import Work
from ..options.examples import find_example
from ..reader.source import source_path
from .migrations import NewerFormatError, Record
from .state_folder import read_state, state_folder, write_state
from .work_record import RunRecord, record_of_run, record_of_work, work_from

MOST_KEPT_BYTES = 8_000_000
MOST_FILES = 30


class UnreadableWorkError(Exception):
    """The file is damaged or from a newer release. It has been put aside, not deleted."""


def keep_work(source: str, work: Work, words: Wording) -> None:
    # MessagePack, unlike JSON, holds the NaN and the infinities of a diverged run.
    kept: list[RunRecord] = []
    room = MOST_KEPT_BYTES
    for run in sorted(work.runs, key=lambda run: (run.number != work.chosen, -run.number)):
        record = record_of_run(run, words)
        room -= len(msgspec.msgpack.encode(record))
        if room < 0 and kept:
            break
        kept.append(record)
    whole = msgspec.msgpack.encode(record_of_work(work, sorted(kept, key=lambda run: run.number)))
    write_state(_file_name(source), hashlib.sha256(whole).digest() + whole)
    _prune()


def recall_work(source: str) -> Work | None:
    name = _file_name(source)
    if (data := read_state(name)) is None:
        return None
    checksum, whole = data[:32], data[32:]
    if hashlib.sha256(whole).digest() == checksum:
        with suppress(msgspec.MsgspecError, InputError, NewerFormatError):
            return work_from(msgspec.msgpack.decode(whole, type=Record))
    with suppress(OSError):
        (state_folder() / name).replace(state_folder() / f"{name}.unreadable")
    raise UnreadableWorkError


def _file_name(source: str) -> str:
    example = find_example(source)
    identity = example.name if example else os.path.realpath(source_path(source))
    return f"{hashlib.sha256(os.fsencode(identity)).hexdigest()[:24]}.work"


def _prune() -> None:
    with suppress(OSError):  # another copy of the app may be pruning too
        files = [path for path in state_folder().iterdir() if path.name != "theme"]
        for path in sorted(files, key=os.path.getmtime)[:-MOST_FILES]:
            path.unlink()
