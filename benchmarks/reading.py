"""Trial rows to counts, beside pandas. Each run is a fresh process, so that its peak memory is its own.

python -m benchmarks.reading [large] [crowd] [growth]
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

KEYS = ["participant", "face", "condition", "category", "action"]
PARTS = {
    "large": [(10_000_000, 1_000)],
    "crowd": [(10_000_000, 100_000)],
    "growth": [(100_000, 10), (1_000_000, 100), (3_000_000, 300)],
}
"""Rows and participants."""


def write_trials(path: Path, rows: int, people: int) -> None:
    """A row per trial, with a trial number and a response time that no analysis needs, and 1% of actions missed."""
    import numpy as np
    import pyarrow as pa
    from pyarrow import csv

    rng = np.random.default_rng(rows + people)

    def labels(names: list[str], codes: np.ndarray, blank: np.ndarray | None = None) -> pa.Array:
        return pa.DictionaryArray.from_arrays(codes.astype(np.int32), names, mask=blank)

    condition = rng.integers(3, size=rows)
    table = {
        "participant": labels([f"s{i:06}" for i in range(people)], np.arange(rows) // (rows // people)),
        "trial": np.arange(rows) % (rows // people),
        "face": labels(["narrow", "wide"], rng.integers(2, size=rows)),
        "condition": labels(["category then action", "action", "category"], condition),
        "category": labels(["good", "bad"], rng.integers(2, size=rows), condition == 1),
        "action": labels(
            ["attack", "withdraw"], rng.integers(2, size=rows), (condition == 2) | (rng.random(rows) < 0.01)
        ),
        "rt": rng.integers(200, 3000, size=rows) / 1000,
    }
    csv.write_csv(pa.table(table), path, csv.WriteOptions(quoting_style="none"))


def run(tool: str, path: str) -> None:
    """Count one file in this process, and print the seconds, the peak memory and the trials counted."""
    import resource

    if tool.startswith("pandas"):
        import pandas as pd

        start = time.perf_counter()
        frame = pd.read_csv(path, **({"usecols": KEYS, "dtype": "category"} if tool == "pandas, tuned" else {}))
        trials = int(frame.groupby(KEYS, dropna=False, observed=True).size().sum())
    else:
        import surething

        verb = surething.read
        start = time.perf_counter()
        trials = sum(fate["trials"] for fate in verb(path, by="face")["account"])
    seconds = time.perf_counter() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(json.dumps([seconds, peak, trials]))


def child(*arguments: object) -> tuple[str, float]:
    start = time.perf_counter()
    done = subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, text=True, check=True)
    return done.stdout, time.perf_counter() - start


def main(parts: list[str] | None = None) -> None:
    print(
        "| Rows | Participants | Tool | Seconds | Against pandas | µs a row | Peak MB |\n|--:|--:|---|--:|--:|--:|--:|"
    )
    for rows, people in (size for part in parts or PARTS for size in PARTS[part]):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "trials.csv"
            child(__file__, "--write", path, rows, people)  # Not here: a child's peak memory starts from its parent's.
            measured = {}
            for tool in ("pandas", "pandas, tuned", "surething.read"):
                seconds, peak, trials = json.loads(child(__file__, "--run", tool, path)[0])
                assert trials == rows, (tool, trials)
                measured[tool] = seconds, f"{peak / 1e6:,.0f}"
            measured["the command, with start-up"] = child("-m", "surething", "read", path, "--by", "face")[1], ""
        for tool, (seconds, peak) in measured.items():
            figures = f"{seconds:.2f} | {seconds / measured['pandas'][0]:.2f} | {1e6 * seconds / rows:.2f} | {peak}"
            print(f"| {rows:,} | {people:,} | {tool} | {figures} |", flush=True)


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["--run", tool, path]:
            run(tool, path)
        case ["--write", path, rows, people]:
            write_trials(Path(path), int(rows), int(people))
        case names:
            main(names)
