"""Timing and tables for the benchmarks."""

import statistics
import subprocess
import time
import tracemalloc


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def medians(*works, repeats=3):
    """The median time of each, taken in turns so that a busy spell hits all alike."""
    rounds = [[seconds(work) for work in works] for _ in range(repeats)]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def peak_allocation(work):
    """In bytes, beyond what was held before."""
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def compared(name, ours, theirs, goal="", repeats=5, pause=0.0):
    """A row of `side_by_side`: both medians, and their ratio with its range over the rounds."""

    def timed(work):
        time.sleep(pause)
        return seconds(work)

    rounds = [(timed(ours), timed(theirs)) for _ in range(repeats)]
    mine, peers = map(statistics.median, zip(*rounds, strict=True))
    ratios = [peer / own for own, peer in rounds]
    spread = f"{peers / mine:.2g} ({min(ratios):.2g} to {max(ratios):.2g})"
    row(name, duration(mine), duration(peers), spread, goal)


def side_by_side(title, peer="Peer"):
    header(title, "Ours", peer, "Times as fast", "Goal")


def duration(time):
    return f"{time:.2f} s" if time >= 1 else f"{time * 1000:.3g} ms"


def run(*command):
    subprocess.run(command, check=True, capture_output=True)


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def header(*cells):
    print()
    row(*cells)
    print("|" + "---|" * len(cells))
