"""The files that a command is asked to write. None of them may cost the user another file."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

from ..base.errors import InputError, refusal
from ..reader.source import STANDARD_INPUT, source_path, source_stem
from ..report.write_report import PLOT, REPORT_FORMATS, plot_format, report_format
from ..storage.atomic import is_stream, require_writable, unused_path
from ..storage.replacing import (
    FileKind,
    has_receipt,
    is_nonempty_file,
    require_replaceable,
    write_receipt,
)
from .options import Flags


@dataclass(frozen=True)
class Output:
    path: Path
    forced: bool

    def __post_init__(self) -> None:
        if str(self.path) == STANDARD_INPUT:
            raise InputError("- is no name for an output. To print it, give /dev/stdout.")

    def require_kind(self, kind: FileKind) -> None:
        if not self.forced:
            require_replaceable(self.path, kind)

    @contextmanager
    def with_receipt(self, kind: FileKind) -> Iterator[Path]:
        """Guard the writing of an output that could pass for a file of the user's own."""
        if not has_receipt(self.path):
            self.require_kind(kind)
        yield self.path
        write_receipt(self.path)

    def destination(self, stopped: bool) -> tuple[Path, str]:
        """Return where to write, and the note that says so. Stopped work replaces nothing."""
        if not stopped:
            return self.path, f"Wrote {self.path}."
        if not is_nonempty_file(self.path):
            return self.path, f"Wrote {self.path}, from a stopped run."
        beside = unused_path(self.path.with_stem(f"{self.path.stem}-stopped"))
        return beside, f"Wrote {beside}, from a stopped run. {self.path} is as it was."


def requested_output(flags: Flags, flag: str) -> Output | None:
    if (path := flags[flag]) is None:
        return None
    require_safe_output(flags, path)
    return Output(path, flags["force"])


def requested_outputs(flags: Flags, *names: str) -> dict[str, Output]:
    """Return the outputs that the flags ask for, by flag, including any --plot-file."""
    outputs = {name: it for name in (*names, "plot_file") if (it := requested_output(flags, name))}
    _require_distinct([output.path for output in outputs.values()])
    if plots := outputs.get("plot_file"):
        plot_format(plots.path)
        plots.require_kind(PLOT)
    return outputs


def report_path(flags: Flags, kind: str, outputs: Mapping[str, Output]) -> Path:
    """Choose the report's path. An earlier one may have been edited, so only --force reuses it."""
    out: Path = flags["out"] or Path()
    if out.suffix.lower() in (*REPORT_FORMATS, ".pdf", ".docx") and not out.is_dir():
        if flags["format"] not in (report_format(out), None):
            raise InputError(f"The ending of {out.name} and --format {flags['format']} clash.")
        path = out
    else:
        ending = "html" if flags["format"] == "html" else "md"
        path = out / f"{source_stem(flags.source)}-{kind}.{ending}"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise refusal("cannot_make", path=path.parent, why=error.strerror) from None
    path = path if flags["force"] else unused_path(path)
    require_safe_output(flags, path)
    _require_distinct([*(each.path for each in outputs.values()), path])
    return path


def _require_distinct(paths: list[Path]) -> None:
    for first, second in combinations(paths, 2):
        if os.path.realpath(first) == os.path.realpath(second) and not is_stream(first):
            raise InputError(f"Two flags would write {second}; give each its own name.")


def require_safe_output(flags: Flags, path: Path) -> None:
    """Refuse, now rather than after the work, a path that is read or cannot be written."""
    sources = filter(None, map(flags.get, ("file", "model", "test")))
    read = [source_path("/dev/stdin" if each == STANDARD_INPUT else each) for each in sources]
    require_writable(path, *read, *filter(None, [flags.request.init_file]))
