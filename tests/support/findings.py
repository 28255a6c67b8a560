"""Checks of what was found, by its kind and facts and not by its wording."""

from contextlib import contextmanager

import pytest

import tui_perceptron as tp
from tui_perceptron.base.findings import Finding

WORDED = []
"""Each finding that this test has had put into words, with those words."""


def parts_of(value):
    """A finding, and all those inside it."""
    if isinstance(value, Finding):
        yield value
        value = list(value.facts.values())
    if isinstance(value, list | tuple):
        for each in value:
            yield from parts_of(each)


def facts_of(finding):
    return {name: fact for part in [*parts_of(finding)][::-1] for name, fact in part.facts.items()}


def holds(findings, kind, /, **facts):
    return any(
        part.kind == kind and facts.items() <= facts_of(part).items() for part in parts_of(findings)
    )


def kinds_of(findings):
    return [finding.kind for finding in findings]


def is_said(text, kind, /, **facts):
    """Whether such a finding was put into words, and the text shows how those begin."""
    shown = " ".join(text.split())
    return any(holds(finding, kind, **facts) and words[:24] in shown for finding, words in WORDED)


@contextmanager
def refused(kind, /, **facts):
    with pytest.raises(tp.InputError) as caught:
        yield
    assert holds(caught.value.finding, kind, **facts), caught.value.finding
