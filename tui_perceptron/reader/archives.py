"""Takes a file out of gzip, bz2, xz or zip, within the limit on its size."""

import bz2
import gzip
import io
import lzma
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import PurePosixPath
from typing import Any
from zipfile import BadZipFile, ZipFile

from ..base.errors import InputError, refusal
from ..base.stop import Stop
from .source import require_byte_limit

ZIP = b"PK\x03\x04"
MAX_UNMEASURED_BYTES = 256 * 1024**2
MAX_LAYERS = 2  # as in a zip of table.csv.gz

_MAGIC = {"gzip": rb"\x1f\x8b", "bz2": rb"BZh[1-9](1AY&SY|\x17rE8P)", "xz": rb"\xfd7zXZ\x00"}
_OPENERS: dict[str, Callable[..., Any]] = {"gzip": gzip.open, "bz2": bz2.open, "xz": lzma.open}
# zipfile refuses a password or an unknown method with a RuntimeError.
_DAMAGE = (EOFError, OSError, RuntimeError, ValueError, zlib.error, lzma.LZMAError, BadZipFile)
_WORKBOOK_PARTS = {"[Content_Types].xml", "xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_NO_TABLE = re.compile(
    r"(?i)(^|/)(\.[^/]*|__MACOSX/.*|(readme|licen[cs]e)(\.txt)?|index|makefile|requirements\.txt|)$"
    r"|\.(names|md|rst|tex|pdf|docx?|pptx?|odt|html?|png|jpe?g|gif|svg|log|ya?ml|toml|ini|cfg"
    r"|py|pyc|ipynb|r|rmd|m|jl|sh|bat|c|cpp|h|java|js|sql|pkl|exe)$"
)
_MAY_BE_PROSE = re.compile(r"(?i)\.(txt|out|json|xml)$")
_SURELY_TABLE = re.compile(r"(?i)\.([ct]sv|xls[xm]?|ods|arff|parquet|jsonl)(\.(gz|bz2|xz))?$")


@dataclass(frozen=True)
class Payload:
    data: bytes
    member: str | None
    """The file's name in a zip, if it had to be chosen."""
    sheet: str | None
    """The part of the user's choice that is left to name a sheet inside the file."""
    other_tables: list[str]
    """The other files that may be tables, if the choice was not the user's."""


def unpack(data: bytes, name: str, requested: str | None, stop: Stop) -> Payload:
    chosen, other_tables = None, list[str]()
    for _ in range(MAX_LAYERS):
        if kind := next((kind for kind, magic in _MAGIC.items() if re.match(magic, data)), None):
            with _refuse_damage(name, kind):
                data = _decompress(partial(_open_stream, kind, data), name, stop)
        elif data.startswith(ZIP):
            with open_zip(data, name) as archive:
                if _WORKBOOK_PARTS & set(archive.namelist()):
                    break
                member, requested, by_choice = _choose_member(archive.namelist(), name, requested)
                if not by_choice:
                    other_tables = [it for it in _tables(archive.namelist()) if it != member]
                chosen = member if by_choice or other_tables else chosen
                require_byte_limit(archive.getinfo(member).file_size, name)
                data = _decompress(partial(archive.open, member), name, stop)
    if not data or data.isspace():
        raise refusal("empty_file", file=name)
    return Payload(data, chosen, requested, other_tables)


@contextmanager
def open_zip(data: bytes, name: str) -> Iterator[ZipFile]:
    with _refuse_damage(name, "zip"), ZipFile(io.BytesIO(data)) as archive:
        yield archive


def find_named(names: list[str], requested: str) -> str | None:
    """Find a sheet or a packed file by its name or its number from 1."""
    known = {str(number): name for number, name in enumerate(names, 1)}
    known |= {PurePosixPath(name).name.casefold(): name for name in reversed(names)}
    known |= {name.casefold(): name for name in names}
    return requested if requested in names else known.get(requested.casefold())


@contextmanager
def _refuse_damage(name: str, kind: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except _DAMAGE as error:
        raise refusal("damaged_archive", file=name, packing=kind, why=str(error)) from None


def _choose_member(names: list[str], name: str, choice: str | None) -> tuple[str, str | None, bool]:
    """Return the file to read, what is left of `choice`, and whether `choice` picked the file."""
    tables = _tables(names)
    file, _, sheet = (choice or "").rpartition("/")
    for ref, rest in ((choice or "", None), (file, sheet)):
        lone_number = len(tables) == 1 and ref.isdecimal()  # that of a sheet in it
        if ref and not lone_number and (member := find_named([*tables, *names], ref)):
            return member, rest, True
    likeliest = tables
    if all(_SURELY_TABLE.search(each) or _MAY_BE_PROSE.search(each) for each in tables):
        likeliest = list(filter(_SURELY_TABLE.search, tables)) or tables
    if len(likeliest) != 1:
        raise refusal("several_tables", file=name, tables=tables, member=None)
    return likeliest[0], choice, False


def _tables(names: list[str]) -> list[str]:
    return [each for each in names if not _NO_TABLE.search(each)] or names


def _open_stream(kind: str, data: bytes) -> Any:
    return _OPENERS[kind](io.BytesIO(data))


def _decompress(open_file: Callable[[], Any], name: str, stop: Stop) -> bytes:
    """Decompress a file. A large one is measured first, so one past the limit is never held."""

    def blocks() -> Iterator[bytes]:
        with open_file() as file:
            while block := file.read(1 << 20):
                stop.check()
                yield block

    whole, size = io.BytesIO(), 0
    for block in blocks():
        size += len(block)
        require_byte_limit(size, name)
        if size <= MAX_UNMEASURED_BYTES:
            whole.write(block)
    if size > MAX_UNMEASURED_BYTES:
        whole = io.BytesIO()
        whole.writelines(blocks())
    return whole.getvalue()
