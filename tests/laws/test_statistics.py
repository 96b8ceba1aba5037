"""Each test against SciPy, or against a slow search."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.special import xlogy

from surething.laws import prior_free, worst_case
from surething.laws.contrast import Contrast
from surething.laws.people import over_people
from surething.laws.trials import over_trials


def contrast(hits, trials, **fields):
    hits, trials = np.broadcast_arrays(np.atleast_2d(hits) * 1.0, trials)
    return Contrast("law", "action", ("a", "w"), "", np.stack([hits, trials - hits], axis=-1), **fields)


def test_paired_and_welch_are_scipys():
    hits = np.random.default_rng(0).binomial(12, [0.4, 0.55], (30, 2))
    between = (np.arange(30)[:, None] < 11) == [True, False]
    cases = {
        "paired_t": (contrast(hits, 12), stats.ttest_rel(*hits.T / 12)),
        "welch_t": (
            contrast(hits * between, 12 * between),
            stats.ttest_ind(hits[:11, 0] / 12, hits[11:, 1] / 12, equal_var=False),
        ),
    }
    for method, (data, expected) in cases.items():
        found = over_people(data, 0.05)
        assert found.method == method
        numbers = [found.numbers(0)[name] for name in ("statistic", "df", "p", "low", "high")]
        assert numbers == pytest.approx(
            [expected.statistic, expected.df, expected.pvalue, *expected.confidence_interval()]
        )


@pytest.mark.parametrize(("hits", "p"), [([5, 5], 1), ([5, 0], 0.25)])
def test_identical_participants_get_a_sign_test_and_a_real_interval(hits, p):
    found = over_people(contrast([hits] * 3, 5), 0.05).numbers(0)
    assert found["p"] == p
    assert found["statistic"] is None
    assert found["high"] - found["low"] > 0.1


@given(st.integers(1, 40), st.integers(1, 40), st.floats(0, 1), st.floats(0, 1))
def test_mid_p_is_the_hypergeometric(m, n, first, second):
    x, y = round(first * m), round(second * n)
    null = stats.hypergeom(m + n, x + y, m)
    expected = 2 * min(null.cdf(x), null.sf(x - 1)) - null.pmf(x)
    assert over_trials(contrast([x, y], [m, n]), 0.05).p[0] == pytest.approx([expected] * 2)


def test_the_interval_combines_wilsons():
    first, second = (stats.binomtest(*part).proportion_ci(method="wilson") for part in ((56, 70), (48, 80)))
    found = over_trials(contrast([56, 48], [70, 80]), 0.05).row(0).numbers(0)
    assert found["low"] == pytest.approx(0.2 - np.hypot(0.8 - first.low, second.high - 0.6))
    assert found["high"] == pytest.approx(0.2 + np.hypot(first.high - 0.8, 0.6 - second.low))


@pytest.mark.parametrize(("up", "down"), [(0, 0), (4, 0), (3, 3), (2, 9)])
def test_mcnemar_is_the_binomial(up, down):
    data = contrast([5 + up, 5 + down], 30, switches=np.full((1, 2), float(up + down)))
    null = stats.binom(up + down, 0.5)
    expected = min(2 * null.cdf(min(up, down)) - null.pmf(up), 1)
    assert over_trials(data, 0.05).p[0, 0] == pytest.approx(expected)


@given(st.lists(st.tuples(st.integers(1, 30), st.floats(0, 1)), min_size=3, max_size=3))
def test_the_likelihood_ratio_is_that_of_a_search_over_all_lawful_probabilities(terms):
    trials = np.array([n for n, _ in terms], dtype=float)[:, None]
    hits = np.array([round(n * share) for n, share in terms], dtype=float)[:, None]
    grid = np.linspace(0, 1, 20001)
    u, a, b = xlogy(hits, grid) + xlogy(trials - hits, 1 - grid)
    below, above = np.maximum.accumulate, lambda fits: np.maximum.accumulate(fits[::-1])[::-1]
    best = max((u + below(a) + above(b)).max(), (u + below(b) + above(a)).max())
    expected = 2 * (u.max() + a.max() + b.max() - best)
    assert prior_free.likelihood_ratio(hits, trials)[0] == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("trials", [(1, 1, 1), (6, 6, 6), (4, 12, 15), (17, 2, 15)])
def test_a_participants_own_test_keeps_its_level_everywhere(trials):
    hits = np.array(list(product(*(range(n + 1) for n in trials))))
    p = prior_free.each(contrast(hits, trials), 0.05).p[:, 0]
    rng = np.random.default_rng(1)
    for a, b, share in zip(*rng.random((2, 60)), rng.choice([0, 0.1, 0.5, 1], 60), strict=True):
        for other in (a, b):
            chance = stats.binom.pmf(hits, trials, [a + share * (other - a), a, other]).prod(axis=1)
            assert chance @ (p <= 0.05) <= 0.0505
            assert chance @ (p <= 0.3) <= 0.305


def test_the_null_with_equal_probabilities_is_that_of_enumeration():
    trials = (5, 3, 7)
    hits = np.array(list(product(*(range(n + 1) for n in trials))))
    data = contrast(hits, trials)
    bins = worst_case.binned(prior_free.likelihood_ratio(data.counts, data.trials)[:, 0])
    chance = stats.binom.pmf(hits, trials, 0.5).prod(axis=1)
    assert worst_case.tails(trials)[2 * 25 + 12, :60] == pytest.approx([chance @ (bins >= edge) for edge in range(60)])


def test_the_null_of_the_sum_is_the_convolution():
    single = np.trim_zeros(np.diff(worst_case.sum_distribution((6, 6, 6), 1, 40), prepend=0).round(14), "b")
    expected = np.cumsum(np.polynomial.polynomial.polypow(single, 40))
    assert worst_case.sum_distribution((6, 6, 6), 40, 40)[:1000] == pytest.approx(expected[:1000], abs=1e-9)
