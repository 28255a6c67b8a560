"""tui-perceptron export"""

import sys

import click

from ..base.text import printable
from ..report.code.index import as_code
from ..storage.model_file import read_model
from .console import Console
from .flags import Flags


def run(flags: Flags) -> int:
    code, console = as_code(read_model(flags["model"]), flags["language"]), Console(flags)
    source = code.source()
    if sys.stdout.isatty():
        lines = ("\t".join(map(printable, line.split("\t"))) for line in source.split("\n"))
        source = "\n".join(lines)
    if not console.json:
        click.echo(source.encode(errors="replace"), nl=False)  # UTF-8, whatever the locale
    console.finish({"language": flags["language"], "code": source}, filter(None, [code.usage()]))
    return 0
