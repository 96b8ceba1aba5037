import gzip
import random
import re

import numpy as np
import pytest

from surething import InputError, read_network

VARIABLES = """network n { }
variable a { type discrete [ 2 ] { x, y }; }
variable b { type discrete [ 3 ] { u, v, w }; }
variable c { type discrete [ 2 ] { yes, no }; }
probability ( a ) { table 0.25, 0.75; }
probability ( b ) { table 0.5, 0.25, 0.25; }
"""
ROWS = "(y, w) .6, .4; (x, u) .1, .9; (x, w) .3, .7; (y, u) .4, .6; (x, v) .2, .8; (y, v) .5, .5;"
FLAT = ".1 .9 .2 .8 .3 .7 .4 .6 .5 .5 .6 .4"
TEXTS = {
    "bif": VARIABLES + f"probability ( c | a, b ) {{\n{ROWS}\n}}",
    "bif table": VARIABLES + 'probability ( "c" "a" "b" ) { table .1 .2 .3 .4 .5 .6 .9 .8 .7 .6 .5 .4; }',
    "bif default": VARIABLES + f"probability(c|a,b){{default .6 .4; {ROWS[15:].replace(', ', ',')}}}",
    "bif complex": VARIABLES
    + "probability ( c | a, b ) {"
    + re.sub(r"\.\d", lambda p: f"{np.sqrt(float(p[0])) * 0.6:.17f} -{np.sqrt(float(p[0])) * 0.8:.17f}j", ROWS)
    + "}",
    "net": """net { label = "a; {b} 100%"; } % a comment
node a { states = ("x" "y"); } discrete node b { states = (u v w); } node c { states = ("yes" "no"); }
potential (c | a b) { data = (((.1 .9) (.2 .8) (.3 .7)) % a=x
((.4 .6) (.5 .5) (.6 .4))); }
potential (a |) { data = (0.25 0.75); } potential (b) { data = (0.5 0.25 0.25); }""",
    "uai": f"BAYES\n3\n2 3 2\n3\n3 0 1 2 # c\n1 0\n1 1\n12 {FLAT}\n2 0.25 0.75\n3 0.5 0.25 0.25",
    "xmlbif": f"""<?xml version="1.0"?><BIF VERSION="0.3"><NETWORK><NAME>n</NAME>
<VARIABLE TYPE="nature"><NAME>a</NAME><OUTCOME>x</OUTCOME><OUTCOME>y</OUTCOME></VARIABLE>
<VARIABLE><NAME>b</NAME><OUTCOME>u</OUTCOME><OUTCOME>v</OUTCOME><OUTCOME>w</OUTCOME></VARIABLE>
<VARIABLE><NAME>c</NAME><OUTCOME>yes</OUTCOME><OUTCOME>no</OUTCOME></VARIABLE>
<DEFINITION><FOR>a</FOR><TABLE>0.25 0.75</TABLE></DEFINITION>
<DEFINITION><FOR>b</FOR><TABLE>0.5 0.25 0.25</TABLE></DEFINITION>
<DEFINITION><FOR>c</FOR><GIVEN>a</GIVEN><GIVEN>b</GIVEN><TABLE>{FLAT}</TABLE></DEFINITION></NETWORK></BIF>""",
    "xdsl": f"""<smile id="n"><nodes>
<cpt id="a"><state id="x"/><state id="y"/><probabilities>0.25 0.75</probabilities></cpt>
<cpt id="b"><state id="u"/><state id="v"/><state id="w"/><probabilities>0.5 0.25 0.25</probabilities></cpt>
<cpt id="c"><state id="yes"/><state id="no"/><parents>a b</parents><probabilities>{FLAT}</probabilities></cpt>
<deterministic id="d"><state id="p"/><state id="q"/><parents>b</parents><resultingstates>q p q</resultingstates>
</deterministic>
<noisymax id="e"><state id="high"/><state id="low"/><state id="off"/><parents>a b</parents>
<strengths>1 0 2 0 1</strengths><parameters>.5 .3 .2 0 0 1 .1 .6 .3 .2 .2 .6 0 0 1 .01 .09 .9</parameters></noisymax>
</nodes></smile>""",
}


@pytest.fixture
def read(tmp_path):
    def from_text(text):
        (tmp_path / "file").write_bytes(text.encode() if isinstance(text, str) else text)
        return read_network(tmp_path / "file")

    return from_text


@pytest.mark.parametrize("kind", TEXTS)
@pytest.mark.parametrize(
    "saved",
    [
        str.encode,
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.encode("utf-16"),
        lambda text: gzip.compress(text.encode()),
    ],
)
def test_every_format_places_the_same_table(read, kind, saved):
    a, b, c, *_ = read(saved(TEXTS[kind])).nodes.values()
    assert c.parents == (a.name, b.name)
    np.testing.assert_allclose(c.table[..., 0], [[0.1, 0.2, 0.3], [0.4, 0.5, 0.6]])
    assert b.table.tolist() == [0.5, 0.25, 0.25]


def test_complex_entries_keep_their_phases(read):
    np.testing.assert_allclose(read(TEXTS["bif complex"]).nodes["c"].phases, np.angle(0.6 - 0.8j))


def test_deterministic_and_noisy_max_nodes(read):
    nodes = read(TEXTS["xdsl"]).nodes
    assert nodes["d"].table.tolist() == [[0, 1], [1, 0], [0, 1]]
    from_a, from_b = [[0, 0, 1], [0.5, 0.3, 0.2]], [[0.2, 0.2, 0.6], [0, 0, 1], [0.1, 0.6, 0.3]]
    expected = np.zeros((2, 3, 3))
    for a, b, *draws in np.ndindex(2, 3, 3, 3, 3):
        expected[a, b, min(draws)] += from_a[a][draws[0]] * from_b[b][draws[1]] * [0.01, 0.09, 0.9][draws[2]]
    np.testing.assert_allclose(nodes["e"].table, expected)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_awkward_but_ordinary_bif_on_one_line(read, encoding):
    text = (
        'network "my net" { property url = http://example.org/a; } /* variable x { */ '
        "probability ( b | B ) { (very high) 1; (<5) 1; (Asy/Patch) 1; (Größe) 1; } "
        'variable B { property note = "a; b }"; type discrete[4] {<5, Asy/Patch, Größe, very high}; } '
        'variable b { type discrete [ 1 ] { "only, (one)" }; } probability ( B ) { table 1e-1 .2 0.3 4E-1; } // end'
    )
    network = read(text.encode(encoding))
    assert network.name == "my net"
    assert network.nodes["B"].states == ("<5", "Asy/Patch", "Größe", "very high")
    assert network.nodes["b"].states == ("only, (one)",)
    assert network.nodes["b"].table.shape == (4, 1)


def test_xml_in_the_code_page_that_it_declares(read):
    text = TEXTS["xmlbif"].replace('"1.0"', '"1.0" encoding="ISO-8859-2"').replace(">u<", ">łódź<")
    assert read(text.encode("iso-8859-2")).nodes["b"].states[0] == "łódź"


def test_hugin_numbered_and_interval_states(read):
    text = TEXTS["net"].replace('("x" "y");', '("" ""); state_values = (3 4);')
    nodes = read(text.replace("(u v w);", '("" "" ""); state_values = (0 1 2 infinity);')).nodes
    assert (nodes["a"].states, nodes["b"].states) == (("3", "4"), ("0 - 1", "1 - 2", "2 - infinity"))


def wide(parents, states):
    names = [f"p{number}" for number in range(parents)]
    labels, chances = ", ".join("xyz"[:states]), " 0" * (states - 1)
    text = "".join(f"variable {name} {{ type discrete [{states}] {{ {labels} }}; }}" for name in [*names, "c"])
    return text + f"probability ( c | {', '.join(names)} ) {{ default 1{chances}; }}"


@pytest.mark.parametrize(
    ("kind", "old", "new", "message"),
    [
        ("bif", "(y, w) .6, .4;", "", "line 7: Variable 'c' lists 5 of its 6 rows: the row for 'a=y, b=w' is missing"),
        ("bif", "(y, w)", "(y, v)", "'a=y, b=v' is given twice"),
        ("bif", "(y, w)", "(y, ww)", "Did you mean 'w'"),
        ("bif", ".6, .4; (x, u) .1, .9;", ".6; (x, u) .4, .1, .9;", "values for its row, which needs 2"),
        ("bif", "0.25, 0.75", "0,25, 0,75", "decimals with a point"),
        ("bif", ".6, .4", ".6, .5", "'a=y, b=w' sums to 1.1"),
        ("bif", ".6, .4", ".6, four", "'four'"),
        ("bif", ".6, .4", "inf, 0", "finite"),
        ("bif", "[ 3 ]", "[ 4 ]", "line 3: .*3 values for its list of states"),
        ("bif", "( a ) { table", "( a | c ) { default", "cycle"),
        ("bif", "probability ( a ) { table 0.25, 0.75; }", "", "no table for 'a'"),
        ("bif", "variable b", "variable a", "declared twice"),
        ("bif", "discrete [ 3 ] { u, v, w }", "continuous", "'b' is of the kind 'continuous'"),
        ("bif", "\n}", "", "the end of the file"),
        ("bif", "n { }", 'n { property surething_format = "2"; }', "Upgrade surething"),
        ("bif", "x, y };", 'x, y }; property surething_phases = "1";', "a number for each of its 2 states"),
        ("bif", TEXTS["bif"], wide(70, 1), "70 parents, and the limit is 60"),
        ("bif", TEXTS["bif"], wide(40, 2), "table entries in a network, and the limit"),
        ("bif", TEXTS["bif"], "a,b\n1,2", "It starts with 'a,b"),
        ("bif", TEXTS["bif"], "", "It is empty"),
        ("net", "discrete node b", "decision b", "influence diagram"),
        ("net", "discrete node b", "continuous node b", "'b' is of the kind 'continuous'"),
        ("net", "data = (0.25 0.75);", "", "'a' has no data"),
        ("uai", "BAYES", "MARKOV", "Markov network"),
        ("uai", "2 3 2", "2 3 999999999", "too few numbers"),
        ("uai", FLAT, ".1 .2 .3 .4 .5 .6 .9 .8 .7 .6 .5 .4", "sums to 0.3"),
        ("xmlbif", FLAT, ".1 .2 .3 .4 .5 .6 .9 .8 .7 .6 .5 .4", "sums to 0.3"),
        ("xmlbif", '"nature"', '"utility"', "influence diagram"),
        ("xmlbif", "</BIF>", "", "XML is faulty"),
        ("xmlbif", "<BIF ", '<!DOCTYPE BIF [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><BIF ', "entities"),
        ("xdsl", "<smile ", '<!DOCTYPE smile [<!ENTITY a SYSTEM "file">]><smile ', "entities"),
        ("xdsl", "noisymax", "noisyadder", "'e' is of the kind 'noisyadder'"),
        ("xdsl", "</nodes>", '</nodes><dynamic numslices="3"/>', "dynamic network"),
        ("xdsl", "1 0 2 0 1", "1 0 2 2 1", "strengths"),
    ],
    ids=lambda value: value[:20],
)
def test_faults_are_refused_by_name(read, kind, old, new, message):
    with pytest.raises(InputError, match=f"file: .*{message}"):
        read(TEXTS[kind].replace(old, new))


def test_files_that_cannot_be_read(read, tmp_path):
    with pytest.raises(InputError, match="cut short"):
        read(gzip.compress(TEXTS["bif"].encode())[:-20])
    for path in (tmp_path, tmp_path / "absent.bif"):
        with pytest.raises(InputError, match="cannot be read"):
            read_network(path)


def mutated(text, rng):
    pieces = re.findall(r"[\w.]+|\W", text)
    odd = ["nan", "1e999", "1e308", "-1", "0", "1j", "9" * 30, "²", '"', "/*", "\\", "\0", "&x;", "default", "|", "é"]
    for _ in range(rng.randint(1, 3)):
        start = rng.randrange(len(pieces) + 1)
        other = rng.randrange(len(pieces) + 1)
        new = rng.choice([[], [rng.choice(odd)], pieces[other : other + rng.choice([1, 1, 12])]])
        pieces[start : start + rng.choice([0, 1, 1, 1, 5, 1000])] = new
    return "".join(pieces)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", TEXTS)
def test_a_damaged_file_is_a_valid_network_or_one_error(read, kind):
    rng, refused = random.Random(kind), 0
    for _ in range(250):
        try:
            network = read(mutated(TEXTS[kind], rng))
        except InputError:
            refused += 1
        else:
            assert all(np.allclose(node.table.sum(axis=-1), 1) for node in network.nodes.values())
    assert refused > 100
