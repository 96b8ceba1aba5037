import pickle

import numpy as np
import pytest

from surething import InputError, make_network
from surething.networks.network import Network, Node

YES_NO = ("yes", "no")
COIN = {"yes": 0.5, "no": 0.5}


def test_parents_come_first_and_the_order_is_otherwise_kept():
    rows = {"yes": COIN, "no": COIN}
    assert list(make_network({"z": COIN, "c | b": rows, "b | z": rows, "a": COIN}).nodes) == ["z", "b", "c", "a"]


def test_rows_and_states_are_placed_by_label():
    rows = {
        (False, "no"): {"y": 0.6, "x": 0.4},
        (True, "no"): {"x": 0.2, "y": 0.8},
        (False, "yes"): {"x": 0.3, "y": 0.7},
        (True, "yes"): {"x": 0.1, "y": 0.9},
    }
    network = make_network({"a": {True: 0.5, False: 0.5}, "b": COIN, "c | a, b": rows})
    assert network.nodes["a"].states == ("True", "False")
    assert network.nodes["c"].states == ("y", "x")
    assert network.nodes["c"].table[..., 1].tolist() == [[0.1, 0.2], [0.3, 0.4]]


def test_phases_by_state_and_by_entry():
    tables = {"a": COIN, "b | a": {"yes": COIN, "no": COIN}}
    assert make_network(tables, phases={"b": {"no": 2}}).nodes["b"].phases.tolist() == [[0, 2], [0, 2]]
    by_entry = make_network(tables, phases={"b": {"no": {"yes": 1}}})
    assert by_entry.nodes["b"].phases.tolist() == [[0, 0], [1, 0]]
    assert by_entry.nodes["a"].phases is None
    assert by_entry.with_phases({"b": None}).nodes["b"].phases is None


def test_rounding_is_normalised_once():
    network = make_network({"a": {"x": 0.33, "y": 0.33, "z": 0.33}})
    np.testing.assert_allclose(network.nodes["a"].table, 1 / 3, rtol=1e-15)
    assert pickle.loads(pickle.dumps(network)).nodes["a"].table.tolist() == network.nodes["a"].table.tolist()


def test_a_network_cannot_be_changed():
    table = np.array([0.2, 0.8])
    network = Network([Node("a", YES_NO, (), table)])
    table[0] = 0.9
    assert network.with_tables({"a": [0.5, 0.5]}).nodes["a"].table[0] == 0.5
    assert network.nodes["a"].table[0] == 0.2
    with pytest.raises(ValueError, match="read-only"):
        network.nodes["a"].table[0] = 1


def test_a_long_chain_given_backwards():
    nodes = [Node(f"n{i}", YES_NO, (f"n{i - 1}",), np.eye(2)) for i in range(4999, 0, -1)]
    assert list(Network([*nodes, Node("n0", YES_NO, (), [1, 0])]).nodes) == [f"n{i}" for i in range(5000)]
    with pytest.raises(InputError, match="cycle") as error:
        Network([*nodes, Node("n0", YES_NO, ("n4999",), np.eye(2))])
    assert len(str(error.value)) < 300


@pytest.mark.parametrize(
    ("tables", "message"),
    [
        ({}, "no variables"),
        ({"a | a": {"yes": COIN, "no": COIN}}, "cycle: 'a' -> 'a'"),
        ({"a": COIN, "b | a": {"yes": COIN, "no": {"yes": 0.5, "no": 0.4}}}, "'b': the row for 'a=no' sums to 0.9"),
        ({"a": {"yes": -0.5, "no": 1.5}}, "holds -0.5"),
        ({"a": {"yes": float("nan"), "no": 1}}, "found nan"),
        ({"a": {"yes": 1j, "no": 1}}, "real number"),
        ({"a": [0.5, 0.5]}, "Write it as"),
        ({"a": COIN, "b | a": {"yes": COIN}}, "'a=no' has no probability"),
        ({"a": COIN, "b | a": {"yes": COIN, "noo": COIN}}, "Did you mean 'no'"),
        ({"rain": COIN, "b | rian": {"yes": COIN, "no": COIN}}, "Did you mean 'rain'"),
        ({"a": COIN, "a ": COIN}, "'a' more than once"),
    ],
)
def test_faults_are_named(tables, message):
    with pytest.raises(InputError, match=message):
        make_network(tables)


def test_a_table_of_the_wrong_shape_is_refused():
    with pytest.raises(InputError, match=r"\(3, 2\), not \(2, 3\)"):
        Network([Node("a", YES_NO, (), [1, 0]), Node("b", tuple("xyz"), ("a",), np.full((3, 2), 0.5))])
