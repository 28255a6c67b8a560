"""Opening a large CSV, beside pandas.read_csv told its layout. Each read is a new process."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from .common import header, row
from .data import write_csv

PROBE = """
import json, re, sys, time
import chardetng_py, pandas
from tui_perceptron import read_table
def peak():
    return int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) * 1024
read = {"ours": read_table, "pandas": pandas.read_csv}[sys.argv[1]]
idle, start = peak(), time.perf_counter()
read(sys.argv[2])
print(json.dumps([time.perf_counter() - start, peak() - idle]))
"""


def measure(path, repeats=7):
    """Median seconds and bytes, ours and then pandas', taken in turns."""
    commands = [[sys.executable, "-c", PROBE, reader, path] for reader in ("ours", "pandas")]
    runs = [
        [json.loads(subprocess.check_output(each)) for each in commands] for _ in range(repeats)
    ]
    return np.median(runs, axis=0)


def write_pixels(path):
    random = np.random.default_rng(0)
    pixels = random.integers(0, 256, (55_000, 785)) * (random.random((55_000, 785)) < 0.2)
    names = ",".join(f"p{number}" for number in range(785))
    np.savetxt(path, pixels, fmt="%d", delimiter=",", header=names, comments="")


def main(folder):
    files = {
        "56,000 x 21 decimals": lambda path: write_csv(path, 56_000, 20),
        "560,000 x 21 decimals": lambda path: write_csv(path, 560_000, 20),
        "55,000 x 785 whole numbers": write_pixels,
    }
    header("File", "Size", "Ours", "pandas", "Ratio", "Our peak memory")
    for name, write in files.items():
        write(path := folder / "table.csv")
        size = path.stat().st_size
        (mine, memory), (theirs, _) = measure(path)
        times = f"{mine:.2f} s", f"{theirs:.2f} s", f"{mine / theirs:.2f}"
        row(name, f"{size / 1e6:.0f} MB", *times, f"{memory / size:.1f} times the file")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
