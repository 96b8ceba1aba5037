from itertools import islice

import numpy as np
import pytest
from scipy import special, stats

from surething.fitting.hierarchical import diagnostics
from surething.fitting.hierarchical.gibbs import Gibbs
from surething.fitting.hierarchical.integral import Integral
from surething.fitting.hierarchical.marginal import marginal_runs
from surething.fitting.hierarchical.mixture import fit_mixture
from surething.fitting.hierarchical.population import group_points, location_and_scale, predictions_at
from surething.fitting.hierarchical.sampling import sample
from tests.faces import bound, chances, counts_of, drawn

GAMMA_ALONE = {"p_good": 0.2, "mu_good": 0.3, "mu_bad": 0.6}


def people(model, location, scale, size, trials):
    deviations = np.random.default_rng(0).standard_normal((len(location), size))
    return drawn(predictions_at(model, np.c_[location] + scale * deviations).T, trials)


def on_a_grid(model, counts):
    """For one parameter: the exact posterior on a grid of locations and scales, and each person's likelihood there."""
    edges = np.linspace(-8, 8, 1601)
    likelihood = np.exp(counts @ np.log(predictions_at(model, (edges[None, 1:] + edges[None, :-1]) / 2) + 1e-300))
    location, scale = (part.ravel() for part in np.meshgrid(np.linspace(-3, 3, 201), np.linspace(0.07, 1.8, 50) ** 2))
    each = np.log(np.diff(special.ndtr((edges - location[:, None]) / scale[:, None])) @ likelihood.T + 1e-300)
    return location, scale, special.softmax(each.sum(axis=1) - (location**2 + scale**2) / 2 + np.log(scale) / 2), each


def first_run(method, model, counts, draws):
    rng = np.random.default_rng(1)
    if method == "gibbs":
        return next(Gibbs(model, counts, 4, rng).runs(draws, ""))
    return next(marginal_runs(Integral(model, counts, 64, 0), 4, draws, rng, ""))


def test_group_points_carry_the_stated_priors():
    points = np.random.default_rng(0).standard_normal((2, 5000))
    location, scale = location_and_scale(points)
    assert stats.kstest(scale[0], stats.halfnorm.cdf).pvalue > 0.01
    assert group_points(location, scale) == pytest.approx(points)


def test_the_integral_and_its_draws_agree_with_plain_monte_carlo():
    model = bound("quantum4")
    counts = people(model, [-1, 0.3, 0.5, 0.2], 0.4, 5, 17)
    location, scale = np.c_[[-0.8, 0, 0.4, 0.3]], np.c_[[0.6, 0.5, 0.4, 0.2]]
    scores = location + scale * np.random.default_rng(1).standard_normal((4, 400_000))
    plain = counts @ np.log(predictions_at(model, scores))
    groups = np.repeat(group_points(location, scale), 400, axis=1)
    fits, chosen = Integral(model, counts, 4096, 0).draw(groups, np.random.default_rng(2))
    assert fits.mean(axis=0) == pytest.approx(special.logsumexp(plain, axis=1) - np.log(400_000), abs=0.02)
    assert fits.std(axis=0).max() < 0.05
    assert chosen.mean(axis=1) == pytest.approx(scores @ special.softmax(plain, axis=1).T, abs=0.08)


def test_the_integral_is_exact_without_spread_even_for_a_hopeless_fit():
    model, counts = bound("markov2"), drawn(chances(np.array([0.5, 0.01]), 0.3, 0.9), 300)
    location = np.c_[[2.0, 0.1, -2.0]]
    found = Integral(model, counts, 64, 0).total(group_points(location, np.full((3, 1), 1e-9)))
    assert found == pytest.approx((counts @ np.log(predictions_at(model, location))).sum(), rel=1e-5)


def test_a_mixture_draws_from_the_density_that_it_states():
    rng = np.random.default_rng(0)
    points = np.hstack([rng.normal(-1, 0.1, (2, 500)), rng.normal(1, 0.8, (2, 1500))])
    mixture = fit_mixture(points, np.full(2000, 1 / 2000), 4, rng)
    fresh = mixture.sample(50_000, rng)
    weights = special.softmax(stats.norm.logpdf(fresh, 0.3, 0.6).sum(axis=0) - mixture.log_density(fresh))
    assert fresh @ weights == pytest.approx([0.3, 0.3], abs=0.02)
    assert (fresh - 0.3) ** 2 @ weights == pytest.approx([0.36, 0.36], abs=0.02)


@pytest.mark.parametrize("method", ["marginal", "gibbs"])
def test_posterior_and_cross_validation_agree_with_a_grid(method):
    model = bound("markov2", fix={"p_good": 0.3, "attack_given_bad": 0.6})
    counts = people(model, [-0.3], 0.6, 40, 17)
    location, scale, weights, each = on_a_grid(model, counts)
    run = first_run(method, model, counts, 600)
    for exact, (found,) in zip((location, scale), location_and_scale(run.groups), strict=True):
        spread = np.sqrt(weights @ (exact - weights @ exact) ** 2)
        assert found.mean() == pytest.approx(weights @ exact, abs=0.15 * spread)
        assert found.std() == pytest.approx(spread, rel=0.1)
    left_out = -np.log(weights @ np.exp(-each))
    densities, _ = diagnostics.leave_one_out(run.log_likelihood)
    assert densities == pytest.approx(left_out, abs=0.1)
    assert densities.sum() == pytest.approx(left_out.sum(), abs=0.3)


def test_separate_peaks_of_gamma_get_their_exact_shares():
    model = bound("quantum4", fix=GAMMA_ALONE)
    counts = people(model, [0.9], 0.03, 8, 17)
    location, _, weights, _ = on_a_grid(model, counts)
    edges = [-9, *np.arange(-1.485, 1.5, 0.3), 9]
    exact = np.histogram(location, edges, weights=weights)[0]
    assert (exact > 0.05).sum() >= 3
    fit = sample(model, counts_of(counts), seed=0, chains=4, draws=1000)
    assert fit.status["converged"]
    assert np.histogram(fit.draws.groups[0], edges)[0] / 4000 == pytest.approx(exact, abs=0.035)


def test_a_further_run_keeps_the_number_of_draws_and_mixes_better():
    model = bound("markov2")
    integral = Integral(model, people(model, [-1, 0, 0.3], 0.5, 6, 10), 64, 0)
    first, second = islice(marginal_runs(integral, 2, 300, np.random.default_rng(0), ""), 2)
    assert first.scores.shape == second.scores.shape == (3, 2, 300, 6)
    assert np.mean(np.diff(second.groups) == 0) < np.mean(np.diff(first.groups) == 0)


def test_sharp_likelihoods_go_to_gibbs_sampling_and_recover_each_person():
    truth = np.random.default_rng(0).uniform(0.2, 0.8, (3, 20))
    fit = sample(bound("markov2"), counts_of(drawn(chances(*truth), 20_000)), seed=0, chains=4, draws=300)
    assert (fit.status["method"], fit.status["converged"]) == ("gibbs", True)
    assert fit.values.mean(axis=(1, 2)) == pytest.approx(truth, abs=0.03)


def test_neither_row_order_nor_threads_change_the_draws(monkeypatch):
    model = bound("markov2")
    counts = people(model, [-1, 0, 0.3], 0.5, 8, 10)
    first = sample(model, counts_of(counts), seed=3, chains=2, draws=50).draws
    monkeypatch.setenv("SURETHING_THREADS", "1")
    second = sample(model, counts_of(counts[::-1]), seed=3, chains=2, draws=50).draws
    assert np.array_equal(first.groups, second.groups)
    assert np.array_equal(first.scores, second.scores[..., ::-1])
