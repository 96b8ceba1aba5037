"""Individual differences: whether participants may be pooled, and how common each model is among them."""

from collections.abc import Sequence

import numpy as np
from scipy import special

from surething.core.compiled import compiled
from surething.core.defaults import ALPHA
from surething.core.threads import blocks, generator
from surething.core.types import Floats, Ints, Record
from surething.data.counts import Counts

_SHUFFLES, _FEW_SHUFFLES, _LARGE_STUDY = 499, 99, 10_000
"""Shuffles of the trials: fewer where participants times free cells make a large study."""
_BLOCK_VALUES = 2**20
_PARTICLES = 12_288


def pooling_test(counts: Counts, *, seed: int) -> Record | None:
    """Test that all participants share their response probabilities. None where the data cannot tell.

    The statistic is Pearson's X² of participants by responses, summed over conditions. Its null distribution comes
    from dealing each condition's trials out again, which is exact however sparse the cells are.
    """
    if counts.participants is None or not counts.sized:
        return None
    whole = np.rint(counts.values).astype(np.int64)
    tables = [_occupied(whole[:, span]) for span in counts.design.slices.values()]
    # With one trial each, every deal has the same statistic.
    tables = [table for table in tables if min(table.shape) > 1 and table.sum() > len(table)]
    if not tables:
        return None
    df = sum((len(table) - 1) * (table.shape[1] - 1) for table in tables)
    shuffles = _SHUFFLES if df < _LARGE_STUDY else _FEW_SHUFFLES
    rng = generator(seed, "pooling")
    statistic, null = 0.0, np.zeros(shuffles)
    for table in tables:
        statistic += float(_pearson(table.T[:, :, None], table)[0])
        for span in blocks(shuffles, _BLOCK_VALUES // table.size):
            null[span] += _pearson(_deal(table, span.stop - span.start, rng), table)
    expected = sum((len(table) - 1) * (table.shape[1] - 1) / (1 - 1 / int(table.sum())) for table in tables)
    p = (1 + int(np.sum(null >= statistic * (1 - 1e-12)))) / (1 + shuffles)
    return {
        "participants": int(whole.any(axis=1).sum()),
        "statistic": statistic,
        "df": df,
        "dispersion": statistic / expected,
        "p": p,
        "shuffles": shuffles,
        "differ": p <= ALPHA,
    }


def _occupied(table: Ints) -> Ints:
    """Without empty rows and columns, and in an order that does not depend on the labels."""
    table = table[table.any(axis=1)][:, table.any(axis=0)]
    if not table.size:
        return table
    table = table[:, np.argsort(table.sum(axis=0), kind="stable")]
    return table[np.lexsort(table.T)]


def _pearson(dealt: Ints, table: Ints) -> Floats:
    """X² of tables (responses, participants, batch) that have the margins of `table`."""
    weights = table.sum() / np.outer(table.sum(axis=0), table.sum(axis=1))
    return np.asarray(
        np.maximum(weights.ravel() @ np.square(dealt, dtype=float).reshape(table.size, -1) - table.sum(), 0)
    )


def _deal(table: Ints, size: int, rng: np.random.Generator) -> Ints:
    """Random tables (responses, participants, size) with these margins, by halving the participants again and again."""
    people, responses = table.shape
    before = np.concatenate([[0], np.cumsum(table.sum(axis=1))])
    running = np.zeros((responses, people + 1, size), dtype=np.int64)
    running[:, -1] = table.sum(axis=0)[:, None]
    edges = np.array([0, people])
    while (wide := np.diff(edges) > 1).any():
        low, high = edges[:-1][wide], edges[1:][wide]
        middle = (low + high) // 2
        wanted, others = (before[middle] - before[low])[:, None], (before[high] - before[low])[:, None]
        for response in running[:-1]:
            held = response[high] - response[low]
            others = others - held
            taken = rng.hypergeometric(held, others, wanted)
            response[middle], wanted = response[low] + taken, wanted - taken
        running[-1, middle] = running[-1, low] + wanted
        edges = np.union1d(edges, middle)
    return np.diff(running, axis=1)


def random_effects(names: Sequence[str], log_evidence: Floats, *, seed: int) -> list[Record]:
    """How common each model is, if each participant follows one of them, from log evidence (models, participants).

    The frequencies have a flat Dirichlet prior. `exceedance` is the probability that a model is the commonest,
    `omnibus_risk` the probability that all are equally common, and `protected_exceedance` allows for that risk.
    The posterior is sampled: the usual variational one is far too narrow for models that predict alike.
    """
    possible = log_evidence[:, np.isfinite(log_evidence.max(axis=0, initial=-np.inf))]
    models, people = possible.shape
    if models < 2 or people < 2:
        return []
    rng = generator(seed, "random effects")
    shares = special.softmax(possible, axis=0)
    ordered = rng.permutation(shares.T[np.lexsort(shares)])
    urns, log_marginal = _assign(ordered, rng.random((people, 2)), rng.random(2 * _PARTICLES))
    members = urns.T
    frequencies = rng.standard_gamma(members)
    frequencies /= frequencies.sum(axis=0)
    exceedance = np.bincount(frequencies.argmax(axis=0), minlength=models) / _PARTICLES
    risk = float(special.expit(-people * np.log(models) - log_marginal))
    low, high = np.quantile(frequencies, [ALPHA / 2, 1 - ALPHA / 2], axis=1)
    return [
        {
            "model": name,
            "frequency": float(members[i].mean() / (people + models)),
            "low": float(low[i]),
            "high": float(high[i]),
            "exceedance": float(exceedance[i]),
            "protected_exceedance": float((1 - risk) * exceedance[i] + risk / models),
            "omnibus_risk": risk,
            "participants": people,
        }
        for i, name in enumerate(names)
    ]


@compiled
def _assign(shares: Floats, offsets: Floats, uniforms: Floats) -> tuple[Floats, float]:
    """Filter Pólya urns through the participants: their final contents (particles, models) and the log marginal.

    Urns survive by how well they predict the next participant, and then draw that participant's model.
    """
    (people, models), particles = shares.shape, len(uniforms) // 2
    urns, drawn, weights = np.ones((particles, models)), np.ones((particles, models)), np.empty(particles)
    log_marginal = 0.0
    for person in range(people):
        total = 0.0
        for urn in range(particles):
            weight = 0.0
            for model in range(models):
                weight += urns[urn, model] * shares[person, model]
            weights[urn] = weight
            total += weight
        log_marginal += np.log(total / (particles * (person + models)))
        urn, reached, first = 0, weights[0], int(offsets[person, 1] * particles)
        for slot in range(particles):
            while reached < (slot + offsets[person, 0]) * total / particles and urn < particles - 1:
                urn += 1
                reached += weights[urn]
            left, chosen = uniforms[first + slot] * weights[urn], 0
            for model in range(models):
                drawn[slot, model] = urns[urn, model]
                left -= urns[urn, model] * shares[person, model]
                chosen += left > 0
            drawn[slot, min(chosen, models - 1)] += 1
        urns, drawn = drawn, urns
    return urns, log_marginal
