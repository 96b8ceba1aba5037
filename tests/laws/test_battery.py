import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import surething
from benchmarks.calibration_laws import LAYOUTS, rates
from surething.data.roles import Roles
from surething.laws.battery import check, main_test
from tests.laws.designs import ROLES, made, pick

EVERYTHING = {
    "belief action": 4,
    "action belief": 4,
    "belief=g action": 2,
    "belief=b action": 2,
    "action": 2,
    "belief": 2,
}


def test_the_published_t_tests(shared):
    results = surething.check_laws(shared / "data" / "wang_busemeyer_2016.csv", by="face")
    narrow, wide = (pick(results["tests"], group={"face": face}, main=True) for face in ("narrow", "wide"))
    assert (narrow["method"], narrow["response"], narrow["df"]) == ("paired_t", "attack", 168)
    assert [narrow["estimate"], wide["estimate"], narrow["p"]] == pytest.approx([0.0327, 0.0080, 0.0265], abs=5e-5)
    assert [narrow["statistic"], wide["statistic"]] == pytest.approx([2.24, 0.61], abs=0.005)
    subject = {"group": {"face": "narrow"}, "law": "total_probability"}
    own = [test["p"] for test in results["participant_tests"] if subject.items() <= test.items()]
    tally = pick(results["tests"], **subject, method="participant_count")
    assert (len(own), tally["statistic"], tally["expected"]) == (169, sum(p < 0.05 for p in own), pytest.approx(8.45))
    assert results.figures == ["interference-face-narrow", "interference-face-wide"]
    assert len(results.figure("interference-face-wide").axes) == 1


def test_plans_and_ratings_have_a_main_test(shared):
    import pandas as pd

    gambles = pd.read_csv(shared / "data" / "barkan_busemeyer_2003.csv")
    tests = surething.check_laws(gambles)["tests"]
    change = (gambles["plan"] == "take") * 1 - (gambles["final"] == "take")
    assert pick(tests, main=True)["estimate"] == pytest.approx(change.mean())
    after_win = pick(tests, contrast="plan − final after told first_outcome=win", method="paired_t", response="take")
    assert after_win["estimate"] == pytest.approx(change[gambles["first_outcome"] == "win"].mean())
    main = pick(surething.check_laws(shared / "data" / "double_confidence.csv")["tests"], main=True)
    assert (main["method"], main["comparisons"], main["df"]) == ("paired_t_bonferroni", 5, 10)


def test_a_table_without_sizes_gives_estimates_only():
    cells = {"belief=g action": [0.97, 0.03], "belief=b action": [0.84, 0.16], "action": [0.63, 0.37]}
    tests = check(made(cells, sized=False), ROLES, seed=0)["tests"]
    assert {(test["p"], test["low"], test["statistic"]) for test in tests} == {(None, None, None)}
    estimates = {test["law"]: test["estimate"] for test in tests if test["response"] == "a"}
    expected = {"prior_free": -0.21, "total_probability": -0.275, "double_stochasticity": 0.81, "khrennikov": -0.3047}
    assert estimates == pytest.approx(expected, abs=5e-5)
    assert pick(tests, regime="hyperbolic")["estimate"] == pytest.approx(3.9693, abs=5e-5)
    assert pick(tests, main=True)["law"] == "prior_free"


def test_averages_can_break_the_prior_free_law_when_no_person_does():
    high, low = np.array([[18, 2], [10, 10]] * 20), np.array([[10, 10], [18, 2]] * 20)
    counts = made({"belief=g action": high, "belief=b action": low, "action": [[10, 10]] * 40}, named=True)
    tests = check(counts, ROLES, seed=0)["tests"]
    assert pick(tests, main=True)["p"] == 1
    pooled = pick(tests, method="likelihood_ratio", response="a")
    assert pooled["p"] < 0.001
    assert "when no person does" in pooled["assumption"]


def test_opposite_violations_add_up():
    middle, alone = [[10, 10]] * 20, [[17, 3], [3, 17]] * 10
    counts = made({"belief=g action": middle, "belief=b action": middle, "action": alone}, named=True)
    assert main_test(counts, ROLES, seed=0)["p"] < 0.001


@pytest.mark.parametrize(
    ("both", "methods"),
    [(12, ["paired_t"]), (8, ["paired_t", "mixed_t"]), (4, ["mixed_t", "paired_t"]), (0, ["welch_t"])],
)
def test_the_method_follows_who_did_what(both, methods):
    rng, person = np.random.default_rng(0), np.arange(12)[:, None]
    after, alone = (
        rng.integers(1, 9, (12, 4 // (side + 1))) * ((person < both) | (person % 2 == side)) for side in (0, 1)
    )
    tests = check(made({"belief action": after, "action": alone}, named=True), ROLES, seed=0)["tests"]
    found = [test["method"] for test in tests if (test["law"], test["response"]) == ("total_probability", "a")]
    assert found[: len(methods) + 1] == [*methods, "two_proportions"]


def test_three_beliefs_and_three_actions():
    told = {"belief=x action": [60, 20, 20], "belief=y action": [50, 30, 20], "belief=z action": [40, 30, 30]}
    counts = made(told | {"action": [15, 25, 60]}, "xyz", "abc")
    tests = check(counts, Roles("belief", "action", tuple("xyz"), tuple("abc"), "tied"), seed=0)["tests"]
    main = pick(tests, main=True)
    alone = pick(tests, law="prior_free", response="c", main=False)
    assert (main["response"], main["estimate"], main["p"]) == ("c", pytest.approx(0.3), 3 * alone["p"])
    assert main["low"] < alone["low"]
    assert pick(tests, law="double_stochasticity", response="a")["estimate"] == pytest.approx(0.5)
    assert pick(tests, law="total_probability", response="a")["estimate"] == pytest.approx(-0.35)


def test_the_reanalysis_correlates_participants_interference():
    forward, backward, alone = (np.random.default_rng(n).integers(1, 9, (15, 4 if n else 2)) for n in (1, 2, 0))
    found = check(
        made({"belief action": forward, "action belief": backward, "action": alone}, named=True), ROLES, seed=0
    )
    u = alone[:, 0] / alone.sum(axis=1)
    gaps = (
        u - forward[:, [0, 2]].sum(axis=1) / forward.sum(axis=1),
        u - backward[:, :2].sum(axis=1) / backward.sum(axis=1),
    )
    assert pick(found["tests"], method="correlation")["estimate"] == pytest.approx(np.corrcoef(gaps)[0, 1])
    averaged = pick(found["tests"], contrast="action alone − mean of both orders", method="paired_t", response="a")
    assert averaged["estimate"] == pytest.approx(np.mean(gaps))
    row = pick(found["reanalysis"], order="reanalysed", response="a")
    assert row["given"]["g"] == pytest.approx(backward[:, 0].sum() / backward[:, [0, 2]].sum())


def test_khrennikovs_interval_covers():
    rng = np.random.default_rng(0)
    joint, covered = [0.12, 0.18, 0.42, 0.28], 0
    for _ in range(200):
        counts = made({"belief action": rng.multinomial(300, joint), "action": rng.multinomial(200, [0.7, 0.3])})
        found = pick(check(counts, ROLES, seed=0)["tests"], law="khrennikov", response="a")
        covered += found["low"] < 0.16 / (2 * np.sqrt(0.12 * 0.42)) < found["high"]
    assert 182 <= covered <= 198


@pytest.mark.filterwarnings("error")
@given(st.data(), st.integers(1, 5), st.sets(st.sampled_from(list(EVERYTHING)), min_size=1), st.booleans())
def test_sparse_counts_give_clean_records(data, people, conditions, has_roles):
    sparse = st.sampled_from([0, 0, 1, 2, 30])
    cells = {name: data.draw(arrays(int, (people, EVERYTHING[name]), elements=sparse)) for name in sorted(conditions)}
    counts, roles = made(cells, named=people > 1), ROLES if has_roles else None
    found = check(counts, roles, seed=3)
    json.dumps(found, allow_nan=False)
    main = main_test(counts, roles, seed=3)
    assert [test for test in found["tests"] if test["main"]] == ([main] if main else [])
    for test in found["tests"] + found["participant_tests"]:
        assert test["p"] is None or 0 <= test["p"] <= 1 + 1e-12
        assert test["low"] is None or test["low"] - 1e-9 <= test["estimate"] <= test["high"] + 1e-9
    assert not {test["law"] for test in found["tests"]} & {record["name"] for record in found["left_out"]}


@given(arrays(int, (3, 2), elements=st.integers(1, 40)))
def test_swapping_labels_changes_no_p(table):
    def p(rows):
        cells = dict(zip(("belief=g action", "belief=b action", "action"), rows, strict=True))
        return main_test(made(cells), ROLES, seed=0)["p"]

    assert p(table) == p(table[:, ::-1]) == p(table[[1, 0, 2]])


@pytest.mark.parametrize("layout", [LAYOUTS["asked"][1], LAYOUTS["asked"][5], LAYOUTS["told"][2], LAYOUTS["told"][4]])
def test_the_main_test_is_calibrated(layout):
    rejected, covered = rates(layout, 0.35, 0.65, studies=400)
    assert rejected < 0.08
    assert covered > 0.92
