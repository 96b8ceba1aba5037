import numpy as np
import pytest
from scipy.optimize import brentq
from scipy.special import xlogy
from scipy.stats import chi2

from surething.fitting.cells import cell_records
from surething.fitting.fits import fit_counts
from surething.fitting.pooled import pooled_tables
from surething.fitting.profile import profiles
from tests.faces import bound, chances, counts_of, drawn

USUAL = [6, 4, 3, 4, 10, 7, 9, 8]


def record(name, cells=USUAL, **constraints):
    return fit_counts(bound(name, **constraints), counts_of(cells)).records()[0]


@pytest.mark.parametrize(
    ("name", "df", "identified"),
    [("saturated", 0, True), ("markov2", 2, True), ("latent", 2, False), ("markov4", 2, False), ("markov5", 1, False)],
)
def test_df_comes_from_the_rank(name, df, identified):
    found = record(name)
    assert (found["df"], found["identified"], found["saturating"]) == (df, identified, df == 0)
    assert found["aic"] == pytest.approx(2 * (5 - df) - 2 * found["log_likelihood"])
    assert found["bic"] == pytest.approx((5 - df) * np.log(51) - 2 * found["log_likelihood"])


def test_df_counts_only_the_conditions_that_a_participant_did():
    fits = fit_counts(bound("markov2"), counts_of([USUAL, [6, 4, 3, 4, 0, 0, 0, 0], [0, 0, 0, 0, 3, 4, 0, 0]]))
    assert (fits.rank.tolist(), fits.df.tolist()) == ([3, 3, 1], [2, 0, 0])


def test_an_unused_category_is_a_boundary_and_leaves_its_action_open():
    found = record("markov2", [0, 0, 9, 8, 9, 8, 0, 17])
    assert found["parameters"]["p_good"] == 0
    assert "p_good" in found["boundary"]
    assert found["unidentified"] == ["attack_given_good"]


def test_fixed_and_tied_parameters():
    found = record("quantum4", fix={"gamma": 0, "p_bad": 0.25}, tie={"mu_good": "-mu_bad"})
    values = found["parameters"]
    assert (values["gamma"], values["p_good"], values["mu_good"], found["df"]) == (0, 0.75, -values["mu_bad"], 4)


def test_a_model_with_nothing_free_is_scored():
    found = record("markov2", fix={"p_good": 0.5, "attack_given_good": 0.5, "attack_given_bad": 0.5})
    assert found["log_likelihood"] == pytest.approx(17 * np.log(1 / 4) + 34 * np.log(1 / 2))
    assert found["df"] == 5


@pytest.mark.parametrize("scale", [1, 10_000])
def test_a_profile_interval_is_the_binomial_one_where_it_must_be(scale):
    k, n = 6 * scale, 10 * scale
    fits = fit_counts(bound("markov2"), counts_of(scale * np.array([6, 4, 3, 4, 0, 0, 9, 8])))
    found = profiles(fits)["attack_given_good"]

    def excess(a):
        return 2 * (xlogy(k, k / n / a) + xlogy(n - k, (1 - k / n) / (1 - a))) - chi2.ppf(0.95, 1)

    expected = brentq(excess, 1e-9, 0.6), brentq(excess, 0.6, 1 - 1e-9)
    assert (found.low, found.high) == pytest.approx(expected, abs=2e-3 * np.ptp(expected))


def test_a_profile_equals_fits_with_the_parameter_fixed():
    counts = counts_of(drawn(chances(0.2, 0.4, 0.6, 0.68), 2000))
    found = profiles(fit_counts(bound("quantum4"), counts), ["gamma"])["gamma"]
    for value, height in list(zip(found.values, found.log_likelihood, strict=True))[::7]:
        held = fit_counts(bound("quantum4", fix={"gamma": value}), counts)
        assert height == pytest.approx(held.log_likelihood[0], abs=0.02)


def test_time_courses_pass_through_the_fit():
    fits = fit_counts(bound("quantum4"), counts_of(USUAL))
    alone = pooled_tables(fits)["time_courses"][-1]
    assert alone["probabilities"][0] == pytest.approx(0.5)
    assert np.interp(alone["fitted_time"], alone["times"], alone["probabilities"]) == pytest.approx(
        fits.probabilities[0, 4]
    )


def test_observed_intervals_widen_when_participants_differ():
    alike, apart = (drawn(chances(0.5, 0.5, 0.5, np.resize(u, 40)), 30) for u in ([0.5], [0.1, 0.9]))
    widths = [(cell := cell_records(counts_of(values), [])[4])["high"] - cell["low"] for values in (alike, apart)]
    assert widths[0] == pytest.approx(2 * 2.02 * 0.5 / np.sqrt(1200), rel=0.2)
    assert widths[1] == pytest.approx(2 * 2.02 * 0.4 / np.sqrt(40), rel=0.15)
