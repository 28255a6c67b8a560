"""Weka's ARFF, turned line for line into comma-separated rows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ..base.errors import refusal
from ..base.findings import Finding
from ..base.text import tidy
from ..table.cells import cell_at, is_word
from ..table.schema import require_cell_limit, require_column_limit
from ..table.table import DATES, Column, Table
from .delimited.layout import Layout
from .delimited.rows import read_rows
from .job import ReadJob, ReadResult, Text

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_TOKEN = re.compile(rf"{_QUOTED}|%.*|[{{}}]|[^\s,%{{}}]+")
_BETWEEN_COMMAS = re.compile(rf"{_QUOTED}|%.*|[{{}}]|[^\s,%{{}}][^,%{{}}]*")
_PLAIN_CELL = r"""(?:'[^'"\\,]++'|[^\s'"%{},]*+)"""
_PLAIN_ROW = re.compile(rf"{_PLAIN_CELL}(?:, *+{_PLAIN_CELL})*+")
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|[0-7]{3}|.)")
_NUMERIC = ("numeric", "real", "integer")


@dataclass(frozen=True)
class _Attribute:
    name: str
    kind: str
    labels: tuple[str, ...] = ()


def read_arff(text: Text, job: ReadJob) -> ReadResult | None:
    lines = ((number, line.strip()) for number, line in enumerate(text.open(), 1))
    statements = ((number, line) for number, line in lines if line and not line.startswith("%"))
    if not re.match(r"@relation\s", next(statements, (0, ""))[1], re.IGNORECASE):
        return None
    attributes = list(_attributes(statements, job.name))
    rows = _Rows(attributes, job)
    data = "".join(rows.as_csv(statements, len(text.data))).encode(errors="replace")
    if not attributes or not data:
        raise refusal("arff_without_rows", file=job.name)
    names = [attribute.name for attribute in attributes]
    layout = Layout(",", ".", names, len(names), 0, 1, only_rows=True, in_cells=True)
    declared = {
        index: frozenset(attribute.labels)
        for index, attribute in enumerate(attributes)
        if attribute.kind not in _NUMERIC
    }
    table = read_rows(Text(data, "utf-8"), layout, job, declared)
    notes = (Finding("arff_weights"),) * rows.weighted
    columns = tuple(
        _check_column(table, column, attribute, allows_text=bool(job.reading.text))
        for column, attribute in zip(table.columns, attributes, strict=True)
    )
    return ReadResult(replace(table, columns=columns, notes=table.notes + notes), "ARFF")


def _attributes(statements: Iterator[tuple[int, str]], name: str) -> Iterator[_Attribute]:
    for count, (number, line) in enumerate(statements):
        tokens = _tokens(line, _TOKEN)
        if [token.lower() for token in tokens] == ["@data"]:
            return
        if len(tokens) < 3 or tokens[0].lower() != "@attribute" or not _unquote(tokens[1]):
            raise refusal("arff_statement", file=name, line=number)
        require_column_limit(count + 1, name)
        kind = re.sub(r"[\[(].*", "", tokens[2].lower())
        if kind == "{":
            # Weka would cut an unquoted "New York" in two. Files that have such are meant whole.
            whole = _tokens(line[line.index("{", line.index(tokens[1]) + len(tokens[1])) :])
            labels = (token for token in [*tokens[3:], *whole] if token not in "{}")
            yield _Attribute(_unquote(tokens[1]), "nominal", tuple(map(_unquote, labels)))
        elif kind in (*_NUMERIC, "string", "date"):
            yield _Attribute(_unquote(tokens[1]), kind)
        else:
            raise refusal("arff_type", file=name, line=number, type=kind[:30])


class _Rows:
    def __init__(self, attributes: list[_Attribute], job: ReadJob) -> None:
        self.weighted = False
        self._job = job
        self._declares_a_question_mark = any("?" in each.labels for each in attributes)
        self._defaults = [_cell(repr(it.labels[0])) if it.labels else "0" for it in attributes]

    def as_csv(self, statements: Iterator[tuple[int, str]], size: int) -> Iterator[str]:
        """Yield the data as CSV, in which every line keeps its number."""
        width, written, done, sparse = len(self._defaults), 0, 0, 0
        for count, (number, line) in enumerate(statements):
            done += len(line)
            if count % 100 == 0:
                self._job.progress(done / size)
            if line.startswith("{"):
                sparse += 1
                require_cell_limit(sparse, width, self._job.name)
            plain = line.count(",") == width - 1 and _PLAIN_ROW.fullmatch(line)
            if plain and not (self._declares_a_question_mark and "?" in line):
                line = line.replace("'", '"')  # many times quicker than by its tokens
            else:
                line = ",".join(self._cells(number, line)) or '""'
            yield "\n" * (number - written - 1) + line + "\n"
            written = number

    def _cells(self, number: int, line: str) -> list[str]:
        for pattern in (_TOKEN, _BETWEEN_COMMAS):
            tokens = _tokens(line, pattern)
            if len(tokens) > 3 and tokens[-3::2] == ["{", "}"]:
                self.weighted = self.weighted or tokens[-2] not in ("1", "1.0")
                del tokens[-3:]
            if tokens[:1] == ["{"]:
                return self._sparse(number, tokens)
            if len(tokens) == len(self._defaults):
                return list(map(_cell, tokens))
        raise refusal("arff_row", file=self._job.name, line=number, needed=len(self._defaults))

    def _sparse(self, number: int, tokens: list[str]) -> list[str]:
        cells, indices, values = self._defaults.copy(), tokens[1:-1:2], tokens[2:-1:2]
        valid = all(re.fullmatch("[0-9]{1,6}", it) and int(it) < len(cells) for it in indices)
        if tokens[-1] != "}" or len(indices) != len(values) or not valid:
            raise refusal("arff_sparse_row", file=self._job.name, line=number, last=len(cells) - 1)
        for index, value in zip(indices, values, strict=True):
            cells[int(index)] = _cell(value)
        return cells


def _tokens(line: str, pattern: re.Pattern[str] = _BETWEEN_COMMAS) -> list[str]:
    return [token.rstrip() for token in pattern.findall(line) if not token.startswith("%")]


def _unquote(token: str) -> str:
    def unescape(escape: re.Match[str]) -> str:
        code = escape[1]
        if len(code) > 1:
            return chr(int(code[1:], 16) if code[0] == "u" else int(code, 8))
        return " " if code in "nrt" else code

    quoted = len(token) > 1 and token[0] == token[-1] and token[0] in "'\""
    return tidy(_ESCAPE.sub(unescape, token[1:-1])) if quoted else tidy(token)


def _cell(token: str) -> str:
    if token[0] not in "'\"" and '"' not in token:
        return "" if token == "?" else token
    return '"' + _unquote(token).replace('"', '""') + '"'


def _check_column(table: Table, column: Column, attribute: _Attribute, allows_text: bool) -> Column:
    """Return the column, with a fault if it holds what its attribute does not allow."""
    if attribute.kind == "date":
        return replace(column, unusable=DATES)
    labels = column.labels or ()
    if attribute.kind == "nominal":
        declared = set(attribute.labels)
        invalid = [label for label in labels if label not in declared]
    elif attribute.kind in _NUMERIC and not allows_text:
        invalid = [label for label in labels if is_word(label)]
    else:
        return column
    if not invalid:
        return column
    line = table.line(int(np.argmax(column.values == labels.index(invalid[0]))))
    at, nominal = cell_at(line, column.name), attribute.kind == "nominal"
    return replace(column, fault=Finding("arff_cell", at=at, cell=invalid[0][:30], nominal=nominal))
