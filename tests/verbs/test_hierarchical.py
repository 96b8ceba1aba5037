import json

import numpy as np
import pytest

import surething
from surething.core.errors import InputError
from surething.report.results import Results
from tests.faces import chances, drawn, table

PAIR = {"bad": "attack"}
P, A, B = np.random.default_rng(0).normal([[0.3], [0.35], [0.6]], 0.07, (3, 16))
COUNTS = drawn(chances(P, A, B, P * A + (1 - P) * B + 0.2), 25)


@pytest.fixture(scope="module")
def results():
    return surething.fit(table(COUNTS), ["markov2", "qlbn"], hierarchical=True, pair=PAIR, draws=600)


def of(results, key, model):
    return [row for row in results[key] if row["model"] == model]


def test_the_group_and_its_interference_are_recovered(results):
    assert all(run["converged"] for run in results["sampling"])
    mean, sd = of(results, "population", "markov2")[:2]
    assert mean["low"] < P.mean() < mean["high"] and sd["low"] < P.std() < sd["high"]
    classical, quantum = results["group_interference"]
    assert (classical["possible"], classical["estimate"], classical["excludes_zero"]) == (False, 0, None)
    assert quantum["excludes_zero"]
    assert quantum["estimate"] * (1 if quantum["response"] == "attack" else -1) == pytest.approx(0.2, abs=0.06)


def test_fits_hold_the_usual_fields_at_the_posterior_means(results):
    best = {row["participant"]: row for row in surething.fit(table(COUNTS), "markov2", pair=PAIR)["fits"]}
    for fit, person in zip(of(results, "fits", "markov2"), of(results, "shrunken", "markov2"), strict=True):
        own = best[person["participant"]]
        assert fit.keys() == own.keys() and fit["parameters"] == pytest.approx(person["parameters"])
        assert fit["log_likelihood"] < own["log_likelihood"]
        assert fit["g2"] - own["g2"] == pytest.approx(2 * (own["log_likelihood"] - fit["log_likelihood"]))


def test_individual_estimates_shrink_toward_the_group(results):
    own = (COUNTS[:, :2].sum(axis=1) + COUNTS[:, 6]) / 50
    estimates = {row["participant"]: row["parameters"]["p_good"] for row in of(results, "shrunken", "markov2")}
    shrunken = np.array([estimates[f"s{i}"] for i in range(16)])
    assert np.corrcoef(own, shrunken)[0, 1] > 0.9
    assert shrunken.std() < 0.9 * own.std()


def test_checks_and_cross_validation_expose_the_classical_model(results):
    classical, quantum = (row for row in results["predictive_checks"] if row["statistic"] == "interference")
    assert classical["p"] < 0.01 and quantum["p"] > 0.2
    assert classical["observed"] == pytest.approx(np.mean(COUNTS[:, 4] - COUNTS[:, 0] - COUNTS[:, 2]) / 25)
    best, other = results["cross_validation"]
    assert (best["model"], other["model"]) == ("qlbn", "markov2")
    assert other["difference"] < -2 * other["difference_error"]


def test_the_report_is_made_from_the_saved_records(results, tmp_path):
    results.save(tmp_path / "out")
    loaded = Results.load(tmp_path / "out")
    assert "excludes 0" in " ".join(repr(loaded).split())
    assert {"population-qlbn", "shrunken-qlbn", "predictive-markov2"} <= set(loaded.figures)


def test_arviz_reads_the_draws_and_finds_the_same_score(results, tmp_path):
    xarray = pytest.importorskip("xarray")
    pytest.importorskip("arviz_base")
    import arviz_stats

    results.save_draws(tmp_path)
    with xarray.open_datatree(tmp_path / "qlbn.nc") as tree:
        assert tree.posterior["individual"].shape == (4, 600, 16, 4)
        assert tree.posterior["interference"].mean() == pytest.approx(results["group_interference"][1]["estimate"])
    score = arviz_stats.loo(results.to_arviz("qlbn")).elpd
    assert score == pytest.approx(results["cross_validation"][0]["elpd"], abs=0.05)
    with pytest.raises(InputError, match="2 fits match"):
        results.to_arviz()


def test_an_unconverged_run_gives_no_verdict(run, tmp_path):
    table(COUNTS[:5]).to_csv(path := tmp_path / "data.csv", index=False)
    options = ("--pair", "bad=attack", "--hierarchical", "--draws", 50, "--chains", 2, "--json")
    found = json.loads(run("fit", path, "--model", "quantum2", "--model", "markov2", *options).stdout)
    assert not found["sampling"][0]["converged"]
    assert found["cross_validation"] == []
    assert found["group_interference"][0]["excludes_zero"] is None
    assert {row["p"] for row in found["predictive_checks"]} == {None}
    text = " ".join(repr(Results(found, found["about"])).split())
    assert "Not converged, so there is no verdict" in text and "credible interval" not in text


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        (1, {}, "at least two identified participants"),
        (4, {"chains": 1}, "at least 2 chains"),
        (4, {"draws": 10**8}, "Lower --draws"),
        (4, {"fix": {"p_good": 0.5, "attack_given_good": 0.5, "attack_given_bad": 0.5}}, "no free parameter"),
        (4, {"hierarchical": False, "draws": 99}, "Add --hierarchical"),
    ],
)
def test_what_cannot_be_fitted_is_refused(rows, options, message):
    with pytest.raises(InputError, match=message):
        surething.fit(table(COUNTS[:rows]), "markov2", pair=PAIR, **{"hierarchical": True} | options)


def test_compare_reports_individual_differences():
    values = drawn(chances(np.linspace(0.1, 0.9, 12), 0.3, 0.7), 30)
    compared = surething.compare(table(values), ["markov2", "quantum2"], pair=PAIR)
    assert "Participants differ" in repr(compared) and "omnibus risk" in repr(compared)
    assert compared.figure("frequencies").axes[0].get_xlabel() == "Share of participants"
