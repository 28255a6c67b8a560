"""Opens a table as the user saved it, whatever its format."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from ..base.errors import refusal
from ..base.findings import Finding
from ..base.stop import Stop, ignore
from ..options.examples import find_example
from ..options.reading import Reading
from ..table.sentinels import mask_sentinels
from ..table.table import Expectation, Table
from .archives import unpack
from .arff import read_arff
from .delimited.rows import read_text
from .fann import read_fann
from .job import ReadJob, ReadResult, Text
from .json_records import read_json
from .libsvm import read_libsvm
from .parquet import is_parquet, read_parquet
from .source import read_bytes, rereadable_path, source_name
from .workbook import is_workbook, read_workbook

SNIFF_BYTES = 100_000

_NON_ASCII_WORD = re.compile(rb"[^\0-\x7f\x80\xa0\xa3\xa5\xb0]|[\xa3\xa5][a-z]{2}")
_CONTROL = re.compile(r"[\x01-\x08\x0e-\x19\x1c-\x1e]")
_SNIFFING_READERS = (read_json, read_libsvm, read_fann)


@dataclass(frozen=True, eq=False)
class OpenedTable:
    source: str
    table: Table
    requested: Reading
    detected: Reading
    format: str


def open_table(
    source: str,
    reading: Reading,
    stop: Stop,
    on_progress: Callable[[float], None] = ignore,
    expected: Expectation | None = None,
) -> OpenedTable:
    """Read a path, an example or "-". A model says what is `expected` of it."""
    name, file_bytes = source_name(source), read_bytes(source, stop)
    payload = unpack(file_bytes, name, reading.sheet, stop)
    data, member, others = payload.data, payload.member, payload.other_tables
    path = rereadable_path(source) if data is file_bytes else None
    del file_bytes
    expected = expected or Expectation()
    job = ReadJob(name, replace(reading, sheet=payload.sheet), expected, stop, on_progress, member)
    if is_workbook(data):
        result = read_workbook(data, job)
    elif is_parquet(data):
        result = read_parquet(data, job)
    else:
        text = Text(data, reading.encoding or detect_encoding(data), path)
        del data, payload
        result = _read_decoded(text, job)
    table = mask_sentinels(result.table, reading.na, expected)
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
    sheet = "/".join(filter(None, [member, result.reading.sheet])) or None
    sentinels = sorted({value for column in table.columns for value in column.found_sentinels})
    na = reading.na or tuple(map(str, sentinels))
    detected = replace(result.reading, text=reading.text, sheet=sheet, na=na)
    return OpenedTable(source, table, reading, detected, result.format)


def _read_decoded(text: Text, job: ReadJob) -> ReadResult:
    is_delimited = job.reading.separator or job.reading.skip
    try:
        _require_text(text, job.name)
        readers = (read_arff, *(() if is_delimited else _SNIFFING_READERS))
        result = next(filter(None, (read(text, job) for read in readers)), None)
        result = result or read_text(text, job)
    except UnicodeError:
        raise refusal("wrong_encoding", file=job.name, encoding=text.encoding) from None
    encoding = text.encoding.replace("_", "-")
    return replace(result, reading=replace(result.reading, encoding=encoding))


def detect_encoding(data: bytes) -> str:
    import chardetng_py
    import webencodings

    # The detector takes a second for 20 MB, so it sees the part where ASCII ends.
    starts = range(0, len(data), SNIFF_BYTES // 2)
    start = next((at for at in starts if not data[at : at + starts.step].isascii()), 0)
    detector = chardetng_py.EncodingDetector()
    end = start + SNIFF_BYTES
    detector.feed(sample := data[start:end], last=end >= len(data))
    # A browser tells it the site's country. Here a £ with no words beside it has to.
    country = None if _NON_ASCII_WORD.search(sample) else b"uk"
    label = detector.guess(tld=country, allow_utf8=True).replace("cp874", "windows-874")
    return str(webencodings.decode(data[:4], label)[1].codec_info.name)


def _require_text(text: Text, name: str) -> None:
    try:
        head = text.data[:2_000].decode(text.encoding, errors="replace")
    except LookupError:
        raise UnicodeError(text.encoding) from None
    if len(_CONTROL.findall(head)) > 2 + len(head) / 100 or text.data[257:262] == b"ustar":
        raise refusal("unknown_format", file=name)
