"""The files that a command is asked to write. None of them may cost the user another file."""

from dataclasses import dataclass
from pathlib import Path

from ..reader.source import STANDARD_INPUT, source_path
from ..storage.atomic import require_writable, unused_path
from ..storage.replacing import Kind, holds_something, require_replaceable
from .flags import Flags


@dataclass(frozen=True)
class Output:
    path: Path
    forced: bool

    def require_kind(self, kind: Kind) -> None:
        if not self.forced:
            require_replaceable(self.path, kind)

    def destination(self, stopped: bool) -> tuple[Path, str]:
        """Where to write, and the note that says so. Stopped work replaces nothing."""
        if not stopped:
            return self.path, f"Wrote {self.path}."
        if not holds_something(self.path):
            return self.path, f"Wrote {self.path}, from a stopped run."
        beside = unused_path(self.path.with_stem(f"{self.path.stem}-stopped"))
        return beside, f"Wrote {beside}, from a stopped run. {self.path} is as it was."


def requested_output(flags: Flags, flag: str) -> Output | None:
    if (path := flags[flag]) is None:
        return None
    require_unread(flags, path)
    return Output(path, flags["force"])


def require_unread(flags: Flags, path: Path) -> None:
    """Refuse, now rather than after the work, a path that is read or cannot be written."""
    sources = filter(None, map(flags.get, ("file", "model")))
    read = [source_path("/dev/stdin" if each == STANDARD_INPUT else each) for each in sources]
    require_writable(path, *read, *filter(None, [flags.request.init_file]))
