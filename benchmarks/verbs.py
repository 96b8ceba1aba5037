"""Every verb, through the API and the command, on a tiny, a usual and a tenfold input.

python -m benchmarks.verbs [--cold] [VERB ...]

`--cold` times a first run instead: the tiny input, with an empty cache of compiled kernels.
"""

import os
import sys
import tempfile
from contextlib import chdir

import numpy as np
import pandas as pd

import surething as s
from benchmarks.measure import command, python, seconds

PEOPLE, NODES, CASES = (4, 120, 1200), (4, 60, 600), (10, 2000, 20_000)
THREE = ["markov2", "quantum4", "qlbn"]


def write_inputs(size):
    """Two blocks of trials from differing people, and a random network with cases."""
    means = {"p_good": 0.3, "mu_good": -0.3, "mu_bad": 0.8, "gamma": 1.0}
    trials = s.simulate("quantum4", means, participants=PEOPLE[size], trials=24, spread=0.05, seed=size)
    trials.assign(block=np.arange(len(trials)) % 2 + 1).to_csv("data.csv", index=False)
    s.analyze("data.csv", "quantum4", out="saved")
    rng, tables = np.random.default_rng(size), {}
    for i in range(NODES[size]):
        rows = [dict(zip("abc", row, strict=True)) for row in rng.dirichlet(np.ones(3), 9)]
        parents = [f"x{j}" for j in rng.choice(np.arange(max(i - 6, 0), i), 2, replace=False)] if i > 1 else []
        tables[f"x{i}", *parents] = (
            dict(zip([(a, b) for a in "abc" for b in "abc"], rows, strict=True)) if parents else rows[0]
        )
    s.write_network(s.make_network(tables), "net.bif")
    observed = [f"x{i}" for i in range(1, min(NODES[size], 40))]
    cases = rng.choice(["a", "b", "c", ""], (CASES[size], len(observed)))
    pd.DataFrame(cases, columns=observed).to_csv("cases.csv", index=False)


def jobs(size):
    """Each job's call and its command line."""
    data, net, people, models = "data.csv", "net.bif", PEOPLE[size], " ".join(f"--model {name}" for name in THREE)
    values = {"p_good": 0.2, "mu_good": 0.1, "mu_bad": 0.5, "gamma": 1}
    settings, times = " ".join(f"--set {name}={value}" for name, value in values.items()), people * 8
    sized = {
        "analyze": (lambda: s.analyze(data, out="api"), f"analyze {data}"),
        "test": (lambda: s.check_laws(data), f"test {data}"),
        "fit": (lambda: s.fit(data, "quantum4"), f"fit {data} --model quantum4"),
        "fit --hierarchical": (
            lambda: s.fit(data, "markov2", hierarchical=True),
            f"fit {data} --model markov2 --hierarchical",
        ),
        "compare --nml": (lambda: s.compare(data, THREE, nml=True), f"compare {data} {models} --nml"),
        "predict": (
            lambda: s.predict("quantum4", data, values, times=np.linspace(0, 6, times)),
            f"predict quantum4 --like {data} {settings} --time 0:6:{times}",
        ),
        "generalise": (
            lambda: s.generalise(data, THREE, train={"block": "1"}),
            f"generalise {data} {models} --train block=1",
        ),
        "simulate": (lambda: s.simulate("quantum4", participants=people), f"simulate quantum4 --participants {people}"),
        "recover": (lambda: s.recover(THREE, participants=people), f"recover {models} --participants {people}"),
        "power": (
            lambda: s.power(interference=0.3 / people**0.5),
            f"power --interference {0.3 / people**0.5}",
        ),
        "init": (lambda: s.init(data), f"init {data} --out -"),
        "read": (lambda: s.read(data), f"read {data}"),
        "report": (lambda: s.Results.load("saved").save("api"), "report saved"),
        "atlas": (lambda: s.atlas(data), f"atlas {data}"),
        "latent": (lambda: s.latent_argument(data), f"latent {data}"),
        "infer": (lambda: s.infer(net, given={"x3": "a"}, quantum=True), f"infer {net} --given x3=a --quantum"),
        "infer --cases": (
            lambda: s.infer(net, "x0", cases="cases.csv"),
            f"infer {net} --target x0 --cases cases.csv --out answers.csv --overwrite",
        ),
        "learn": (lambda: s.learn(net, "cases.csv", iterations=20), f"learn {net} cases.csv --iterations 20"),
    }
    plain = {
        "datasets": (s.datasets, "datasets"),
        "models": (s.models, "models"),
        "reproduce": (s.reproduce, "reproduce"),
    }
    return sized | ({} if size else plain | {"rules": (lambda: s.rules(0.97, 0.84), "rules 0.97 0.84")})


def measured(size, wanted, cold):
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        write_inputs(size)
        for name, (call, line) in jobs(size).items():
            if wanted and name.split()[0] not in wanted:
                continue
            if cold:
                run = command(*line.split(), env=os.environ | {"NUMBA_CACHE_DIR": tempfile.mkdtemp(dir=folder)})
                yield name, f"{run.seconds:.1f} s, {run.megabytes:.0f} MB"
                continue
            api = seconds(call, repeats=1 if size else 2)
            run = command(*line.split())
            yield name, f"{api:.2f} / {run.seconds:.1f} s, {run.megabytes:.0f} MB"


def main(arguments=()):
    cold, wanted = "--cold" in arguments, set(arguments) - {"--cold"}
    columns = ["First run"] if cold else ["Tiny: API / command", "Usual", "Tenfold"]
    results = [dict(measured(size, wanted, cold)) for size in range(len(columns))]
    print("| Verb | " + " | ".join(columns) + " |\n" + "|---" * (1 + len(columns)) + "|")
    for name in results[0]:
        print(f"| `{name}` | " + " | ".join(each.get(name, "") for each in results) + " |")
    numpy = min(python("-c", "import numpy") for _ in range(5)).seconds
    helped = min(command("--help") for _ in range(5)).seconds
    refused = min(command("fit", "--no-such-option", status=2) for _ in range(5)).seconds
    print(f"\n`--help` {helped:.3f} s, a usage error {refused:.3f} s, `import numpy` {numpy:.3f} s.")


if __name__ == "__main__":
    main(sys.argv[1:])
