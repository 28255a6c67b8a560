"""A file's bytes as text."""

import io
import re
from dataclasses import dataclass
from pathlib import Path

from ..base.errors import refusal

SNIFF_BYTES = 100_000

_NON_ASCII_WORD = re.compile(rb"[^\0-\x7f\x80\xa0\xa3\xa5\xb0]|[\xa3\xa5][a-z]{2}")
_CONTROL = re.compile(r"[\x01-\x08\x0e-\x19\x1c-\x1e]")


@dataclass
class Text:
    data: bytes
    encoding: str
    path: Path | None = None
    """An absolute path that holds these very bytes, if there is one."""

    def open(self) -> io.TextIOWrapper:
        """From the start, past any byte-order mark, with every kind of line end as a newline."""
        stream = io.TextIOWrapper(io.BytesIO(self.data), self.encoding)
        if stream.read(1) != "\ufeff":
            stream.seek(0)
        return stream

    def release(self) -> None:
        """Free the bytes once they are parsed, before the columns take their room."""
        self.data = b""


def detect_encoding(data: bytes) -> str:
    import chardetng_py
    import webencodings

    # The detector takes a second for 20 MB, so it sees the part where ASCII ends.
    starts = range(0, len(data), SNIFF_BYTES // 2)
    start = next((at for at in starts if not data[at : at + starts.step].isascii()), 0)
    detector = chardetng_py.EncodingDetector()
    end = start + SNIFF_BYTES
    detector.feed(sample := data[start:end], last=end >= len(data))
    # A browser tells it the site's country. Here a £ with no words beside it has to.
    country = None if _NON_ASCII_WORD.search(sample) else b"uk"
    label = detector.guess(tld=country, allow_utf8=True).replace("cp874", "windows-874")
    return str(webencodings.decode(data[:4], label)[1].codec_info.name)


def require_text(text: Text, name: str) -> None:
    try:
        head = text.data[:2_000].decode(text.encoding, errors="replace")
    except LookupError:
        raise UnicodeError(text.encoding) from None
    if len(_CONTROL.findall(head)) > 2 + len(head) / 100 or text.data[257:262] == b"ustar":
        raise refusal("unknown_format", file=name)
