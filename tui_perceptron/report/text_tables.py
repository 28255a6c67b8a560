"""Grids as aligned text."""

from rich.cells import cell_len

from .grid import Grid, cell_text


def align_grid(grid: Grid, width: int, digits: int = 6) -> list[str]:
    """Columns that do not fit the width follow in another block, under the same row names."""
    rows = list(grid)
    columns = []
    for index, header in enumerate(grid.headers):
        texts = [cell_text(header), *(cell_text(row[index], digits) for row in rows)]
        size = max(map(cell_len, texts))
        left = any(isinstance(row[index], str) for row in rows)
        pads = (" " * (size - cell_len(text)) for text in texts)
        columns.append(
            [text + pad if left else pad + text for text, pad in zip(texts, pads, strict=True)]
        )
    blocks = [columns[: grid.fixed + 1]]
    for column in columns[grid.fixed + 1 :]:
        if sum(cell_len(each[0]) + 2 for each in [*blocks[-1], column]) - 2 > width:
            blocks.append(columns[: grid.fixed])
        blocks[-1].append(column)
    lines = [["  ".join(row).rstrip() for row in zip(*block, strict=True)] for block in blocks]
    return [line for block in lines for line in ("", *block)][1:]
