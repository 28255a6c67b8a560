"""Train, test and understand a single-layer perceptron.

>>> import tui_perceptron as tp
>>> model = tp.train([[0], [1], [2]], [10, 12, 14]).model
>>> model.predict([[1.5]]).round(6).tolist()
[[13.0]]
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .api.functions import compare, load, read_table, save, sweep, train
    from .api.model import Model
    from .base.errors import InputError, InputWarning

__all__ = [
    "InputError",
    "InputWarning",
    "Model",
    "compare",
    "load",
    "read_table",
    "save",
    "sweep",
    "train",
]
_HOMES = {"InputError": ".base.errors", "InputWarning": ".base.errors", "Model": ".api.model"}


def __getattr__(name: str) -> Any:
    # On demand, so that the app can paint before NumPy is loaded.
    if name in __all__:
        return getattr(import_module(_HOMES.get(name, ".api.functions"), __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
