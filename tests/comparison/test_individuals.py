import numpy as np
import pytest
from scipy import special, stats

from surething.comparison.individuals import pooling_test, random_effects
from surething.data.counts import Counts
from surething.data.design import Condition, Design, Step

BOTH, ALONE = Condition((Step("belief"), Step("action"))), Condition((Step("action"),))
DESIGN = Design({"belief": ("g", "b"), "action": ("a", "w")}, (BOTH, ALONE))
SPARSE = np.array([0.02, 0.08, 0.6, 0.3, 0.9, 0.1])


def people(values):
    return Counts(DESIGN, values, tuple(map(str, range(len(values)))))


def test_the_statistic_and_p_agree_with_scipys_contingency_test():
    table = np.array([[3, 0, 1, 2], [0, 1, 4, 1], [2, 2, 0, 5], [1, 0, 3, 0], [0, 0, 2, 2]])
    counts = people(np.hstack([table, np.zeros((5, 2))]))
    method = stats.MonteCarloMethod(n_resamples=20_000, rng=np.random.default_rng(0))
    expected = stats.chi2_contingency(table, correction=False, method=method)
    found = [pooling_test(counts, seed=seed) for seed in range(40)]
    assert found[0]["statistic"] == pytest.approx(expected.statistic)
    assert found[0]["df"] == 12
    assert np.mean([record["p"] for record in found]) == pytest.approx(expected.pvalue, abs=0.012)


def test_identical_people_with_sparse_cells_are_told_apart_at_most_one_time_in_twenty():
    rng = np.random.default_rng(1)
    studies = DESIGN.draw(SPARSE, rng.integers(0, 6, (300, 12, 2)), rng)
    found = [pooling_test(people(values), seed=seed) for seed, values in enumerate(studies)]
    assert 0.02 < np.mean([record["differ"] for record in found]) < 0.075
    assert np.mean([record["dispersion"] for record in found]) == pytest.approx(1, abs=0.04)


def test_people_who_differ_are_found_whatever_their_order():
    rng = np.random.default_rng(2)
    values = DESIGN.draw(rng.beta(5, 5, (40, 6)), np.array([17, 17]), rng)
    found = pooling_test(people(values), seed=0)
    assert found["differ"] and found["dispersion"] > 1.5
    assert pooling_test(people(values[::-1]), seed=0) == found


def test_there_is_no_test_without_repeated_trials_of_several_people():
    values = np.array([[1, 0, 0, 0, 0, 1], [0, 1, 0, 0, 1, 0.0]])
    assert pooling_test(people(values), seed=0) is None
    assert pooling_test(people(5 * values).pooled(), seed=0) is None
    assert pooling_test(people(5 * values[:1]), seed=0) is None
    assert pooling_test(people(0 * values), seed=0) is None


@pytest.mark.parametrize("scale", [0.2, 1.0, 8.0])
def test_random_effects_agree_with_plain_integration_over_the_prior(scale):
    rng = np.random.default_rng(3)
    evidence = scale * rng.normal([[0.4], [0], [-0.3]], 1, (3, 25)) - 1000
    frequencies = rng.dirichlet(np.ones(3), 200_000)
    log_weights = np.log(frequencies @ special.softmax(evidence, axis=0)).sum(axis=1)
    weights = special.softmax(log_weights)
    risk = 1 / (1 + np.exp(log_weights).mean() * 3.0**25)
    exceedance = np.bincount(frequencies.argmax(axis=1), weights)
    found = random_effects("abc", evidence, seed=0)
    assert [record["frequency"] for record in found] == pytest.approx(weights @ frequencies, abs=0.01)
    assert found[0]["omnibus_risk"] == pytest.approx(risk, abs=0.02)
    protected = [record["protected_exceedance"] for record in found]
    assert protected == pytest.approx((1 - risk) * exceedance + risk / 3, abs=0.02)


def test_models_that_predict_alike_leave_the_prior_as_it_was():
    first, _ = random_effects("ab", np.zeros((2, 169)), seed=0)
    assert (first["low"], first["high"], first["omnibus_risk"]) == pytest.approx((0.025, 0.975, 0.5), abs=0.01)


def test_random_effects_need_two_models_and_two_people_and_bear_impossible_data():
    assert random_effects("a", np.zeros((1, 9)), seed=0) == random_effects("ab", np.zeros((2, 1)), seed=0) == []
    first, _ = random_effects("ab", np.array([[0, 0, -np.inf], [-np.inf] * 3]), seed=0)
    assert (first["participants"], first["frequency"]) == (2, pytest.approx(0.75))
