"""FANN's training files: the counts of rows, inputs and outputs, then each row's numbers."""

import re
from array import array
from dataclasses import replace

import numpy as np

from ..base.errors import refusal
from ..base.findings import Finding
from ..table.schema import require_column_limit
from ..table.values import RawColumn
from .job import ReadJob, ReadResult, Text

_COUNTS = re.compile(r"\s*([1-9][0-9]{0,9})[ \t]+([1-9][0-9]{0,6})[ \t]+([1-9][0-9]{0,6})\s*")


def read_fann(text: Text, job: ReadJob) -> ReadResult | None:
    stream = text.open()
    if job.reading.header or not (counts := _COUNTS.fullmatch(stream.readline(100))):
        return None
    rows, inputs, outputs = map(int, counts.groups())
    width, numbers, lines = inputs + outputs, array("d"), []
    sizes: list[int] = []  # of the first two lines
    for number, line in enumerate(stream, 2):
        if not (cells := line.split()):
            continue
        if len(sizes) < 2:
            sizes.append(len(cells))
            if sizes not in ([inputs], [inputs, outputs], [width], [width, width]):
                return None
        if number % 100 == 0:
            job.progress(min(1.0, len(numbers) / (rows * width)))
        if len(numbers) % width == 0:
            lines.append(number)
        try:
            numbers.extend(map(float, cells))
        except ValueError:
            if set(sizes) == {3}:
                return None
            raise refusal("fann_row", file=job.name, line=number) from None
    if (len(numbers), len(lines)) != (rows * width, rows):
        if set(sizes) <= {3}:  # an ordinary table of three columns
            return None
        raise refusal(
            "fann_counts",
            file=job.name,
            rows=rows,
            inputs=inputs,
            outputs=outputs,
            found=len(numbers),
        )
    require_column_limit(width, job.name)
    columns = [RawColumn("", cells) for cells in np.reshape(numbers, (rows, width)).T.copy()]
    notes = (Finding("taken_for_fann"),) * (set(sizes) == {3})
    table = job.table(columns, np.array(lines))
    return ReadResult(replace(table, neurons=outputs, notes=notes), "FANN")
