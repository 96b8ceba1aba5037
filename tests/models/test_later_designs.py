"""The designs that the later models refuse, and the records behind the walks' plots."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.linalg import expm

import surething
from surething import InputError
from surething.data.counts import Counts
from surething.data.standard import to_frame
from surething.models.walks import rate_matrix
from surething.verbs.selection import with_suitable_models
from surething.verbs.setting import prepare
from tests.models.designs import ALONE, ASKED, GAMBLES, RATINGS, ROLES, STATES, A, B, bound, design


def ratings(second=tuple("12345"), **times):
    return design({"a": ("0", "1"), "b": second}, [(A, B)], [{"t1": 0.2, "t2": 0.5} | times]), None


def rewards(*settings):
    return design(STATES, [ASKED, ALONE], [{"face": face, "reward": reward} for face, reward in settings]), ROLES


@pytest.mark.parametrize(
    ("name", "setting", "reason"),
    [
        ("markov-walk", ratings(("high", "low", "mid")), "Code them as numbers"),
        ("markov-walk", ratings(("1", "2", "4")), "no evenly spaced scale"),
        ("markov-walk", ratings(t2=0.1), "0 ≤ t1 ≤ t2"),
        ("markov-walk", ratings(t2="late"), "numbers in 't2'"),
        ("open-walk", ratings(tuple(map(str, range(21)))), "too few for the 21 answers"),
        (surething.walk_model("quantum", bins=[1, 2, 1]), ratings(), "it has 3 bins"),
        ("bae", rewards(("narrow", 70.0), ("wide", 70.0)), "between 0 and 1"),
        ("bae", rewards(("narrow", 0.7)), "two kinds of 'face'"),
        (
            "quantum-gamble",
            (replace(GAMBLES[0], states=GAMBLES[0].states | {"plan": ("0", "1")}), None),
            "called 'take'",
        ),
    ],
)
def test_refusals(name, setting, reason):
    with pytest.raises(InputError, match=reason):
        bound(name, setting)


def test_ratings_are_ordered_by_value_and_not_by_spelling():
    values = {"alpha": 20, "beta": 60}
    tens, ones = (bound("markov-walk", ratings(scale)).predict(values) for scale in (("10", "8", "9"), ("3", "1", "2")))
    np.testing.assert_array_equal(tens, ones)
    declared, numbered = (bound("markov-walk", ratings(scale)) for scale in (("low", "mid", "high"), ("1", "2", "3")))
    np.testing.assert_array_equal(declared.predict(values), numbered.predict(values))


def test_a_fitted_walk_has_its_evolving_distribution_and_a_figure():
    model = bound("markov-walk-20", RATINGS)
    counts = model.design.draw(model.predict({"alpha": 8, "beta": 14}), np.full(2, 1e4), np.random.default_rng(0))
    results = surething.fit(to_frame([Counts(model.design, counts)]), "markov-walk-20")
    fitted, first, last = results["fits"][0]["parameters"], results["evolutions"][0], results["evolutions"][-1]
    assert list(fitted.values()) == pytest.approx([8, 14], rel=0.05)
    expected = expm(0.5 * rate_matrix(*fitted.values(), 20).astype(float)) @ first["probabilities"]
    assert last["time"] == 0.5
    np.testing.assert_allclose(last["probabilities"], expected, atol=2e-4)
    assert results.figure("walk-markov-walk-20").axes[0].images[0].get_array().shape == (20, 101)


def test_slow_models_and_those_that_lack_a_column_wait_to_be_named():
    def chosen(setting):
        data = to_frame([Counts(setting[0], np.arange(len(setting[0].cells)) % 3 + 1.0)])
        return {
            model.name for model in with_suitable_models(prepare(data, pair=setting[1] and setting[1].pairs))[0].models
        }

    assert chosen(RATINGS) == {"saturated", "markov-walk", "quantum-walk"}
    assert "bae" in chosen(rewards(("narrow", 0.7), ("wide", 0.7)))
    assert "bae" not in chosen((design(STATES, [ASKED, ALONE], [{"face": "narrow"}, {"face": "wide"}]), ROLES))
