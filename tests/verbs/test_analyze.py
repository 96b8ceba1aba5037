import json

import numpy as np
import pandas as pd
import pytest

import surething
from tests.faces import bound, chances, drawn, table


@pytest.fixture(scope="module")
def real(shared):
    return surething.analyze(shared / "data" / "wang_busemeyer_2016.csv", by="face")


def by_face(results, key, **wanted):
    found = {r["group"]["face"]: r for r in results[key] if all(r[name] == value for name, value in wanted.items())}
    return found["narrow"], found["wide"]


def test_the_real_data_give_the_reference_values(real):
    references = [
        ("log_likelihood", 0.1, {"saturated": (-5282.424, -5442.454), "markov2": (-5559.43, -5664.81)}),
        ("log_likelihood", 0.1, {"quantum4": (-5503.98, -5619.03)}),
        ("log_evidence", 0.3, {"markov2": (-6301.56, -6402.12), "quantum2": (-6331.90, -6445.32)}),
        ("log_evidence", 0.3, {"qlbn": (-6298.74, -6405.72), "quantum4": (-6276.21, -6377.23)}),
        ("log_evidence", 0.3, {"quantum4-twin": (-6280.30, -6377.33)}),
    ]
    for key, tolerance, models in references:
        for model, expected in models.items():
            assert [r[key] for r in by_face(real, "models", model=model)] == pytest.approx(expected, abs=tolerance)
    pooled = [
        r["log_likelihood"] for model in ("markov2", "quantum4") for r in by_face(real, "pooled_fits", model=model)
    ]
    assert pooled == pytest.approx([-6433.358, -6581.608, -6429.826, -6581.451], abs=0.002)
    assert [r["statistic"] for r in by_face(real, "tests", main=True)] == pytest.approx([2.24, 0.61], abs=0.005)


def test_the_real_data_get_the_reference_verdict(real):
    narrow, wide = by_face(real, "verdicts")
    assert (narrow["interference"], wide["interference"]) == (True, False)
    assert "Inconclusive" in wide["text"]
    case = by_face(real, "bayes_factors", model="quantum4")[0]
    assert case["against_twin"] == pytest.approx(4.1, abs=0.3)
    assert (case["null_mean"], case["null_sd"]) == pytest.approx((-1.2, 1.1), abs=0.8)


def test_classical_people_near_the_ceiling_get_no_claim_although_quantum4_beats_its_twin():
    rng = np.random.default_rng(1)
    people = chances(rng.uniform(0.2, 0.8, 169), *rng.uniform(0.88, 0.92, (2, 169)))
    results = surething.analyze(table(drawn(people, 17)), "quantum4", pair={"bad": "attack"})
    assert results["bayes_factors"][0]["against_twin"] > 5
    assert (results["verdicts"][0]["interference"], results["verdicts"][0]["explained"]) == (False, None)


def test_quantum_people_are_recognised():
    rng = np.random.default_rng(2)
    values = {"p_good": rng.uniform(0.3, 0.7, 60), "mu_good": -0.35, "mu_bad": 0.9, "gamma": rng.uniform(0.8, 1.1, 60)}
    results = surething.analyze(table(drawn(bound("quantum4").predict(values), 40)), "quantum4", pair={"bad": "attack"})
    assert (results["verdicts"][0]["interference"], results["verdicts"][0]["explained"]) == (True, True)


def test_an_exact_fit_with_nothing_left_over_explains_nothing():
    results = surething.analyze("shafir-tversky1992", ["markov2", "quantum4", "qlbn"])
    g2 = {record["model"]: record["g2"] for record in results["models"]}
    names = "quantum4", "markov2", "quantum4-free", "markov2-free", "qlbn"
    assert [g2[name] for name in names] == pytest.approx([97.86, 139.12, 48.55, 48.62, 0], abs=0.01)
    assert (results["verdicts"][0]["interference"], results["verdicts"][0]["explained"]) == (True, False)


def test_proportions_without_sizes_get_estimates_but_no_evidence():
    results = surething.analyze("moreira-wichert2018", "qlbn")
    assert {(r["log_evidence"], r["g2"]) for r in results["models"]} == {(None, None)}
    assert not any(verdict["interference"] for verdict in results["verdicts"])
    angles = [r["parameters"]["theta"] for r in results["fits"] if r["model"] == "qlbn"]
    assert min(abs(angle - 2.8151) for angle in angles) < 1e-3


def test_people_who_each_did_one_condition_are_pooled():
    values = drawn(np.tile(chances(0.3, 0.4, 0.6), (90, 1)), 1) * np.repeat(
        np.tile(np.eye(3), (30, 1)), [4, 2, 2], axis=1
    )
    results = surething.analyze(table(values), "markov2", pair={"bad": "attack"})
    assert results.about["pooled"]
    assert [record["participant"] for record in results["fits"]] == [None]


def test_row_order_and_spelling_decide_nothing():
    frame = table(drawn(np.tile(chances(0.3, 0.3, 0.7, 0.8), (12, 1)), 17))
    respelt = frame.sample(frac=1, random_state=0).replace({"good": "a nice one", "attack": "zap"})
    first, second = (surething.compare(each, ["markov2", "quantum4"]).models for each in (frame, respelt))
    pd.testing.assert_series_equal(first.log_likelihood, second.log_likelihood, atol=0.01, rtol=0)
    pd.testing.assert_series_equal(first.log_evidence, second.log_evidence, atol=0.15, rtol=0)


def test_the_command_writes_the_report_and_prints_json(run, tmp_path):
    done = run("analyze", "busemeyer2009", "--model", "quantum4", "--out", tmp_path / "out", "--json")
    assert set(json.loads(done.stdout)) >= {"tests", "fits", "models", "verdicts"}
    assert {path.name for path in (tmp_path / "out").iterdir()} >= {
        "report.html",
        "results.json",
        "fits.csv",
        "figures",
    }
