"""Busemeyer, Wang and Lambert-Mogiliansky (2009): Table 1.1, the worked examples and the claims of its discussion."""

from collections.abc import Iterator

import numpy as np

from surething.core.types import Record
from surething.laws.battery import check
from surething.literature.checks.sheet import ACTION, BELIEF, TOLD_AND_ALONE, Sheet, abu, leading
from surething.literature.published import bundled, entries
from surething.models.belief_action import four_states
from surething.planning.presets import FACES
from surething.processes.markov import Markov
from surething.processes.quantum import Quantum
from surething.processes.steps import walk

SHEET = Sheet("Busemeyer, Wang & Lambert-Mogiliansky (2009)")
DERIVED = Sheet(SHEET.source, "reference")
_ROW = "Pr(G); Pr(A|G); Pr(B); Pr(A|B); TP; Pr(A)"
_ROUNDED = "The paper computed from unrounded proportions; only the rounded ones are public."
_TABLE = {
    "wide": (".37", ".80", ".80 .37 .20 .53 .40 .39", ".82 .36 .18 .53 .39 .39"),
    "narrow": (".59", ".20", ".20 .45 .80 .64 .60 .69", ".19 .43 .81 .63 .59 .69"),
}
_FITS = {
    "wide": ({"p_good": 0.82, "mu_good": 0.14, "mu_bad": 0.03, "gamma": 0}, ".36 .53 .39 .39"),
    "narrow": ({"p_good": 0.19, "mu_good": -0.35, "mu_bad": 1, "gamma": 0.96}, ".40 .61 .57 .74"),
}
_OUTSIDE = (
    ("bmw2006", "§3.1, the replicated dilemma", "-.18"),
    ("bwl2009_narrow_b", "§3.1, narrow faces", ".06"),
    ("conte2009_e1", "§3.1, Conte et al.", ".07"),
)
_FIRST, _SECOND = np.diag([1.0, 0]), np.diag([0, 1.0])
_MEASURE = four_states(FACES)


def checks(seed: int) -> Iterator[Record]:
    """Everything that follows from the paper's printed proportions and parameters."""
    yield from _observed(seed)
    for face, (values, stated) in _FITS.items():
        a, b, u = abu("quantum4", **values)
        total = abu("quantum4-twin", **values)[2]
        item, note = f"Table 1.1, QM, {face}", "From parameters that the paper prints with two decimals."
        yield from SHEET.compare(item, "Pr(A|G); Pr(A|B); TP; Pr(A)", stated, (a, b, total, u), 0.006, note)
    yield from _equations()
    yield from _matrices()
    yield from _discussion(seed)


def _observed(seed: int) -> Iterator[Record]:
    study = bundled("busemeyer2009")
    for counts in study.groups[::-1]:
        face, found = counts.group["face"], check(counts, study.roles, seed=seed)
        rows = {row["order"]: row for row in found["reanalysis"] if row["response"] in ("attack", "good")}
        g1, g2, g3, g4 = _TABLE[face]
        yield from SHEET.compare(f"Table 1.1, G1, {face}", "TP", g1, [rows["belief first"]["total"]], 0.01, _ROUNDED)
        yield from SHEET.compare(f"Table 1.1, G2, {face}", "TP", g2, [rows["action first"]["total"]])
        for name, stated, row in (("G3", g3, rows["reanalysed"]), ("G4", g4, rows["averaged"])):
            values = [row[part][belief] for belief in FACES.beliefs for part in ("shares", "given")]
            values += [row["total"], row["alone"]]
            yield from SHEET.compare(f"Table 1.1, {name}, {face}", _ROW, stated, values, 0.01, _ROUNDED)
        total = 1 + leading(found["tests"], "double_stochasticity", "attack")["estimate"]
        yield from DERIVED.compare(f"Erratum 2, {face}", "a + b", {"wide": ".87", "narrow": "1.04"}[face], [total])


def _equations() -> Iterator[Record]:
    """The closed forms, against the models with the dissonance term off, over a grid of times and pulls."""
    t, mu = np.meshgrid(np.linspace(0, np.pi, 9), [0.2, 0.6, 1.0])
    rate, rest = 4 * mu, {"p_good": 0.3, "mu_good": 0.5, "t": t}
    decay = np.exp(-(rate + 1) * t)
    markov = abu("markov4", **rest, mu_bad=rate, gamma=1, dissonance=0)
    quantum = abu("quantum4", **rest, mu_bad=mu, gamma=0)
    dissonant = abu("markov4", **rest, mu_bad=rate, gamma=5)
    gaps = {
        "Equation 11": markov[..., 1] - rate / (1 + rate) * (1 - decay) - decay / 2,
        "Equation 12": quantum[..., 1] - 0.5 - mu / (1 + mu**2) * np.sin(t) ** 2,
        "Equation 13": dissonant @ [0.3, 0.7, -1],
        "§2.5, no interference at γ = 0": quantum @ [0.3, 0.7, -1],
    }
    for item, gap in gaps.items():
        yield from DERIVED.compare(item, "largest gap from the model", "0.000000", [np.abs(gap).max()])
    falling = abu("markov4", p_good=0.5, mu_good=1, mu_bad=0.5, gamma=1, dissonance=0, t=20)[1]
    yield from DERIVED.compare("Erratum 7", "limit of equation 11 at μ_B = ½", ".333", [falling])


def _matrices() -> Iterator[Record]:
    """The matrices exactly as §2.5 prints them."""
    rates = np.kron([[-5, 1], [5, -1]], _FIRST) + np.kron([[-1, 5], [1, -5]], _SECOND)
    coupling = np.kron([[-1, 1], [1, 1]], _FIRST) + np.kron([[1, 1], [1, -1]], _SECOND)
    moment = {FACES.belief: 1.0}
    markov = Markov(start=np.full(4, 0.25), rates=rates, measure=_MEASURE, time=moment)
    quantum = Quantum(start=np.full(4, 0.5), hamiltonian=coupling / np.sqrt(2), measure=_MEASURE, time=moment)
    for item, stated, process in (("K_b", ".08 .42 .42 .08", markov), ("H_b", ".07 .43 .43 .07", quantum)):
        joint = walk(process, (BELIEF, ACTION)).values()
        yield from SHEET.compare(f"§2.5, example of {item}", "GA; GW; BA; BW", stated, joint)
    p, mu_g, mu_b, gamma = _FITS["narrow"][0].values()
    payoff = np.kron(_FIRST, [[-mu_g, 1], [1, mu_g]]) + np.kron(_SECOND, [[mu_b, 1], [1, -mu_b]])
    printed = Quantum(
        start=np.sqrt(np.repeat([p, 1 - p], 2) / 2),
        hamiltonian=payoff + gamma * coupling,
        measure=_MEASURE,
        time={FACES.action: np.pi / 2},
    )
    attacks = (walk(printed, steps)["attack",] for steps in TOLD_AND_ALONE)
    yield from DERIVED.compare("Erratum 1, H as printed", "Pr(A|G); Pr(A|B); Pr(A)", ".484 .537 .841", attacks)


def _discussion(seed: int) -> Iterator[Record]:
    """The figures that §3.1 quotes, from the counts, and its claim that each lies outside the classical range."""
    tables = {entry.facts["id"]: entry for entry in entries()}
    for name, stated in (("ts1992_within", ".69 .59 .36"), ("st1992_pd", ".97 .84 .63")):
        entry = tables[name]
        counts, roles = entry.counts, entry.roles
        index = counts.design.states[roles.action].index(entry.response)
        shares = {
            c.told.get(roles.belief): counts.table(c)[0, index] / counts.table(c).sum()
            for c in counts.design.conditions
        }
        states = ("won", "lost") if "won" in shares else ("defect", "cooperate")
        quantities = "; ".join([*(f"told {state}" for state in states), "unknown"])
        yield from SHEET.compare(f"§3.1, {entry.facts['study']}", quantities, stated, map(shares.get, (*states, None)))
    for name, item, stated in _OUTSIDE:
        entry = tables[name]
        outside = leading(check(entry.counts, entry.roles, seed=seed)["tests"], "prior_free", entry.response)[
            "estimate"
        ]
        yield from DERIVED.compare(item, "distance outside the range", stated, [outside])
