import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import special

import surething

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
FACES, REWARDS = EXAMPLES / "faces.csv", EXAMPLES / "rewards.csv"


@surething.model({"p": (0, 1)})
def coin(p):
    return {"heads": p, "tails": 1 - p}


def tosses(*rows):
    """From (participant, day, heads, tails)."""
    cells = [(who, day, side, n) for who, day, *both in rows for side, n in zip(("heads", "tails"), both, strict=True)]
    return pd.DataFrame(cells, columns=["participant", "day", "toss", "count"]).assign(condition="toss")


@pytest.mark.parametrize("by", [(), "day"])
def test_scores_against_the_beta_binomial(by):
    data = tosses(("a", 1, 6, 4), ("a", 2, 3, 7), ("b", 1, 2, 8), ("b", 2, 1, 4), ("c", 1, 5, 5))
    (row,) = surething.generalise(data, coin, train={"day": 1}, by=by)["generalisation"]
    exact = special.betaln(10, 12) - special.betaln(7, 5) + special.betaln(4, 13) - special.betaln(3, 9)
    assert row["log_predictive"] == pytest.approx(exact, abs=0.02)
    assert row["log_likelihood"] == pytest.approx(np.log([0.6, 0.4, 0.2, 0.8]) @ [3, 7, 1, 4], abs=1e-3)
    assert (row["participants"], row["participants_left_out"], row["held_out_trials"]) == (2, 1, 15)
    assert row["rmse"] == pytest.approx(abs(4 / 15 - (6 + 1) / 15), abs=1e-4)


def test_a_response_that_the_best_fit_rules_out_still_has_a_predictive_score():
    results = surething.generalise(tosses(("a", 1, 5, 0), ("a", 2, 2, 1)), coin, hold_out={"day": [2]})
    (row,) = json.loads(results.to_json())["generalisation"]
    assert (row["g2"], row["impossible_trials"]) == (None, 1)
    assert row["log_predictive"] == pytest.approx(special.betaln(8, 2) - special.betaln(6, 1), abs=0.02)


def test_different_people_in_the_two_parts_are_pooled():
    data = tosses(("a", 1, 6, 4), ("b", 1, 2, 8), ("c", 2, 3, 7))
    results = surething.generalise(data, coin, train={"day": "1.0"})
    assert results["generalisation"][0]["pooled"]
    assert results["fits"][0]["parameters"]["p"] == pytest.approx(0.4, abs=1e-4)


def test_bae_beats_markov_ba_at_new_rewards_on_data_from_bae(run, tmp_path):
    models = ["--model", "bae", "--model", "markov-ba"]
    result = run("generalise", REWARDS, *models, "--train", "reward=0.7", "--pool", "--json", "--out", tmp_path)
    bae, markov = json.loads(result.stdout)["generalisation"]
    assert bae["log_predictive"] > markov["log_predictive"] + 20
    assert bae["g2"] < 60 < markov["g2"]
    assert (tmp_path / "figures" / "generalisation-bae.svg").is_file()


def test_a_phase_that_the_fitted_conditions_leave_open_is_flagged(run):
    arguments = [
        "generalise",
        FACES,
        "--model",
        "qlbn",
        "--model",
        "markov2",
        "--hold-out",
        "condition=action",
        "--pool",
    ]
    rows = json.loads(run(*arguments, "--json").stdout)["generalisation"]
    assert [row["determined"] for row in rows] == [False, True]
    assert "do not settle what qlbn will predict" in " ".join(run(*arguments).stdout.split())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "Give one of --train and --hold-out"),
        (["--train", "face=wide", "--hold-out", "face=narrow"], "Give one of"),
        (["--train", "face=wid"], "Did you mean 'wide'?"),
        (["--train", "mood=good"], "no column 'mood'"),
        (["--train", "face=wide", "--train", "face=narrow"], "nothing to predict"),
        (["--hold-out", "face=wide", "--hold-out", "face=narrow"], "nothing to fit"),
    ],
)
def test_bad_choices(options, message, run):
    result = run("generalise", FACES, "--model", "markov2", *options)
    assert result.exit_code == 2
    assert message in result.stderr
