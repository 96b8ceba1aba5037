import csv
import json

import numpy as np
import pytest

import surething
from surething.literature.published import entries
from surething.literature.summary import by_paradigm, random_effects
from tests.laws.designs import pick


@pytest.fixture(scope="module")
def atlas():
    return surething.atlas()


def test_every_published_figure_is_bundled_as_printed(shared):
    with (shared / "data" / "literature.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    tables = {entry.facts["id"]: entry for entry in entries()}
    assert set(tables) == {row["dataset_id"] for row in rows}
    for row in rows:
        counts = tables[row["dataset_id"]].counts
        assert tables[row["dataset_id"]].facts["source"] == row["taken_from"]
        if row["count"]:
            assert (float(row["count"]), float(row["n"])) in zip(
                counts.values[0], counts.design.per_cell(counts.trials)[0], strict=True
            )
            continue
        joints = [counts.table(c)[0] / counts.table(c).sum() for c in counts.design.conditions]
        shares = [part.ravel() for joint in joints for part in (joint / joint.sum(-1, keepdims=True), joint.sum(-1))]
        assert np.abs(np.concatenate(shares) - float(row["proportion"])).min() < 1e-9


def test_interference_and_intervals(atlas):
    counted, uncounted = (pick(atlas["atlas"], id=name) for name in ("ts1992_within", "wb2016_e2_70_b"))
    assert counted["estimate"] == pytest.approx((35 - 63) / 98)
    assert counted["low"] < counted["estimate"] < counted["high"] < 0
    assert uncounted["estimate"] == pytest.approx(0.6 - 0.24 * 0.37 - 0.76 * 0.61)
    assert uncounted["low"] is uncounted["p"] is None
    for table in atlas["atlas"]:
        assert table["alone"] - table["classical"] == pytest.approx(table["estimate"])
    assert pick(atlas["atlas"], id="moore_clinton_gore")["qq"] == pytest.approx(-0.0031, abs=5e-5)


def test_a_rule_that_does_not_apply_holds_no_number(atlas):
    quarter = pick(atlas["atlas_rules"], id="bmw2006", rule="quarter_law")
    assert (quarter["error"], quarter["classical_error"]) == pytest.approx((0.625 - 0.66, 0.875 - 0.66))
    for record in atlas["atlas_rules"]:
        assert (record["probability"] is None) == (record["error"] is None) == bool(record["reason"])


def test_no_sample_counts_twice(atlas):
    dilemma = pick(atlas["atlas_paradigms"], paradigm="prisoners_dilemma")
    assert (dilemma["samples"], dilemma["samples_with_counts"]) == (5, 2)
    for once, twice in zip(atlas["atlas_paradigms"], by_paradigm(atlas["atlas"] * 2), strict=True):
        assert twice == pytest.approx(once | {"tables": 2 * once["tables"]})


def test_random_effects_with_equal_errors_is_the_t_interval():
    from scipy import stats

    estimates = np.array([-0.3, -0.1, 0.05, -0.2])
    found = random_effects(estimates, np.full(4, 0.05))
    assert (found["low"], found["high"]) == pytest.approx(tuple(stats.ttest_1samp(estimates, 0).confidence_interval()))
    assert found["tau"] ** 2 == pytest.approx(estimates.var(ddof=1) - 0.05**2)


def test_a_study_is_placed_without_entering_the_summaries(run, atlas, tmp_path):
    found = json.loads(
        run("atlas", "hawaii", "--response", "Pay to wait", "--sign", 1, "--out", tmp_path, "--json").stdout
    )
    assert pick(found["atlas"], yours=True)["estimate"] == pytest.approx(41 / 66 - 41 / 134)
    assert pick(found["atlas_rules"], id="yours_1", rule="quarter_law")["probability"] == pytest.approx(41 / 134 + 0.25)
    assert found["atlas_paradigms"] == atlas["atlas_paradigms"]
    assert "Your study" in (tmp_path / "figures" / "forest.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--response", "defect"], "Give its data too"),
        (["hawaii", "--paradigm", "vacaton"], "Did you mean 'vacation'"),
        (["hawaii", "--paradigm", "prisoners_dilemma"], "--response"),
        (["hawaii", "--response", "sell"], "Choose from 'buy'"),
        (["hawaii", "--sign", "2"], "Give -1 or 1"),
        (["clinton-gore"], "--belief"),
    ],
)
def test_bad_input(run, arguments, message):
    result = run("atlas", *arguments)
    assert result.exit_code == 2
    assert message in result.stderr
