import json

import numpy as np
import pytest

import surething
from surething.report import style
from tests.faces import chances, drawn, table

FRAME = table(drawn(np.tile(chances(0.3, 0.3, 0.7, 0.8), (3, 1)), 17))
NARROW = {"p_good": 0.19, "mu_good": -0.35, "mu_bad": 1, "gamma": 0.96}


@pytest.fixture
def data(tmp_path):
    FRAME.to_csv(tmp_path / "data.csv", index=False)
    return tmp_path / "data.csv"


def test_fit_gives_a_record_for_each_participant_or_one_with_intervals(run, data):
    each = json.loads(run("fit", data, "--model", "quantum4", "--fix", "gamma=0", "--json").stdout)["fits"]
    assert [(fit["participant"], fit["parameters"]["gamma"], fit["df"]) for fit in each] == [
        (f"s{i}", 0, 2) for i in range(3)
    ]
    (pooled,) = json.loads(run("fit", data, "--model", "markov2", "--pool", "--json").stdout)["fits"]
    assert pooled["participant"] is None
    assert all(low < pooled["parameters"][name] < high for name, (low, high) in pooled["intervals"].items())


def test_a_told_belief_is_fitted_with_both_priors_unless_one_is_chosen():
    both = surething.fit("shafir-tversky1992", "markov2")["fits"]
    assert [fit["model"] for fit in both] == ["markov2", "markov2-free"]
    assert len(surething.fit("shafir-tversky1992", "markov2", fix={"p_defect": 0.5})["fits"]) == 1


def test_predict_gives_the_published_row(run, data):
    settings = [part for name, value in NARROW.items() for part in ("--set", f"{name}={value}")]
    records = json.loads(run("predict", "quantum4", "--like", data, *settings, "--json").stdout)["predictions"]
    found = {(record["condition"], *record["responses"].values()): record["probability"] for record in records}
    assert found["action", "attack"] == pytest.approx(0.7450, abs=1e-4)
    assert found["category then action", "good", "attack"] == pytest.approx(0.19 * 0.3982, abs=1e-4)


def test_time_courses_without_dissonance_follow_the_closed_forms():
    times, like = np.linspace(0, 3, 7), {"like": "shafir-tversky1992", "times": np.linspace(0, 3, 7)}

    def after_defect(model, **values):
        records = surething.predict(model, set=values, **like)["predictions"]
        return [r["probability"] for r in records if r["responses"] == {"opponent": "defect", "action": "defect"}]

    quantum = after_defect("quantum4", mu_cooperate=0, mu_defect=0.5, gamma=0)
    assert quantum == pytest.approx(0.5 + 0.5 / 1.25 * np.sin(times) ** 2)
    markov = after_defect("markov4", mu_cooperate=1, mu_defect=3, gamma=1, dissonance=0)
    assert markov == pytest.approx(0.75 - 0.25 * np.exp(-4 * times))


def test_bind_predicts_arrays():
    model = surething.bind("quantum4", like=FRAME)
    assert model.predict(NARROW | {"gamma": np.zeros((5, 2))}).shape == (5, 2, 8)


def test_models_lists_the_built_in_ones():
    assert {"markov2", "quantum4", "qlbn"} <= set(surething.models().catalogue.model)


@pytest.mark.parametrize(("model", "colour"), [("grt", style.CLASSICAL), ("qlbn", style.QUANTUM)])
def test_a_fit_is_drawn_in_the_colour_of_its_kind(data, model, colour):
    (axes,) = surething.fit(data, model, pool=True).figure("observed").axes
    assert [line.get_color() for line in axes.lines if line.get_label() == model] == [colour]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["fit"], "--model"),
        (["fit", "--model", "quantom4"], "Did you mean 'quantum4'"),
        (["fit", "--model", "markov2", "--fix", "gamma=0"], "no parameter 'gamma'"),
        (["fit", "--model", "quantum4", "--tie", "mu_good=mu_ugly"], "no parameter 'mu_ugly'"),
        (["fit", "--model", "quantum4", "--fix", "gamma=9"], "outside its range"),
        (["fit", "--model", "quantum4", "--tie", "p_good=gamma", "--fix", "gamma=3"], "outside its range of 0 to 1"),
        (["fit", "--model", "bae"], "face"),
        (["analyze", "--model", "quantum-walk"], "quantum-walk"),
        (["predict", "quantum4", "--set", "gamma=1", "--like"], "needs a value for 'p_good'"),
        (["predict", "markov2", "--time", "1", "--like"], "setting t"),
    ],
)
def test_bad_input_gets_one_clear_error(run, data, arguments, words):
    done = run(*arguments, data)
    assert (done.exit_code, done.stdout) == (2, "")
    assert words in done.stderr
