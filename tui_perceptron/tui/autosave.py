"""Saving the work to the state folder as it changes."""

import threading
from contextlib import suppress

from ..experiments.history import Work
from ..storage.edits_file import Edits, is_stored, load_edits, store_edits
from ..storage.state_folder import UnreadableStateError
from ..storage.work_file import store_work
from .state import Workspace
from .voice import FOR_APP

AUTOSAVE_SECONDS = 1.5


class Autosaver:
    def __init__(self) -> None:
        self._written: tuple[str, Work, Edits | None] | None = None
        self._latest: tuple[str, Work, Edits | None] | None = None
        self._written_edits: dict[str, Edits | None] = {}
        self._restored_edits: Edits | None = None
        self._lock = threading.RLock()  # a signal may arrive in the middle of a write

    def record_restored(self, source: str, edits: Edits | None) -> None:
        """Record the edits that the state folder held for a table that is being opened."""
        self._written_edits[source] = self._restored_edits = edits

    @property
    def has_lost_edits(self) -> bool:
        """Whether edits that were typed in this copy of the app are not in the state folder."""
        source, _, edits = self._latest or ("", None, None)
        return edits is not None and edits != self._restored_edits and not is_stored(source, edits)

    def forget_edits(self, source: str, or_newest: bool = False) -> None:
        """Delete the saved edits that this copy of the app wrote or restored."""
        with self._lock, suppress(UnreadableStateError):
            own = self._written_edits.get(source)
            store_edits(source, None, own or (load_edits(source) if or_newest else None))
            # The snapshot goes too, or a write that is under way would bring them back.
            self._written_edits[source] = self._latest = None

    def take_snapshot(self, state: Workspace, unchanged: bool = False) -> bool:
        """Take a snapshot, and return whether it needs writing.

        Untouched work is never written, so an idle copy of the app cannot undo a busy one's.
        """
        if state.opened and (work := state.as_work()):
            self._latest = state.opened.source, work, state.edits
            if unchanged:
                self._written = self._latest
        return self._latest != self._written

    def write(self) -> None:
        """Write the snapshot, from any thread. Raise InputError if the folder is unwritable."""
        with self._lock:
            latest = self._latest
            # Another copy of the app may have gone on from these edits, and removed them.
            is_lost = self.has_lost_edits
            if latest and (latest != self._written or is_lost):
                source, work, edits = latest
                if edits != (replaced := self._written_edits.get(source)) or is_lost:
                    store_edits(source, edits, replaced)
                    self._written_edits[source] = edits
                store_work(source, work, FOR_APP.words)
                self._written = latest
