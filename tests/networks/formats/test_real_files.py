import gzip
import re

import numpy as np
import pytest

from surething import InputError, read_network

REFUSED = {
    "YoungDoubleSlit.bif": "'NL=0, NR=0' is not a unit vector",
    "carpo.bif": "'N5' lists 3 of its 4 rows.*'function max'",
    "hugin_test1.net": "'C4': the table sums to 100",
    "influence_diagram_pinball.xdsl": "influence diagram",
    "markov_paskin.uai": "Markov network",
}
SAME_AS = {
    "hailfinder.xdsl": "hailfinder",
    "bnlearn_alarm.net": "alarm",
    "bnlearn_child.net": "child",
}
ASIA = {
    "agrum_asia.bif": "visit_to_Asia tuberculosis smoking lung_cancer bronchitis tuberculos_or_cancer positive_XraY "
    "dyspnoea",
    "agrum_asia.uai": "0 4 1 3 2 5 7 6",
    "hugin_chest_clinic.net": "A T S L B E X D",
    "AsiaDiagnosis.xdsl": "VisitToAsia Tuberculosis Smoking LungCancer Bronchitis TbOrCa XRay Dyspnea",
}
ENTRIES = {
    "alarm.xdsl": ("node_4", (0, 1, 0), 0.98),
    "agrum_alarm.bifxml": ("BP", (0, 2, 1), 0.6),
    "NoisyAND.xdsl": ("Accident", (0, 1, 1), 0.2 * 0.95),
    "QuWetGrass.bif": ("WetGrass", (0, 1, 0), 0.0019619**2 + 0.9809543**2),
    "WetGrass.bif": ("Sprinkler", (1, 0), 0.7),
    "cancer.uai": ("2", (1, 0), 0.05),
    "hugin_test2.net": ("Systeme_9", (3, 6), 0.638436),
    "javabayes_dog.xml": ("dog-out", (0, 1, 0), 0.97),
    "pd_shafir_tversky.net": ("P2", (1, 0), 0.84),
}


def test_no_file_is_left_out(shared):
    assert {path.name for path in (shared / "networks/formats").iterdir()} == {*REFUSED, *SAME_AS, *ASIA, *ENTRIES}


@pytest.mark.parametrize("name", REFUSED)
def test_refused_by_name(shared, name):
    with pytest.raises(InputError, match=f"{name}.*{REFUSED[name]}"):
        read_network(shared / "networks/formats" / name)


@pytest.mark.parametrize("name", ENTRIES)
def test_entries_as_the_file_states_them(shared, name):
    variable, index, value = ENTRIES[name]
    assert read_network(shared / "networks/formats" / name).nodes[variable].table[index] == pytest.approx(value, 1e-5)


def aligned(node, parents):
    return node.table.transpose([*map(node.parents.index, parents), -1])


@pytest.mark.parametrize("name", SAME_AS)
def test_agrees_with_its_bif_file(shared, name):
    ours = read_network(shared / "networks/formats" / name)
    theirs = read_network(shared / f"networks/{SAME_AS[name]}.bif.gz")
    assert set(ours.nodes) == set(theirs.nodes)
    for node in theirs.nodes.values():
        np.testing.assert_allclose(aligned(ours.nodes[node.name], node.parents), node.table, atol=1e-6)


def test_alarm_xdsl_lists_the_rows_of_its_bif_file_in_the_same_sequence(shared):
    """The two are different networks: for 13 variables, the BIF file labels those rows with other parents' states."""
    path = shared / "networks/formats/alarm.xdsl"
    ours, theirs = read_network(path), read_network(shared / "networks/alarm.bif.gz")
    titles = dict(re.findall(r'<node id="(\w+)">\s*<name>(\w+)', path.read_text("latin-1")))
    assert set(titles.values()) == set(theirs.nodes)
    for node in ours.nodes.values():
        other = theirs.nodes[titles[node.name]]
        assert {titles[parent] for parent in node.parents} == set(other.parents)
        np.testing.assert_allclose(node.table.ravel(), aligned(other, other.parents[::-1]).ravel(), atol=1e-6)


@pytest.mark.parametrize("name", ASIA)
def test_asia_under_other_names(shared, name):
    ours, theirs = read_network(shared / "networks/formats" / name), read_network(shared / "networks/asia.bif.gz")
    names = dict(zip(theirs.nodes, ASIA[name].split(), strict=True))
    for node in theirs.nodes.values():
        table = aligned(ours.nodes[names[node.name]], [names[parent] for parent in node.parents])
        np.testing.assert_allclose(np.flip(table) if name.endswith("xdsl") else table, node.table)


@pytest.mark.parametrize("name", ["child", "insurance"])
def test_bif_agrees_with_pgmpy(shared, name):
    path = shared / f"networks/{name}.bif.gz"
    model = pytest.importorskip("pgmpy.readwrite").BIFReader(string=gzip.decompress(path.read_bytes()).decode())
    for node in read_network(path).nodes.values():
        assert (list(node.states), list(node.parents)) == (
            model.variable_states[node.name],
            model.variable_parents[node.name],
        )
        np.testing.assert_allclose(
            node.table.reshape(-1, len(node.states)).T, model.variable_cpds[node.name], atol=1e-6
        )


@pytest.mark.parametrize("name", ["agrum_alarm.bifxml", "agrum_asia.bif", "hugin_test2.net"])
def test_agrees_with_pyagrum(shared, name):
    path = shared / "networks/formats" / name
    theirs = pytest.importorskip("pyagrum").loadBN(str(path))
    for node in read_network(path).nodes.values():
        table = theirs.cpt(node.name).reorganize([node.name, *node.parents[::-1]])
        np.testing.assert_allclose(node.table, table.toarray(), atol=1e-5)
