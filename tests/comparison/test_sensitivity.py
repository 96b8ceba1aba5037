import numpy as np
import pytest

import surething
from surething.comparison.sensitivity import _priors, prior_sensitivity
from surething.core.errors import InputError
from surething.models.parameters import Parameter, probability
from surething.report.results import Results
from surething.verbs.setting import prepare

DATA = surething.simulate("quantum4", {"gamma": 1, "p_good": 0.3, "mu_good": -0.3, "mu_bad": 1}, participants=5)


def records(name, **options):
    setting = prepare(DATA, name)
    (group,) = setting.study.groups
    return prior_sensitivity(setting.bind(setting.models[0], group), group, seed=1, **options)


def test_each_width_agrees_with_stating_that_prior():
    found = records("quantum4", widths=(0.25, 2.0), tolerance=0.05)
    assert [(row["low"], row["high"]) for row in found[::2]] == [(-1.25, 1.25), (-10, 10)]
    for row in found:
        own, rival = surething.compare(DATA, ["quantum4", row["rival"]], priors={"gamma": row["prior"]})["models"]
        assert row["log_bayes_factor"] == pytest.approx(own["log_evidence"] - rival["log_evidence"], abs=0.3)


def test_an_angle_narrows_toward_no_interference_and_never_widens():
    found = [row for row in records("qlbn", widths=(0.01, 1.0, 2.0)) if row["rival"] == "qlbn-twin"]
    assert [row["width"] for row in found] == [0.01, 1]
    assert found[0]["log_bayes_factor"] == pytest.approx(0, abs=0.05)


@pytest.mark.parametrize(
    ("parameter", "ranges"),
    [
        (Parameter(0.1, 10, "log"), [(10**-0.5, 10**0.5), (0.01, 100)]),
        (Parameter(0, 4), [(1, 3), (0, 6)]),
        (probability("h"), [(0.25, 0.75)]),
        (Parameter(-5, 5, normal=(1, 1)), [(-2, 3), (-11, 9)]),
    ],
)
def test_ranges_stay_where_the_parameter_can_be(parameter, ranges):
    np.testing.assert_allclose([(p.low, p.high) for p in _priors(parameter, (0.5, 2.0)).values()], ranges)


def test_other_parameters():
    assert records("markov2") == []
    assert {row["parameter"] for row in records("qlbn", parameter="p_bad", widths=(0.5,))} == {"p_good"}
    with pytest.raises(InputError, match="Did you mean 'theta'"):
        surething.compare(DATA, "qlbn", sensitivity="thet")
    with pytest.raises(InputError, match="needs a quantum model"):
        surething.compare(DATA, "markov2", sensitivity=True)


@pytest.mark.parametrize(("factors", "decides"), [((3, -3), True), ((3, -0.1), False), ((3, 1), False)])
def test_the_report_says_when_the_prior_decides(factors, decides):
    common = {"group": {}, "model": "m", "parameter": "gamma", "rival": "m-twin", "error": 0.2}
    rows = [common | {"width": w, "prior": str(w), "log_bayes_factor": x} for w, x in zip((1, 4), factors, strict=True)]
    assert ("decides between" in repr(Results({"sensitivity": rows}))) == decides
