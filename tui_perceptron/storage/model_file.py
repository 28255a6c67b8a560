"""The model file: one versioned JSON object, checked in full when it is read."""

import os
from pathlib import Path

import msgspec

from ..base.errors import InputError, refusal
from ..base.findings import Finding
from ..base.stamp import looks_like_model
from ..base.stop import Stop
from ..model.perceptron import Perceptron
from ..reader.archives import unpack
from ..reader.source import read_bytes, source_name, source_path
from .atomic import atomic_open
from .migrations import MODEL_MIGRATIONS, NewerFormatError, Record, latest_version
from .model_record import model_from, record_of_model
from .replacing import FileKind, is_of_kind, require_replaceable

MODEL = FileKind(Finding("a_model"), looks_like_model)


def write_model(model: Perceptron, path: str | Path, force: bool = False) -> None:
    """Write a model to a JSON file, atomically. Only `force` replaces a file that is no model."""
    model.require_not_diverged()
    if not force:
        require_replaceable(Path(path), MODEL)
    text = msgspec.json.format(msgspec.json.encode(record_of_model(model))).decode()
    with atomic_open(Path(path)) as file:
        file.write(text + "\n")


def read_model(path: str | Path) -> Perceptron:
    """Read a model that `write_model` wrote."""
    name = source_name(str(path))
    data = unpack(read_bytes(str(path), Stop()), name, None, Stop()).data
    data = data.removeprefix(b"\xef\xbb\xbf")
    try:
        model = model_from(msgspec.json.decode(data, type=Record))
        model.require_not_diverged()
    except NewerFormatError as newer:
        latest = latest_version(MODEL_MIGRATIONS)
        raise refusal("newer_model", file=name, version=newer.version, latest=latest) from None
    except (msgspec.MsgspecError, UnicodeError, RecursionError, InputError) as error:
        why = getattr(error, "finding", None) or str(error)
        raise refusal("damaged_model", file=name, why=why) from None
    return model


def is_model_file(source: str) -> bool:
    """Tell whether a file was meant as a model, even if it is damaged."""
    path = source_path(source)
    return os.path.isfile(path) and is_of_kind(path, MODEL)
