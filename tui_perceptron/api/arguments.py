"""From a program's data and keywords to a task."""

import os
from collections.abc import Mapping
from dataclasses import replace
from difflib import get_close_matches
from typing import Any

from ..base.errors import InputError
from ..base.stop import Stop
from ..operations.request import Request, request_of
from ..operations.task import Task, task_for
from ..options.column_choice import COLUMN_CHOICE
from ..options.option import Option
from ..options.reading import READING, Reading
from ..options.settings import SETTINGS
from ..reader.formats import open_table
from ..reader.frames import FrameReader, require_rising_index
from ..table.table import Table

_TRAINING_KEYWORDS = READING | COLUMN_CHOICE | SETTINGS


def task_from(data: Any, targets: Any, keywords: dict[str, Any], stop: Stop) -> Task:
    request = request_from(keywords, _TRAINING_KEYWORDS)
    reading = request.reading
    if request.changes.get("window"):
        require_rising_index(data)
    if isinstance(data, str | os.PathLike):
        data, reading = open_table(path_text(data), reading, stop).table, Reading()
    usable = () if isinstance(data, Table) else ("text", "decimal", "na")
    for name, value in vars(reading).items():
        if value not in (None, ()) and name not in usable:
            raise InputError(f"{name} applies as a file is read: give it to read_table.")
    table, given_targets = FrameReader(reading.text, reading.decimal, reading.na).table(
        data, targets
    )
    if given_targets:
        if request.choice.target:
            raise InputError("Give the targets themselves, or name them with target=, not both.")
        choice = replace(request.choice, target=tuple(table.names[-given_targets:]))
        request = replace(request, choice=choice)
    return task_for(table, request)


def request_from(keywords: dict[str, Any], known: Mapping[str, Option]) -> Request:
    given = dict(keywords)
    for name, option in known.items():
        if option.is_switch and given.pop(f"no_{name}", False):
            given[name] = False
    for name in given.keys() - known.keys():
        hint = "".join(f" Is it {near}?" for near in get_close_matches(name, known, 1))
        raise InputError(f"There is no keyword {name}.{hint}")
    return request_of(given)


def path_text(path: Any) -> str:
    if not isinstance(path, str | os.PathLike) or "\0" in (text := os.fsdecode(path)):
        raise InputError(f"A path is needed, not {type(path).__name__} {path!r:.40}.")
    return text
