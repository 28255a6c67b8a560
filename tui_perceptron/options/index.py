"""Every option by its name, which is also its keyword in Python."""

from .column_choice import COLUMN_CHOICE
from .conversions import on_or_off
from .counts import NEW_INPUTS, STEPS_AHEAD
from .option import Option
from .reading import READING
from .settings import SETTINGS
from .speeds import SPEEDS
from .variation import VARY

FORCE = Option("Force", "Replace a file of another kind.", "on or off", on_or_off, name="force")

OPTIONS = (
    READING
    | COLUMN_CHOICE
    | SETTINGS
    | {each.name: each for each in (SPEEDS, VARY, STEPS_AHEAD, NEW_INPUTS, FORCE)}
)
