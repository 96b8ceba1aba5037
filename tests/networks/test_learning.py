import numpy as np
import pandas as pd
import pytest

from surething import InputError, learn, make_network
from surething.networks.network import Network, Node
from tests.networks import oracle


def cases(network, size, rng, blanks=0.0):
    drawn = pd.DataFrame(oracle.sample(network, size, rng)).map("s{}".format)
    return drawn.mask(rng.random(drawn.shape) < blanks)


def em_step(network, table, pseudo_count=0.0):
    """The log-likelihood and the next tables, from the whole joint table for each row."""
    rows, waves = oracle.joint_amplitudes(network)
    names, likelihood, weights = list(network.nodes), 0.0, np.zeros(len(rows))
    for _, case in table.iterrows():
        joint = np.abs(waves) ** 2
        for name, state in case.dropna().items():
            joint = joint * (rows[:, names.index(name)] == int(state[1:]))
        likelihood, weights = likelihood + np.log(joint.sum()), weights + joint / joint.sum()
    tables = {}
    for name, node in network.nodes.items():
        counts = np.full(node.table.shape, pseudo_count)
        np.add.at(counts, tuple(rows[:, names.index(member)] for member in (*node.parents, name)), weights)
        counts += counts.sum(axis=-1, keepdims=True) == 0
        tables[name] = counts / counts.sum(axis=-1, keepdims=True)
    return likelihood, tables


@pytest.mark.parametrize("route", ["together", "apart", "wide"])
@pytest.mark.parametrize("seed", range(6))
def test_an_iteration_agrees_with_enumeration(seed, route, monkeypatch):
    if route == "apart":
        monkeypatch.setattr("surething.networks.expectation.cheaper_apart", lambda cases, *_: cases.patterns())
    if route == "wide":
        monkeypatch.setattr("surething.networks.engine.contraction._FLOOR", np.inf)
    rng = np.random.default_rng(seed)
    network = oracle.random_network(rng, 5)
    table = cases(network, 30, rng, blanks=np.array([0.3, 0, 0.5, 0.2, 0]) * (seed % 3 > 0))
    results = learn(network, table, iterations=1, pseudo_count=seed % 2 / 2)
    start, tables = em_step(network, table, seed % 2 / 2)
    assert results["trace"][0]["log_likelihood"] == pytest.approx(start, abs=1e-9)
    assert results["log_likelihood"] == pytest.approx(em_step(results.network, table)[0], abs=1e-9)
    assert results["learning"][0]["method"] == ("em" if seed % 3 else "counting")
    for name, expected in tables.items():
        np.testing.assert_allclose(results.network.nodes[name].table, expected, atol=1e-12)
        np.testing.assert_array_equal(results.network.nodes[name].phases, network.nodes[name].phases)


@pytest.mark.parametrize("pseudo_count", [0, 1])
def test_the_likelihood_never_falls_in_exactly_the_iterations_asked_for(pseudo_count):
    rng = np.random.default_rng(1)
    network = oracle.random_network(rng, 8, zeros=0.2, cards=(2, 3))
    table = cases(network, 300, rng, 0.3).drop(columns="v1")
    results = learn(network, table, iterations=60, restarts=1, pseudo_count=pseudo_count)
    assert [start["iterations"] for start in results["starts"]] == [60, 60] and results["iterations"] == 60
    assert np.diff([step["objective"] for step in results["trace"]]).min() > -1e-9
    assert results["learning"][0]["cases"] == 300


def latent_class(tables):
    items = (Node(f"q{number}", ("s0", "s1"), ("class",), np.array(table)) for number, table in enumerate(tables))
    return Network([Node("class", ("s0", "s1"), (), np.array([0.5, 0.5])), *items])


@pytest.mark.parametrize("restarts", [0, None])
def test_em_leaves_uniform_tables_and_finds_the_classes(restarts):
    table = cases(latent_class([[[0.9, 0.1], [0.2, 0.8]]] * 5), 3000, np.random.default_rng(2)).drop(columns="class")
    blank = latent_class([np.full((2, 2), 0.5)] * 5)
    results = learn(blank, table, restarts=restarts)
    assert sorted(results.network.nodes["q0"].table[:, 0]) == pytest.approx([0.2, 0.9], abs=0.04)
    assert results["learning"][0]["converged"] and results["learning"][0]["hidden"] == ["class"]
    assert results.to_json() == learn(blank, table, restarts=restarts).to_json()


COPY = {"a": {"y": 0.5, "n": 0.5}, "b | a": {"y": {"y": 1.0, "n": 0.0}, "n": {"y": 0.0, "n": 1.0}}}


def test_rows_that_the_starting_tables_rule_out_are_used_unless_those_tables_are_kept():
    table = pd.DataFrame({"a": ["y", "y", "y", "y", None], "b": ["y", "y", "y", "n", None]})
    results = learn(make_network(COPY), table)
    assert results.network.nodes["b"].table[0] == pytest.approx([0.75, 0.25], abs=1e-4)
    with pytest.raises(InputError, match="row 4: the kept tables give probability 0"):
        learn(make_network(COPY), table, keep="b")


def test_a_count_column_weights_the_rows_and_what_the_data_cannot_inform_is_said():
    network = make_network(COPY | {"leaf | b": COPY["b | a"]})
    results = learn(network, pd.DataFrame({"a": "y", "b": ["y", "n", "y"], "count": [2, 1, 1], "id": list("pqr")}))
    assert results.network.nodes["b"].table.tolist() == [[0.75, 0.25], [0.5, 0.5]]
    assert results.network.nodes["leaf"].table.tolist() == [[1, 0], [0, 1]]
    assert results["log_likelihood"] == pytest.approx(3 * np.log(0.75) + np.log(0.25))
    notes = " ".join(results.about["notes"])
    assert all(part in notes for part in ("'count'", "not used: 'id'", "stay: 'leaf'", "informs 1 of"))


@pytest.mark.parametrize(
    ("columns", "options", "message"),
    [
        ({"a": ["y", "maybe"]}, {}, "row 2, variable 'a': there is no state 'maybe'"),
        ({"x": ["y"]}, {}, "none of its columns"),
        ({"a": [None], "count": [1]}, {}, "no case observes anything"),
        ({"a": ["y", "n"], "count": ["3", "1.000"]}, {}, "row 2: count is '1.000'"),
        ({"a": ["y", "n"], "count": [3, -1]}, {}, "row 2: count is '-1'"),
        ({"a": ["y"]}, {"iterations": -1}, "0 or more"),
        ({"a": ["y"]}, {"pseudo_count": -1}, "0 or more"),
    ],
)
def test_bad_data(columns, options, message):
    with pytest.raises(InputError, match=message):
        learn(make_network(COPY), pd.DataFrame(columns), **options)
