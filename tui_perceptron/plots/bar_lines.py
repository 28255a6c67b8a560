"""Draws named bars as lines of text."""

import math

from rich.cells import cell_len, set_cell_size
from rich.text import Text

from ..base.numbers import brief
from .figure import Bars
from .glyphs import Look
from .legend import clipped

EIGHTHS = " ▏▎▍▌▋▊▉"


def bar_texts(bars: Bars) -> list[str]:
    return [f"{it:.1%}" if bars.as_percent else brief(it) for it in bars.values]


def bar_lines(bars: Bars, width: int, height: int, look: Look, first: int = 0) -> list[Text]:
    """As many as fit, from the `first`. All are on one scale, whichever are in view."""
    finite = [value for value in bars.values if math.isfinite(value)]
    low, high = min([0.0, *finite]), max([0.0, *finite])
    shown = Bars("", bars.names[first:][:height], bars.values[first:][:height], bars.as_percent)
    texts = bar_texts(shown)
    name_width = min(max(map(cell_len, shown.names), default=0), width * 2 // 5)
    text_width = max(map(len, texts), default=0)
    room = max(1, width - name_width - text_width - 3)
    scale = room / ((high - low) or 1.0)
    left = round(-low * scale)
    pitch = max(1, min(3, (height + 1) // max(1, len(bars.names))))
    lines: list[Text] = []
    for name, value, text in zip(shown.names, shown.values, texts, strict=True):
        length = abs(value) * scale if math.isfinite(value) else 0.0
        whole, eighths = divmod(round(length * 8), 8)
        fine = look.glyphs == "braille"
        before = "█" * round(length) if value < 0 else ""
        after = "█" * whole + EIGHTHS[eighths if fine else 0] if value > 0 else ""
        label = f"{set_cell_size(clipped(name, name_width), name_width)} {text:>{text_width}} "
        bar = (before[:left].rjust(left), "magenta"), ("│", "dim"), (after[: room - left], "cyan")
        lines += [Text()] * (pitch > 1 and bool(lines))
        lines += [
            Text.assemble(it, *bar) for it in (label, " " * cell_len(label))[: max(1, pitch - 1)]
        ]
    return [*(Text() for _ in range((height - len(lines)) // 2)), *lines]
