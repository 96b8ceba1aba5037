from itertools import combinations, pairwise
from xml.etree.ElementTree import fromstring

import numpy as np
import pytest

from surething import InputError, draw_network, make_network
from surething.networks.network import Network, Node
from surething.report.network_layout import lay_out
from surething.report.style import CLASSICAL, QUANTUM

COIN = {"yes": 0.5, "no": 0.5}
PAIR = make_network({"cause": COIN, "effect | cause": {"yes": COIN, "no": COIN}})


def found(svg, tag):
    return list(fromstring(svg).iter(f"{{http://www.w3.org/2000/svg}}{tag}"))


def graph(parents):
    nodes = [Node(str(at), ("x",), tuple(map(str, up)), np.ones((1,) * (len(up) + 1))) for at, up in enumerate(parents)]
    return Network(nodes)


@pytest.mark.parametrize("seed", range(5))
def test_boxes_do_not_overlap_and_arrows_run_down_between_them(seed):
    rng = np.random.default_rng(seed)
    network = graph([rng.permutation(at)[: rng.integers(4)] for at in range(30)])
    sizes = {name: (rng.uniform(40, 160), rng.uniform(40, 90)) for name in network.nodes}
    layout = lay_out(network, sizes)
    boxes = [(x, y, x + sizes[name][0], y + sizes[name][1]) for name, (x, y) in layout.corners.items()]
    assert all(
        left >= 0 and right <= layout.width + 1e-6 and low <= layout.height + 1e-6 for left, _, right, low in boxes
    )
    for one, other in combinations(boxes, 2):
        assert one[2] < other[0] or other[2] < one[0] or one[3] < other[1] or other[3] < one[1]
    assert len(layout.arrows) == sum(len(node.parents) for node in network.nodes.values())
    for points in layout.arrows:
        assert all(upper[1] <= lower[1] for upper, lower in pairwise(points))
        for x, y in points[2:-2]:
            assert not any(left < x < right and top <= y <= low for left, top, right, low in boxes)


def test_crossed_arrows_are_untangled():
    layout = lay_out(graph([[], [], [1], [0]]), dict.fromkeys("0123", (50, 50)))
    assert (layout.corners["0"] < layout.corners["1"]) == (layout.corners["3"] < layout.corners["2"])


def test_posteriors_and_evidence_are_shown():
    svg = draw_network(PAIR, {"effect": [0.25, 0.75]}, {"effect": {"no": 0.1, "yes": 0.9}}, {"cause": "no"})
    texts = [(text.text, text.get("fill")) for text in found(svg, "text")]
    assert [text for text, fill in texts if fill == CLASSICAL] == ["0.250", "0.750"]
    assert [text for text, fill in texts if fill == QUANTUM] == ["0.900", "0.100"]
    assert ("= no", None) in texts
    assert svg._repr_svg_() == svg


def test_labels_stay_text(tmp_path):
    network = make_network({("<script>&",): {'"$x$"': 0.5, "a\0b": 0.5}}, name="</title>")
    draw_network(network).save(tmp_path / "net.svg")
    svg = (tmp_path / "net.svg").read_bytes()
    assert [text.text for text in found(svg, "text")] == ["<script>&", '"$x$"', "a b"]
    assert not found(svg, "script")


def test_of_many_states_the_likeliest_are_shown():
    network = make_network({"x": {f"s{state}": 0.05 for state in range(20)}})
    texts = [text.text for text in found(draw_network(network, {"x": np.eye(20)[19]}), "text")]
    assert {"s19", "1.000", "… 13 more"} <= set(texts)


def test_bad_input():
    with pytest.raises(InputError, match="Did you mean 'effect'"):
        draw_network(PAIR, {"efect": [0.5, 0.5]})
    with pytest.raises(InputError, match="each of its states"):
        draw_network(PAIR, {"effect": [1.0]})
    with pytest.raises(InputError, match="the limit is 20,000"):
        draw_network(graph([[], [0], *([0, at] for at in range(1, 300))]))
