import numpy as np
import pytest
from scipy import stats

import surething
from surething.planning.detection import LawDetector, ModelDetector, Power
from surething.planning.interference import interfering, usual_means
from surething.planning.people import people_of
from surething.planning.plan import plan_like
from surething.planning.sample_size import _bracket, _crossing
from surething.verbs.planned import prepare_plan


def bound(model, design=None):
    setting = prepare_plan(model, None, design, False)
    return setting.bind(setting.models[0], setting.study.groups[0]), setting.study.groups[0]


@pytest.mark.parametrize("interference", [0, 0.08, -0.08])
def test_power_is_that_of_the_t_test(interference):
    model, counts = bound(interfering(interference))
    people = people_of(model, usual_means(model, {"interference": interference}), {"interference": 0.1})
    found = LawDetector(people, 500, 1)(plan_like(counts, 30))
    effect, limit = interference * np.sqrt(30 / (0.1**2 + 0.48 / 17)), stats.t.ppf(0.975, 29)
    exact = stats.nct.sf(limit, 29, effect) + stats.nct.cdf(-limit, 29, effect)
    assert found.value == pytest.approx(exact, abs=3 * found.error + 0.01)


def test_a_told_belief_measures_interference_from_the_nearer_conditional():
    for interference, response, alone in ((0.1, None, 0.7), (-0.1, "Defect", 0.3), (0.1, "cooperate", 0.3)):
        model, _ = bound(interfering(interference, response), "prisoners-dilemma")
        assert model.predict(usual_means(model, {"interference": interference}))[4] == pytest.approx(alone)


@pytest.mark.parametrize("start", [3, 100, 5000])
def test_the_search_finds_a_known_size(start):
    curve = _bracket(lambda n: Power(stats.norm.cdf(0.2 * n**0.5 - 1.96), 0.02), start, 3, 10_000, 0.8, {})
    assert _crossing(curve, 0.8)["needed"] == 197


def test_a_target_out_of_reach_is_not_invented():
    curve = _bracket(lambda n: Power(0.05, 0.01), 30, 3, 1000, 0.8, {})
    assert _crossing(curve, 0.8) == {"needed": None, "error": None, "largest_tried": 1000}


def test_a_rival_that_can_imitate_cannot_be_told_apart():
    (quantum, counts), (classical, _), (free, _) = map(bound, ("quantum2", "markov2", "markov5"))
    people = people_of(quantum, {"p_good": 0.5, "attack_given_good": 0.3, "theta": 1.0}, 0.02)
    assert ModelDetector(people, classical, 200, 1)(plan_like(counts, 20)).value > 0.95
    assert ModelDetector(people, free, 200, 1)(plan_like(counts, 20)).value < 0.12


def test_the_whole_answer():
    results = surething.power(interference=0.15, participants=12, trials={"action": 3, "category": 30}, studies=100)
    (summary,) = results["power"]
    assert summary["participants_needed"] == pytest.approx(2 + 7.85 * (0.01 + 0.24 / 17 + 0.22 / 3) / 0.15**2, rel=0.25)
    needed = results.sample_sizes.sort_values("trials_each")["needed"].tolist()
    assert needed == sorted(needed, reverse=True)
    assert summary["trials_needed"] > 50
    (best,) = (row for row in results["splits"] if row["best"])
    assert best["trials"]["category"] == 0
    assert sum(best["trials"].values()) == 50
    assert "The best split" in repr(results)
    assert [len(results.figure(name).axes) for name in results.figures] == [1, 1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "Say what to detect"),
        ("--model qlbn --interference 0.1", "Say what to detect"),
        ("--interference 0.1 --rival qlbn", "needs a --model"),
        ("--model qlbn --rival qlbn", "are the same"),
        ("--interference 0.1 --response atack", "Did you mean 'attack'"),
        ("--interference 5", "from -0.5 to 0.5"),
        ("--interference 0.3 --set attack_given_good=0.9 --set attack_given_bad=0.9", "room for 0.1"),
        ("--interference 0.1 --target 80", "from 0.1 to 0.99"),
        ("--interference 0.1 --studies 1", "from 50 to"),
        ("--interference 0.1 --trials action=0", "allows no test"),
    ],
)
def test_bad_input(run, arguments, message):
    result = run("power", *arguments.split())
    assert result.exit_code == 2
    assert message in result.stderr
