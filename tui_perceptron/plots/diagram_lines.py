"""Draws a layer as lines of text: each neuron, with wires as thick as its weights."""

import math
from itertools import zip_longest

import numpy as np
from rich.cells import cell_len, set_cell_size
from rich.text import Text

from ..base.arrays import Floats, Indices
from ..base.numbers import brief
from .figure import Diagram
from .legend import clipped

MIN_NEURON_WIDTH, MAX_NEURON_WIDTH = 28, 56  # cells for a neuron
MIN_WIRE = 14
WIRES = ((0.5, "━"), (0.15, "─"), (0.0, "╌"))  # from this share of the largest weight up


def finite_weights(diagram: Diagram) -> Floats:
    return np.nan_to_num(np.asarray(diagram.weights, dtype=np.float64), posinf=0, neginf=0)


def largest_indices(weights: Floats, count: int) -> Indices:
    """Their places, in order."""
    return np.sort(np.argsort(-np.abs(weights), kind="stable")[:count])


def diagram_lines(diagram: Diagram, width: int, height: int) -> list[Text]:
    """As many neurons as fit, from the chosen one on."""
    if width < MIN_NEURON_WIDTH - 4 or height < 3:
        return []
    count, room = len(diagram.neurons), height - 1
    inputs = min(len(diagram.inputs), room)
    down = max(1, min(count, (room + 1) // (inputs + 1)))
    across = max(1, min(math.ceil(count / down), width // (MIN_NEURON_WIDTH + 8)))
    shown = [(diagram.chosen + step) % count for step in range(min(count, down * across))]
    pitch = 2 if down * (2 * inputs + 1) - 2 <= room else 1
    blocks = [
        _neuron_lines(diagram, at, inputs, pitch, min(width // across, MAX_NEURON_WIDTH))
        for at in shown
    ]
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
    weights, is_known = finite_weights(diagram), not np.isnan(diagram.weights).all()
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
        line = Text.assemble(
            set_cell_size(clipped(name, name_width), name_width), " ", (wire, colour)
        )
        line.append(_junction(row, last, is_wired), "dim")
        if row == last // 2:
            line.append("Σ", "bold reverse").append(" ")
            line.append(clipped(diagram.neurons[neuron], label_width), "bold")
        lines.append(line)
    return lines


def _junction(row: int, last: int, is_wired: bool) -> str:
    """The bus on which the wires meet, and its way out to the neuron."""
    if row != last // 2:
        return ("┐" if row == 0 else "┘" if row == last else "│┤"[is_wired]) + " "
    return ("─" if last == 0 else "┬" if row == 0 else "├┼"[is_wired]) + "─"
