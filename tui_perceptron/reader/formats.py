"""Opens a table as the user saved it, whatever its format."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from ..base.errors import refusal
from ..base.findings import Finding
from ..base.stop import Stop, ignore
from ..options.examples import find_example
from ..options.reading import Reading
from ..table.expectation import Expectation
from ..table.sentinels import with_sentinels_as_gaps
from ..table.table import Table
from .archives import unpacked
from .arff import read_arff
from .decoding import Text, encoding_of, require_text
from .delimited.rows import read_text
from .fann import read_fann
from .job import Found, ReadJob
from .json_records import read_json
from .libsvm import read_libsvm
from .parquet import is_parquet, read_parquet
from .source import path_holding, read_bytes, source_name
from .workbook import is_workbook, read_workbook

_TOLD_BY_THEIR_LOOK = (read_json, read_libsvm, read_fann)


@dataclass(frozen=True, eq=False)
class Opened:
    source: str
    table: Table
    asked: Reading
    decided: Reading
    format: str


def open_table(
    source: str,
    reading: Reading,
    stop: Stop,
    on_progress: Callable[[float], None] = ignore,
    expected: Expectation | None = None,
) -> Opened:
    """Read a path, an example or "-". A model says what is `expected` of it."""
    name, packed = source_name(source), read_bytes(source, stop)
    inside = unpacked(packed, name, reading.sheet, stop)
    data, member, others = inside.data, inside.member, inside.passed_over
    path = path_holding(source) if data is packed else None
    del packed
    expected = expected or Expectation()
    job = ReadJob(name, replace(reading, sheet=inside.wanted), expected, stop, on_progress, member)
    if is_workbook(data):
        found = read_workbook(data, job)
    elif is_parquet(data):
        found = read_parquet(data, job)
    else:
        text = Text(data, reading.encoding or encoding_of(data), path)
        del data, inside
        found = _read_decoded(text, job)
    table = with_sentinels_as_gaps(found.table, reading.na, expected)
    if others:
        note = Finding("member_chosen", member=member, others=others)
        table = replace(table, notes=(note, *table.notes))
    if example := find_example(source):
        table = replace(
            table,
            notes=(),
            neurons=example.neurons,
            training_rows=example.training_rows,
            window=example.window,
        )
    sheet = "/".join(filter(None, [member, found.decided.sheet])) or None
    sentinels = sorted({value for column in table.columns for value in column.found_sentinels})
    decided = replace(
        found.decided, text=reading.text, sheet=sheet, na=reading.na or tuple(map(str, sentinels))
    )
    return Opened(source, table, reading, decided, found.format)


def _read_decoded(text: Text, job: ReadJob) -> Found:
    by_hand = job.reading.separator or job.reading.skip
    try:
        require_text(text, job.name)
        readers = (read_arff, *(() if by_hand else _TOLD_BY_THEIR_LOOK))
        found = next(filter(None, (read(text, job) for read in readers)), None)
        found = found or read_text(text, job)
    except UnicodeError:
        raise refusal("wrong_encoding", file=job.name, encoding=text.encoding) from None
    encoding = text.encoding.replace("_", "-")
    return replace(found, decided=replace(found.decided, encoding=encoding))
