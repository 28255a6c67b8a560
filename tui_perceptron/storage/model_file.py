"""The model file: one versioned JSON object, checked in full when it is read."""

import math
import os
import re
from pathlib import Path
from typing import Annotated, Literal

import msgspec
import numpy as np

from ..base.errors import InputError
from ..base.stamp import MODEL_FORMAT, begins_as_model
from ..base.stop import Stop
from ..learning.sample import LARGEST_VALUE
from ..model.activation import Activation
from ..model.matching import Origin
from ..model.perceptron import Outcome, Perceptron
from ..options.settings import ACTIVATIONS, LARGEST_LIMIT, Settings
from ..reader.archives import unpacked
from ..reader.source import read_bytes, source_name, source_path
from ..table.scaling import Scaling, Variable
from .atomic import writing
from .replacing import Kind, is_of_kind, require_replaceable

MODEL_VERSION = 1
MODEL = Kind("a model", begins_as_model)


class _Stamp(msgspec.Struct):
    format: str
    version: int


class ModelRecord(_Stamp):
    weights: list[list[float]]
    activation: Activation
    scale: Literal["minmax", "none"]
    inputs: Annotated[tuple[Variable, ...], msgspec.Meta(min_length=1)]
    targets: Annotated[tuple[Variable, ...], msgspec.Meta(min_length=1)]
    settings: Settings
    outcome: Outcome
    epochs: Annotated[int, msgspec.Meta(ge=0)]
    error: Annotated[float, msgspec.Meta(ge=0)]
    exact: bool
    origin: Origin


def to_record(model: Perceptron) -> ModelRecord:
    return ModelRecord(
        format=MODEL_FORMAT,
        version=MODEL_VERSION,
        weights=model.weights.tolist(),
        activation=model.activation,
        scale="minmax" if model.inputs.minmax else "none",
        inputs=model.inputs.variables,
        targets=model.targets.variables,
        settings=model.settings,
        outcome=model.outcome,
        epochs=model.epochs,
        error=math.inf if math.isnan(model.error) else model.error,
        exact=model.exact,
        origin=model.origin,
    )


def from_record(record: ModelRecord) -> Perceptron:
    """Raises ValueError, naming the part, if the record does not hold together."""
    activation = record.activation
    limits, minmax = (activation.low, activation.high), record.scale == "minmax"
    slopes_rise = activation.b1 > 0 and activation.alpha > 0
    if (
        activation.name not in ACTIVATIONS
        or not slopes_rise
        or not -LARGEST_LIMIT < limits[0] < limits[1] < LARGEST_LIMIT
    ):
        raise ValueError("its activation is not valid")
    variables = record.inputs + record.targets
    for variable in variables:
        _check_variable(variable)
    if len({variable.name for variable in variables}) < len(variables):
        raise ValueError("two of its columns have one name")
    if not {variable.name for variable in variables} <= set(record.origin.columns):
        raise ValueError("its columns are not those of its table")
    if not re.fullmatch(r"([0-9a-f]{8})*", record.origin.sketch):
        raise ValueError("its sketch is not valid")
    inputs = Scaling(record.inputs, limits, minmax, is_target=False)
    targets = Scaling(record.targets, limits, minmax, is_target=True)
    if [len(row) for row in record.weights] != [1 + inputs.width] * targets.width:
        raise ValueError("its weights do not match its columns")
    return Perceptron(
        np.array(record.weights),
        activation,
        inputs,
        targets,
        record.origin,
        record.settings,
        record.outcome,
        record.epochs,
        record.error,
        record.exact,
    )


def write_model(model: Perceptron, path: str | Path, force: bool = False) -> None:
    """Write a model to a JSON file, atomically. Only `force` replaces a file that is no model."""
    model.require_sound()
    if not force:
        require_replaceable(Path(path), MODEL, "force=True")
    text = msgspec.json.format(msgspec.json.encode(to_record(model))).decode()
    with writing(Path(path)) as file:
        file.write(text + "\n")


def read_model(path: str | Path) -> Perceptron:
    """Read a model that `write_model` wrote."""
    name = source_name(str(path))
    data = unpacked(read_bytes(str(path), Stop()), name, None, Stop()).data
    data = data.removeprefix(b"\xef\xbb\xbf")
    try:
        stamp = msgspec.json.decode(data, type=_Stamp)
        if stamp.format != MODEL_FORMAT or stamp.version < 1:
            raise ValueError("its format is another")
        if stamp.version <= MODEL_VERSION:
            model = from_record(msgspec.json.decode(data, type=ModelRecord))
            model.require_sound()
            return model
    except (msgspec.MsgspecError, ValueError, RecursionError) as error:
        raise InputError(
            f"{name} is damaged or is not a model: {str(error).rstrip('.')}."
            " Train and save it again."
        ) from None
    raise InputError(
        f"{name} has format version {stamp.version}, and this program reads up to {MODEL_VERSION}."
        " Upgrade tui-perceptron."
    )


def is_model_file(source: str) -> bool:
    """Whether a file was meant as a model, sound or not."""
    path = source_path(source)
    return os.path.isfile(path) and is_of_kind(path, MODEL)


def _check_variable(variable: Variable) -> None:
    labels = variable.labels
    if not -LARGEST_VALUE <= variable.minimum <= variable.maximum <= LARGEST_VALUE:
        raise ValueError(f"the range of {variable.name} is not valid")
    if labels is not None and (
        len(set(labels)) < len(labels) or len({type(label) for label in labels}) != 1
    ):
        raise ValueError(f"the labels of {variable.name} are not valid")
