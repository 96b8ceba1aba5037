import json

import pytest

import surething
from surething.literature.checks import later
from surething.literature.checks.sheet import Sheet


def test_every_number_agrees(run, tmp_path):
    result = run("reproduce", "--json", "--out", tmp_path)
    found = json.loads(result.stdout)
    assert [check for check in found["checks"] if not check["agrees"]] == []
    assert result.exit_code == 0
    assert len(found["checks"]) > 150
    assert len(found["errata"]) == 7
    assert sum("--data" in record["reason"] for record in found["unchecked"]) == 2
    assert "numbers agree" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_the_numbers_that_need_individual_data_agree(shared):
    found = surething.reproduce(shared / "data")
    assert [check for check in found["checks"] if not check["agrees"]] == []
    assert {"t(168)", "quantum4-twin", "G²"} <= {check["quantity"] for check in found["checks"]}
    assert not any("--data" in record["reason"] for record in found["unchecked"])


def test_a_changed_model_fails_the_command(run, monkeypatch):
    monkeypatch.setitem(later._BAE, "gamma", 0.86)
    result = run("reproduce")
    assert result.exit_code == 1
    assert "DISAGREE" in result.stdout


def test_agreement_is_rounding_to_the_stated_digits():
    checks = Sheet("").compare("", "a; b; c; d", ".37 .37 .370 1", [0.3749, 0.3751, 0.371, float("nan")])
    assert [check["agrees"] for check in checks] == [True, False, False, False]


def test_a_folder_without_the_data_is_refused(tmp_path):
    with pytest.raises(surething.InputError, match="double_confidence"):
        surething.reproduce(tmp_path)
