"""Parquet, through the optional pyarrow."""

import io
from base64 import b64decode
from typing import Any

import numpy as np

from ..base.errors import InputError, refusal
from ..table.schema import require_cell_limit
from ..table.values import RawColumn, records_as_columns
from .job import ReadJob, ReadResult
from .source import require_byte_limit


def is_parquet(data: bytes) -> bool:
    return data.startswith(b"PAR1\x15") or (data.startswith(b"PAR1") and data.endswith(b"PAR1"))


def read_parquet(data: bytes, job: ReadJob) -> ReadResult:
    try:
        import pyarrow
        from pyarrow.parquet import ParquetFile
    except ImportError:
        raise refusal("needs_pyarrow", file=job.name) from None
    try:
        probe = ParquetFile(io.BytesIO(data))
        _require_within_limits(probe.metadata, job.name)
        # A text that many rows repeat is then held once.
        paths = [column.path for column in probe.schema]
        file = ParquetFile(io.BytesIO(data), read_dictionary=paths)
        fields, columns = probe.schema_arrow, []
        # pandas stores its index last, where it would be taken for the target.
        index = (fields.pandas_metadata or {}).get("index_columns", [])
        categories = _dictionaries(probe.metadata)
        names = sorted(dict.fromkeys(fields.names), key=lambda name: name not in index)
        for position, name in enumerate(names):
            job.progress(position / len(fields))
            part = file.read([name]).flatten()
            is_category = name in part.column_names and name in categories
            for title, cells in zip(part.column_names, part.columns, strict=True):
                if pyarrow.types.is_nested(cells.type):
                    records = [{title: cell or []} for cell in cells.to_pylist()]
                    columns += records_as_columns(records, job.name, job.stop)
                else:
                    columns.append(_values(title, cells, is_category))
    except InputError:
        raise
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
        raise refusal("damaged_parquet", file=job.name, why=str(error)) from None
    if not columns or not len(columns[0].values):
        raise refusal("no_rows", file=job.name)
    return ReadResult(job.table(columns), "Parquet")


def _dictionaries(metadata: Any) -> set[str]:
    """Name the columns that were categories in the Arrow table that the file was written from.

    Parquet's own schema gives those of numbers back as plain numbers.
    """
    import pyarrow

    if (stored := (metadata.metadata or {}).get(b"ARROW:schema")) is None:
        return set()
    schema = pyarrow.ipc.read_schema(pyarrow.py_buffer(b64decode(stored)))
    return {each.name for each in schema if pyarrow.types.is_dictionary(each.type)}


def _require_within_limits(metadata: Any, name: str) -> None:
    require_cell_limit(metadata.num_rows, metadata.num_columns, name)
    groups = map(metadata.row_group, range(metadata.num_row_groups))
    chunks = [group.column(position) for group in groups for position in range(group.num_columns)]
    require_cell_limit(sum(chunk.num_values for chunk in chunks), 1, name)  # lists hold many a row
    require_byte_limit(sum(chunk.total_uncompressed_size for chunk in chunks), name)


def _values(name: str, cells: Any, is_category: bool) -> RawColumn:
    from pyarrow import types

    kind = cells.type
    if types.is_integer(kind) or types.is_floating(kind):
        return RawColumn(name, cells.to_numpy(), is_category)
    if types.is_dictionary(kind):
        parts = [
            np.array([*chunk.dictionary.to_pylist(), None], dtype=object)[
                chunk.indices.cast("int64").fill_null(-1).to_numpy()
            ]
            for chunk in cells.chunks
        ]
        return RawColumn(name, np.concatenate([np.empty(0, object), *parts]), is_category)
    if types.is_boolean(kind) or types.is_temporal(kind):
        return RawColumn(name, cells.cast("string").to_numpy(), is_time=types.is_temporal(kind))
    return RawColumn(name, cells.to_pylist())
