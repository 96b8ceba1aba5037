"""Timing a call, or the command in a process of its own."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import psutil

SHARED = Path(__file__).resolve().parents[2] / "shared"


class Run(NamedTuple):
    seconds: float
    megabytes: float
    output: str


def seconds(function, repeats=1):
    """The shortest time of some calls."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        function()
        times.append(time.perf_counter() - start)
    return min(times)


def python(*arguments, status=0, **settings):
    """Run Python with these arguments, watching its memory."""
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        start, peak = time.perf_counter(), 0
        process = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=output, stderr=errors, **settings)
        watched = psutil.Process(process.pid)
        while process.poll() is None:
            peak = max(peak, watched.memory_info().rss)
            time.sleep(0.003)
        elapsed = time.perf_counter() - start
        output.seek(0), errors.seek(0)
        if process.returncode != status:
            raise RuntimeError(f"{arguments} failed:\n{errors.read().decode()}")
        return Run(elapsed, peak / 1e6, output.read().decode())


def command(*arguments, **settings):
    """Run `surething`, start-up and output included."""
    return python("-m", "surething", *arguments, **settings)
