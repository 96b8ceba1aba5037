"""Run every benchmark and calibration, each in a process of its own: python -m benchmarks [NAME ...]"""

import subprocess
import sys

RUNS = (
    "fitting",
    "predictions",
    "later_models",
    "bootstrap",
    "hierarchical speed",
    "hierarchical modes",
    "networks",
    "network_loading",
    "reading",
    "verbs",
    "verbs --cold",
    "calibration_laws",
    "calibration_fits",
    "calibration_verdict",
    "hierarchical calibration",
    "hierarchical individuals",
)

failed = []
for name, *arguments in map(str.split, RUNS):
    if name in (sys.argv[1:] or [name]):
        print(f"\n## {' '.join([name, *arguments])}\n", flush=True)
        if subprocess.run([sys.executable, "-m", f"benchmarks.{name}", *arguments], check=False).returncode:
            failed.append(name)
sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)
