"""The command `tui-perceptron export`."""

import sys

import click

from ..base.errors import InputError
from ..base.text import printable
from ..report.code.index import LANGUAGES, as_code
from ..storage.atomic import atomic_open_bytes
from ..storage.model_file import read_model
from ..storage.replacing import FileKind
from .console import Console
from .options import Flags
from .outputs import requested_output


def run(flags: Flags) -> int:
    console, out = Console(flags), requested_output(flags, "out")
    by_ending = {each.ending: name for name, each in LANGUAGES.items()}
    implied = by_ending.get(out.path.suffix.lower()) if out else None
    language = flags["language"] or implied or "python"
    language = "xlsx" if (language, implied) == ("excel", "xlsx") else language
    if language == "xlsx" and not out:
        raise InputError("A workbook needs a file. Add --out model.xlsx.")
    if implied == "xlsx" != language:
        raise InputError(f"The ending .xlsx and --as {language} clash.")
    code = as_code(read_model(flags["model"]), language)
    source, notes = code.source(), [code.usage()]
    if out:
        kind = FileKind("an export of this model", source.__eq__)
        with out.with_receipt(kind) as path, atomic_open_bytes(path) as file:
            file.write(code.content())
        notes.insert(0, f"Wrote {out.path}.")
    elif not console.json:
        if sys.stdout.isatty():
            lines = ("\t".join(map(printable, line.split("\t"))) for line in source.split("\n"))
            source = "\n".join(lines)
        click.echo(source.encode(errors="replace"), nl=False)  # UTF-8, whatever the locale
    console.finish({"language": language, "code": source}, filter(None, notes))
    return 0
