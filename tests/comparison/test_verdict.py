import pytest

from surething.comparison.verdict import verdict

TEST = {
    "law": "total_probability",
    "variable": "action",
    "response": "attack",
    "estimate": 0.1,
    "low": 0.05,
    "high": 0.15,
    "p": 0.001,
}
CASE = {
    "model": "q",
    "log_evidence": -100.0,
    "untested": False,
    "p_fit": 0.4,
    "twin": "q-twin",
    "against_twin": 9.0,
    "against_twin_error": 0.1,
    "hidden": "q-hidden",
    "against_hidden": 5.0,
    "against_hidden_error": 0.1,
    "null_model": "markov2",
    "null_mean": -1.0,
    "null_sd": 1.0,
    "null_critical": 2.0,
    "strongest_participant": "s7",
    "strongest_share": 1.0,
}


def judged(test=None, sensitivity=(), **case):
    return verdict({}, TEST | (test or {}), [CASE | case], sensitivity)


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, (True, True, True)),
        ({"test": {"p": 0.06}}, (False, None, None)),
        ({"test": {"p": None}}, (False, None, None)),
        ({"p_fit": 0.01}, (True, False, None)),
        ({"null_critical": 12.0}, (True, False, None)),
        ({"against_twin": -1.0, "null_critical": -5.0}, (True, False, None)),
        ({"untested": True}, (True, False, None)),
        ({"against_hidden": 0.5}, (True, True, False)),
        ({"against_hidden": -4.0}, (True, True, False)),
    ],
)
def test_each_part_needs_its_own_evidence(changes, expected):
    found = judged(**changes)
    assert (found["interference"], found["explained"], found["specifically_quantum"]) == expected


def test_not_rejected_is_inconclusive_and_gives_the_interval():
    text = judged({"p": 0.3, "low": -0.02})["text"]
    assert "Inconclusive" in text
    assert "-0.020 to +0.150" in text


def test_a_lead_that_rests_on_one_person_says_so():
    assert "rests on that one person" in judged(strongest_share=8.0)["text"]
    assert "rests on that one person" not in judged()["text"]


def test_a_verdict_that_the_prior_decides_says_so():
    wider = {"model": "q", "rival": "q-twin", "parameter": "gamma", "width": 4, "low": -20, "high": 20, "error": 0.3}
    assert "prior decides" in judged(sensitivity=[wider | {"log_bayes_factor": 0.5}])["text"]
    assert "prior decides" not in judged(sensitivity=[wider | {"log_bayes_factor": 6.0}])["text"]


def test_a_model_that_explains_is_preferred_to_one_with_more_evidence_that_does_not():
    assert verdict({}, TEST, [CASE | {"model": "r", "log_evidence": -90.0, "p_fit": 0.001}, CASE], [])["model"] == "q"


@pytest.mark.parametrize(("p", "text"), [(0.0496, "p = 0.0496"), (0.0504, "p = 0.0504"), (0.0004, "p < 0.001")])
def test_a_p_value_shows_which_side_of_the_limit_it_is_on(p, text):
    assert text in judged({"p": p})["parts"][0]["text"]
