"""Turns findings into Python's errors and warnings."""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from ..base.errors import InputError, InputWarning
from ..base.findings import Finding
from ..report.wording import FOR_PYTHON


@contextmanager
def format_errors() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        error.args = (FOR_PYTHON.explain(error),)
        raise


def emit_warnings(notes: Iterable[Finding], stacklevel: int) -> None:
    for note in notes:
        warnings.warn(FOR_PYTHON.words(note), InputWarning, stacklevel=stacklevel)
