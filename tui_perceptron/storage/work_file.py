"""The app's work on one table, kept in the state folder between starts."""

import hashlib
from contextlib import suppress

import msgspec

from ..base.errors import InputError
from ..base.findings import Wording
from ..experiments.history import Work
from .migrations import NewerFormatError, Record
from .state_folder import (
    UnreadableStateError,
    oldest_first,
    quarantine,
    read_state,
    remove_state,
    state_folder,
    state_name,
    write_state,
)
from .work_record import RunRecord, record_of_run, record_of_work, work_from

MAX_FILE_BYTES = 8_000_000
MAX_FILES = 30


def store_work(source: str, work: Work, words: Wording) -> None:
    # MessagePack, unlike JSON, holds the NaN and the infinities of a diverged run.
    kept: list[RunRecord] = []
    budget = MAX_FILE_BYTES
    for run in sorted(work.runs, key=lambda run: (run.number != work.chosen, -run.number)):
        record = record_of_run(run, words)
        budget -= len(msgspec.msgpack.encode(record))
        if budget < 0 and kept:
            break
        kept.append(record)
    payload = msgspec.msgpack.encode(record_of_work(work, sorted(kept, key=lambda run: run.number)))
    write_state(_file_name(source), hashlib.sha256(payload).digest() + payload)
    # Edits are never pruned, as they exist nowhere else.
    remove_state(oldest_first(state_folder().glob("*.work*"))[:-MAX_FILES])


def load_work(source: str) -> Work | None:
    name = _file_name(source)
    if (data := read_state(name)) is None:
        return None
    checksum, payload = data[:32], data[32:]
    if hashlib.sha256(payload).digest() == checksum:
        with suppress(msgspec.MsgspecError, InputError, NewerFormatError):
            return work_from(msgspec.msgpack.decode(payload, type=Record))
    quarantine(name)
    raise UnreadableStateError


def _file_name(source: str) -> str:
    return state_name(source, ".work")
