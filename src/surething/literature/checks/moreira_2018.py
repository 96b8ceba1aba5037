"""Moreira and Wichert (2018): its tables, the worked example of its network, and its latent-variable argument."""

from collections.abc import Iterator
from dataclasses import replace
from statistics import fmean

import numpy as np

from surething.core.types import Record
from surething.data.counts import Counts
from surething.data.design import Condition, Design
from surething.data.roles import Roles
from surething.data.two_by_two import pabu
from surething.laws.battery import check
from surething.literature.checks.sheet import STATES, TOLD_AND_ALONE, Sheet, leading
from surething.literature.latent_argument import latent_argument
from surething.literature.published import bundled
from surething.models.classical import latent
from surething.networks.angles import Curve, curves
from surething.networks.engine.factors import flatten
from surething.networks.evidence import given_case
from surething.networks.inference import byte_limit, find_mode, find_targets, posteriors
from surething.networks.making import make_network
from surething.networks.network import Network
from surething.planning.presets import FACES

SHEET = Sheet("Moreira & Wichert (2018)")
DERIVED = Sheet(SHEET.source, "reference")
_STUDIES = {  # The classical probability of Table 1, and the angle of Table 4.
    "Shafir & Tversky 1992": ("0.9050", "2.8151"),
    "Li & Taplin 2002": ("0.7950", "3.3033"),
    "Busemeyer et al. 2006": ("0.8750", "2.9738"),
    "Hristova & Grinberg 2008": ("0.9500", "2.8255"),
}
_MOVES = ("defect", "cooperate")
_THETA = 2.8151


def checks(seed: int) -> Iterator[Record]:
    """Everything that follows from the proportions of its Table 1."""
    study = bundled("moreira-wichert2018")
    assert study.roles is not None
    groups = {counts.group["study"]: counts for counts in study.groups}
    rows = {name: _proportions(groups[name], study.roles) for name in _STUDIES}
    classical = {name: posteriors(_network(a, b), "P2")["P2"][0] for name, (a, b, _) in rows.items()}
    for name, (stated, _) in _STUDIES.items():
        yield from SHEET.compare(f"Table 1, {name}", "classical probability", stated, [classical[name]])
    means = [*np.mean(list(rows.values()), axis=0), fmean(classical.values())]
    columns = "known to defect; known to cooperate; unknown; classical probability"
    yield from SHEET.compare("Table 1, average", columns, "0.9175 0.8450 0.7225 0.8813", means)
    first = next(iter(_STUDIES))
    yield from _worked_example(_network(*rows[first][:2]))
    for name, (_, stated) in _STUDIES.items():
        theta = _curve(_network(*rows[name][:2])).angle(0, rows[name][2])
        assert theta is not None
        mirrored = float(stated) > np.pi
        note = "2π − θ, which has the same cosine: erratum 3." if mirrored else ""
        yield from SHEET.compare(f"Table 4, {name}", "θ", stated, [2 * np.pi - theta if mirrored else theta], note=note)
    yield from _hidden_variables(groups[first], study.roles)
    tests = check(groups[first], study.roles, seed=seed)["tests"]
    coefficients = (leading(tests, "khrennikov", move)["estimate"] for move in _MOVES)
    sheet = Sheet("Khrennikov's coefficient", "reference")
    yield from sheet.compare(first, "λ for defect; λ for cooperate", "-0.3047 3.9693", coefficients)


def _proportions(counts: Counts, roles: Roles) -> tuple[float, float, float]:
    """P(defect) when the opponent is known to defect, known to cooperate, and unknown."""
    _, a, b, u = pabu(counts.design, replace(roles, beliefs=_MOVES, actions=_MOVES), counts.values)[:, 0]
    return a, b, u


def _network(a: float, b: float) -> Network:
    """Figure 5."""
    rows = {move: dict(zip(_MOVES, (x, 1 - x), strict=True)) for move, x in zip(_MOVES, (a, b), strict=True)}
    return make_network({"P1": dict.fromkeys(_MOVES, 0.5), "P2 | P1": rows})


def _curve(network: Network) -> Curve:
    flat = flatten(network)
    first, second = find_targets(flat, ["P1", "P2"])
    return curves(flat, find_mode(flat, False, None), given_case(flat, None), second, [first], byte_limit(1))[0]


def _worked_example(network: Network) -> Iterator[Record]:
    angle = {"P1": _THETA}
    known = [posteriors(network, "P2", {"P1": move}, interfere=angle)["P2"] for move in _MOVES]
    amplitudes = np.sqrt(posteriors(network, "P1")["P1"][:, None] * known).ravel()
    names = "; ".join(f"ψ({first}, {second})" for first in _MOVES for second in _MOVES)
    yield from SHEET.compare("Table 3", names, "0.6964 0.1225 0.6481 0.2828", amplitudes)
    curve = _curve(network)
    scores = curve.base + curve.slope * np.cos(_THETA)
    yield from SHEET.compare("Equations 30 and 32", "score of defect; score of cooperate", "0.05 0.0294", scores)
    found = [*posteriors(network, "P2", interfere=angle)["P2"], known[0][0], known[1][0]]
    names = "defect; cooperate; defect, known to defect; defect, known to cooperate"
    yield from SHEET.compare("§5, θ = 2.8151", names, "0.63 0.37 0.97 0.84", found)
    yield from DERIVED.compare("Figure 5, over all θ", "least defection; most", "0.0833 0.9167", curve.reach(0))
    in_phase = posteriors(network, "P2", quantum=True)["P2"][:1]
    yield from DERIVED.compare("Equation 26, all phases 0", "defect", "0.916690", in_phase)


def _hidden_variables(counts: Counts, roles: Roles) -> Iterator[Record]:
    fits = latent_argument(counts, roles)["latent_argument"]

    def reached(network: str, fitted_to: str, context: str | None = None) -> list[float]:
        key = (network, fitted_to, context)
        fit = next(fit for fit in fits if (fit["network"], fit["fitted_to"], fit["context"]) == key)
        return [*(fit["given"][move] for move in _MOVES), fit["alone"]]

    known = "known to defect; known to cooperate"
    yield from SHEET.compare("Equation 18, Figure 2", "unknown", "0.63", reached("Figure 2", "unobserved")[2:])
    yield from SHEET.compare("Equations 21 and 22, Figure 3", known, "0.97 0.84", reached("Figure 3", "observed")[:2])
    rebuilt = "Figure 4 is rebuilt from the paper's text."
    certain, told = (reached("Figure 4", "each half", context) for context in ("hidden", "known"))
    yield from SHEET.compare("§4.2, φ = 1", known, "0.97 0.84", certain[:2], note=rebuilt)
    yield from SHEET.compare("§4.2, φ = ⅔, context known", f"{known}; unknown", "0.97 0.84 0.63", told, note=rebuilt)
    # Equation 24 lies outside every parameter's range, so it goes to the model's definition directly.
    definition = latent.define(Design(STATES, tuple(map(Condition, TOLD_AND_ALONE))), FACES)
    values = dict(zip(definition.parameters, (0.9999, -3442.8, -3443.8, 0.6301, 0.3699), strict=True))
    defections = (definition.answers(values, Condition(steps))["attack",] for steps in TOLD_AND_ALONE)
    yield from DERIVED.compare("Erratum 4, equation 24", f"{known}; unknown", ".630 .630 .630", defections)
