"""Real results of unlike designs go through every output."""

import pytest

import surething


@pytest.mark.parametrize(
    ("study", "options", "expected"),
    [
        ("shafir-tversky1992", {"models": ["markov2", "qlbn"]}, "Models by evidence"),
        ("moreira-wichert2018", {"models": ["qlbn"], "by": "study"}, "Largest error"),
        ("clinton-gore", {"models": ["projective2"]}, "Models by evidence"),
    ],
)
def test_an_analysis_prints_and_saves(study, options, expected, tmp_path):
    results = surething.analyze(study, **options)
    assert expected in repr(results)
    assert expected in results.save(tmp_path).read_text(encoding="utf-8")
    assert {path.stem for path in (tmp_path / "figures").iterdir()} == set(results.figures)
    assert repr(surething.Results.load(tmp_path)) == repr(results)


def test_predictions_name_their_model_values_and_times():
    values = {"p_good": 0.19, "mu_good": -0.35, "mu_bad": 1, "gamma": 0.96}
    text = repr(surething.predict("quantum4", "busemeyer2009", values, times=[0]))
    assert "quantum4 (p_good = 0.19, " in text
    assert ["0.000", "action", "action", "=", "attack", "0.5000"] in [line.split() for line in text.splitlines()]
