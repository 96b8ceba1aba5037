import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from surething import InputError, read_network, write_network
from surething.networks.network import Network, Node

AWKWARD = ["<5", ">5", "x_5", "Asy/Patch", "Größe", "a b", " a", "007", "7", "table", 'say "no";', "//", "100%", "\0"]
LABELS = st.sampled_from(AWKWARD) | st.text(min_size=1, max_size=5).filter(str.strip)


def random_network(names, states, seed, title="latent variable"):
    rng, nodes = np.random.default_rng(seed), []
    for place, name in enumerate(names):
        parents = [nodes[at] for at in rng.permutation(len(nodes))[:2]]
        own = states[: max(len(states) - place, min(2, len(states)))]
        table = rng.dirichlet(np.full(len(own), 0.2), [len(node.states) for node in parents])
        phases = [None, rng.normal(size=len(own)), rng.normal(size=table.shape)][place % 3]
        nodes.append(Node(name, tuple(own), tuple(node.name for node in parents), table, phases))
    return Network(nodes, title)


def described(network):
    return network.name, [
        (node.name, node.states, node.parents, node.table.tolist(), node.phases is not None and node.phases.tolist())
        for node in network.nodes.values()
    ]


@pytest.mark.parametrize("ending", ["bif", "BIF.gz", "bifxml"])
@given(
    st.lists(LABELS, min_size=1, max_size=5, unique=True), st.lists(LABELS, min_size=1, max_size=4, unique=True), LABELS
)
def test_a_round_trip_changes_nothing(tmp_path_factory, ending, names, states, title):
    network, path = random_network(names, states, len(names), title), tmp_path_factory.mktemp("net") / f"n.{ending}"
    write_network(network, path)
    assert described(read_network(path)) == described(network)


@pytest.fixture(params=["bif", "bifxml"])
def written(request, tmp_path):
    network = random_network(["0", "my variable", "Größe", "type", "plain"], ["<5", "0", "a b", "Asy/Patch"], 1)
    write_network(network, path := tmp_path / f"n.{request.param}")
    return network, path


def test_pyagrum_reads_it(written):
    network, path = written
    theirs = pytest.importorskip("pyagrum").loadBN(str(path))
    names = {name: theirs.variable(number).name() for number, name in enumerate(network.nodes)}
    for node in network.nodes.values():
        table = theirs.cpt(names[node.name]).reorganize([names[name] for name in (node.name, *node.parents[::-1])])
        np.testing.assert_allclose(table.toarray(), node.table, atol=1e-6)


def test_pgmpy_reads_it(written):
    network, path = written
    readers = pytest.importorskip("pgmpy.readwrite")
    theirs = (readers.BIFReader if path.suffix == ".bif" else readers.XMLBIFReader)(str(path)).get_model()
    assert theirs.check_model()
    for node, name in zip(network.nodes.values(), theirs.nodes, strict=True):
        np.testing.assert_allclose(np.moveaxis(theirs.get_cpds(name).values, 0, -1), node.table, rtol=1e-15)


def test_nothing_is_overwritten_unasked(written):
    network, path = written
    before, other = path.read_bytes(), random_network(["a"], ["x"], 0)
    with pytest.raises(InputError, match="already exists"):
        write_network(other, path)
    assert path.read_bytes() == before
    write_network(other, path, overwrite=True)
    assert list(read_network(path).nodes) == ["a"]
    with pytest.raises(InputError, match="written as BIF or XMLBIF"):
        write_network(network, path.with_suffix(".net"))
