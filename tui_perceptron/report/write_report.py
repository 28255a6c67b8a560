"""Writes reports and plots to files, in the format that the file's extension names."""

from collections.abc import Sequence
from pathlib import Path

from ..base.errors import refusal
from ..base.stamp import PICTURE_MAKER
from ..plots.figure import Drawing
from ..storage.atomic import atomic_open, atomic_open_bytes
from ..storage.replacing import FileKind
from .document import Block, as_html, as_markdown

REPORT_FORMATS = {".md": "markdown", ".html": "html", ".htm": "html", ".markdown": "markdown"}
PLOT_ENDINGS = (".svg", ".png", ".pdf")
PLOT = FileKind("a saved plot", lambda text: PICTURE_MAKER in text)


def report_format(path: Path) -> str:
    ending = path.suffix.lower()
    if ending not in (*REPORT_FORMATS, ".txt", ""):
        raise refusal("wrong_ending", path=path.name, endings=[".html", ".md"])
    return REPORT_FORMATS.get(ending, "markdown")


def write_report(blocks: Sequence[Block], path: Path) -> None:
    page = as_html(blocks) if report_format(path) == "html" else as_markdown(blocks)
    with atomic_open(path) as file:
        file.write(page)


def plot_format(path: Path) -> str:
    if path.suffix.lower() not in PLOT_ENDINGS:
        raise refusal("wrong_ending", path=path.name, endings=list(PLOT_ENDINGS))
    return path.suffix.lower()[1:]


def write_plots(drawings: Sequence[Drawing], path: Path) -> None:
    from ..plots.matplotlib_renderer import render_image

    picture = render_image(drawings, plot_format(path))
    with atomic_open_bytes(path) as file:
        file.write(picture)
