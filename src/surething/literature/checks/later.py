"""The later models and rules, at the values that their papers or an independent computation give."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from surething.comparison.nml import nml_complexity
from surething.core.types import Record
from surething.data.counts import Counts
from surething.data.design import Condition, Design, Step
from surething.fitting.fits import fit_counts
from surething.laws.battery import check
from surething.literature.checks.sheet import (
    ACTION,
    BELIEF,
    STATES,
    TOLD_AND_ALONE,
    Sheet,
    abu,
    leading,
    predicted,
)
from surething.literature.published import bundled
from surething.models.bound import bind
from surething.models.constraints import Constraints
from surething.models.registry import find_model
from surething.networks import heuristics
from surething.planning.presets import FACES

_BAE = {"p_good_wide": 0.79, "gamma": 0.85}
_BAE |= {"m_good_narrow": -0.1244, "m_bad_narrow": 0.3140, "m_good_wide": -0.2729, "m_bad_wide": 0.2729}
_MARKOV = {"p_good_wide": 0.77, "k_good_narrow": 1.2901, "k_bad_narrow": 0.8448, "k_good_wide": 1, "k_bad_wide": 1}


def checks(seed: int) -> Iterator[Record]:
    """The reference values that need no data but the bundled ones."""
    yield from _four_states()
    yield from _complexities(seed)
    yield from _rewards()
    yield from _gamble()
    yield from _rules()
    sheet = Sheet("Question order: Moore (2002)", "reference")
    for name, stated in (("clinton-gore", "-0.0031"), ("rose-jackson", "0.1514 5.303 28.572")):
        study = bundled(name, belief=name.partition("-")[0])
        qq = leading(check(study.groups[0], study.roles, seed=seed)["tests"], "qq", "differ")
        fields = list({"q": "estimate", "z": "statistic", "G²": "g2"}.items())[: len(stated.split())]
        yield from sheet.compare(name, "; ".join(dict(fields)), stated, (qq[field] for _, field in fields))


def _four_states() -> Iterator[Record]:
    dilemma = abu("quantum4", p_good=0.5, mu_good=-0.51, mu_bad=0.51, gamma=-2.09)
    names, note = "told cooperate; told defect; unknown", "With γ = −2.09, where the paper has +2.09: erratum 6."
    yield from Sheet("Pothos & Busemeyer (2009)").compare(
        "Prisoner's dilemma", names, ".65 .81 .57", dilemma, note=note
    )
    sheet = Sheet("Four-state models", "reference")
    for item, stated, values in (
        ("wide faces", ".3627 .5300 .3928", (0.82, 0.14, 0.03, 0)),
        ("narrow faces", ".3982 .6114 .7450", (0.19, -0.35, 1, 0.96)),
        ("prisoner's dilemma", ".6487 .8057 .5653", (0.5, -0.51, 0.51, -2.09)),
    ):
        found = abu("quantum4", **dict(zip(("p_good", "mu_good", "mu_bad", "gamma"), values, strict=True)))
        yield from sheet.compare(f"quantum4, {item}", "a; b; u", stated, found)
    found = abu("markov4", p_good=0.5, mu_good=2, mu_bad=3, gamma=5)
    yield from sheet.compare("markov4 at (2, 3, 5)", "a; b", ".5354 .5470", found[:2])
    study = bundled("shafir-tversky1992")
    for item, free, stated in (("p = ½", (), "97.86 139.12"), ("p free", ("p_defect",), "48.55 48.62")):
        counts = study.groups[0]
        models = (
            bind(find_model(name), counts.design, study.roles, Constraints(free=free))
            for name in ("quantum4", "markov2")
        )
        fits = (fit_counts(model, counts).g2[0] for model in models)
        yield from sheet.compare(f"Shafir & Tversky's counts, {item}", "G² of quantum4; G² of markov2", stated, fits)


def _complexities(seed: int) -> Iterator[Record]:
    """The design of Wang and Busemeyer's first experiment: 17 trials in each of three conditions."""
    design = Design(STATES, (Condition((BELIEF, ACTION)), Condition((ACTION,)), Condition((BELIEF,))))
    counts, sheet = Counts(design, design.per_cell(17 / design.sizes)), Sheet("Flexibility", "reference")
    for name, stated, error in (("saturated", "7.8212", 0), ("markov2", "4.912", 0), ("quantum4", "5.10", 0.04)):
        model = bind(find_model(name), design, FACES)
        found = nml_complexity(model, counts, rank=int(fit_counts(model, counts).rank[0]), seed=seed)
        within = round(4 * float(np.hypot(error, found.error)), 3)
        note = "Within four Monte Carlo errors." if within else ""
        yield from sheet.compare(f"{name}, 3 × 17 trials", "NML complexity", stated, [found.value], within, note)


def _rewards() -> Iterator[Record]:
    sheet = Sheet("Models of Wang & Busemeyer (2016)", "reference")
    settings = {
        (face, reward): (("face", face), ("reward", reward)) for face, reward in product(("narrow", "wide"), (0.7, 0.8))
    }
    steps = ((BELIEF, ACTION), *TOLD_AND_ALONE)
    design = Design(STATES, tuple(Condition(each, setting) for setting in settings.values() for each in steps))

    def attacks(model: str, values: dict[str, float], face: str, reward: float) -> list[float]:
        cells = Counts(design, predicted(model, design, FACES, values))
        joint, *others = (cells.table(Condition(each, settings[face, reward]))[0] for each in steps)
        return [*joint[:, 0] / joint.sum(axis=1), *(other[0] for other in others)]

    for face, reward, stated in (
        ("narrow", 0.7, ".3255 .6833 .4136 .7097 .6291"),
        ("wide", 0.7, ".3258 .6742 .3157 .6843 .3990"),
        ("narrow", 0.8, ".3273 .6790 .4015 .7363 .6295"),
    ):
        names = "a asked; b asked; a told; b told; u"
        yield from sheet.compare(f"bae, {face}, R = {reward}", names, stated, attacks("bae", _BAE, face, reward))
    found = attacks("markov-ba", _MARKOV, "narrow", 0.7)
    yield from sheet.compare("markov-ba, narrow, R = 0.7", "a; b; u", ".3865 .6551 .5933", found[2:])


def _gamble() -> Iterator[Record]:
    choices, payoffs = ("take", "reject"), (("gain", 2.0), ("loss", -1.0))
    conditions = (Condition((Step("plan"), Step("outcome", told), Step("final")), payoffs) for told in ("win", "lose"))
    design = Design({"plan": choices, "outcome": ("win", "lose"), "final": choices}, tuple(conditions))
    values = {"alpha": 0.7, "lambda": 2, "gamma": 2.5, "repeat": 0}
    cells = np.reshape(predicted("quantum-gamble", design, None, values), (2, 2, 2))
    sheet = Sheet("Model of Busemeyer, Wang & Shiffrin (2015)", "reference")
    found = [cells[0, 0].sum(), *cells[:, :, 0].sum(axis=1)]
    yield from sheet.compare("Gamble (2, −1)", "plan; after a win; after a loss", ".66995 .65928 .69627", found)


def _rules() -> Iterator[Record]:
    paper, reference = Sheet("Rules with no fitted phase"), Sheet("Rules with no fitted phase", "reference")
    similar, entropy = (rule(0.5, 0.87, 0.74) for rule in (heuristics.similarity, heuristics.belief_entropy))
    balanced, quarter = heuristics.balance(0.5, 0.9175, 0.845), heuristics.quarter_law(0.5, 0.87, 0.74, -1)
    both = "θ; probability"
    yield from paper.compare("Moreira & Wichert (2016)", both, "2.7393 .7208", [similar.theta, similar.probability])
    yield from paper.compare("Wichert, Moreira & Bruza (2020)", "probability", ".77", [balanced.probability])
    note = "The independent computation also gives .6925."
    yield from paper.compare("Huang, Yang & Jiang (2019)", "probability", ".6926", [entropy.probability], 1.5e-4, note)
    for item, stated, prediction in (
        ("Similarity at (.97, .84)", ".6408", heuristics.similarity(0.5, 0.97, 0.84)),
        ("Balance at (.9175, .845)", ".7682", balanced),
        ("Belief entropy at (.87, .74)", ".6925", entropy),
        ("Quarter law at (.87, .74)", ".555", quarter),
    ):
        yield from reference.compare(item, "probability", stated, [prediction.probability])
