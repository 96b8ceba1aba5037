"""The walks' likelihoods against SciPy's `expm`, and fits against quantum-mind's.

python -m benchmarks.later_models [likelihoods | order | walks | open_system]
"""

import sys
from functools import cache, partial
from itertools import pairwise, product

import numpy as np
import pandas as pd
import quantum_mind
from quantum_mind.families import dynamics, order_effects, qlbn
from scipy.linalg import expm
from threadpoolctl import threadpool_limits

import surething
from benchmarks.measure import seconds
from surething import OpenSystem, Parameter, model
from surething.fitting import cloud
from surething.models.walks import hamiltonian, rate_matrix

TIMES = ((0.5, 1.5), (0.5, 2.5), (1.5, 2.5))
JOINT = {times: ("joint", *times) for times in TIMES}
PEOPLE = 100


def table(cells, counts):
    """The standard table of counts (participants, cells)."""
    rows = [
        cell | {"participant": who, "count": n}
        for who, row in enumerate(counts)
        for cell, n in zip(cells, row, strict=True)
    ]
    return pd.DataFrame(rows)


def rating_cells(bins):
    cells = product(TIMES, range(bins), range(bins))
    return [{"condition": "first then second", "t1": t1, "t2": t2, "first": i, "second": j} for (t1, t2), i, j in cells]


def dense_walk(kind, levels, mu=0.0, sigma=0.0, alpha=0.0, beta=0.0, w=0.0):
    """The three conditions' tables by `expm`, which is called once for each distinct duration."""
    shape = np.exp(-(((np.arange(levels) - (levels - 1) / 2) / (0.03 * levels)) ** 2))
    edges = np.rint(np.array([0, 0.4, 0.45, 0.55, 0.6, 1]) * levels)
    bins = np.array([(low <= np.arange(levels)) & (np.arange(levels) < high) for low, high in pairwise(edges)]) * 1.0
    energies, rates = hamiltonian(mu, sigma, levels).astype(float), rate_matrix(alpha, beta, levels).astype(float)
    start, masks, one = shape / np.linalg.norm(shape), bins, np.eye(levels)
    if kind == "markov":
        generator, start, chances = rates, shape / shape.sum(), np.real
    elif kind == "quantum":
        generator, chances = -1j * energies, lambda states: abs(states) ** 2
    else:
        generator = -1j * (1 - w) * (np.kron(energies, one) - np.kron(one, energies))
        generator += w * np.diag(np.add.outer(rates.diagonal(), rates.diagonal()).ravel() / 2)
        generator[:: levels + 1, :: levels + 1] += w * (rates - np.diag(rates.diagonal()))
        start, masks = np.kron(start, start), np.array([np.kron(mask, mask) for mask in bins])
        chances = lambda states: states[:, :: levels + 1].real  # noqa: E731
    moved = cache(lambda time: expm(generator * time))
    return np.ravel([chances((masks * (moved(t1) @ start)) @ moved(t2 - t1).T) @ bins.T for t1, t2 in TIMES])


def likelihoods():
    print(
        "| Likelihood | `expm`, ms | One set, ms | Ratio | In a batch, ms | Ratio | Largest gap |\n" + "|---" * 7 + "|"
    )
    cases = (
        ("markov", 100, {"alpha": 377.5646, "beta": 389.0362}),
        ("quantum", 100, {"mu": 103.8009, "sigma": 227.9163}),
        ("open", 21, {"mu": 22.0, "sigma": 48.0, "alpha": 16.0, "beta": 17.0, "w": 0.3}),
    )
    for kind, levels, values in cases:
        _likelihood(kind, levels, values)


def _likelihood(kind, levels, values):
    counts = np.arange(75.0) % 7
    bound = surething.bind(f"{kind}-walk-{levels}", like=table(rating_cells(5), [counts]))
    batch = {name: value * np.linspace(0.9, 1.1, 512) for name, value in values.items()}
    gap = np.abs(bound.predict(values) - dense_walk(kind, levels, **values)).max()
    one = seconds(lambda: np.log(bound.predict(values)) @ counts, 200)
    many = seconds(lambda: np.log(bound.predict(batch)) @ counts, 3) / 512
    times = []
    for threads in (1, None):  # The peer gets the better of one BLAS thread and all.
        with threadpool_limits(threads):
            times.append(
                seconds(lambda: np.log(dense_walk(kind, levels, **values)) @ counts, 2 if kind == "open" else 20)
            )
    peer = min(times)
    figures = (
        f"{1e3 * peer:.2f} | {1e3 * one:.3f} | {peer / one:.0f} | {1e3 * many:.3f} | {peer / many:.0f} | {gap:.0e}"
    )
    print(f"| {kind}, {levels} levels | {figures} |")


@model({"p_a": (0, 1), "p_b": (0, 1), "w_a": (-0.99, 0.99), "w_b": (-0.99, 0.99)})
def anchoring(p_a, p_b, w_a, w_b, condition):
    first, second, w = (p_a, p_b, w_b) if condition.asked[0] == "a" else (p_b, p_a, w_a)
    after = {
        "yes": second + w * np.where(w > 0, 1 - second, second),
        "no": second - w * np.where(w > 0, second, 1 - second),
    }
    return {
        (x, y): (first if x == "yes" else 1 - first) * (after[x] if y == "yes" else 1 - after[x])
        for x, y in product(after, after)
    }


@model({"mu": (-30, 30), "sigma": (0, 15), "fading": Parameter(1e-3, 30, "log")})
def dephasing(mu, sigma, fading, t1, t2):
    shape, bins = np.exp(-((np.linspace(-0.5, 0.5, 9) / 0.3) ** 2)), {i: range(3 * i, 3 * i + 3) for i in range(3)}
    return OpenSystem(
        start=shape / np.linalg.norm(shape),
        hamiltonian=hamiltonian(mu * 9 / 8, sigma, 9),
        dephasing=fading,
        measure={"first": bins, "second": bins},
        time={"first": t1, "second": t2},
    )


def race(peer, ours, cells, people, tried, design=None, peer_options=None, **options):
    """Both fit the same simulated people, each by its defaults. The peer's time is its mean over the first few."""
    counts = np.array([np.concatenate(list(person.values())) for person in people])
    theirs = []
    with threadpool_limits(1):
        fitting = lambda person: quantum_mind.fit(peer, person, design, **(peer_options or {})).loglik  # noqa: E731
        each = seconds(lambda: theirs.extend(map(fitting, people[:tried]))) / tried
    study, singles, found = table(cells, counts), [table(cells, [row]) for row in counts[:6]], []
    surething.fit(singles[0], ours, **options)
    cloud._recent.cache_clear()
    first, *later = (seconds(partial(surething.fit, single, ours, **options)) for single in singles)
    cloud._recent.cache_clear()
    together = seconds(lambda: found.extend(surething.fit(study, ours, **options)["fits"])) / len(people)
    lead = min(fit["log_likelihood"] - height for fit, height in zip(found, theirs, strict=False))
    name = ours if isinstance(ours, str) else ours.name
    figures = f"{1e3 * each:.0f} | {1e3 * together:.2f} | {each / together:.0f} | {each / first:.1f}"
    figures += f" | {each / np.mean(later):.0f}"
    print(f"| `{peer.__name__}` | `{name}` | {figures} | {lead:+z.4f} |", flush=True)


def _heading():
    columns = "Theirs, ms | Ours in a study, ms | Ratio | First table alone, ratio | Later ones, ratio | Least lead"
    print(f"| quantum-mind | surething | {columns} |\n" + "|---" * 8 + "|")


def order():
    _heading()
    rng = np.random.default_rng(0)
    pairs = list(product(("yes", "no"), repeat=2))
    cells = [{"condition": f"{x} then {y}", x: i, y: j} for x, y in ("ab", "ba") for i, j in pairs]
    truths = rng.uniform(0.3, 1.2, (PEOPLE, 4))
    people = [order_effects.QuantumOrderModel4D.from_vector(truth).sample(None, 200, rng) for truth in truths]
    race(order_effects.QuantumOrderModel4D, "projective4", cells, people, 5)
    race(order_effects.QuantumOrderModel, "projective4", cells, people, 5)
    race(order_effects.BayesOrderModel, "order-free", cells, people, 10)
    race(order_effects.AnchoringOrderModel, anchoring, cells, people, 10)
    race(order_effects.SaturatedOrderModel, "saturated", cells, people, 5)
    network(rng)


def network(rng):
    """The two-node network, with its tables known and its phase fitted."""
    acts = {("good",): {"attack": 0.4, "withdraw": 0.6}, ("bad",): {"attack": 0.7, "withdraw": 0.3}}
    states = {"category": ["good", "bad"], "action": ["attack", "withdraw"]}
    net = qlbn.BayesNet(states, {"action": ["category"]}, {"category": {(): {"good": 0.5, "bad": 0.5}}, "action": acts})
    evidence = {"action": {}, "good": {"category": "good"}, "bad": {"category": "bad"}}
    peer, settings = qlbn.for_network(net, "action", evidence), {"net": net, "query": "action", "conditions": evidence}
    people = [peer(theta1=theta, **settings).sample(None, 200, rng) for theta in rng.uniform(0, np.pi, PEOPLE)]
    cells = [
        {"condition": "told category then action" if told else "action", "action": action} | told
        for told, action in product(evidence.values(), states["action"])
    ]
    known = {"p_good": 0.5, "attack_given_good": 0.4, "attack_given_bad": 0.7}
    race(peer, "qlbn", cells, people, 10, None, settings, fix=known, pair={"bad": "attack"})


def _walkers(peer, centre, **options):
    rng = np.random.default_rng(0)
    truths = np.array(centre) + rng.normal(0, 0.2, (PEOPLE, len(centre)))
    return [peer.from_vector(truth, **options).sample(JOINT, 300, rng) for truth in truths]


def walks():
    """With quantum-mind's levels and start."""
    _heading()
    markov = surething.walk_model("markov", 21, width=3 * np.sqrt(2) / 21)
    race(dynamics.MarkovWalk, markov, rating_cells(3), _walkers(dynamics.MarkovWalk, [0.3, 2.3]), 5, JOINT)
    quantum, people = surething.walk_model("quantum", 21, width=6 / 21), _walkers(dynamics.QuantumWalk, [4, 1.2])
    ranges = {"mu": "uniform(-30, 30)", "sigma": "uniform(0, 15)"}
    race(dynamics.QuantumWalk, quantum, rating_cells(3), people, 5, JOINT, priors=ranges)


def open_system():
    """On 9 levels, and with 2 of the peer's 8 restarts, to keep the run short."""
    _heading()
    people = _walkers(dynamics.OpenSystemWalk, [4, 0.7, 0], n_states=9)
    race(dynamics.OpenSystemWalk, dephasing, rating_cells(3), people, 1, JOINT, {"n_states": 9, "restarts": 2})


def main():
    for part in (likelihoods, order, walks, open_system):
        if part.__name__ in sys.argv[1:] or len(sys.argv) < 2:
            part()
            print()


if __name__ == "__main__":
    main()
