import json

import pytest

import surething
from surething.planning import recovery


def test_more_trials_recover_as_the_binomial_says():
    results = surething.recover("markov2", {"p_good": 0.5}, participants=50, trials=100, studies=20)
    p, a, _ = results["recovery"]
    assert p["rmse"] == pytest.approx((0.25 / 200) ** 0.5, rel=0.1)
    assert (p["correlation"], p["cases"]) == (None, 1000)
    assert a["correlation"] > 0.97
    assert results["confusion"] == []


def test_confusion_separates_what_differs_and_shares_what_does_not():
    results = surething.recover(["markov2", "grt", "quantum2"], participants=8, trials=40, studies=17)
    table = results.confusion.set_index(["level", "criterion", "model", "chosen"])["share"].sort_index()
    assert table.groupby(["level", "criterion", "model"]).sum().tolist() == pytest.approx([1] * 18)
    assert table["study", "log_evidence", "quantum2", "quantum2"] > 0.9
    assert table["study", "log_evidence", "markov2", "quantum2"] < 0.1
    assert table["participant", "aic", "markov2", "markov2"] == pytest.approx(
        table["participant", "aic", "markov2", "grt"], abs=0.05
    )
    assert {row["cases"] for row in results["confusion"]} == {17, 136}
    assert [len(results.figure(name).axes) for name in ("confusion-study", "recovery-grt")] == [3, 3]


def test_a_model_that_is_not_identified_says_so():
    rows = surething.recover("markov4", participants=10, studies=2)["recovery"]
    assert [row["unidentified"] > 0.9 for row in rows] == [False, True, True, True]


def test_an_interrupted_command_resumes_by_itself(run, tmp_path, monkeypatch):
    monkeypatch.setenv("SURETHING_THREADS", "1")
    arguments = ["recover", "--model", "markov2", "--participants", 5, "--studies", 10, "--json"]
    expected, original, fits = run(*arguments).stdout, recovery.fit_counts, []

    def interrupted(*given):
        fits.append(given)
        if len(fits) == 7:
            raise KeyboardInterrupt
        return original(*given)

    monkeypatch.setattr(recovery, "fit_counts", interrupted)
    assert run(*arguments).exit_code == 130
    resumed = run(*arguments)
    assert "Resuming" in resumed.stderr
    assert json.loads(resumed.stdout) == json.loads(expected)
    assert len(fits) == 11
    assert not list((tmp_path / "unfinished").iterdir())


def test_it_needs_models():
    with pytest.raises(surething.InputError, match="Name the models"):
        surething.recover()
