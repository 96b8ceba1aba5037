import numpy as np
import pytest

from surething.comparison.recombination import bundled, recombined


@pytest.mark.parametrize("people", [1, 30, 3000])
def test_sums_have_the_spread_of_all_participants_wherever_they_stand(people):
    rng, copies = np.random.default_rng(0), 200
    sds = np.linspace(0.1, 3, people)
    statistics = 1 + sds * rng.standard_normal((copies, people))
    sums = recombined(bundled(statistics), statistics.sum(axis=1), 4000, rng)
    sd = np.linalg.norm(sds)
    assert sums.std() == pytest.approx(sd, rel=0.12)
    assert sums.mean() == pytest.approx(people, abs=0.25 * sd)
