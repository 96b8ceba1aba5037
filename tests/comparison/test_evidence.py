import numpy as np
import pytest
from scipy.special import betaln, logsumexp

from surething.comparison.evidence import log_evidence
from surething.fitting.likelihood import logs
from tests.faces import bound, chances, drawn, from_prior


def exact_markov2(counts):
    """Without the action asked alone, the integral is a product of beta functions."""
    ga, gw, ba, bw, _, _, good, bad = counts.T
    return betaln(ga + gw + good + 1, ba + bw + bad + 1) + betaln(ga + 1, gw + 1) + betaln(ba + 1, bw + 1)


@pytest.mark.parametrize(("people", "trials"), [(60, 4), (20, 17), (6, 1000), (2, 100_000)])
def test_the_evidence_is_exact_within_its_error_from_few_trials_to_many(people, trials):
    counts = from_prior("markov2", people, trials) * [1, 1, 1, 1, 0, 0, 1, 1]
    found = log_evidence(bound("markov2"), counts, seed=1)
    assert found.error < 0.1
    assert found.total == pytest.approx(exact_markov2(counts).sum(), abs=4 * found.error + 0.01)


@pytest.mark.parametrize("cells", [[0, 0, 60_000, 40_000, 0, 0, 0, 9], [50_000, 0, 0, 50_000, 0, 0, 0, 0]])
def test_a_sharp_peak_on_a_wall_or_in_a_corner(cells):
    counts = np.array([cells], dtype=float)
    assert log_evidence(bound("markov2"), counts, seed=1).total == pytest.approx(exact_markov2(counts)[0], abs=0.15)


def test_a_thin_curved_ridge():
    """Asked alone, the action has one probability u; for sharp data the evidence is u's prior density over n + 1."""
    model, (k, n) = bound("markov5"), (30_000, 100_000)
    u = model.on_prior(np.random.default_rng(0).random((5, 1_000_000)))[4]
    expected = betaln(k + 1, n - k + 1) + np.log(np.mean(abs(u - 0.3) < 0.01) / 0.02)
    found = log_evidence(model, np.array([[0, 0, 0, 0, k, n - k, 0, 0.0]]), seed=1)
    assert found.total == pytest.approx(expected, abs=0.25)


def test_many_sharp_peaks_against_a_plain_grid():
    model = bound("quantum4", fix={"p_good": 0.3, "mu_good": 0.2})
    counts = drawn(model.predict({"mu_bad": 0.1, "gamma": 2.5}), 3000)
    middles = (np.arange(1000) + 0.5) / 1000
    grid = np.array(np.meshgrid(middles, middles)).reshape(2, -1)
    expected = logsumexp(counts @ logs(model.on_prior(grid))) - np.log(grid.shape[1])
    assert log_evidence(model, counts[None], seed=1, tolerance=0.02).total == pytest.approx(expected, abs=0.08)


def test_the_saturated_closed_form_agrees_with_integration():
    counts = from_prior("saturated", 5, 6)
    integrated = bound("saturated", priors={"attack in action": "beta(1, 1)"})
    expected = log_evidence(bound("saturated"), counts, seed=1).total
    assert log_evidence(integrated, counts, seed=1).total == pytest.approx(expected, abs=0.1)


def test_the_reported_error_is_the_spread_over_seeds():
    model, counts = bound("qlbn"), drawn(np.tile(chances(0.2, 0.4, 0.6), (80, 1)), 17)
    runs = [log_evidence(model, counts, seed=seed, tolerance=1) for seed in range(20)]
    assert 0.5 < np.std([run.total for run in runs]) / np.mean([run.error for run in runs]) < 2
