"""The Widrow-Hoff rule. Training, sweeping and stepping all learn by `learn_row`.

    S = w0*x0 + w1*x1 + ... + wN*xN, with x0 = 1
    Y = f(S)
    wi = wi + speed * (T - Y) * xi

>>> import numpy as np
>>> from tui_perceptron.model.activation import Linear
>>> weights, row = np.zeros(3), np.array([1.0, 2.0, -1.0])
>>> learn_row(weights, row, target=4.0, speed=0.1, f=Linear(0, 1, 1, -1, 1).packed)
>>> weights.tolist()
[0.4, 0.8, -0.4]
"""

from ..base.arrays import Floats
from ..model.activation import Packed, activate
from .native.compiling import inline
from .native.vectors import add_scaled, dot

_activate = inline(activate)


@inline
def output(weights: Floats, row: Floats, f: Packed) -> float:
    return float(_activate(f, dot(weights, row)))


@inline
def learn_row(weights: Floats, row: Floats, target: float, speed: float, f: Packed) -> None:
    """Show one neuron one row."""
    miss = target - output(weights, row, f)
    add_scaled(weights, row, speed * miss)  # weights += speed * miss * row


@inline
def speed_in_epoch(speed: float, epoch: int, falls_over: int) -> float:
    """With Linear speed it falls to 0 over so many epochs. Otherwise that number is 0."""
    return speed * (1 - epoch / falls_over) if falls_over else speed


def safe_speed(slope: float, longest_row: float) -> float:
    """Below 2 / (slope of f * |x|^2) no update overshoots its row, so nothing can blow up."""
    return 2 / (slope * longest_row)
