"""How the app puts findings into words: by its own labels and keys."""

from ..report.wording import AppVoice
from .form_state import FIELDS

FOR_APP = AppVoice(FIELDS, reading_key="Alt+G", roles_key="Alt+D", improve_key="Ctrl+F")
