import pickle
from itertools import product

import numpy as np
import pytest

from surething import InputError, fit, fitted_network, make_network, network_model, write_network
from surething.data.counts import Counts
from surething.data.design import Condition, Design, Step
from surething.fitting.fits import fit_counts
from surething.models.bound import bind
from surething.models.forms import twin
from surething.models.registry import find_model
from surething.networks.network import Network, Node
from tests import faces
from tests.faces import ROLES

STATES = {"category": ("bad", "good"), "action": ("attack", "withdraw")}
EVEN = {"attack": 0.5, "withdraw": 0.5}
TWO_NODES = make_network({"category": {"good": 0.5, "bad": 0.5}, "action | category": {"good": EVEN, "bad": EVEN}})


def design(states, *conditions):
    """A condition is written as `told=state asked asked`."""
    return Design(states, tuple(Condition(tuple(Step(*s.split("=")) for s in c.split())) for c in conditions))


EVERY_CONDITION = design(
    STATES, "category action", "action category", "action", "category", "category=good action", "category=bad action"
)


def random_network(rng, size=5):
    nodes = []
    for number in range(size):
        parents = [node for node in nodes if rng.random() < 0.6][-2:]
        states = tuple("xyz"[: rng.integers(2, 4)])
        table = rng.dirichlet(np.ones(len(states)), [len(node.states) for node in parents])
        nodes.append(Node(f"v{number}", states, tuple(n.name for n in parents), table, rng.uniform(-3, 3, table.shape)))
    return Network(nodes)


def enumerated(network, targets, given, cosines):
    """Sum over every pair of paths. Without `cosines`, every variable interferes fully."""
    nodes = list(network.nodes.values())
    paths = np.array(list(product(*(range(len(node.states)) for node in nodes))))
    column = {node.name: paths[:, place] for place, node in enumerate(nodes)}
    waves, weights = np.ones(len(paths), complex), np.ones((len(paths), len(paths)))
    for node in nodes:
        index = tuple(column[name] for name in (*node.parents, node.name))
        waves *= np.sqrt(node.table[index]) * np.exp(1j * (0 if node.phases is None else node.phases[index]))
        if node.name in given:
            waves *= column[node.name] == node.states.index(given[node.name])
        cosine = 1 if cosines is None else cosines.get(node.name, 0)
        weights *= np.where(np.equal.outer(column[node.name], column[node.name]), 1, cosine)
    scores = []
    for states in product(*(range(len(network.nodes[name].states)) for name in targets)):
        chosen = waves * np.all([column[name] == state for name, state in zip(targets, states, strict=True)], axis=0)
        scores.append((chosen @ weights @ chosen.conj()).real)
    return np.array(scores) / sum(scores)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    "free",
    [
        {"angles": ["v0", "v2"]},
        {"angles": "v1", "phases": "v1", "tables": ["v0", "v3"]},
        {"phases": ["v0", "v2"]},
        {"entry_phases": "v2", "tables": "v2"},
        {"tables": ["v1", "v4"]},
    ],
)
def test_predictions_agree_with_enumeration(seed, free):
    rng = np.random.default_rng(seed)
    network = random_network(rng)
    states = {name: network.nodes[name].states for name in ("v0", "v3", "v4")}
    layout = design(states, "v3", "v0=y v3", "v4=x v3 v0", "v0=x v3=y v4")
    model = bind(network_model(network, **free), layout, None)
    values = {name: rng.uniform(parameter.low, parameter.high) for name, parameter in model.parameters.items()}
    cosines = {name.removeprefix("theta_"): np.cos(value) for name, value in values.items() if "theta" in name}
    mode = None if model.model.quantum and not cosines else cosines
    fitted = fitted_network(network, values)
    expected = np.concatenate([enumerated(fitted, c.asked, c.told, mode) for c in layout.conditions])
    np.testing.assert_allclose(model.predict(values), expected, atol=1e-9)
    if model.model.quantum:
        classical = np.concatenate([enumerated(fitted, c.asked, c.told, {}) for c in layout.conditions])
        np.testing.assert_allclose(bind(twin(model.model), layout, None).predict(values), classical, atol=1e-9)


@pytest.mark.parametrize("ending", ["", "-twin"])
def test_qlbn_is_the_two_node_network(ending):
    p, a, b, theta = np.random.default_rng(0).random((4, 500)) * [[1], [1], [1], [np.pi]]
    built_in = bind(find_model("qlbn" + ending), EVERY_CONDITION, ROLES)
    model = network_model(TWO_NODES, angles=True, tables=True)
    by_hand = bind(twin(model) if ending else model, EVERY_CONDITION, ROLES)
    ours = {"category_good": p, "action_attack_given_good": a, "action_attack_given_bad": b, "theta_category": theta}
    theirs = {"p_good": p, "attack_given_good": a, "attack_given_bad": b, "theta": theta}
    np.testing.assert_allclose(by_hand.predict(ours), built_in.predict(theirs), atol=1e-9)


def test_latent_is_the_network_of_figure_2():
    belief = {"good": 0.5, "bad": 0.5}
    network = make_network(
        {
            "H": {"on": 0.5, "off": 0.5},
            "category | H": {"on": belief, "off": belief},
            "action | H": {"on": EVEN, "off": EVEN},
        }
    )
    points = np.random.default_rng(0).random((5, 500))
    by_hand = bind(network_model(network, tables=True), EVERY_CONDITION, ROLES)
    built_in = bind(find_model("latent"), EVERY_CONDITION, ROLES)
    np.testing.assert_allclose(by_hand.on_prior(points), built_in.on_prior(points), atol=1e-12)


def test_a_file_is_a_model_that_finds_the_published_angle(tmp_path):
    rows = {"good": {"attack": 0.84, "withdraw": 0.16}, "bad": {"attack": 0.97, "withdraw": 0.03}}
    path = tmp_path / "my-net.bif"
    write_network(make_network({"Category": {"good": 0.5, "bad": 0.5}, "action | Category": rows}), path)
    layout = design(STATES, "category=bad action", "category=good action", "action")
    counts = Counts(layout, [970, 30, 840, 160, 630, 370])
    fit = fit_counts(bind(find_model(str(path)), layout, ROLES), counts).records()[0]
    assert fit["model"] == "my-net.bif"
    assert fit["parameters"] == {"theta_Category": pytest.approx(2.8151, abs=1e-4)}
    assert fit["df"] == 2
    free = bind(find_model(f"{path}:angles,tables"), layout, ROLES)
    assert free.fixed == {"Category_good": 0.5}
    assert fit_counts(free, counts).g2[0] < 1e-6
    rival = bind(find_model(f"{path}:angles,tables-twin"), layout, ROLES)
    built_in = bind(find_model("markov2"), layout, ROLES)
    assert fit_counts(rival, counts).g2 == pytest.approx(fit_counts(built_in, counts).g2)


def test_a_row_of_three_states_has_a_flat_prior_and_zeros_stay():
    network = make_network({"x": {"a": 0.2, "never": 0, "b": 0.3, "c": 0.5}})
    model = bind(network_model(network, tables=True), design({"x": ("a", "never", "b", "c")}, "x"), None)
    drawn = model.on_prior(np.random.default_rng(0).random((2, 20_000)))
    np.testing.assert_allclose(drawn.mean(axis=1), [1 / 3, 0, 1 / 3, 1 / 3], atol=0.01)


def test_what_is_told_after_an_answer_cannot_change_it():
    network = random_network(np.random.default_rng(3))
    states = {name: network.nodes[name].states for name in ("v0", "v3", "v4")}
    model = bind(network_model(network, angles="v1"), design(states, "v3", "v3 v0=x v4"), None)
    cells, size = model.predict({"theta_v1": 2.0}), len(states["v3"])
    np.testing.assert_allclose(cells[size:].reshape(size, -1).sum(axis=1), cells[:size])


def test_complete_cancellation_gives_its_limit_and_not_noise():
    same = TWO_NODES.with_tables({"action": [[0.3, 0.7], [0.3, 0.7]]})
    model = bind(network_model(same), design(STATES, "action"), ROLES)
    np.testing.assert_allclose(model.predict({"theta_category": np.pi}), [0.3, 0.7], atol=1e-3)


def test_a_long_chain_is_not_enumerated():
    step = np.array([[0.999, 0.001], [0.002, 0.998]])
    nodes = [Node("n0", ("a", "b"), (), [0.9, 0.1])]
    nodes += [Node(f"n{i}", ("a", "b"), (f"n{i - 1}",), step) for i in range(1, 400)]
    model = bind(network_model(Network(nodes), angles="n0"), design({"n399": ("a", "b")}, "n399"), None)
    expected = [0.9, 0.1] @ np.linalg.matrix_power(step, 399)
    np.testing.assert_allclose(model.predict({"theta_n0": np.pi / 2}), expected)
    assert pickle.loads(pickle.dumps(model)).predict({"theta_n0": 1.0}) == pytest.approx(
        model.predict({"theta_n0": 1.0})
    )
    with pytest.raises(InputError, match="over 64 parameters"):
        bind(network_model(Network(nodes), tables=True), model.design, None)


@pytest.mark.parametrize(
    ("layout", "message"),
    [
        (design({"face": ("a", "b")}, "face"), "no variable called 'face'"),
        (design({"action": ("attack", "flee")}, "action"), "no state of 'action' called 'flee'"),
        (design({"action": ("attack",)}, "action"), "'withdraw', which the data never mention"),
        (design(STATES, "category action"), "no angles to fit"),
    ],
)
def test_a_design_that_does_not_suit_is_refused(layout, message):
    with pytest.raises(InputError, match=message):
        bind(network_model(TWO_NODES), layout, None)


def test_impossible_evidence_and_unknown_choices_are_refused():
    certain = TWO_NODES.with_tables({"category": [1, 0]})
    model = bind(network_model(certain), design(STATES, "category=bad action", "action"), ROLES)
    with pytest.raises(InputError, match="'category=bad' is impossible"):
        model.predict({"theta_category": 1.0})
    with pytest.raises(InputError, match="Did you mean 'category'"):
        network_model(TWO_NODES, angles="categry")
    with pytest.raises(InputError, match="Did you mean 'tables'"):
        find_model("net.bif:table")


def test_a_study_file_finds_a_network_beside_it(tmp_path):
    write_network(TWO_NODES, tmp_path / "net.bif")
    faces.table(faces.drawn(faces.chances(0.4, 0.3, 0.7), 50)).to_csv(tmp_path / "counts.csv", index=False)
    study = tmp_path / "study.toml"
    study.write_text('version = 1\ndata = "counts.csv"\nmodels = ["net.bif:tables", "markov2"]\n', encoding="utf-8")
    network, markov = fit(study)["fits"]
    assert network["model"] == "net.bif:tables"
    assert network["log_likelihood"] == pytest.approx(markov["log_likelihood"])
