"""Hands the data lines to pandas in blocks, several at once, when the layout is known."""

import io
import re
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from typing import Any

import numpy as np

from ...base.errors import InputError, refusal
from ...base.threads import THREADS
from ...options.reading import SPACES
from ...table.cells import MISSING, is_missing, is_number, is_word
from ...table.columns import Chunk, downcast, parse_cells
from ...table.schema import LabelColumns
from ..job import Text
from .layout import Layout
from .separators import split_lines

WHOLE_FILE_BYTES = range(5_000_000, 300_000_000)  # less gains nothing, and more needs progress
MAX_CELL_LINES = 1_000
_READERS = min(THREADS, 4)  # each holds a block's cells as text


class BlockParser:
    def __init__(self, text: Text, layout: Layout, labels: LabelColumns) -> None:
        self.comments = 0
        self._text = text
        self._layout = layout
        self._labels = labels
        self._missing = set(MISSING).difference(*labels.values()) | {""}
        # A quoted cell is passed over whole, as a line inside it is no comment.
        quoted = rf'(?:^|(?<={re.escape(layout.separator)})) *"(?:[^"]|"")*+"'
        self._comment_or_quote = re.compile(rf"(?P<line>^(?:#|```).*)|{quoted}", re.MULTILINE)

    def parse(self, on_progress: Callable[[float], None]) -> Iterator[list[Chunk]]:
        """Yield each block's columns, and one more that is empty unless a row is too long."""
        if whole := self._parse_whole_file():
            yield whole
            return
        waiting: deque[Future[list[Chunk]]] = deque()
        with ThreadPoolExecutor(_READERS) as pool:
            for start, block, progress in self._split_blocks():
                on_progress(progress)
                waiting.append(pool.submit(self._parse_block, block, start))
                if len(waiting) > _READERS:
                    yield waiting.popleft().result()
            for future in waiting:
                yield future.result()

    def _split_blocks(self) -> Iterator[tuple[int, bytes, float]]:
        """Yield each block of whole rows, with its offset in characters and the fraction read."""
        layout, stream = self._layout, self._text.open()
        start = sum(len(stream.readline()) for _ in range(layout.first_line - 1))
        # pandas only refuses a long row once it has seen a row of the right length.
        template_row = layout.separator.join("0" * (layout.width + 1)) + "\n"
        size = min(max(2_000_000, 8_000 * layout.width), 8_000_000)  # it pays for each column
        while block := stream.read(size) + stream.readline():
            quotes = block.count('"') if '"' in block else 0
            for _ in range(MAX_CELL_LINES):
                if quotes % 2 == 0:
                    break
                block += (line := stream.readline())
                quotes += line.count('"')
            progress = (start + len(block)) / len(self._text.data)
            yield start, (template_row + self._blank_comments(block)).encode(), progress
            start += len(block)

    def _blank_comments(self, block: str) -> str:
        """Blank the comment lines, so that the others keep their numbers, and drop NULs."""
        if "\0" in block:
            block = block.replace("\0", "")
        if self._layout.only_rows or not ("#" in block or "`" in block):
            return block
        if block.startswith(("#", "```")) or "\n#" in block or "\n```" in block:
            block = self._comment_or_quote.sub(self._blank_if_comment, block)
        return block

    def _blank_if_comment(self, found: re.Match[str]) -> str:
        layout = self._layout
        if not found["line"]:
            return found[0]
        cells = split_lines([found[0]], 1, layout.separator)[0].cells
        labelled = not found[0].startswith(("# ", "`")) or any(map(is_number, cells))
        if is_missing(cells[0]) or (labelled and len(cells) == layout.width):
            return found[0]
        self.comments += 1
        return ""

    def _parse_block(self, block: bytes, start: int) -> list[Chunk]:
        as_text = dict.fromkeys(self._labels, object) or None
        try:
            frame = self._read_csv(
                io.BytesIO(block), dtype=as_text, low_memory=False, skipinitialspace=True
            )
        except ValueError as error:
            raise self._refusal(str(error), start) from None
        return _to_chunks(frame.iloc[1:])

    def _parse_whole_file(self) -> list[Chunk] | None:
        """Parse a large file of plain decimals from its path, which is fastest, or return None."""
        text, layout = self._text, self._layout
        large = len(text.data) in WHOLE_FILE_BYTES
        if not (large and text.path and text.encoding == "utf-8") or self._labels:
            return None
        *above, row = islice(text.open(), layout.first_line)
        cells = [cell for line in split_lines([row], 1, layout.separator) for cell in line.cells]
        # Short cells would grow several times over as float64; blocks keep them small.
        decimals = len(cells) <= layout.width <= len(row) / 5 and not any(map(is_word, cells))
        if not decimals or b"\0" in text.data or any(line.count('"') % 2 for line in above):
            return None
        try:
            frame = self._read_csv(
                text.path, skiprows=len(above), names=range(layout.width + 1), dtype=np.float64
            )
        except ValueError:  # a word, a comment or a long row: the blocks will say where
            return None
        return [cells.to_numpy() for _, cells in frame.items()]

    def _read_csv(self, source: object, **options: Any) -> Any:
        import pandas as pd  # slow to import

        layout = self._layout
        return pd.read_csv(
            source,
            sep=r"\s+" if layout.separator == SPACES else layout.separator,
            decimal="," if layout.decimal == "," != layout.separator else ".",
            compression=None,
            header=None,
            index_col=False,
            na_values=self._missing,
            keep_default_na=False,
            skip_blank_lines=False,
            **options,
        )

    def _refusal(self, message: str, start: int) -> InputError:
        lines_before = self._text.open().read(start).count("\n")
        if found := re.search(r"fields in line (\d+)", message):
            return refusal("too_many_cells", line=lines_before + int(found[1]) - 1)
        if found := re.search(r"string starting at row (\d+)", message):
            return refusal("open_quote", line=lines_before + int(found[1]))
        return refusal("unreadable_rows", why=message.strip())


def _to_chunks(frame: Any) -> list[Chunk]:
    numeric = [index for index, dtype in enumerate(frame.dtypes) if dtype.kind in "iuf"]
    numbers = frame if len(numeric) == frame.shape[1] else frame[numeric]
    chunks = dict[int, Chunk](zip(numeric, downcast(numbers.to_numpy(np.float64).T), strict=True))
    for index in set(range(frame.shape[1])) - set(numeric):
        codes, distinct = frame[index].factorize()
        chunks[index] = parse_cells(codes, [str(cell) for cell in distinct.tolist()])
    return [chunks[index] for index in range(frame.shape[1])]
