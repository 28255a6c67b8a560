"""A table made ready for training: its rows encoded, and laid out for the rule."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, wraps
from typing import Any, TypeVar

import numpy as np

from ..base.arrays import Floats, Indices
from ..base.findings import Finding
from ..base.stop import Stop
from ..base.threads import map_blocks
from ..model.activation import Activation
from ..model.matching import Origin
from ..model.overlap import row_hashes, sketch
from ..table.recipe import Recipe
from ..table.roles import Roles, column_names
from ..table.split import Split
from ..table.table import Columns, Table
from ..table.targets import TargetRecipe

MOST_SOLVED_COLUMNS = 2_500  # the cost of a solution grows as the cube of this
_Made = TypeVar("_Made")


def of_the_rows(make: Callable[["Dataset"], _Made]) -> Callable[["Dataset"], _Made]:
    """Made once for a sample and all its copies with the same rows, such as the tuned one."""

    @wraps(make)
    def once(dataset: "Dataset") -> _Made:
        return dataset.once(make.__name__, lambda: make(dataset))

    return once


@dataclass(frozen=True, eq=False)
class Dataset:
    table: Table
    roles: Roles
    split: Split
    activation: Activation
    inputs: Recipe
    targets: TargetRecipe
    train: Floats
    """A row holds 1 for the bias (or 0 for none), the scaled inputs, then the scaled targets."""
    test: Floats
    longest_row: float
    """The largest |x|^2 of a training row."""
    notes: tuple[Finding, ...]
    input_columns: Columns
    target_columns: Columns
    decay: float
    sample_weight: Floats
    """How much each training row counts, 1 on average; empty if all count alike."""
    bias: bool
    batch: bool
    is_series: bool
    """Then only later rows may check what earlier ones have taught."""
    is_tuned: bool = False
    """Whether it had the rows to settle the decay and `rule_wins` by."""
    rule_wins: bool = False
    """Whether the rule's weights did clearly better on held-out rows than the exact ones."""
    known: dict[str, Any] = field(default_factory=dict)

    def once(self, name: str, make: Callable[[], _Made]) -> _Made:
        if name not in self.known:
            self.known[name] = make()
        made: _Made = self.known[name]
        return made

    def forget_large(self) -> None:
        """The solvers' copies of the rows, which a result would otherwise keep in memory."""
        for name in [name for name in self.known if name.startswith("whitened")]:
            del self.known[name]

    def gram(self, stop: Stop) -> Floats:
        """Of the training rows, with their targets."""
        return self.once("gram", lambda: gram_of(self.train, stop))

    @property
    def width(self) -> int:
        """How many weights a neuron has."""
        return 1 + self.inputs.width

    @cached_property
    def safe_speed(self) -> float:
        from .rule import safe_speed  # numba is slow to import

        slope, decay = self.activation.slope, float(self.decays.max(initial=0))
        if self.batch:
            return safe_speed(slope, self._largest_eigenvalue(), len(self.train) * decay)
        return safe_speed(slope, self.longest_row, decay) / float(
            self.sample_weight.max(initial=1.0)
        )

    @property
    def speed_bound(self) -> float | None:
        """The safe speed where it means something: a jump cannot overshoot at any speed."""
        return None if self.activation.jumps else self.safe_speed

    @property
    @of_the_rows
    def baseline_error(self) -> float:
        """The E of always answering the mean."""
        return float(np.sqrt(self.train[:, self.width :].var(axis=0).mean()))

    @property
    def decays(self) -> Floats:
        """Of each input's weight; empty without a decay."""
        return self.decay * self.inputs.decay_factors if self.decay else np.empty(0)

    @property
    def is_plain(self) -> bool:
        """Whether the rule seeks the least E, and is not held off it on purpose."""
        return not (self.decay or len(self.sample_weight))

    @property
    @of_the_rows
    def y_true(self) -> Floats:
        """The training rows' targets, as numbers or as places in their labels."""
        return self.targets.y_true(self.target_columns, self.split.train)

    @property
    @of_the_rows
    def classes(self) -> Indices:
        """Each training row's class, or combination of classes; all 0 if there are none."""
        return self.targets.classes_of(self.y_true)

    def only(self, places: Indices) -> "Dataset":
        """With just these of its training rows, encoded as they are."""
        none = places[:0]
        return replace(
            self,
            split=Split(self.split.train[places], none, none),
            train=self.train[places],
            test=self.test[:0],
            known={},
            sample_weight=self.sample_weight[places]
            if len(self.sample_weight)
            else self.sample_weight,
        )

    def _largest_eigenvalue(self) -> float:
        """Of X'X. Where that is too large to make, the sum of them all stands in."""
        rows = self.train[:, : self.width]
        rows = rows * np.sqrt(self.sample_weight)[:, None] if len(self.sample_weight) else rows
        if min(rows.shape) > MOST_SOLVED_COLUMNS:
            return float(np.einsum("ij,ij->", rows, rows))
        with np.errstate(over="ignore", invalid="ignore"):
            gram = rows.T @ rows if len(rows) >= self.width else rows @ rows.T
        return float(np.linalg.eigvalsh(np.nan_to_num(gram))[-1])

    @property
    @of_the_rows
    def origin(self) -> Origin:
        table, rows = self.table, self.train
        hashes = sketch(map_blocks(lambda block: row_hashes(rows[block, 1:]), *rows.shape))
        names = tuple(column_names(table, self.roles))
        places = table.sheet_columns or tuple(range(len(names)))
        first_row = table.line(0) if table.sheet_columns else 1 + table.named
        return Origin(table.name, names, table.named, len(rows), hashes, places, first_row)


def gram_of(rows: Floats, stop: Stop, places: Indices | None = None) -> Floats:
    """Of all the rows, or of those in these places."""

    def product(block: slice) -> Floats:
        stop.check()
        with np.errstate(over="ignore", invalid="ignore"):
            part = rows[block] if places is None else rows.take(places[block], axis=0)
            return part.T @ part

    # Blocks much longer than they are wide, so that the products take little room.
    count, width = len(rows if places is None else places), rows.shape[1]
    with np.errstate(over="ignore", invalid="ignore"):
        return sum(map_blocks(product, count, width, fewest=4 * width), np.zeros((width, width)))
