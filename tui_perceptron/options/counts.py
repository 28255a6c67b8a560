"""The counts that a command or a dialog asks for."""

from .conversions import whole_number
from .option import Option

MAX_STEPS_AHEAD = 10_000
USUAL_STEPS_AHEAD = 10
MAX_NEW_INPUTS = 12

STEPS_AHEAD = Option(
    "Steps",
    f"How many values to forecast. [default: {USUAL_STEPS_AHEAD}]",
    f"a whole number from 1 to {MAX_STEPS_AHEAD:,}",
    lambda given: USUAL_STEPS_AHEAD if given is None else whole_number(1, MAX_STEPS_AHEAD, given),
    placeholder="N",
    name="steps",
)
NEW_INPUTS = Option(
    "Inputs",
    "How many inputs. [default: 2]",
    f"a whole number from 1 to {MAX_NEW_INPUTS}",
    lambda given: 2 if given is None else whole_number(1, MAX_NEW_INPUTS, given),
    placeholder="N",
    name="inputs",
)
