"""The message template for each kind of finding. `report/wording.py` describes their syntax."""

from .columns import COLUMN_PHRASES
from .derived import DERIVED_PHRASES
from .files import FILE_PHRASES
from .labs import LAB_PHRASES
from .training import TRAINING_PHRASES
from .verdicts import VERDICT_PHRASES

GROUPS = (
    FILE_PHRASES,
    COLUMN_PHRASES,
    TRAINING_PHRASES,
    DERIVED_PHRASES,
    VERDICT_PHRASES,
    LAB_PHRASES,
)
PHRASES = {kind: phrase for group in GROUPS for kind, phrase in group.items()}
