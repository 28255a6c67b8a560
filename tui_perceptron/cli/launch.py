"""The default command, which opens the app."""

import os
import sys

from ..base.errors import InputError
from ..options.examples import UNTITLED
from ..plots.glyphs import detect_glyphs
from ..reader.source import STANDARD_INPUT, require_file
from ..storage.state_folder import has_edits
from ..tui.intents import Launch
from .options import Flags


def run(flags: Flags) -> int:
    default = "test.txt" if os.path.isfile("test.txt") else "article"
    source = flags["file"] or (UNTITLED if has_edits(UNTITLED) else default)
    if source == STANDARD_INPUT:
        raise InputError("The app needs the keyboard, so it cannot read -. Name a file.")
    if not has_edits(source):
        require_file(source)
    launch = Launch(source, flags.request, flags["fresh"])
    if not (sys.stdin.isatty() and sys.stderr.isatty()):
        raise InputError(
            "The app needs a terminal. Over SSH, use ssh -t; in a script, use a command such as"
            " tui-perceptron train FILE."
        )
    # Textual reads this when it is imported: how long Esc waits to see if it begins another key.
    os.environ.setdefault("ESCDELAY", "40")
    from ..tui.process import run_app

    run_app(launch, detect_glyphs(flags["ascii"]))
