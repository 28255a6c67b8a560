"""Decides whether the inputs are the pixels of a picture, and of what size."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

from ..base.errors import refusal
from .roles import Roles
from .table import Table
from .variable import Variable

MIN_PIXELS = 9
MIN_GREY_PIXELS = 64  # fewer columns of 0 to 255 are more likely measurements
_USUAL_SIZES = {15: (3, 5), 20: (4, 5), 30: (5, 6), 35: (5, 7), 42: (6, 7), 63: (7, 9)}
_PIXEL_RANGES = ((0, 1), (-1, 1), (0, 15), (0, 16), (0, 255))
_ROW_AND_COLUMN = re.compile(r"(?:r|row|p|px|pix|pixel|)_?(\d+)(?:_?c|_?col|[_x,])_?(\d+)", re.I)


@dataclass(frozen=True)
class Canvas:
    width: int
    height: int
    paper: float
    ink: float
    """`paper` is the lowest value of any pixel, and `ink` the highest."""


def canvas_of(grid: str, inputs: Sequence[Variable], for_classes: bool) -> Canvas | None:
    """Return the picture that a model's inputs form under the setting `grid`, if they form one."""
    if grid == "off" or not inputs or any(each.labels for each in inputs):
        return None
    extent = min(each.minimum for each in inputs), max(each.maximum for each in inputs)
    declared = _parse_size(grid) or _size_from_names(inputs)
    size = declared or (for_classes and _guess_size(inputs, extent))
    if not size or size[0] * size[1] != len(inputs):
        return None
    return Canvas(*size, extent[0], extent[1] + (extent[0] == extent[1]))


def table_canvas(table: Table, roles: Roles, grid: str) -> Canvas | None:
    """Return the picture that a table's inputs form, before there is a model."""
    columns = (table.columns[index] for index in roles.inputs)
    inputs = [Variable(it.name, *it.extent, it.labels) for it in columns if not it.is_empty]
    return canvas_of(grid, inputs, bool(roles.classes))


def require_fitting_grid(grid: str, inputs: Sequence[Variable]) -> None:
    if (size := _parse_size(grid)) and not canvas_of(grid, inputs, for_classes=True):
        numbers = sum(not each.labels for each in inputs)
        pixels, others = size[0] * size[1], len(inputs) - numbers
        raise refusal("wrong_grid", grid=grid, pixels=pixels, numbers=numbers, others=others)


def _parse_size(grid: str) -> tuple[int, int] | None:
    width, _, height = grid.partition("x")
    return (int(width), int(height)) if height else None


def _size_from_names(inputs: Sequence[Variable]) -> tuple[int, int] | None:
    """Return the width and height that names such as r2c5, pixel_1_4 or 2x5 imply."""
    matches = [_ROW_AND_COLUMN.fullmatch(each.name) for each in inputs]
    points = [(int(match[1]), int(match[2])) for match in matches if match]
    rows, columns = (sorted({point[side] for point in points}) for side in (0, 1))
    whole = len(points) == len(inputs) == len(rows) * len(columns) >= MIN_PIXELS
    if whole and min(len(rows), len(columns)) > 2 and points == list(product(rows, columns)):
        return len(columns), len(rows)
    return None


def _guess_size(inputs: Sequence[Variable], extent: tuple[float, float]) -> tuple[int, int] | None:
    count, side = len(inputs), math.isqrt(len(inputs))
    stems = {each.name.rstrip("0123456789").lower() for each in inputs}
    if len(stems) > 1 or count < MIN_PIXELS:  # pixels are numbered, and have no other names
        return None
    name_says_so = stems.pop().startswith(("pix", "px"))
    in_pixel_range = extent in _PIXEL_RANGES and (count >= MIN_GREY_PIXELS or extent[1] == 1)
    usual = _USUAL_SIZES.get(count, (side, side) if side * side == count else None)
    return usual if name_says_so or (in_pixel_range and count > MIN_PIXELS) else None
