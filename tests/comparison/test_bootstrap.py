import json
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

import surething
from surething.comparison.bootstrap import fit_test, twin_test
from surething.comparison.population import plausible_people
from surething.comparison.recombination import recombined
from surething.core.errors import InputError
from surething.core.threads import generator
from surething.fitting.fits import fit_counts
from surething.models.bound import bind
from surething.models.registry import find_model
from surething.planning.plan import plan_like
from surething.planning.presets import preset_study

STUDY = preset_study("faces-2016")
MODELS = {
    name: bind(find_model(name), STUDY.groups[0].design, STUDY.roles)
    for name in ("markov2", "qlbn", "qlbn-twin", "saturated")
}


def simulated(name, values, people, trials=17, seed=0):
    plan = plan_like(STUDY.groups[0], people, trials)
    chances = MODELS[name].on_values(np.broadcast_to(np.reshape(values, (len(values), -1)), (len(values), people))).T
    return plan.counts(plan.design.draw(chances, plan.trials, np.random.default_rng(seed)))


@pytest.mark.parametrize(("people", "replicates"), [(1, 4000), (30, 200)])
def test_with_many_trials_the_null_is_chi_squared(people, replicates):
    fits = fit_counts(MODELS["markov2"], simulated("markov2", [0.4, 0.3, 0.7], people, trials=2000))
    test = fit_test(fits, replicates=replicates, seed=1)
    assert test["statistic"] == pytest.approx(fits.g2.sum())
    assert test["null_sd"] == pytest.approx(np.sqrt(4 * people), rel=0.1)
    assert test["critical"] == pytest.approx(stats.chi2.ppf(0.95, 2 * people), rel=0.07)
    assert test["p"] == pytest.approx(stats.chi2.sf(test["statistic"], 2 * people), abs=0.03 if people == 1 else 0.13)
    json.dumps(test, allow_nan=False)


def test_people_near_the_ends_are_not_rejected_for_it():
    """Simulating from their fits alone would centre the null 4 sd too low."""
    rng = np.random.default_rng(0)
    big = fit_counts(MODELS["markov2"], simulated("markov2", rng.beta(18, 2, (3, 30_000)), 30_000))
    some = replace(big.counts, values=big.counts.values[:1500], participants=None)
    test = fit_test(fit_counts(MODELS["markov2"], some), seed=1)
    assert -0.7 < (test["null_mean"] - 1500 * big.g2.mean()) / test["null_sd"] < 1.5


def test_the_population_is_narrower_than_its_fits():
    counts = simulated("markov2", [0.5, 0.3, 0.7], 200)
    cloud, picks = plausible_people(MODELS["markov2"], counts.values, 1)
    fitted, drawn = fit_counts(MODELS["markov2"], counts).probabilities, cloud[picks].reshape(-1, cloud.shape[1])
    np.testing.assert_allclose(drawn.mean(axis=0), fitted.mean(axis=0), atol=0.02)
    assert drawn.std(axis=0).mean() < 0.7 * fitted.std(axis=0).mean()


def test_recombining_allows_for_its_own_error():
    rng, rejected = np.random.default_rng(0), []
    for seed in range(1500):
        bundles = rng.chisquare(2, (3, 30))
        null = recombined(bundles, bundles.sum(axis=1), 200, generator(seed, "recombine"))
        rejected.append(rng.chisquare(60) > np.quantile(null, 0.95))
    assert np.mean(rejected) == pytest.approx(0.055, abs=0.02)


def test_interference_is_found_against_the_twin_and_only_then():
    def tests(theta):
        counts = simulated("qlbn", [0.5, 0.15, 0.35, theta], 20, trials=60)
        own, rival = (fit_counts(MODELS[name], counts) for name in ("qlbn", "qlbn-twin"))
        return twin_test(own, rival, seed=1), fit_test(rival, seed=1), fit_test(own, seed=1)

    assert [test["p"] < 0.01 for test in tests(3.0)] == [True, True, False]
    assert [test["p"] < 0.01 for test in tests(np.pi / 2)] == [False, False, False]


def test_degenerate_data():
    counts = simulated("markov2", [0.5, 0.3, 0.7], 5)
    assert fit_test(fit_counts(MODELS["saturated"], counts), seed=1)["p"] == 1
    assert fit_test(fit_counts(MODELS["markov2"], simulated("markov2", [1, 1, 1], 5)), seed=1)["p"] == 1
    unsized = replace(counts, values=counts.design.proportions(counts.values), sized=False)
    assert fit_test(fit_counts(MODELS["markov2"], unsized), seed=1)["p"] is None
    with pytest.raises(InputError, match="from 20 to"):
        fit_test(fit_counts(MODELS["markov2"], counts), replicates=3, seed=1)


def test_compare_reports_all_three_checks(run, tmp_path):
    surething.simulate("qlbn", participants=6).to_csv(tmp_path / "data.csv", index=False)
    models = ["--model", "qlbn", "--model", "qlbn-twin"]
    run(
        "compare",
        tmp_path / "data.csv",
        *models,
        "--bootstrap",
        20,
        "--nml",
        "--sensitivity",
        "--out",
        tmp_path / "out",
    )
    results = surething.Results.load(tmp_path / "out")
    assert [(row["model"], row["test"]) for row in results["bootstrap"]] == [
        ("qlbn", "fit"),
        ("qlbn", "twin"),
        ("qlbn-twin", "fit"),
    ]
    assert [row["p"] for row in results["models"]] == [row["p"] for row in results["bootstrap"][::2]]
    assert results["models"][1]["nml_complexity"] == pytest.approx(4.912, abs=0.05)
    drawn = {path.stem for path in (tmp_path / "out" / "figures").iterdir()}
    assert {"bootstrap", "reach", "sensitivity-qlbn-theta"} <= drawn
