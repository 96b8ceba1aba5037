import numpy as np
import pytest

from surething.comparison.reach import reach_tables
from surething.data.counts import Counts
from surething.models.bound import bind
from surething.models.registry import find_model
from surething.planning.presets import preset_study


def reach(design, values, *names):
    study = preset_study(design)
    counts = Counts(study.groups[0].design, np.array(values, dtype=float))
    return reach_tables([bind(find_model(name), counts.design, study.roles) for name in names], counts)["reach"]


def test_the_u_that_each_model_allows():
    p, a, b = 0.4, 0.25, 0.75
    classical, two, free = reach("faces-2016", [10, 30, 45, 15, 80, 20, 1, 9], "markov2", "quantum2", "markov5")
    total, swing = p * a + (1 - p) * b, 2 * np.sqrt(p * (1 - p) * a * b)
    assert [classical[name] for name in "pabu"] == pytest.approx([p, a, b, 0.8])
    np.testing.assert_allclose(classical["u_ranges"], [[total, total]], atol=0.011)
    np.testing.assert_allclose(two["u_ranges"], [[total - swing, total + swing]], atol=0.015)
    assert free["u_ranges"] == [[0, 1]]
    assert [row["reached"] for row in (classical, two, free)] == [False, True, True]
    np.testing.assert_allclose(*np.transpose(classical["u_by_total"]), atol=0.002)
    np.testing.assert_allclose(np.sum(two["b_by_a"], axis=1), 1, atol=0.002)


def test_only_qlbn_reaches_shafir_and_tversky():
    rows = reach("prisoners-dilemma", [84, 16, 97, 3, 63, 37], "markov2", "quantum4", "qlbn")
    assert [row["reached"] for row in rows] == [False, False, True]


def test_there_is_no_picture_without_all_three_probabilities():
    assert reach("faces-2016", [0, 0, 45, 15, 80, 20, 1, 9], "markov2") == []
    assert reach("faces-2016", [5, 5, 45, 15, 0, 0, 1, 9], "markov2") == []
