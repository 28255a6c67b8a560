"""Runs exported code on rows, each a dict by column. Each runner gives a list of answers a row."""

import json
import re
import subprocess
import sys
from pathlib import Path

from tests.support.programs import program


def run_python(code, rows):
    Path("exported.py").write_text(code)
    script = "import json, sys\nfor row in json.load(sys.stdin): print(json.dumps(predict(row)))"
    bare = [sys.executable, "-S", "-c", f"from exported import predict\n{script}"]
    printed = subprocess.check_output(bare, input=json.dumps(rows), text=True)
    return [list(json.loads(line).values()) for line in printed.splitlines()]


def run_c(code, rows):
    """The fields of its input are those of the rows, in order."""

    def literal(cell, is_text):
        if cell is None:
            return "NULL" if is_text else "NAN"
        return '"' + "".join(f"\\{byte:03o}" for byte in cell.encode()) + '"' if is_text else cell

    inputs, answers = (
        re.findall(rf"^    (\w+).*?({side}\d*_\w*);  //", code, re.M) for side in ("in", "out")
    )
    listed = (
        ", ".join(
            str(literal(cell, kind == "const"))
            for cell, (kind, _) in zip(row.values(), inputs, strict=True)
        )
        for row in rows
    )
    prints = "".join(
        f'printf("T%s\\n", it.{field} ? it.{field} : "");'
        if kind == "const"
        else f'printf("N%.17g\\n", it.{field});'
        for kind, field in answers
    )
    Path("exported.c").write_text(
        f"{code}\n#include <stdio.h>\nstruct inputs rows[] = {{{{{'}, {'.join(listed)}}}}};\n"
        f"int main(void) {{ for (int at = 0; at < {len(rows)}; at++) {{"
        f" struct answers it = predict(rows[at]); {prints} }} }}\n"
    )
    strict = ["-std=c99", "-Wall", "-Werror", "-pedantic"]
    subprocess.run([program("cc"), *strict, "exported.c", "-o", "exported", "-lm"], check=True)
    cells = [
        line[1:] or None if line[0] == "T" else None if "nan" in line else float(line[1:])
        for line in subprocess.check_output("./exported", text=True).splitlines()
    ]
    return [cells[at : at + len(answers)] for at in range(0, len(cells), len(answers))]
