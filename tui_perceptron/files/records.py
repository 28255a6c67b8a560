"""JSON: one record a line, a list of records, or the shapes that pandas writes."""

import json
import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from ..network.errors import InputError
from ..network.gathering import require_narrow
from ..network.values import Values, records_as_columns
from .job import Found, ReadJob
from .model_file import MODEL
from .text import Text

_OPENING = re.compile(r'\s*((\[\s*)?\{\s*["}]|\[\s*\[|\[[-\d"][^\[\]]*\]\s*\n)')
_REMARK = re.compile(r"(?m)^[ \t]*(?://|#|```).*")  # no string runs over a line, so it is in none
_SPACE = re.compile(r"\s*")


def read_json(text: Text, job: ReadJob) -> Found | None:
    head = _REMARK.sub("", text.open().read(100_000)) + "\n"
    called_so = re.search(r"(?i)\.(nd)?jsonl?\b", job.name) and head.lstrip()[:1] in ("[", "{")
    if not (called_so or _OPENING.match(head)):
        return None
    if MODEL.matches(head):
        raise InputError(f"{job.name} is a model; a table is needed here.")
    try:
        lines, documents = zip(*_documents(_REMARK.sub("", text.open().read()), job), strict=True)
        rows = documents if len(documents) > 1 else _rows(documents[0])
        columns = _columns(rows, job)
    except (InputError, UnicodeError):
        raise
    except (ValueError, RecursionError) as error:
        raise InputError(f"{job.name} is damaged JSON: {error}.") from None
    if not columns:
        raise InputError(f"{job.name} has no rows.")
    one_a_line = len(lines) == len(columns[0].cells) > 1
    return Found(job.table(columns, np.array(lines) if one_a_line else None), "JSON")


def _documents(text: str, job: ReadJob) -> Iterator[tuple[int, Any]]:
    def watched(record: dict[str, Any]) -> dict[str, Any]:
        job.stop.check()  # and other threads get their turn
        return record

    decoder, start, end, line = json.JSONDecoder(object_hook=watched), 0, 0, 1
    while (following := _SPACE.match(text, end).end()) < len(text):  # type: ignore[union-attr]
        line += text.count("\n", start, following)
        if line % 1_000 == 0:
            job.progress(following / len(text))
        start = following
        document, end = decoder.raw_decode(text, start)
        yield line, document


def _rows(document: Any) -> Any:
    """The rows in a file's only document."""
    if not isinstance(document, dict):
        return document
    parts = list(document.values())
    names, data = document.get("columns"), document.get("data")
    if isinstance(names, list) and isinstance(data, list):
        return [list(map(str, names)), *data]
    lists = [part for part in parts if isinstance(part, list)]
    if len(lists) == 1 and lists[0] and isinstance(lists[0][0], dict | list):
        return lists[0]
    if parts and len(lists) == len(parts):
        return [dict(zip(document, row, strict=True)) for row in zip(*parts, strict=True)]
    if parts and all(isinstance(part, dict) for part in parts):
        keys = dict.fromkeys(key for part in parts for key in part)
        if all(key.isdecimal() for key in keys):  # pandas' default: by column, then by row
            return [{name: part.get(key) for name, part in document.items()} for key in keys]
        if all(key.isdecimal() for key in document):
            return parts
    return [document]


def _columns(rows: Any, job: ReadJob) -> list[Values]:
    if all(isinstance(row, dict) for row in rows):
        columns = records_as_columns(rows, job.name, job.stop)
    else:
        columns = _by_position([row if isinstance(row, list) else [row] for row in rows], job)
    for column in columns:
        job.stop.check()
        if bool in set(map(type, column.cells)):  # labels, as they are in any other file
            column.cells[:] = (json.dumps(c) if type(c) is bool else c for c in column.cells)
    return columns


def _by_position(rows: list[list[Any]], job: ReadJob) -> list[Values]:
    width = len(rows[0])
    require_narrow(width, job.name)
    for number, row in enumerate(rows, 1):
        if len(row) != width or any(isinstance(cell, dict | list) for cell in row):
            raise InputError(f"Row {number} of {job.name} is not a plain list of {width} values.")
    header = job.reading.header
    if header is None:
        header = all(isinstance(cell, str) for cell in rows[0])
    names = [str(cell) or " " for cell in rows.pop(0)] if header else [""] * width
    return [Values(name, list(cells)) for name, *cells in zip(names, *rows, strict=True) if cells]
