import io
import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import surething
from surething.data.loading import load
from surething.planning.plan import apportion

NARROW = {"p_good": 0.19, "mu_good": -0.35, "mu_bad": 1, "gamma": 0.96}


def test_the_2009_design():
    table = surething.simulate("quantum4", NARROW, design="faces-2009")
    assert list(table.columns) == ["participant", "condition", "category", "action"]
    assert table["participant"].nunique() == 26
    sizes = {"category then action": 1326, "action then category": 1326, "action": 442, "category": 442}
    assert table["condition"].value_counts().to_dict() == sizes


def test_frequencies_are_the_published_predictions():
    table = surething.simulate("quantum4", NARROW, participants=1, trials=10**6, counts=True)
    n = table.fillna("").set_index(["condition", "category", "action"])["count"] / 10**6
    assert n["action", "", "attack"] == pytest.approx(0.7450, abs=0.002)
    assert n["category then action", "good", "attack"] == pytest.approx(0.19 * 0.3982, abs=0.002)


def test_people_differ_by_the_spread_or_by_the_prior():
    values = {"p_bad": 0.7, "gamma": 1, "mu_bad": 0.5}
    table = surething.simulate(
        "quantum4", values, spread={"p_bad": 0.1, "gamma": 0.05}, participants=4000, counts=True, truth=True
    )
    found = table.filter(like="true_").agg(["mean", "std"]).T
    np.testing.assert_allclose(found, [[0.3, 0.1], [0, 3**-0.5], [0.5, 0], [1, 0.5]], atol=0.03)
    good = table.query("condition == 'category' and category == 'good'")
    assert np.corrcoef(good["true_p_good"], good["count"])[0, 1] > 0.6


def test_like_keeps_groups_and_each_participants_trials():
    first, second = (surething.simulate("markov2", participants=n, seed=n).assign(site=f"s{n}") for n in (3, 5))
    data = pd.concat([first, second]).sample(frac=0.7, random_state=0)
    copy = surething.simulate("qlbn", like=data, by="site", fitted=True)
    for old, new in zip(load(data, by="site").groups, load(copy, by="site").groups, strict=True):
        assert old.group == new.group
        np.testing.assert_array_equal(old.trials, new.trials)


def test_a_design_without_participants():
    table = surething.simulate("markov2", {"p_won": 0.9}, design="two-stage-gamble", participants=90)
    assert "participant" not in table
    assert table["outcome"].fillna("").value_counts().tolist() == [30, 30, 30]
    assert len(surething.simulate("markov2", like=table, participants=4, trials=2).groupby("participant")) == 4


def test_the_command(run, tmp_path):
    arguments = ["simulate", "qlbn", "--participants", 2, "--trials", "action=3", "--trials", "Category=0"]
    printed = run(*arguments).stdout
    assert pd.read_csv(io.StringIO(printed))["condition"].value_counts().tolist() == [34, 6]
    assert run(*arguments).stdout == printed != run(*arguments, "--seed", 1).stdout
    assert len(json.loads(run(*arguments, "--json").stdout)["trials"]) == 40
    assert [run(*arguments, "--out", tmp_path / "a.csv").exit_code for _ in "12"] == [0, 2]
    assert (tmp_path / "a.csv").read_text() == printed


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--design faces-2010", "Did you mean"),
        ("--design faces-2009 --like x.csv", "Give one of them"),
        ("--by face", "Add --like"),
        ("--participants 0", "from 1 to"),
        ("--trials -1", "from 0 to"),
        ("--trials 0", "no trials"),
        ("--trials acton=4", "Did you mean 'action'"),
        ("--trials 3 --trials action=4", "one value for all"),
        ("--trials 1000000", "Ask for --counts"),
        ("--set gama=1", "Did you mean 'gamma'"),
        ("--set gamma=9", "outside its range"),
        ("--set gamma=1 --fix gamma=2", "held or tied"),
        ("--spread gamma=0.1", "no mean"),
        ("--set gamma=1 --spread nan", "from 0 to 0.4"),
        ("--spread 0.1", "has no mean"),
        ("--design two-stage-gamble --truth", "needs participants"),
    ],
)
def test_bad_input(run, arguments, message):
    result = run("simulate", "quantum4", *arguments.split())
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


@given(st.lists(st.integers(0, 50), min_size=1, max_size=6).filter(any), st.integers(0, 500))
def test_apportioning_keeps_the_total(weights, total):
    shares = apportion(np.array(weights, dtype=float), total)
    assert shares.sum() == total
    assert np.abs(shares - np.array(weights) / sum(weights) * total).max() <= 1
