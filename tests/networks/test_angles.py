import itertools
import math

import numpy as np
import pytest

from surething import InputError, infer, make_network
from surething.networks.network import Network, Node
from tests.networks import oracle


def dilemma(a, b):
    rows = {"defect": {"defect": a, "cooperate": 1 - a}, "cooperate": {"defect": b, "cooperate": 1 - b}}
    return make_network({"P1": {"defect": 0.5, "cooperate": 0.5}, "P2 | P1": rows})


def test_the_prisoners_dilemma_in_every_mode(shared):
    path = shared / "networks" / "formats" / "pd_shafir_tversky.net"
    for mode, expected, digits in (
        ({}, 0.905, 12),
        ({"quantum": True}, 0.916690, 6),
        ({"interfere": {"P1": 2.8151}}, 0.63, 4),
        ({"pair_angles": 2.8151}, 0.63, 4),
    ):
        assert round(infer(path, "P2", **mode)["posteriors"]["P2"]["defect"], digits) == expected
        for state, told in (("defect", 0.97), ("cooperate", 0.84)):
            assert infer(path, "P2", {"P1": state}, **mode)["posteriors"]["P2"]["defect"] == pytest.approx(told)


@pytest.mark.parametrize(
    ("a", "b", "unknown", "angle"),
    [(0.97, 0.84, 0.63, 2.8151), (0.82, 0.77, 0.72, 2.9799), (0.91, 0.84, 0.66, 2.9738), (0.97, 0.93, 0.88, 2.8255)],
)
def test_the_angles_of_table_4(a, b, unknown, angle):
    (record,) = infer(dilemma(a, b), "P2", observed={"defect": unknown})["angles"]
    assert record["angle"] == pytest.approx(angle, abs=6e-5)


def test_a_probability_out_of_reach_has_no_angle():
    results = infer(dilemma(0.97, 0.84), "P2", observed={"defect": 0.95})
    (record,) = results["angles"]
    assert (round(record["low"], 4), round(record["high"], 4), record["angle"]) == (0.0833, 0.9167, None)
    assert "No angle gives" in repr(results)


def test_equal_rows_give_a_flat_curve_although_they_cancel_at_pi():
    first, _ = infer(dilemma(0.8, 0.8), "P2", vary="P1")["angles"]
    assert (first["low"], first["high"]) == pytest.approx((0.8, 0.8))


@pytest.mark.parametrize("seed", range(10))
def test_the_range_and_the_angle_agree_with_enumeration(seed):
    rng = np.random.default_rng(seed)
    network = oracle.random_network(rng, 5, phases=seed % 2, cards=(2, 3))
    target, varied, held, seen = rng.permutation(list(network.nodes))[:4].tolist()
    given, fixed = {seen: "s1"}, {held: 1.0, varied: 0.3}

    def at(angle, variable=varied):
        return oracle.posterior(network, [target], given, interfere=fixed | {variable: angle})[0]

    judgement = at(1.9)
    records = infer(network, target, given, interfere=fixed, observed={"s0": judgement})["angles"]
    assert len(records) == 3
    assert next(record for record in records if record["variable"] == varied)["angle"] is not None
    for record in records:
        curve = [at(angle, record["variable"]) for angle in np.linspace(0, record["largest_angle"] - 1e-7, 9)]
        assert (record["low"], record["high"]) == pytest.approx((min(curve), max(curve)), abs=1e-5)
        if record["angle"] is not None:
            assert at(record["angle"], record["variable"]) == pytest.approx(judgement, abs=1e-9)


@pytest.mark.parametrize("seed", range(10))
def test_path_phases_and_pair_angles_follow_equation_27(seed):
    rng = np.random.default_rng(seed)
    network = oracle.random_network(rng, 4, phases=seed % 2, cards=(2, 3))
    target, seen = (int(place) for place in rng.permutation(4)[:2])
    rows, waves = oracle.joint_amplitudes(network)
    states = range(len(network.nodes[f"v{target}"].states))
    paths = np.array([waves[(rows[:, target] == state) & (rows[:, seen] == 1)] for state in states])
    phases = rng.uniform(0, 6, paths.shape[1])
    pairs = list(itertools.combinations(range(len(phases)), 2))

    def found(**mode):
        return list(infer(network, f"v{target}", {f"v{seen}": "s1"}, **mode)["posteriors"][f"v{target}"].values())

    scores = np.abs(paths @ np.exp(1j * phases)) ** 2
    np.testing.assert_allclose(found(path_phases=phases), scores / scores.sum(), atol=1e-12)
    scores = (np.abs(paths) ** 2).sum(axis=1)
    for one, other in pairs:
        scores += 2 * (paths[:, one] * paths[:, other].conj()).real * math.cos(phases[one] - phases[other])
    for angles in ([phases[one] - phases[other] for one, other in pairs], phases[:, None] - phases):
        np.testing.assert_allclose(found(pair_angles=angles), scores / scores.sum(), atol=1e-12)
    np.testing.assert_allclose(found(pair_angles=0), found(quantum=True), atol=1e-12)
    np.testing.assert_allclose(found(pair_angles=math.pi / 2), found(), atol=1e-12)


@pytest.mark.parametrize(
    ("size", "options", "message"),
    [
        (3, {"pair_angles": 3.0}, "negative score"),
        (3, {"pair_angles": [1, 2]}, "or 6, one for each pair"),
        (3, {"path_phases": [1, 2]}, "Give 4 phases"),
        (3, {"path_phases": "abcd"}, "finite numbers"),
        (90, {"pair_angles": 1.0}, r"about 10\^27 paths"),
        (3, {"vary": "x0"}, "is the target"),
        (3, {"observed": {"a": 1.2}}, "from 0 to 1"),
        (3, {"vary": "x1", "quantum": True}, "go with --interfere"),
        (1, {"observed": {"a": 0.2}}, "nothing can interfere"),
    ],
)
def test_refusals(size, options, message):
    network = Network(Node(f"x{number}", ("a", "b"), (), np.array([0.4, 0.6])) for number in range(size))
    with pytest.raises(InputError, match=message):
        infer(network, "x0", **options)
