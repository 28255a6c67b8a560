"""The sparse format of LIBSVM and SVMlight: a target, then pairs of number:value."""

import re
from array import array
from dataclasses import replace
from itertools import islice

import numpy as np

from ..base.errors import refusal
from ..base.findings import Finding
from ..table.schema import require_cell_limit
from ..table.values import RawColumn
from .job import ReadJob, ReadResult, Text

_ROW = re.compile(r"([^\s:]+)(?:\s+qid:\d+)?((?:\s+[0-9]{1,9}:[^\s:]+)*)")
_NUMBERS = re.compile(r"[-+\d.,eE]+\s[-+\d.eE:\sqid]+")
_CLOCK = re.compile(r"\d\d?:[0-5]\d")


def read_libsvm(text: Text, job: ReadJob) -> ReadResult | None:
    if not _looks_sparse([_strip_comment(line) for line in islice(text.open(), 50)], job):
        return None
    targets, lines, sizes, numbers, done = [], [], [], array("d"), 0
    for number, line in enumerate(text.open(), 1):
        done += len(line)
        if number % 100 == 0:
            job.progress(done / len(text.data))
        if not (content := _strip_comment(line)):
            continue
        try:
            if not (row := _ROW.fullmatch(content)):
                raise ValueError
            numbers.extend(map(float, row[2].replace(":", " ").split()))
        except ValueError:
            raise refusal("libsvm_row", file=job.name, line=number) from None
        targets.append(row[1])
        lines.append(number)
        sizes.append(row[2].count(":"))
    indices, values = np.asarray(numbers[::2], dtype=np.int64), np.asarray(numbers[1::2])
    # A file for a model need not mention the inputs that are 0 in all its rows.
    known = [int(name[1:]) for name in job.expected.inputs if re.fullmatch("x[0-9]{1,5}", name)]
    if known and indices.min() < min(1, *known):
        raise refusal("libsvm_from_zero", file=job.name)
    first = min([1, indices.min(), *known])
    width = int(max([indices.max(), *known]) + 1 - first)
    require_cell_limit(len(lines), width + 1, job.name)
    matrix = np.zeros((width, len(lines)))
    matrix[indices - first, np.repeat(np.arange(len(lines)), sizes)] = values
    columns = [RawColumn(f"x{index}", cells) for index, cells in enumerate(matrix, first)]
    multiple = any("," in target for target in targets)  # 1,2 is two classes, not a decimal
    target = RawColumn("y1", np.array(targets, dtype=object), is_category=multiple)
    table = job.table([*columns, target], np.array(lines))
    if known and indices.max() > max(known):
        table = replace(table, notes=(Finding("unused_inputs", last=max(known)),))
    return ReadResult(table, "LIBSVM")


def _strip_comment(line: str) -> str:
    return line.partition("#")[0].strip()


def _looks_sparse(lines: list[str], job: ReadJob) -> bool:
    """Tell sparse rows from a column of ratios or times, which may also follow a number."""
    rows = [_ROW.fullmatch(line) for line in lines if line]
    pairs = [row[2].split() for row in rows if row and row[2] and _NUMBERS.fullmatch(row[0])]
    if not (pairs and rows[0] and 2 * sum(map(bool, rows)) > len(rows)):
        return False
    begin_at_one = 2 * sum(row[0].startswith("1:") for row in pairs) > len(pairs)
    times = all(_CLOCK.fullmatch(pair) for row in pairs for pair in row)
    ratios = max(map(len, pairs)) == 1 and (job.expected.labels or "x1" not in job.expected.inputs)
    return begin_at_one or not (times or ratios)
