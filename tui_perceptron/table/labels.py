"""Decides which spellings in a column of text are one label."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..base.findings import Finding
from ..base.text import fold, tidy
from .cells import Notation
from .table import Column

_DOUBLED = re.compile(r"(?:(\w)\1)+")
_INITIALS = ({"y", "n"}, {"m", "f"}, {"t", "f"}, {"j", "n"}, {"д", "н"}, {"м", "ж"})


def label_key(text: str) -> str:
    """Return the key that spellings share if they differ only by `fold` or a final full stop."""
    return fold(text).removesuffix(".") or fold(text)


def text_column(
    name: str, codes: NDArray[Any], texts: Sequence[str | None], merging: bool = False
) -> Column:
    """Build a column from each cell's index in `texts`. Code -1 and text None are missing."""
    tidy_texts = [tidy(text or "") for text in texts]
    alike: dict[str, list[str]] = defaultdict(list)
    for text in dict.fromkeys(filter(None, tidy_texts)):
        alike[label_key(text)].append(text)
    initials = any(alike.keys() <= pair for pair in _INITIALS) and len(alike) > 1
    groups: list[list[str]] = []
    for key, spellings in sorted(alike.items()):
        if len(spellings) == 1 or (merging and (initials or _is_word(key, spellings))):
            groups.append(spellings)
        else:
            groups += [[text] for text in sorted(spellings)]
    code_of = {text: code for code, group in enumerate(groups) for text in group}
    recoded = np.array([*(code_of.get(text, np.nan) for text in tidy_texts), np.nan])
    merged = tuple(tuple(group) for group in groups if len(group) > 1)
    labels = tuple(group[0] for group in groups)
    variants = {
        text.strip(" "): labels[code_of[tidied]]
        for text, tidied in zip(texts, tidy_texts, strict=True)
        if text and tidied and text.strip(" ") != labels[code_of[tidied]]
    }
    notation = Notation(spellings=tuple(variants.items()))
    return Column(name, recoded[codes], labels, merged=merged, notation=notation)


def spelling_notes(name: str, column: Column) -> list[Finding]:
    """Report the spellings that were merged into one label, and similar ones that were not."""
    notes = []
    if column.merged:
        groups = [Finding("same_label", spellings=spellings) for spellings in column.merged]
        notes.append(Finding("merged_labels", column=name, groups=groups))
    alike = ([*group] for _, group in groupby(column.labels or (), label_key))
    if apart := [Finding("alike_labels", spellings=group) for group in alike if len(group) > 1]:
        notes.append(Finding("distinct_labels", column=name, groups=apart))
    return notes


def _is_word(key: str, spellings: list[str]) -> bool:
    """Tell a word, where case is a slip, from a code, where it has meaning: Aa, AA, mW, MW."""
    bare = {text.removesuffix(".") for text in spellings}
    if len(bare) == 1:
        return True
    short = len(key) <= 3 and any(text[0].islower() and not text.islower() for text in bare)
    return not (len(key) == 1 or _DOUBLED.fullmatch(key) or short)
