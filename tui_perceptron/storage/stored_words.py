"""Findings are stored as the words that were shown, so that their kinds and facts may change."""

from ..base.findings import Finding, Recalled

# The app once showed, and so stored, the commands' words for these.
_WITHOUT_FLAGS = {
    " (--exact)": "",
    "--sheet chooses": "Alt+G chooses",
    "--decimal changes": "Alt+G changes",
    "--text keeps": "Alt+G can keep",
    "give --no-header": "press Alt+G",
    "give --header": "press Alt+G",
    "give --separator space": "press Alt+G",
}


def notes_from(notes: tuple[str, ...]) -> tuple[Finding, ...]:
    return tuple(finding_from("note", words) for words in notes)


def finding_from(kind: str, words: str) -> Finding:
    for old, new in _WITHOUT_FLAGS.items():
        words = words.replace(old, new)
    return Recalled(kind, words=words)
