"""A bootstrap of all 338 `quantum4` fits of the Wang and Busemeyer data, beside the SciPy baseline.

    python -m benchmarks.bootstrap [REPLICATES]

The product runs as a command, so its time includes start-up, the fits, the evidence and the output.
"""

import json
import subprocess
import sys
import time
from pathlib import Path

import psutil

from benchmarks import baseline
from surething.data.loading import load

DATA = Path(__file__).resolve().parents[2] / "shared" / "data" / "wang_busemeyer_2016.csv"


def command(replicates):
    """The seconds that the command takes, its peak memory in MB, and its tests."""
    arguments = ["compare", DATA, "--by", "face", "--model", "quantum4", "--bootstrap", str(replicates), "--json"]
    start, peak = time.perf_counter(), 0
    with psutil.Popen([sys.executable, "-m", "surething", *arguments], stdout=subprocess.PIPE) as process:
        while True:
            peak = max(peak, process.memory_info().rss)
            try:
                output, _ = process.communicate(timeout=0.05)
                return time.perf_counter() - start, peak / 1e6, json.loads(output)["bootstrap"]
            except subprocess.TimeoutExpired:
                continue


def main():
    if not DATA.exists():
        print(f"Skipped: {DATA} is not here.")
        return
    replicates = int(sys.argv[1]) if sys.argv[1:] else 1000
    rows = []
    for group in load(DATA, by="face").groups:
        names = [" ".join(cell.answers) for cell in group.design.cells]
        rows += list(group.values[:, [names.index(name) for name in baseline.CELLS]])
    peer = baseline.seconds_per_fit(rows[::8]) * len(rows)
    print("| Job | Seconds | Peak memory, MB | p (narrow, wide) |\n|---|---|---|---|")
    print(f"| SciPy baseline, {len(rows)} fits four times (timed on every 8th) | {4 * peer:.0f} | | |", flush=True)
    for number in (20, replicates):
        seconds, megabytes, tests = command(number)
        p = ", ".join(f"{test['p']:.4f}" for test in tests)
        print(f"| `compare --bootstrap {number}` | {seconds:.1f} | {megabytes:.0f} | {p} |", flush=True)


if __name__ == "__main__":
    main()
