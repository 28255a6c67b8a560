"""JSON: one record a line, a list of records, or the shapes that pandas writes."""

import json
import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from ..base.errors import refusal
from ..base.findings import Finding
from ..base.stamp import looks_like_model
from ..base.text import fold
from ..table.cells import is_word
from ..table.schema import require_column_limit
from ..table.values import RawColumn, records_as_columns
from .archives import find_named
from .job import ReadJob, ReadResult, Text

_OPENING = re.compile(r'\s*((\[\s*)?\{\s*["}]|\[\s*\[|\[[-\d"][^\[\]]*\]\s*\n)')
_COMMENT = re.compile(r"(?m)^[ \t]*(?://|#|```).*")  # no string runs over a line, so it is in none
_SPACE = re.compile(r"\s*")


class _Names(list[str]):
    """A row that is known to be the header."""


def read_json(text: Text, job: ReadJob) -> ReadResult | None:
    head = _COMMENT.sub("", text.open().read(100_000)) + "\n"
    name_says_so = re.search(r"(?i)\.(nd)?jsonl?\b", job.name) and head.lstrip()[:1] in ("[", "{")
    if not (name_says_so or _OPENING.match(head)):
        return None
    if looks_like_model(head):
        raise refusal("model_for_table", file=job.name)
    try:
        lines, documents = zip(*_documents(_COMMENT.sub("", text.open().read()), job), strict=True)
        rows = documents if len(documents) > 1 else _rows(documents[0], job)
        columns = _columns(rows, job)
    except RecursionError as error:
        raise refusal("damaged_json", file=job.name, why=str(error)) from None
    if not columns:
        raise refusal("no_rows", file=job.name)
    one_per_line = len(lines) == len(columns[0].values) > 1
    return ReadResult(job.table(columns, np.array(lines) if one_per_line else None), "JSON")


def _documents(text: str, job: ReadJob) -> Iterator[tuple[int, Any]]:
    def check_stop(record: dict[str, Any]) -> dict[str, Any]:
        job.stop.check()  # and other threads get their turn
        return record

    decoder, start, end, line = json.JSONDecoder(object_hook=check_stop), 0, 0, 1
    while (following := _SPACE.match(text, end).end()) < len(text):  # type: ignore[union-attr]
        line += text.count("\n", start, following)
        if line % 1_000 == 0:
            job.progress(following / len(text))
        start = following
        try:
            document, end = decoder.raw_decode(text, start)
        except ValueError as error:
            raise refusal("damaged_json", file=job.name, why=str(error)) from None
        yield line, document


def _rows(document: Any, job: ReadJob) -> Any:
    """Return the rows in a file's only document."""
    if not isinstance(document, dict):
        return document
    if tables := dict(_tables_in(document, "")):
        return _rows_of_table(document, tables, job)
    nested = {name.partition(".")[0] for name in job.expected.inputs if "." in name}
    if not document or nested & set(map(fold, document)):  # one record, as the model knows them
        return [document]
    if all(isinstance(part, dict) for part in document.values()):
        return _rows_by_keys(document)
    lists = {key: part for key, part in document.items() if isinstance(part, list) and part}
    return _zip_lists(lists, job) if lists else [document]


def _tables_in(document: dict[str, Any], prefix: str) -> Iterator[tuple[str, list[Any]]]:
    for key, part in document.items():
        if isinstance(part, list) and part and isinstance(part[0], dict | list):
            yield prefix + key, part
        elif isinstance(part, dict) and (prefix or key != "schema"):  # pandas' list of fields
            yield from _tables_in(part, f"{prefix}{key}.")


def _rows_of_table(document: dict[str, Any], tables: dict[str, list[Any]], job: ReadJob) -> Any:
    key = find_named([*tables], job.reading.sheet or ("1" if len(tables) == 1 else ""))
    if key is None:
        raise refusal("several_tables", file=job.name, tables=[*tables], member=job.member)
    rows = tables[key]
    if isinstance(rows[0], dict):
        return rows
    if isinstance(names := document.get("columns"), list):
        return [_Names(map(str, names)), *rows]
    # As {"data": [[...], ...], "target": [...]}
    beside = {
        name: part
        for name, part in document.items()
        if isinstance(part, list) and len(part) == len(rows) and name not in tables
    }
    return _zip_lists({key: rows, **beside}, job) if beside else rows


def _rows_by_keys(document: dict[str, dict[str, Any]]) -> list[dict[str, Any]]:
    """Read a dict of dicts, by column or by row: the rows' keys are numbered, or else more."""
    inner = dict.fromkeys(key for part in document.values() for key in part)
    across, down = ((all(map(str.isdecimal, keys)), len(keys)) for keys in (document, inner))
    if across > down:
        return list(document.values())
    return [{name: part.get(key) for name, part in document.items()} for key in inner]


def _zip_lists(lists: dict[str, list[Any]], job: ReadJob) -> list[dict[str, Any]]:
    if len(set(map(len, lists.values()))) > 1:
        sizes = [Finding("list_size", key=key, size=len(part)) for key, part in lists.items()]
        raise refusal("json_lists", file=job.name, sizes=sizes)
    return [dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=True)]


def _columns(rows: Any, job: ReadJob) -> list[RawColumn]:
    if not rows or isinstance(rows[0], dict):
        for number, row in enumerate(rows, 1):
            if not isinstance(row, dict):
                raise refusal("json_record", file=job.name, row=number)
        columns = records_as_columns(rows, job.name, job.stop)
    else:
        columns = _by_position([row if isinstance(row, list) else [row] for row in rows], job)
    for column in columns:
        job.stop.check()
        if bool in set(map(type, column.values)):  # labels, as they are in any other file
            column.values[:] = (json.dumps(c) if type(c) is bool else c for c in column.values)
    return columns


def _by_position(rows: list[list[Any]], job: ReadJob) -> list[RawColumn]:
    width = len(rows[0])
    require_column_limit(width, job.name)
    for number, row in enumerate(rows, 1):
        if len(row) != width or any(isinstance(cell, dict | list) for cell in row):
            raise refusal("json_row", file=job.name, row=number, needed=width)
    header = isinstance(rows[0], _Names) or job.reading.header
    if header is None:
        header = all(isinstance(cell, str) and is_word(cell) for cell in rows[0])
    names = [str(cell) or " " for cell in rows.pop(0)] if header else [""] * width
    return [RawColumn(name, cells) for name, *cells in zip(names, *rows, strict=True) if cells]
