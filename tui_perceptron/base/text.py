"""Users' text, made fit to compare, to keep and to show."""

import re
import unicodedata

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Replace the characters that would command a terminal or reorder a line."""
    return _CONTROLS.sub("\N{REPLACEMENT CHARACTER}", text)


def fold(text: str) -> str:
    """Normalise a name or a label for comparison, without regard to case or padding."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def tidy(text: str) -> str:
    """Strip a name or a label of its padding, and of the lone surrogates that JSON can hold."""
    return " ".join(text.replace("\0", "").encode(errors="replace").decode().split())


def split_words(name: str) -> list[str]:
    """Split a name into its words, in lower case.

    >>> split_words("PassengerId"), split_words("Serial No."), split_words("row_ID2")
    (['passenger', 'id'], ['serial', 'no'], ['row', 'id'])
    """
    return re.findall(r"[^\W\d_]+", fold(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)))
