import json

import pytest

from tests.laws.designs import pick


def test_question_order(run):
    tests = json.loads(run("test", "rose-jackson", "--belief", "rose", "--json").stdout)["tests"]
    qq = pick(tests, law="qq", response="differ")
    assert [qq["estimate"], qq["statistic"], qq["g2"]] == pytest.approx([0.1514, 5.303, 28.572], abs=5e-4)
    assert pick(tests, main=True)["variable"] == "jackson"
    main = pick(json.loads(run("test", "clinton-gore", "--json").stdout)["tests"], main=True)
    assert (main["law"], main["comparisons"]) == ("order_effect", 2)


def test_the_prior_of_a_told_belief_can_be_set(run):
    tests = json.loads(run("test", "shafir-tversky1992", "--fix", "p_defect=0.9", "--json").stdout)["tests"]
    found = pick(tests, law="total_probability", response="defect")
    assert found["estimate"] == pytest.approx((280 - 0.9 * 430 - 0.1 * 371) / 444)
    assert "defect 0.9" in found["assumption"]
    assert pick(tests, main=True)["statistic"] == pytest.approx(48.62, abs=0.005)


@pytest.mark.parametrize(
    ("study", "settings", "message"),
    [
        ("shafir-tversky1992", ["p_defct=0.9"], "Did you mean 'p_defect'"),
        ("shafir-tversky1992", ["p_defect=1.5"], "from 0 to 1"),
        ("shafir-tversky1992", ["p_defect=0.5", "p_cooperate=0.2"], "sum to 0.7"),
        ("busemeyer2009", ["p_good=0.5"], "here none is"),
        ("clinton-gore", ["p_yes=0.5"], "no single belief"),
    ],
)
def test_a_bad_prior_is_refused(run, study, settings, message):
    result = run("test", study, *(f"--fix={setting}" for setting in settings))
    assert result.exit_code == 2
    assert message in result.stderr


@pytest.mark.parametrize(
    ("study", "words"),
    [("busemeyer2009", "reanalysed"), ("hawaii", "corrected"), ("moreira-wichert2018", "Without sample sizes")],
)
def test_the_summary_and_the_report(run, tmp_path, study, words):
    assert words in " ".join(run("test", study, "--out", tmp_path).stdout.split())
    assert words in (tmp_path / "report.html").read_text(encoding="utf-8")
