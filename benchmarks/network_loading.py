"""Loading BIF files beside pyAgrum.

python -m benchmarks.network_loading
"""

import gzip
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pyagrum as gum

import surething
from benchmarks.measure import SHARED, seconds
from surething.networks.network import Network, Node


def random_network(size, most_states, seed):
    """Numbers of 17 digits, which none of the shared files has."""
    rng, nodes = np.random.default_rng(seed), []
    for number in range(size):
        parents = [nodes[-1 - at] for at in rng.permutation(min(number, 10))[:3]]
        states = tuple(f"s{state}" for state in range(rng.integers(2, most_states + 1)))
        table = rng.dirichlet(np.ones(len(states)), [len(node.states) for node in parents])
        nodes.append(Node(f"v{number}", states, tuple(node.name for node in parents), table))
    return Network(nodes)


def main():
    print("| File | MB | surething, ms | pyAgrum, ms | pyAgrum ÷ surething |\n|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for path in SHARED.glob("networks/*.bif.gz"):
            if path.name != "child.bif.gz":  # pyAgrum cannot read its states.
                (folder / path.stem).write_bytes(gzip.decompress(path.read_bytes()))
        surething.write_network(random_network(2000, 2, 1), folder / "random-2000-binary.bif")
        surething.write_network(random_network(200, 10, 2), folder / "random-200-wide.bif")
        for path in sorted(folder.iterdir(), key=lambda path: -path.stat().st_size):
            ours, theirs = (seconds(partial(load, str(path)), 3) for load in (surething.read_network, gum.loadBN))
            size = path.stat().st_size / 1e6
            print(f"| {path.stem} | {size:.3f} | {ours * 1e3:.1f} | {theirs * 1e3:.1f} | {theirs / ours:.1f} |")


if __name__ == "__main__":
    main()
