import json
from itertools import product

import numpy as np
import pytest

from surething import InputError
from surething.networks.heuristics import balance, belief_entropy, predictions, quarter_law, similarity


def test_published_values():
    assert similarity(0.5, 0.87, 0.74).theta == pytest.approx(2.7393, abs=5e-5)
    assert similarity(0.5, 0.87, 0.74).probability == pytest.approx(0.7208, abs=5e-5)
    assert similarity(0.5, 0.97, 0.84).probability == pytest.approx(0.6408, abs=5e-5)
    assert balance(0.5, 0.9175, 0.845).probability == pytest.approx(0.7682, abs=5e-5)
    assert np.cos(belief_entropy(0.5, 0.87, 0.74).theta) == pytest.approx(-0.9421, abs=5e-5)
    assert belief_entropy(0.5, 0.87, 0.74).probability == pytest.approx(0.6925, abs=5e-5)
    assert quarter_law(0.5, 0.87, 0.74, -1).probability == pytest.approx(0.555)


def test_only_similarity_depends_on_which_response_is_named():
    assert 1 - similarity(0.5, 0.03, 0.16).probability == pytest.approx(0.0833, abs=5e-5)
    for rule in (balance, belief_entropy):
        assert rule(0.4, 0.87, 0.74).probability == pytest.approx(1 - rule(0.4, 0.13, 0.26).probability)


def test_balance_gives_the_wave_to_the_likelier_response_where_the_other_would_pass_a_half():
    assert balance(0.5, 0.7, 0.6).probability == pytest.approx(np.sqrt(0.3 * 0.4))


def test_a_rule_gives_a_probability_or_a_reason():
    for p, a, b in product([0, 0.25, 0.5, 0.9, 1], repeat=3):
        for each in predictions(p, a, b, 1):
            assert (each.probability is None) == bool(each.reason)
            assert each.theta is None if each.reason else 0 <= each.probability <= 1
    assert similarity(0.5, 0.8, 0.8).reason
    assert quarter_law(0.5, 0.97, 0.84, 1).reason
    with pytest.raises(InputError, match="a is 97"):
        predictions(0.5, 97, 84)


def test_the_command(run):
    records = json.loads(run("rules", 0.87, 0.74, "--sign", -1, "--observed", 0.66, "--json").stdout)["rules"]
    assert [record["error"] for record in records] == pytest.approx([0.145, 0.0608, -0.0388, 0.0325, -0.105], abs=1e-4)
    assert "Quarter law does not apply" in run("rules", 0.87, 0.74).stdout
    assert run("rules", 87, 74).exit_code == 2
