"""Takes a file out of gzip, bz2, xz or zip, within the limit on its size."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import PurePosixPath
from typing import Any

from ..base.errors import InputError, refusal
from ..base.stop import Stop
from .source import require_small

ZIP = b"PK\x03\x04"
HELD_BYTES = 256 * 1024**2
MOST_LAYERS = 2  # as in a zip of table.csv.gz

_STREAMS: dict[str, tuple[bytes, Callable[[io.BytesIO], Any]]] = {
    "gzip": (rb"\x1f\x8b", gzip.open),
    "bz2": (rb"BZh[1-9](1AY&SY|\x17rE8P)", bz2.open),
    "xz": (rb"\xfd7zXZ\x00", lzma.open),
}
_WORKBOOK_PARTS = {"[Content_Types].xml", "xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_NO_TABLE = re.compile(
    r"(?i)(^|/)(\.[^/]*|__MACOSX/.*|(readme|licen[cs]e)(\.txt)?|index|makefile|requirements\.txt|)$"
    r"|\.(names|md|rst|tex|pdf|docx?|pptx?|odt|html?|png|jpe?g|gif|svg|log|ya?ml|toml|ini|cfg"
    r"|py|pyc|ipynb|r|rmd|m|jl|sh|bat|c|cpp|h|java|js|sql|pkl|exe)$"
)
_MAY_BE_PROSE = re.compile(r"(?i)\.(txt|out|json|xml)$")
_SURELY_TABLE = re.compile(r"(?i)\.([ct]sv|xls[xm]?|ods|arff|parquet|jsonl)(\.(gz|bz2|xz))?$")


@dataclass(frozen=True)
class Unpacked:
    data: bytes
    member: str | None
    """Its name in a zip, if it had to be chosen."""
    wanted: str | None
    """What is left of the choice, for a sheet inside it."""
    passed_over: list[str]
    """The other files that may be tables, if the choice was not the user's."""


def unpacked(data: bytes, name: str, wanted: str | None, stop: Stop) -> Unpacked:
    chosen, passed_over = None, list[str]()
    for _ in range(MOST_LAYERS):
        kind = next((kind for kind, (mark, _) in _STREAMS.items() if re.match(mark, data)), None)
        if kind:
            with _sound(name, kind):
                data = _inflated(partial(_open_stream, kind, data), name, stop)
        elif data.startswith(ZIP):
            with opened_zip(data, name) as archive:
                if _WORKBOOK_PARTS & set(archive.namelist()):
                    break
                member, wanted, by_choice = _member(archive.namelist(), name, wanted)
                if not by_choice:
                    passed_over = [it for it in _tables(archive.namelist()) if it != member]
                chosen = member if by_choice or passed_over else chosen
                require_small(archive.getinfo(member).file_size, name)
                data = _inflated(partial(archive.open, member), name, stop)
    if not data or data.isspace():
        raise refusal("empty_file", file=name)
    return Unpacked(data, chosen, wanted, passed_over)


@contextmanager
def opened_zip(data: bytes, name: str) -> Iterator[zipfile.ZipFile]:
    with _sound(name, "zip"), zipfile.ZipFile(io.BytesIO(data)) as archive:
        yield archive


def find_named(names: list[str], wanted: str) -> str | None:
    """A sheet or a packed file, by its name or its number from 1."""
    known = {str(number): name for number, name in enumerate(names, 1)}
    known |= {PurePosixPath(name).name.casefold(): name for name in reversed(names)}
    known |= {name.casefold(): name for name in names}
    return wanted if wanted in names else known.get(wanted.casefold())


@contextmanager
def _sound(name: str, kind: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    # zipfile refuses a password or an unknown method with a RuntimeError.
    except (
        *(EOFError, OSError, RuntimeError, ValueError),
        *(zlib.error, lzma.LZMAError, zipfile.BadZipFile),
    ) as error:
        raise refusal("damaged_archive", file=name, packing=kind, why=str(error)) from None


def _member(names: list[str], name: str, wanted: str | None) -> tuple[str, str | None, bool]:
    """The file to read, what is left of `wanted`, and whether that chose it."""
    tables = _tables(names)
    file, _, sheet = (wanted or "").rpartition("/")
    for ref, rest in ((wanted or "", None), (file, sheet)):
        lone_number = len(tables) == 1 and ref.isdecimal()  # that of a sheet in it
        if ref and not lone_number and (member := find_named([*tables, *names], ref)):
            return member, rest, True
    likeliest = tables
    if all(_SURELY_TABLE.search(each) or _MAY_BE_PROSE.search(each) for each in tables):
        likeliest = list(filter(_SURELY_TABLE.search, tables)) or tables
    if len(likeliest) != 1:
        raise refusal("several_tables", file=name, tables=tables, member=None)
    return likeliest[0], wanted, False


def _tables(names: list[str]) -> list[str]:
    return [each for each in names if not _NO_TABLE.search(each)] or names


def _open_stream(kind: str, data: bytes) -> Any:
    return _STREAMS[kind][1](io.BytesIO(data))


def _inflated(open_file: Callable[[], Any], name: str, stop: Stop) -> bytes:
    """A large one is measured first, so that one past the limit is never held in memory."""

    def blocks() -> Iterator[bytes]:
        with open_file() as file:
            while block := file.read(1 << 20):
                stop.check()
                yield block

    whole, size = io.BytesIO(), 0
    for block in blocks():
        size += len(block)
        require_small(size, name)
        if size <= HELD_BYTES:
            whole.write(block)
    if size > HELD_BYTES:
        whole = io.BytesIO()
        whole.writelines(blocks())
    return whole.getvalue()
