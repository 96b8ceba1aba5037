"""Each model at the values that its paper, or an independent computation, gives."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

import surething
from surething.data.loading import load
from surething.fitting.fits import fit_counts
from surething.models.bound import bind
from surething.models.constraints import Constraints
from surething.models.registry import find_model
from tests.models.designs import ALONE, ASKED, GAMBLES, RATINGS, ROLES, STATES, bound, design, tables


def a_b_u(table, ending=""):
    """P(attack) after good, after bad, and alone."""
    joint = table[f"category then action{ending}"]
    return [joint[1, 0] / joint[1].sum(), joint[0, 0] / joint[0].sum(), table[f"action{ending}"][0]]


@pytest.mark.parametrize(
    ("name", "values", "expected"),
    [
        ("quantum4", (0.82, 0.14, 0.03, 0), (0.3627, 0.5300, 0.3928)),
        ("quantum4", (0.19, -0.35, 1, 0.96), (0.3982, 0.6114, 0.7450)),
        ("quantum4", (0.5, -0.51, 0.51, -2.09), (0.6487, 0.8057, 0.5653)),
        ("markov4", (0.5, 2, 3, 5), (0.5354, 0.5470, 0.5412)),
        ("markov2", (0.2, 0.4, 0.6), (0.4, 0.6, 0.56)),
        ("markov5", (0.2, 0.4, 0.6, 0.5, 0.9), (0.4, 0.6, 0.73)),
        ("quantum2", (0.2, 0.4, 1), (0.4, 0.6, 0.56 + 2 * np.sqrt(0.2 * 0.8 * 0.4 * 0.6) * np.cos(1))),
        ("latent", (0.5, 0.9, 0.1, 0.2, 0.8), (0.26, 0.74, 0.5)),
    ],
)
def test_belief_action_models(name, values, expected):
    model = bound(name)
    assert a_b_u(tables(model, dict(zip(model.parameters, values, strict=True)))) == pytest.approx(expected, abs=6e-5)


def test_qlbn_reaches_shafir_and_tverskys_rate_at_the_published_angle():
    values = {"p_good": 0.5, "attack_given_good": 0.84, "attack_given_bad": 0.97, "theta": 2.8151}
    assert tables(bound("qlbn"), values)["action"][0] == pytest.approx(0.63, abs=1e-3)


@pytest.mark.parametrize("values", [(0.3, -1.1, 0.6), (0, 0, -0.4), (-2, 0, 0.95)])
def test_grt_is_the_bivariate_normal(values):
    model, (x, y, rho) = bound("grt"), values
    joint = tables(model, dict(zip(model.parameters, values, strict=True)))["category then action"]
    assert joint[1, 0] == pytest.approx(stats.multivariate_normal(cov=[[1, rho], [rho, 1]]).cdf([x, y]), abs=1e-5)


BAE = {"p_good_wide": 0.79, "gamma": 0.85, "m_good_narrow": -0.1244, "m_bad_narrow": 0.314}
BAE |= {"m_good_wide": -0.2729, "m_bad_wide": 0.2729}


@pytest.mark.parametrize(
    ("face", "reward", "asked", "told"),
    [
        ("narrow", 0.7, (0.3255, 0.6833, 0.6291), (0.4136, 0.7097)),
        ("wide", 0.7, (0.3258, 0.6742, 0.3990), (0.3157, 0.6843)),
        ("narrow", 0.8, (0.3273, 0.6790, 0.6295), (0.4015, 0.7363)),
    ],
)
def test_bae(face, reward, asked, told):
    table, ending = tables(bound("bae"), BAE), f" (face={face}, reward={reward})"
    assert a_b_u(table, ending) == pytest.approx(asked, abs=6e-5)
    after = [table[f"told category={belief} then action{ending}"][0] for belief in ("good", "bad")]
    assert after == pytest.approx(told, abs=6e-5)


def test_bae_without_a_column_of_rewards_takes_them_as_a_setting():
    setting = design(STATES, [ASKED, ALONE], [{"face": "narrow"}, {"face": "wide"}]), ROLES
    for constraints, expected in ((None, 0.6291), (Constraints({"reward": 0.8}), 0.6295)):
        table = tables(bound("bae", setting, constraints), BAE)
        assert table["action (face=narrow)"][0] == pytest.approx(expected, abs=6e-5)


def test_markov_ba():
    values = {"p_good_wide": 0.77, "k_good_narrow": 1.2901, "k_bad_narrow": 0.8448, "k_good_wide": 1, "k_bad_wide": 1}
    found = a_b_u(tables(bound("markov-ba"), values), " (face=narrow, reward=0.7)")
    assert found == pytest.approx((0.3865, 0.6551, 0.5933), abs=6e-5)


@pytest.mark.parametrize("unit", [1.0, 100.0])
def test_dynamic_inconsistency(unit):
    sequences = [condition.steps for condition in GAMBLES[0].conditions[:2]]
    setting = design(GAMBLES[0].states, sequences, [{"gain": 2 * unit, "loss": -unit}]), None
    values = {"alpha": 0.7, "lambda": 2, "gamma": 2.5}
    won, lost = tables(bound("quantum-gamble", setting), values | {"repeat": 0}).values()
    assert [won[1].sum(), won[:, 1].sum(), lost[:, 1].sum()] == pytest.approx([0.66995, 0.65928, 0.69627], abs=6e-6)
    repeating, _ = tables(bound("quantum-gamble", setting), values | {"repeat": 0.25}).values()
    np.testing.assert_allclose(repeating, 0.75 * won + 0.25 * np.diag(won.sum(axis=1)))


def test_the_classical_gamble_is_the_quantum_one_without_gamma():
    values = {"alpha": 0.9, "lambda": 1.5, "repeat": 0.3}
    expected = bound("quantum-gamble").predict(values | {"gamma": 0})
    np.testing.assert_allclose(bound("classical-gamble").predict(values), expected, atol=1e-12)


def test_the_open_walk_ends_in_the_quantum_walk_and_in_a_markov_walk():
    wave, flow = {"mu": 30, "sigma": 12}, {"alpha": 9, "beta": 14}
    both = bound("open-walk")
    np.testing.assert_allclose(
        both.predict(wave | flow | {"w": 0}), bound("quantum-walk-20", RATINGS).predict(wave), atol=1e-11
    )
    squared = surething.walk_model("markov", 20, width=0.03 / np.sqrt(2))
    np.testing.assert_allclose(both.predict(wave | flow | {"w": 1}), bound(squared, RATINGS).predict(flow), atol=1e-11)


def test_rank_two_fits_clinton_and_gore_as_well_as_the_qq_equality_allows():
    fits = surething.fit("clinton-gore", ["projective4", "projective2", "repeat", "order-free"])["fits"]
    qq = next(test for test in surething.check_laws("clinton-gore")["tests"] if test["law"] == "qq")
    assert fits[0]["g2"] == pytest.approx(qq["statistic"] ** 2, abs=1e-3)
    assert [fit["df"] for fit in fits] == [1, 3, 2, 3]
    assert fits[0]["g2"] < fits[2]["g2"] < fits[3]["g2"] < fits[1]["g2"]


WALKS = {
    "markov-walk": [((377.5646, 389.0362), 895.1946), ((239.1234, 258.1181), 395.5386)],
    "quantum-walk": [((103.8009, 227.9163), 405.7753), ((164.1413, 140.1246), 311.9198)],
}


@pytest.mark.parametrize("name", WALKS)
def test_walks_match_the_reference_and_fit_at_least_as_well(name, shared):
    (counts,) = load(shared / "data" / "double_confidence.csv", covariates=["t1", "t2"]).groups
    counts = replace(counts, values=counts.values[:2], participants=counts.participants[:2])
    model = bind(find_model(name), counts.design, None)
    reference = model.on_values(np.array([values for values, _ in WALKS[name]]).T).T
    observed, predicted = (1e-5 + (1 - 2e-5) * p for p in (counts.design.proportions(counts.values), reference))
    g2 = 2 * np.sum(counts.values * np.log(observed / predicted), axis=1)
    assert g2 == pytest.approx([value for _, value in WALKS[name]], abs=2e-4)
    assert (fit_counts(model, counts).log_likelihood >= np.sum(counts.values * np.log(reference), axis=1)).all()
