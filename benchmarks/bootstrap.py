"""A bootstrap of all 338 `quantum4` fits of the Wang and Busemeyer data, beside the SciPy baseline.

    python -m benchmarks.bootstrap [REPLICATES]

The product runs as a command, so its time includes start-up, the fits, the evidence and the output.
"""

import json
import sys

from benchmarks import baseline
from benchmarks.measure import SHARED, command
from surething.data.loading import load

DATA = SHARED / "data" / "wang_busemeyer_2016.csv"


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
        arguments = "--by", "face", "--model", "quantum4", "--bootstrap", number, "--json"
        seconds, megabytes, output = command("compare", DATA, *arguments)
        p = ", ".join(f"{test['p']:.4f}" for test in json.loads(output)["bootstrap"])
        print(f"| `compare --bootstrap {number}` | {seconds:.1f} | {megabytes:.0f} | {p} |", flush=True)


if __name__ == "__main__":
    main()
