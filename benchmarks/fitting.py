"""Fitting `quantum4` to 30,000 participants, and the whole `analyze` on real data, beside the SciPy baseline.

python -m benchmarks.fitting [speed | optima | analyze]
"""

import sys
import tempfile
from pathlib import Path

import numpy as np

import surething
from benchmarks import baseline
from benchmarks.measure import SHARED, command, seconds
from surething.fitting.cloud import cloud_of
from surething.fitting.likelihood import logs
from surething.fitting.polish import polish
from tests.faces import bound, table

PARTICIPANTS = 30_000
PAIR = {"bad": "attack"}


def speed():
    print(
        "| Trials a condition | SciPy, ms each | API, ms each | Ratio | Command, s | Ratio | Peak MB |\n"
        + "|---" * 7
        + "|"
    )
    for trials in (17, 1000):
        counts = np.unique(baseline.simulated(PARTICIPANTS + 1500, trials, trials), axis=0)
        counts = np.random.default_rng(0).permutation(counts)[:PARTICIPANTS]
        frame = table(counts)
        surething.fit(frame.head(80), "quantum4", pair=PAIR)
        peer = baseline.seconds_per_fit(counts[:40])
        api = seconds(lambda frame=frame: surething.fit(frame, "quantum4", pair=PAIR)) / len(counts)
        with tempfile.TemporaryDirectory() as folder:
            frame.to_csv(path := Path(folder) / "data.csv", index=False)
            run = command("fit", path, "--model", "quantum4", "--pair", "bad=attack", "--json")
        print(
            f"| {trials:,} | {peer * 1e3:.0f} | {api * 1e3:.3f} | {peer / api:.0f} | {run.seconds:.1f} "
            f"| {peer * len(counts) / run.seconds:.0f} | {run.megabytes:.0f} |"
        )


def denser(model, counts):
    """The product's own climber, from the best point of each of some 400 regions of a cloud four times as dense."""
    cloud = cloud_of(model, 4)
    parts = np.array_split(counts, len(counts) // 40)
    ends = [polish(model, part, cloud.starts(part, 400), cloud.strata, 100.0)[1] for part in parts]
    return np.concatenate(ends).max(axis=1)


def evolved(model, row, rng, slices=24, members=16, generations=70):
    """An unrelated search: differential evolution, with a population in each slice of γ."""
    points = rng.random((4, slices, members))
    points[3] = (points[3] + np.arange(slices)[:, None]) / slices

    def height(points):
        return (row @ logs(model.on_search(points.reshape(4, -1)))).reshape(slices, members)

    heights = height(points)
    for _ in range(generations):
        best = points[:, np.arange(slices), heights.argmax(axis=1)][..., None]
        step = best - points + points[..., rng.permutation(members)] - points[..., rng.permutation(members)]
        tried = np.clip(points + rng.uniform(0.4, 0.9, heights.shape) * step, 0, 1)
        found = height(tried)
        points, heights = np.where(found > heights, tried, points), np.maximum(found, heights)
    return heights.max()


def optima():
    print(
        "| Trials a condition | Participants | Within 0.01 of the best known | The same for SciPy |\n"
        + "|---" * 4
        + "|"
    )
    model, rng = bound("quantum4"), np.random.default_rng(0)
    for trials in (17, 1000):
        counts = baseline.simulated(2000, trials, trials + 1)
        fits = surething.fit(table(counts), "quantum4", pair=PAIR).fits.set_index("participant")
        ours = fits.log_likelihood[[f"s{i}" for i in range(len(counts))]].to_numpy()
        best = np.max([ours, denser(model, counts), [evolved(model, row, rng) for row in counts]], axis=0)
        peer = np.array([baseline.fit(row, rng) for row in counts[:60]])
        shares = np.mean(best - ours < 0.01), np.mean(best[:60] - peer < 0.01)
        print(f"| {trials:,} | {len(counts):,} | {shares[0]:.2%} | {shares[1]:.0%} of 60 |", flush=True)


def analyze():
    data = SHARED / "data" / "wang_busemeyer_2016.csv"
    if not data.exists():
        print("Skipped: the Wang and Busemeyer data are not in ../shared.")
        return
    rows = baseline.rows_of(data)
    with tempfile.TemporaryDirectory() as folder:
        runs = [command("analyze", data, "--by", "face", "--out", Path(folder) / str(i)) for i in range(3)]
    run, peer = min(runs), baseline.seconds_per_fit(rows) * len(rows)
    print(f"| SciPy, {len(rows)} fits, s | `analyze` with its report, s | Share | Peak MB |\n" + "|---" * 4 + "|")
    print(f"| {peer:.1f} | {run.seconds:.2f} | {run.seconds / peer:.2f} | {run.megabytes:.0f} |")


def main(parts=()):
    for part in (speed, optima, analyze):
        if not parts or part.__name__ in parts:
            part()
            print()


if __name__ == "__main__":
    main(sys.argv[1:])
