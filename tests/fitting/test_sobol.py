from itertools import product

import numpy as np
import pytest
from scipy.stats import qmc

from surething.fitting.sobol import sobol


@pytest.mark.parametrize("seed", range(3))
def test_every_box_of_the_net_holds_its_exact_share(seed):
    # The polynomials have degrees 1, 1, 2, 3 and 3, so boxes are cut in steps of that many bits.
    points, degrees = sobol(5, 1024, seed), np.array([1, 1, 2, 3, 3])
    cuts = [steps * degrees for steps in product(range(11), range(11), range(6), range(4), range(4))]
    for bits in (bits for bits in cuts if bits.sum() == 10):
        boxes = np.ravel_multi_index((points * 2 ** bits[:, None]).astype(int), 2**bits)
        assert sorted(boxes) == list(range(1024))


@pytest.mark.parametrize("dimensions", [2, 4, 8, 30])
def test_points_are_about_as_even_as_scipys(dimensions):
    ours = np.mean([qmc.discrepancy(sobol(dimensions, 512, seed).T) for seed in range(8)])
    theirs = np.mean([qmc.discrepancy(qmc.Sobol(dimensions, rng=seed).random(512)) for seed in range(8)])
    assert ours < 1.3 * theirs


def test_more_points_extend_fewer_and_seeds_give_unbiased_replicates():
    assert np.array_equal(sobol(3, 100, 1), sobol(3, 4096, 1)[:, :100])
    fifth = np.array([sobol(3, 8, seed)[:, 5] for seed in range(1000)])
    assert fifth.min() > 0 and fifth.max() < 1
    assert np.abs(fifth.mean(axis=0) - 0.5).max() < 0.04
