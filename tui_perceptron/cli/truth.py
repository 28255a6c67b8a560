"""The command `tui-perceptron truth`."""

import re

from ..options.commands import NEW_INPUTS
from ..report.formatting import count
from ..report.sheet_file import require_text_name, sheet_text, write_sheet
from ..storage.atomic import require_writable
from ..storage.replacing import FileKind
from ..table.sheet import truth_sheet
from .console import Console
from .options import Flags
from .outputs import Output


def run(flags: Flags) -> int:
    console, output = Console(flags), Output(flags["out"], flags["force"])
    answers = re.sub(r"[,\s]", "", flags["answers"]).replace("-1", "0")
    sheet = truth_sheet(NEW_INPUTS.read(flags["inputs"]), flags["bipolar"], answers)
    require_writable(output.path)
    require_text_name(output.path)
    # Its answers may have been typed in since, so only the very same table is replaced.
    output.require_kind(FileKind("this truth table", sheet_text(sheet).__eq__))
    write_sheet(sheet, output.path)
    notes = [f"Wrote {output.path}: {count(len(sheet), 'row')}."]
    notes += ["Column y is blank. Fill it in, or give --answers."] * (not answers)
    console.finish({"table": str(output.path), "rows": len(sheet)}, notes)
    return 0
