import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import differential_evolution

from benchmarks import baseline
from surething.fitting.cloud import cloud_of
from surething.fitting.likelihood import log_likelihood, logs, saturated
from surething.fitting.search import maximise
from tests.faces import DESIGN, bound, chances, drawn, from_prior

MARKOV2 = bound("markov2")
tables = st.lists(st.sampled_from([0, 0, 1, 2, 5, 17, 400, 100_000]), min_size=8, max_size=8)


@given(tables)
def test_markov2_reaches_its_optimum_with_any_empty_cells(cells):
    """Without the action asked alone, the optimum is in closed form."""
    ga, gw, ba, bw, _, _, good, bad = cells
    counts = np.array([[ga, gw, ba, bw, 0, 0, good, bad]], dtype=float)
    shares = [top / max(top + rest, 1) for top, rest in ((ga + gw + good, ba + bw + bad), (ga, gw), (ba, bw))]
    assert maximise(MARKOV2, counts).log_likelihood == pytest.approx(log_likelihood(counts, chances(*shares)), abs=1e-4)


@given(tables)
def test_the_saturated_model_returns_the_proportions(cells):
    counts = np.array([cells], dtype=float)
    assert maximise(bound("saturated"), counts).log_likelihood == pytest.approx(saturated(DESIGN, counts), abs=1e-6)


@pytest.mark.parametrize("trials", [17, 1000])
def test_quantum4_is_never_beaten_by_scipy_on_its_own_likelihood(trials):
    counts, model, rng = baseline.simulated(6, trials, 3), bound("quantum4"), np.random.default_rng(0)
    optima = maximise(model, counts)
    for row, values, height in zip(counts, model.from_search(optima.points).T, optima.log_likelihood, strict=True):
        assert log_likelihood(row, baseline.quantum4(*values)) == pytest.approx(height, abs=1e-7)
        assert height >= baseline.fit(row, rng) - 1e-3


@pytest.mark.parametrize("name", ["quantum2", "quantum4", "qlbn", "markov4", "markov5", "grt", "latent"])
def test_a_global_optimiser_finds_nothing_better(name):
    model, counts = bound(name), np.vstack([from_prior(name, 2, 17), from_prior("saturated", 2, 300)])
    for row, height in zip(counts, maximise(model, counts).log_likelihood, strict=True):
        rival = differential_evolution(
            lambda points, row=row: -row @ logs(model.on_search(points.reshape(len(points), -1))),
            [(0, 1)] * len(model.parameters),
            popsize=40,
            maxiter=60,
            tol=0,
            rng=0,
            polish=False,
            vectorized=True,
            updating="deferred",
        )
        assert height >= -rival.fun - 1e-3


def test_exact_data_give_back_their_parameters():
    counts = 1e6 * chances(0.3, 0.2, 0.9)[None]
    assert MARKOV2.from_search(maximise(MARKOV2, counts).points)[:, 0] == pytest.approx([0.3, 0.2, 0.9], abs=1e-5)


def test_only_equal_models_share_a_cloud():
    first = cloud_of(bound("quantum2", fix={"p_good": 0.3}))
    assert cloud_of(bound("quantum2", fix={"p_good": 0.3})) is first
    assert not np.array_equal(cloud_of(bound("quantum2", fix={"p_good": 0.31})).logs, first.logs)


def test_the_cloud_offers_the_best_point_of_each_region():
    cloud, counts = cloud_of(bound("quantum4")), drawn(chances(0.3, 0.4, 0.6, 0.7), 17)[None]
    heights = counts[0] @ cloud.logs
    best = np.sort(np.maximum.reduceat(heights, cloud.edges[:-1]))[::-1][:5]
    offered = counts[0] @ logs(bound("quantum4").on_search(cloud.starts(counts, 5)[0].T))
    assert offered == pytest.approx(best, abs=1e-3)


def test_neither_row_order_nor_threads_change_a_fit(monkeypatch):
    model, counts = bound("quantum4"), from_prior("quantum4", 300, 17)
    order = np.random.default_rng(0).permutation(300)
    monkeypatch.setenv("SURETHING_THREADS", "3")
    first = maximise(model, counts)
    monkeypatch.setenv("SURETHING_THREADS", "1")
    assert np.array_equal(maximise(model, counts[order]).points, first.points[:, order])
