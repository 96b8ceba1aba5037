from itertools import product

import numpy as np
import pytest
from scipy import special

from surething.comparison import nml
from surething.comparison.nml import nml_complexity, saturated_complexity
from surething.data.counts import Counts
from surething.fitting.search import maximise
from surething.models.bound import bind
from surething.models.constraints import Constraints
from surething.models.registry import find_model
from surething.planning.presets import preset_study

STUDY = preset_study("faces-2016")
DESIGN = STUDY.groups[0].design


def bound(name, **constraints):
    return bind(find_model(name), DESIGN, STUDY.roles, Constraints(**constraints))


def having(*trials):
    return Counts(DESIGN, DESIGN.per_cell(np.array(trials) / DESIGN.sizes))


def enumerated(model, trials):
    parts = [
        [table for table in product(range(n + 1), repeat=size) if sum(table) == n]
        for n, size in zip(trials, DESIGN.sizes, strict=True)
    ]
    tables = np.array([sum(each, ()) for each in product(*parts)], dtype=float)
    ways = special.gammaln(np.array(trials) + 1).sum() - special.gammaln(tables + 1).sum(axis=1)
    return special.logsumexp(ways + maximise(model, tables).log_likelihood)


@pytest.mark.parametrize(
    ("name", "rank", "value", "within"),
    [("saturated", 5, 7.8212, 1e-4), ("markov2", 3, 4.912, 0.04), ("quantum4", 4, 5.10, 0.08)],
)
def test_reference_values(name, rank, value, within):
    found = nml_complexity(bound(name), STUDY.groups[0], rank=rank, seed=1)
    assert found.value == pytest.approx(value, abs=within)
    assert found.error <= 0.02
    assert not found.extrapolated


@pytest.mark.parametrize(("name", "trials"), [("saturated", (5, 3, 0)), ("qlbn", (5, 4, 2)), ("quantum2", (4, 6, 0))])
def test_against_every_possible_table(name, trials):
    found = nml_complexity(bound(name), having(trials), rank=3, seed=1)
    assert found.value == pytest.approx(enumerated(bound(name), trials), abs=4 * found.error + 1e-9)


def test_many_trials_are_extrapolated():
    """With one condition, markov2 is the saturated model, whose complexity is exact."""
    found = nml_complexity(bound("markov2"), having((100_000, 0, 0)), rank=3, seed=1)
    assert found.extrapolated
    assert found.value == pytest.approx(saturated_complexity(DESIGN, np.array([100_000, 0, 0])), abs=3 * found.error)
    assert found.error < 0.2


def test_participants_with_different_trials():
    trials = [(n, 0, 0) for n in range(40)]
    exact = np.mean([saturated_complexity(DESIGN, np.array(each)) for each in trials])
    found = nml_complexity(bound("markov2"), having(*trials), rank=3, seed=1)
    assert found.value == pytest.approx(exact, abs=4 * found.error)
    assert found.error < 0.04


def test_the_series_continues_the_sum():
    n = nml._EXACT_TRIALS
    assert nml._binomial_complexity(n + 1) - nml._binomial_complexity(n) == pytest.approx(0.5 / n, abs=1e-7)


def test_a_model_without_freedom_has_no_complexity():
    fixed = bound("markov2", fix={"p_good": 0.5, "attack_given_good": 0.4, "attack_given_bad": 0.6})
    assert nml_complexity(fixed, STUDY.groups[0], rank=0, seed=1)[:2] == (0, 0)
