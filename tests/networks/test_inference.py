import math

import numpy as np
import pandas as pd
import pytest

from surething import InputError, infer, make_network, read_network
from surething.networks import sharing
from surething.networks.engine import contraction
from surething.networks.inference import posteriors
from surething.networks.network import Network, Node
from tests.networks import oracle


def modes(network, rng):
    widest = {name: math.acos(-1 / max(len(node.states) - 1, 1)) for name, node in network.nodes.items()}
    angles = {name: rng.uniform(0, 0.95 * most) for name, most in widest.items() if rng.random() < 0.5}
    return [{}, {"quantum": True}, {"interfere": angles}]


def evidence(network, rng, share=0.3):
    return {name: str(rng.choice(node.states)) for name, node in network.nodes.items() if rng.random() < share}


def values(results, key="posteriors"):
    return [value for states in results[key].values() for value in states.values()]


@pytest.fixture(params=["plain", "wide"])
def arithmetic(request, monkeypatch):
    """Run a test in ordinary numbers, and again in the wide ones that otherwise only tiny sums need."""
    if request.param == "wide":
        monkeypatch.setattr(contraction, "_FLOOR", np.inf)


@pytest.mark.parametrize("seed", range(40))
def test_one_all_and_joint_posteriors_agree_with_enumeration(seed, arithmetic):
    rng = np.random.default_rng(seed)
    network = oracle.random_network(rng, phases=seed % 4 > 0, zeros=0.4 * (seed % 2))
    given, names = evidence(network, rng), list(network.nodes)
    for mode in modes(network, rng):
        if not oracle.scores(network, [], given):
            for targets in (None, *names):
                with pytest.raises(InputError, match="impossible"):
                    posteriors(network, targets, given, **mode)
            continue
        everything = posteriors(network, None, given, **mode)
        for name in names:
            expected = oracle.posterior(network, [name], given, **mode)
            np.testing.assert_allclose(everything[name], expected, atol=1e-11)
            np.testing.assert_allclose(posteriors(network, name, given, **mode)[name], expected, atol=1e-11)
        some = rng.permutation(names)[:3].tolist()
        expected = oracle.posterior(network, some, given, **mode).ravel()
        np.testing.assert_allclose(values(infer(network, some, given, joint=True, **mode)), expected, atol=1e-11)


@pytest.mark.parametrize("route", ["together", "apart", "one at a time", "wide"])
@pytest.mark.parametrize("seed", range(8))
def test_a_table_of_cases_agrees_with_enumeration(seed, route, monkeypatch):
    if route == "apart":
        monkeypatch.setattr("surething.networks.solving._WORTH_SORTING", -np.inf)
        monkeypatch.setattr("surething.networks.solving.cheaper_apart", lambda cases, *_: cases.patterns())
    monkeypatch.setattr(contraction, "_ROOMY", 0 if route == "one at a time" else contraction._ROOMY)
    monkeypatch.setattr(contraction, "_FLOOR", np.inf if route == "wide" else contraction._FLOOR)
    rng = np.random.default_rng([seed, 1])
    network = oracle.random_network(rng, 5, phases=seed % 2, zeros=0.3)
    names = list(network.nodes)
    always, sometimes = names[seed % 5], names[seed % 3 :]
    givens = [evidence(network, rng, 0.5) | {always: str(rng.choice(network.nodes[always].states))} for _ in range(9)]
    givens = [{name: state for name, state in given.items() if name in (always, *sometimes)} for given in givens]
    for mode in modes(network, rng):
        for targets, joint in (([names[seed % 4]], False), (names, False), (names[3:0:-2], True)):
            found = infer(network, targets, cases=pd.DataFrame(givens), joint=joint, blank_impossible=True, **mode)
            for given, row in zip(givens, found["cases"], strict=True):
                if not oracle.scores(network, [], given):
                    assert set(row.values()) == {None}
                    continue
                parts = [targets] if joint else [[name] for name in targets]
                expected = np.concatenate([oracle.posterior(network, part, given, **mode).ravel() for part in parts])
                np.testing.assert_allclose(list(row.values())[: len(expected)], expected, atol=1e-11)


def test_many_cases_give_the_same_on_any_number_of_threads(monkeypatch):
    rng = np.random.default_rng(5)
    network = oracle.random_network(rng, 30, phases=False, cards=(2, 3, 4))
    drawn = pd.DataFrame(oracle.sample(network, 3000, rng)).map("s{}".format).mask(rng.random((3000, 30)) < 0.4)
    monkeypatch.setattr(sharing, "_WORTH_THREADS", 0)
    answers = []
    for threads in "12":
        monkeypatch.setenv("SURETHING_THREADS", threads)
        answers.append(infer(network, cases=drawn)["cases"])
    assert answers[0] == answers[1]
    for row in (0, 1500, 2999):
        expected = values(infer(network, given=drawn.iloc[row].dropna().to_dict()))
        np.testing.assert_allclose(list(answers[0][row].values()), expected, atol=1e-12)


ASIA, ALARM = ("asia", "dysp", "yes", {"xray": "yes"}), ("alarm", "HYPOVOLEMIA", "TRUE", {"BP": "LOW", "CVP": "HIGH"})


@pytest.mark.parametrize(
    ("query", "mode", "classical", "expected"),
    [
        (ASIA, {"quantum": True}, 0.640765969, 0.671278917),
        (ASIA, {"interfere": {"smoke": 2.8151}}, 0.640765969, 0.775431786),
        (ASIA, {"interfere": {"smoke": 2.8151, "bronc": 2.0}}, 0.640765969, 0.757332939),
        (ALARM, {"quantum": True}, 0.837227075, 0.684456768),
        (("andes", "SNode_155", "true", {}), {"quantum": True}, 0.116129089, 0.114605592),
        (("munin", "L_SUR_CV_CA", "M_S52", {}), {"quantum": True, "memory": 0.5}, 0.354113971, 0.035698563),
    ],
)
def test_reference_values(shared, query, mode, classical, expected):
    name, target, state, given = query
    results = infer(shared / "networks" / f"{name}.bif.gz", target, given, **mode)
    assert results["posteriors"][target][state] == pytest.approx(expected, abs=1e-9)
    assert results["classical"][target][state] == pytest.approx(classical, abs=1e-9)
    assert results["interference"][target][state] == pytest.approx(expected - classical, abs=2e-9)


def test_link_with_amplitudes_fits_in_half_a_gigabyte(shared):
    network = read_network(shared / "networks" / "link.bif.gz")
    assert posteriors(network, "D0_56_d_p", quantum=True, memory=0.5)["D0_56_d_p"].sum() == pytest.approx(1)


SHARED = "alarm andes asia barley child diabetes hailfinder insurance link munin munin1 pathfinder"


@pytest.mark.parametrize("name", SHARED.split())
def test_agrees_with_pgmpy(shared, name):
    pytest.importorskip("pgmpy")
    from pgmpy.factors.discrete import TabularCPD
    from pgmpy.inference import VariableElimination
    from pgmpy.models import DiscreteBayesianNetwork

    network, rng = read_network(shared / "networks" / f"{name}.bif.gz"), np.random.default_rng(3)
    # pgmpy needs gigabytes for some queries on the large networks, so ask about variables that come early.
    *seen, first, second = rng.permutation(list(network.nodes)[:120])[:5].tolist()
    drawn, peer = oracle.sample(network, 1, rng), DiscreteBayesianNetwork()
    nodes = list(network.nodes.values())[:120]
    peer.add_nodes_from(node.name for node in nodes)
    peer.add_edges_from((parent, node.name) for node in nodes for parent in node.parents)
    for node in nodes:
        columns = node.table.reshape(-1, len(node.states)).T
        peer.add_cpds(TabularCPD(node.name, len(node.states), columns, list(node.parents), node.table.shape[:-1]))
    given = {variable: network.nodes[variable].states[drawn[variable][0]] for variable in seen}
    everything = posteriors(network, None, given)
    for target in (first, second):
        states = {variable: int(drawn[variable][0]) for variable in seen}
        expected = VariableElimination(peer).query([target], states, show_progress=False).values
        np.testing.assert_allclose(posteriors(network, target, given)[target], expected, atol=1e-10)
        np.testing.assert_allclose(everything[target], expected, atol=1e-10)


def test_a_5000_step_chain_with_an_observation_at_each_step():
    rng, steps = np.random.default_rng(0), 5000
    move, emit = np.array([[0.9, 0.1], [0.3, 0.7]]), np.array([[0.6, 0.3, 0.1], [0.1, 0.2, 0.7]])
    phases, seen = rng.uniform(0, 6, (steps, 2, 2)), rng.integers(3, size=steps)
    nodes = [Node("x0", ("a", "b"), (), np.array([0.5, 0.5]))]
    for step in range(steps):
        nodes.append(Node(f"x{step + 1}", ("a", "b"), (f"x{step}",), move, phases[step]))
        nodes.append(Node(f"y{step + 1}", ("0", "1", "2"), (f"x{step + 1}",), emit))
    network, given = Network(nodes), {f"y{step + 1}": state for step, state in enumerate(seen)}
    belief, wave = np.ones(2), np.ones(2, complex)
    for step, state in enumerate(seen):
        belief = belief @ move * emit[:, state] / belief.sum()
        wave = wave @ (np.sqrt(move) * np.exp(1j * phases[step])) * np.sqrt(emit[:, state]) / np.abs(wave).sum()
    for targets in ("x5000", None):
        np.testing.assert_allclose(posteriors(network, targets, given)["x5000"], belief / belief.sum(), atol=1e-12)
        found = posteriors(network, targets, given, quantum=True)["x5000"]
        np.testing.assert_allclose(found, np.abs(wave) ** 2 / (np.abs(wave) ** 2).sum(), atol=1e-10)


def test_2000_features_whose_halves_each_favour_one_class_beyond_the_range_of_floats():
    table = np.array([[0.9, 0.1], [0.1, 0.9]])
    features = [Node(f"f{number}", ("on", "off"), ("class",), table) for number in range(2000)]
    network = Network([Node("class", ("a", "b"), (), np.array([0.5, 0.5])), *features])
    given = {f"f{number}": "on" if number <= 1000 else "off" for number in range(2000)}
    for mode in ({}, {"quantum": True}):
        np.testing.assert_allclose(posteriors(network, "class", given, **mode)["class"], [81 / 82, 1 / 82], rtol=1e-9)
    rows = infer(network, "class", cases=pd.DataFrame([given, given | {"f0": None}, {}]))["cases"]
    np.testing.assert_allclose([row["class=a"] for row in rows], [81 / 82, 0.9, 0.5], rtol=1e-9)
    # Unobserved, each feature multiplies both amplitudes by more than 1, past the largest float.
    wide = Network(
        [network.nodes["class"], *(Node(f.name, tuple("abcd"), f.parents, np.full((2, 4), 0.25)) for f in features)]
    )
    np.testing.assert_allclose(posteriors(wide, "class", quantum=True)["class"], 0.5)


def test_an_unobserved_leaf_changes_a_quantum_answer_but_not_a_classical_one():
    two = {"a": {"y": 0.3, "n": 0.7}, "b | a": {"y": {"y": 0.9, "n": 0.1}, "n": {"y": 0.4, "n": 0.6}}}
    three = two | {"leaf | a": {"y": {"y": 1.0, "n": 0.0}, "n": {"y": 0.5, "n": 0.5}}}
    for mode, same in (({}, True), ({"quantum": True}, False), ({"interfere": {"a": 2.5}}, False)):
        without, with_leaf = (posteriors(make_network(tables), "b", **mode)["b"] for tables in (two, three))
        assert np.allclose(without, with_leaf) == same


def test_impossible_evidence_that_pruning_would_hide(shared):
    network = read_network(shared / "networks" / "asia.bif.gz")
    for target in network.nodes:
        with pytest.raises(InputError, match="'either=yes', 'lung=no', 'tub=no' is impossible"):
            posteriors(network, target, {"either": "yes", "lung": "no", "tub": "no"})


@pytest.mark.parametrize("gap", [0, 1e-12, 1e-9])
def test_cancellation_is_an_error_and_not_noise(gap):
    rows = {"y": {"y": 0.3, "n": 0.7}, "n": {"y": 0.3, "n": 0.7}}
    network = make_network({"a": {"y": 0.5, "n": 0.5}, "b | a": rows})
    turned = network.with_phases({"a": [0, math.pi - gap]})
    for subject, mode in (
        (turned, {"quantum": True}),
        (turned, {"interfere": {"a": 0}}),
        (network, {"interfere": {"a": math.pi - gap}}),
        (network, {"path_phases": [0, math.pi - gap]}),
        (network, {"pair_angles": math.pi - gap}),
    ):
        with pytest.raises(InputError, match="cancel"):
            infer(subject, "b", **mode)
    assert values(infer(network, "b", interfere={"a": math.pi - 0.01})) == pytest.approx([0.3, 0.7], abs=1e-9)


def test_a_plan_past_the_memory_limit_is_refused():
    roots = [Node(f"r{number}", ("a", "b"), (), np.array([0.5, 0.5])) for number in range(60)]
    pairs = [(one.name, other.name) for place, one in enumerate(roots) for other in roots[:place]]
    leaves = [Node("-".join(pair), ("a", "b"), pair, np.full((2, 2, 2), 0.5)) for pair in pairs]
    with pytest.raises(InputError, match="more memory than any computer has"):
        posteriors(Network(roots + leaves), "r0", quantum=True)
    with pytest.raises(InputError, match=r"needs about \d+ GB of memory, and the limit is 2 GB"):
        posteriors(Network(roots[:34] + leaves[: 17 * 33]), "r0", quantum=True)
    assert posteriors(Network(roots + leaves))["r59-r0"] == pytest.approx([0.5, 0.5])


def test_labels_are_matched_by_name_and_never_by_position():
    network = make_network({"b": {"False": 0.2, "True": 0.8}, "B": {"1": 0.6, "0": 0.4}, "only": {"state": 1.0}})
    found = posteriors(network, None, {"b": True, "B": 0, "ONLY ": "State"})
    assert {name: list(found[name]) for name in found} == {"b": [0, 1], "B": [0, 1], "only": [1]}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"given": {"weather": "rainn"}}, "no state 'rainn'. Did you mean 'rain'"),
        ({"given": {"wether": "rain"}}, "Did you mean 'weather'"),
        ({"given": {"weather": "rain", "Weather": "sun"}}, "two states"),
        ({"targets": "mod"}, "Did you mean 'mood'"),
        ({"quantum": True, "interfere": {"weather": 1}}, "Give one of them"),
        ({"interfere": {"weather": 2.2}}, "at least -1/2. Give an angle from 0 to 2.0943"),
        ({"interfere": {"weather": math.nan}}, "finite"),
        ({"memory": 0}, "above 0"),
    ],
)
def test_bad_questions(options, message):
    with pytest.raises(InputError, match=message):
        infer(make_network({"weather": {"rain": 0.2, "sun": 0.5, "snow": 0.3}, "mood": {"up": 1.0}}), **options)
