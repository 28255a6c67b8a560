"""Draws any plot as lines of styled text."""

import math
from itertools import zip_longest

import numpy as np
from rich.cells import cell_len, set_cell_size
from rich.text import Text

from ..base.numbers import brief
from ..base.text import printable
from .figure import Bars, Diagram, Drawing, Figure, Gallery, largest_indices
from .glyphs import Look, to_ascii
from .legend import ellipsize
from .terminal_figure import figure_lines
from .terminal_gallery import gallery_lines

MAX_PRINTED_BARS = 40
EIGHTHS = " ▏▎▍▌▋▊▉"
MIN_NEURON_WIDTH, MAX_NEURON_WIDTH = 28, 56  # in cells
MIN_WIRE = 14
WIRES = ((0.5, "━"), (0.15, "─"), (0.0, "╌"))  # from this fraction of the largest weight up


def draw(drawing: Drawing, width: int, height: int, look: Look, first: int = 0) -> list[Text]:
    """Draw a plot without its caption. A bar chart starts at the bar `first`."""
    match drawing:
        case Figure():
            lines = figure_lines(drawing, width, height, look)
        case Bars():
            lines = bar_lines(drawing, width, height, look, first)
        case Diagram():
            lines = diagram_lines(drawing, width, height)
        case Gallery():
            lines = gallery_lines(drawing, width, height, look)
    return [_fit_line(line, width, look) for line in lines[:height]]


def caption_of(drawing: Drawing, width: int) -> str:
    match drawing:
        case Figure(x, y):
            y_width = max((width - 6) // 2, width - 6 - len(x.name))
            y_name = ellipsize(y.name, y_width)
            return f"↑ {y_name}  → {ellipsize(x.name, width - 6 - len(y_name))}"
        case Diagram() if np.isnan(drawing.weights).all():
            return "not trained yet"
        case Diagram():
            return ellipsize("a thicker wire weighs more", width)
    return ellipsize(drawing.title, width)


def draw_with_caption(drawing: Drawing, width: int, height: int, look: Look) -> list[Text]:
    """Draw a plot for a page, where pictures and bars take as many lines as they need."""
    caption, rest = caption_of(drawing, width), []
    if isinstance(drawing, Gallery):
        height = 1_000
    elif isinstance(drawing, Bars):
        height = 1 + min(len(drawing.names), MAX_PRINTED_BARS)
        if hidden := len(drawing.names) + 1 - height:
            rest = [Text(f"and {hidden:,} smaller ones")]
    title = _fit_line(Text(printable(caption), "bold"), width, look)
    return [title, *draw(drawing, width, height - 1, look), *rest]


def _fit_line(line: Text, width: int, look: Look) -> Text:
    line.truncate(width, overflow="ellipsis")
    if look.glyphs == "ascii":
        line.plain = to_ascii(line.plain)
    return line


def bar_lines(bars: Bars, width: int, height: int, look: Look, first: int = 0) -> list[Text]:
    """Draw as many bars as fit, starting at `first`. The scale does not depend on which show."""
    finite = [value for value in bars.values if math.isfinite(value)]
    low, high = min([0.0, *finite]), max([0.0, *finite])
    shown = Bars("", bars.names[first:][:height], bars.values[first:][:height], bars.as_percent)
    texts = shown.value_texts()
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
        label = f"{set_cell_size(ellipsize(name, name_width), name_width)} {text:>{text_width}} "
        bar = (before[:left].rjust(left), "magenta"), ("│", "dim"), (after[: room - left], "cyan")
        lines += [Text()] * (pitch > 1 and bool(lines))
        labels = (label, " " * cell_len(label))[: max(1, pitch - 1)]
        lines += [Text.assemble(each, *bar) for each in labels]
    return [*(Text() for _ in range((height - len(lines)) // 2)), *lines]


def diagram_lines(diagram: Diagram, width: int, height: int) -> list[Text]:
    """Draw as many neurons as fit, from the chosen one on, with wires as thick as their weights."""
    if width < MIN_NEURON_WIDTH - 4 or height < 3:
        return []
    count, room = len(diagram.neurons), height - 1
    inputs = min(len(diagram.inputs), room)
    down = max(1, min(count, (room + 1) // (inputs + 1)))
    across = max(1, min(math.ceil(count / down), width // (MIN_NEURON_WIDTH + 8)))
    shown = [(diagram.chosen + step) % count for step in range(min(count, down * across))]
    pitch = 2 if down * (2 * inputs + 1) - 2 <= room else 1
    block_width = min(width // across, MAX_NEURON_WIDTH)
    blocks = [_neuron_lines(diagram, at, inputs, pitch, block_width) for at in shown]
    columns = [
        [line for block in blocks[at : at + down] for line in (*[Text()] * pitch, *block)][pitch:]
        for at in range(0, len(blocks), down)
    ]
    lines = [
        Text().join(_pad_line(it or Text(), width // across) for it in row)
        for row in zip_longest(*columns)
    ]
    notes = [f"{inputs} of {len(diagram.inputs):,} weights"] * (inputs < len(diagram.inputs))
    notes += [f"{len(shown)} of {count:,} neurons"] * (len(shown) < count)
    footer = ", ".join(notes) or f"Y = {diagram.activation}(S)"
    above = [Text() for _ in range((room - len(lines)) // 2)]
    below = [Text() for _ in range(len(lines) + len(above) < room)]
    return [*above, *lines, *below, Text.assemble((footer.center(width).rstrip(), "dim"))]


def _pad_line(line: Text, width: int) -> Text:
    line = Text.assemble(" " * max(0, (width - MAX_NEURON_WIDTH) // 2), line)
    line.truncate(width, pad=True)
    return line


def _neuron_lines(diagram: Diagram, neuron: int, count: int, pitch: int, width: int) -> list[Text]:
    weights, is_known = diagram.finite_weights(), not np.isnan(diagram.weights).all()
    inputs, largest = largest_indices(weights[neuron], count), float(np.abs(weights).max()) or 1.0
    label_width = min(max(6, *map(cell_len, diagram.neurons)), width // 4)
    room = width - label_width - 4
    names = [diagram.inputs[at] for at in inputs]
    name_width = min(max(map(cell_len, names)), max(room // 3, room - MIN_WIRE))
    length, last = room - name_width - 1, (count - 1) * pitch
    lines = []
    for row in range(last + 1):
        name, wire, colour = "", " " * length, "dim"
        if is_wired := row % pitch == 0:
            name, weight = names[row // pitch], float(weights[neuron, inputs[row // pitch]])
            wire = "─" * length
            if is_known:
                mark = next(mark for cut, mark in WIRES if abs(weight) >= cut * largest)
                wire = f" {brief(weight, 3)} ".center(length, mark)
                colour = "magenta" if weight < 0 else "cyan"
        label = set_cell_size(ellipsize(name, name_width), name_width)
        line = Text.assemble(label, " ", (wire, colour))
        line.append(_junction(row, last, is_wired), "dim")
        if row == last // 2:
            line.append("Σ", "bold reverse").append(" ")
            line.append(ellipsize(diagram.neurons[neuron], label_width), "bold")
        lines.append(line)
    return lines


def _junction(row: int, last: int, is_wired: bool) -> str:
    """Return one row of the bus on which the wires meet, with its branch to the neuron."""
    if row != last // 2:
        return ("┐" if row == 0 else "┘" if row == last else "│┤"[is_wired]) + " "
    return ("─" if last == 0 else "┬" if row == 0 else "├┼"[is_wired]) + "─"
