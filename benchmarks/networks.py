"""Network inference and learning beside pyAgrum and quantum-mind, in CPU time on one thread.

python -m benchmarks.networks [one | all | cases | em | quantum] [NETWORK ...] [--seed N]
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path
from statistics import geometric_mean

import numpy as np
import pandas as pd
import pyagrum as gum

import surething
from benchmarks import networks_peer
from benchmarks.measure import SHARED, command
from benchmarks.networks_peer import Peer, agrum_network, best_time
from tests.networks.oracle import sample

FOLDER = SHARED / "networks"
KINDS = ("random", "leaves")
QUERIES, CASES, BLANKS = 3, 10_000, 0.2


def choose(network, kind, most, rng):
    """A target, and the variables with evidence: random ones, or leaves."""
    names = list(network.nodes)
    target = names.pop(rng.integers(len(names)))
    if kind == "leaves":
        parents = {parent for node in network.nodes.values() for parent in node.parents}
        names = [name for name in names if name not in parents]
    return target, rng.permutation(names)[:most].tolist()


def frame(network, columns, size, rng):
    """Cases drawn from the network, as text, with a fifth of the cells blank."""
    drawn = sample(network, size, rng)
    cells = {name: np.array(network.nodes[name].states, object)[drawn[name]] for name in columns}
    return pd.DataFrame(cells).mask(rng.random((size, len(columns))) < BLANKS)


def single(path, kind, peer, rng, everything):
    """Geometric mean times of a few queries, with evidence on 5 random variables or on up to 30 leaves."""
    network, ours, theirs, bounded = surething.read_network(path), [], [], False
    surething.infer(network, next(iter(network.nodes)))
    for _ in range(QUERIES):
        target, columns = choose(network, kind, 5 if kind == "random" else 30, rng)
        target, drawn = None if everything else target, sample(network, 1, rng)
        given = {name: network.nodes[name].states[drawn[name][0]] for name in columns}
        seconds, results = best_time(lambda: surething.infer(network, target, given))  # noqa: B023
        peer_seconds, expected = peer.fastest(networks_peer.query, path, target, given)
        for name, values in (expected or {}).items():
            np.testing.assert_allclose(list(results["posteriors"][name].values()), values, atol=1e-9)
        ours, theirs, bounded = [*ours, seconds], [*theirs, peer_seconds], bounded or expected is None
    return geometric_mean(ours), geometric_mean(theirs), bounded


def table(path, kind, peer, rng):
    """Times for 10,000 distinct cases of up to 20 columns. Where either is slow, fewer are timed and scaled up."""
    network = surething.read_network(path)
    target, columns = choose(network, kind, 20, rng)
    cases = frame(network, columns, 3 * CASES, rng).drop_duplicates()[:CASES]
    for size in (128, CASES):
        seconds, results = best_time(lambda: surething.infer(network, target, cases=cases[:size]))  # noqa: B023
        each = seconds / len(cases[:size])
        if each * CASES > 20:
            break
    givens = [{name: state for name, state in row.items() if pd.notna(state)} for row in cases[:128].to_dict("records")]
    peer_each, expected = peer.fastest(networks_peer.table, path, target, givens)
    for row, values in zip(results["cases"], expected or (), strict=False):
        np.testing.assert_allclose(list(row.values()), values, atol=1e-9)
    return each * len(cases), (peer_each if expected else peer_each / 5) * len(cases), expected is None, len(cases)


def warm_up():
    """Load the compiled kernels, as any earlier query in a session does."""
    network = surething.read_network(FOLDER / "asia.bif.gz")
    cases = frame(network, list(network.nodes), 50, np.random.default_rng(0))
    surething.infer(network, cases=cases)
    surething.infer(network, "asia", {"either": "yes", "tub": "yes"})
    surething.learn(network, cases, iterations=1)


def compare(title, measure, paths, seed):
    print(f"\n### {title}\n\n| Network | Evidence | surething, ms | pyAgrum, ms | Ratio |\n|---|---|--:|--:|--:|")
    peer, ratios = Peer(patience=3.0), {kind: [] for kind in KINDS}
    warm_up()
    for path in paths:
        for kind in KINDS:
            rng = np.random.default_rng([seed, *f"{path.name} {kind}".encode()])
            ours, theirs, bounded, *size = measure(path, kind, peer, rng)
            ratios[kind].append(theirs / ours)
            over, few = "> " * bounded, f" ({size[0]:,} cases)" if size and size[0] < CASES else ""
            cells = f"{ours * 1e3:,.2f} | {over}{theirs * 1e3:,.2f} | {over}{theirs / ours:,.1f}"
            print(f"| {path.name.partition('.')[0]} | {kind}{few} | {cells} |", flush=True)
    peer.close()
    for kind, values in ratios.items():
        print(f"| Geometric mean | {kind} | | | {geometric_mean(values):,.1f} |")


def em(paths, seed):
    warm_up()
    path = FOLDER / "alarm.bif.gz"
    network = surething.read_network(path)
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "cases.csv"
        frame(network, list(network.nodes), CASES, np.random.default_rng(seed)).to_csv(file, index=False, na_rep="?")
        whole = best_time(lambda: surething.learn(network, file, iterations=1), 2)[0]
        further = (best_time(lambda: surething.learn(network, file, iterations=21), 2)[0] - whole) / 20
        learner = gum.BNLearner(str(file), agrum_network(path), ["?"])
        learner.setNumberOfThreads(1)
        learner.useSmoothingPrior(1e-6)
        learner.useEM(1e-12, 0.0)
        learner.EMsetMaxIter(1)
        theirs = best_time(lambda: learner.learnParameters(agrum_network(path)))[0]
    print(f"\n### EM on {CASES:,} alarm cases, a fifth of the cells missing\n\n| | ms | Ratio |\n|---|--:|--:|")
    print(f"| pyAgrum, {learner.EMnbrIterations()} iteration, file already read | {theirs * 1e3:,.0f} | |")
    print(f"| `learn(iterations=1)`, file and final likelihood included | {whole * 1e3:.1f} | {theirs / whole:,.0f} |")
    print(f"| Each further iteration | {further * 1e3:.1f} | {theirs / further:,.0f} |")


def quantum(paths, seed):
    from quantum_mind.families.qlbn.models import BayesNet, quantum_like_marginal

    rng, names = np.random.default_rng(seed), [f"x{step}" for step in range(18)]
    parents = {name: names[step - 1 : step] for step, name in enumerate(names)}
    rows = {
        name: {key: dict(zip("ab", rng.dirichlet([2, 2]), strict=True)) for key in ([("a",), ("b",)] if own else [()])}
        for name, own in parents.items()
    }
    chain = surething.make_network(
        {(name, *own): rows[name] if own else rows[name][()] for name, own in parents.items()}
    )
    peer = BayesNet({name: ["a", "b"] for name in names}, parents, rows)
    surething.infer(chain, names[0], quantum=True)
    ours, results = best_time(lambda: surething.infer(chain, names[-1], quantum=True))
    theirs, expected = best_time(lambda: quantum_like_marginal(peer, names[-1], {}, np.zeros(2**17)))
    np.testing.assert_allclose(results["posteriors"][names[-1]]["a"], expected["a"], atol=1e-9)
    print("\n### Amplitudes\n\n| 18-node chain | surething, ms | quantum-mind, ms | Ratio |\n|---|--:|--:|--:|")
    print(f"| Last variable | {ours * 1e3:.2f} | {theirs * 1e3:,.0f} | {theirs / ours:,.0f} |")

    print("\n| `infer NET --quantum`, whole command | Seconds | Peak MB |\n|---|--:|--:|")
    for name, target in (("munin", "L_SUR_CV_CA"), ("link", "D0_56_d_p")):
        for label, asked in (("one target", ["--target", target]), ("all posteriors", [])):
            seconds, megabytes, _ = command("infer", FOLDER / f"{name}.bif.gz", "--quantum", "--json", *asked)
            print(f"| {name}, {label} | {seconds:.2f} | {megabytes:.0f} |")


PARTS = {
    "one": lambda *given: compare("One posterior", lambda *own: single(*own, everything=False), *given),
    "all": lambda *given: compare("All posteriors", lambda *own: single(*own, everything=True), *given),
    "cases": lambda *given: compare("A table of distinct cases", table, *given),
    "em": em,
    "quantum": quantum,
}


def main(arguments=()):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="parts and networks; by default all")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args(arguments)
    if not FOLDER.is_dir():
        print("Skipped: the networks in ../shared are not here.")
        return
    files = {path.name.partition(".")[0]: path for path in sorted(FOLDER.glob("*.bif.gz"))}
    paths = [files[name] for name in options.names if name not in PARTS] or list(files.values())
    threads, os.environ["SURETHING_THREADS"] = os.environ.get("SURETHING_THREADS", ""), "1"
    for part in [name for name in options.names if name in PARTS] or PARTS:
        PARTS[part](paths, options.seed)
    os.environ["SURETHING_THREADS"] = threads


if __name__ == "__main__":
    main(sys.argv[1:])
