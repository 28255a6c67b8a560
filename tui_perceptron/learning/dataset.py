"""A table made ready for training: its fitted recipes, and its rows as design matrices."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..base.arrays import Floats, Indices
from ..base.findings import Finding
from ..base.threads import map_blocks
from ..model.activation import Activation
from ..model.matching import Origin
from ..model.ordering import ordering_of
from ..model.overlap import row_hashes, sketch
from ..table.recipe import Recipe
from ..table.roles import Roles, column_names
from ..table.split import Split
from ..table.table import Columns, Table
from ..table.targets import TargetRecipe
from .design import MAX_DECOMPOSED, Design
from .losses import Loss

ROW_OVERHEAD = 20  # what it costs the rule to fetch a row, in multiplications
MAX_SURPRISE = 20  # times less likely than by chance; a row that is more so counts no more


@dataclass(frozen=True, eq=False)
class Dataset:
    table: Table
    roles: Roles
    split: Split
    input_columns: Columns
    target_columns: Columns
    input_recipe: Recipe
    target_recipe: TargetRecipe
    """The two recipes turn those columns into the design matrices."""
    train: Design
    test: Design
    activation: Activation
    loss: Loss | None
    """What the rule descends with this activation, if a solver can minimise it too."""
    notes: tuple[Finding, ...]
    decay: float
    """The strength of the L2 penalty (weight decay), as it was given or tuned."""
    batch: bool
    """Whether the rule adds up an epoch's corrections, and applies them at its end."""
    is_series: bool
    """Whether the inputs are earlier values of the targets."""
    can_hold_out: bool = False
    """Whether `tune`, which must run before training, found enough rows to hold some out."""
    keeps_rule_weights: bool = False
    """Whether to skip the exact finish, as when the rule did clearly better in the tuning."""

    @property
    def n_weights(self) -> int:
        """The number of weights of a neuron: one for the bias, and one for each feature."""
        return self.train.width

    @property
    def n_neurons(self) -> int:
        return self.target_recipe.width

    @property
    def bias(self) -> bool:
        return self.train.has_bias

    @property
    def solvable_loss(self) -> Loss | None:
        """The loss, unless its closed form needs a decomposition that would take too long."""
        is_too_wide = self.loss and self.loss.is_quadratic and not self.train.is_decomposable
        return None if is_too_wide else self.loss

    @property
    def epoch_work(self) -> int:
        """The cost of one epoch of the rule, in multiplications."""
        return len(self.train) * self.n_neurons * (self.n_weights + ROW_OVERHEAD)

    @property
    def decays(self) -> Floats:
        """The decay of each of w1..wN. It is empty if there is none."""
        return self.decay * self.train.penalty_factors if self.decay else np.empty(0)

    @property
    def seeks_least_error(self) -> bool:
        """Whether the rule heads for the least E, with no decay or balancing to hold it off."""
        return not self.decay and self.train.sample_weight is None

    @property
    def max_log_loss(self) -> float:
        """The most that a held-out row may count in a choice between models.

        Where the classes shift, a few sure mistakes would make the most timid model look best.
        """
        if self.split.splitter.rows_are_independent:
            return np.inf
        return float(np.log(MAX_SURPRISE * max(2, self.n_neurons)))

    @cached_property
    def safe_speed(self) -> float:
        from .rule import safe_speed  # numba is slow to import

        slope, decay = self.activation.slope, float(self.decays.max(initial=0))
        if self.batch:
            return safe_speed(slope, self._largest_eigenvalue(), len(self.train) * decay)
        return safe_speed(slope, self.max_squared_norm, decay) / float(self.train.row_weights.max())

    @property
    def speed_bound(self) -> float | None:
        """The safe speed, or None for a step function, which cannot overshoot at any speed."""
        return None if self.activation.jumps else self.safe_speed

    @property
    def max_squared_norm(self) -> float:
        """The largest |x|^2 of a training row."""
        inputs = self.train.inputs

        def of_block(block: slice) -> float:
            return float(np.einsum("ij,ij->i", inputs[block], inputs[block]).max())

        return self.train.cached("max norm", lambda: max(map_blocks(of_block, *inputs.shape)))

    @property
    def baseline_error(self) -> float:
        """The E of always answering the mean."""
        variances = self.train.cached("variances", lambda: self.train.targets.var(axis=0))
        return float(np.sqrt(variances.mean()))

    @property
    def y_true(self) -> Floats:
        """The training rows' targets, as the user's numbers or as label codes."""
        rows = self.split.train
        return self.train.cached(
            "y_true", lambda: self.target_recipe.y_true(self.target_columns, rows)
        )

    @property
    def classes(self) -> Indices:
        """Each training row's class, or combination of classes. All are 0 if there are none."""
        return self.train.cached("classes", lambda: self.target_recipe.classes_of(self.y_true))

    @property
    def origin(self) -> Origin:
        return self.train.cached("origin", self._describe_origin)

    def take(self, indices: Indices) -> "Dataset":
        """Keep just these of the training rows, encoded as they are, and no test rows."""
        split = self.split.with_rows(self.split.train[indices])
        return replace(
            self, split=split, train=self.train.take(indices), test=self.test.take(slice(0))
        )

    def _largest_eigenvalue(self) -> float:
        """Return that of the weighted X'X, or its trace if the matrix is too large to make."""
        rows = self.train.inputs
        if self.train.sample_weight is not None:
            rows = rows * np.sqrt(self.train.sample_weight)[:, None]
        if min(rows.shape) > MAX_DECOMPOSED:
            return float(np.einsum("ij,ij->", rows, rows))
        with np.errstate(over="ignore", invalid="ignore"):
            gram = rows.T @ rows if len(rows) >= self.n_weights else rows @ rows.T
        return float(np.linalg.eigvalsh(np.nan_to_num(gram))[-1])

    def _describe_origin(self) -> Origin:
        table, rows = self.table, self.train.matrix
        hashes = sketch(map_blocks(lambda block: row_hashes(rows[block, 1:]), *rows.shape))
        names = tuple(column_names(table, self.roles))
        sheet_columns = table.sheet_columns or tuple(range(len(names)))
        first_row = table.line(0) if table.sheet_columns else 1 + table.named
        ordering = ordering_of(table, self.roles, self.is_series)
        return Origin(
            table.name, names, table.named, len(rows), hashes, sheet_columns, first_row, ordering
        )
