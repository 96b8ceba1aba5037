"""Gathering what a verdict needs. Simulation is spent only on the models whose case it could decide."""

from collections.abc import Sequence
from contextlib import suppress

from surething.comparison.bootstrap import fit_test
from surething.comparison.explanation import bayes_factors, null_of_factor
from surething.comparison.scores import Score
from surething.comparison.sensitivity import prior_sensitivity
from surething.comparison.verdict import could_explain, explains, leading_case, verdict
from surething.core.defaults import ALPHA
from surething.core.errors import InputError
from surething.core.p_values import rejects
from surething.core.types import Record, Tables
from surething.fitting.fits import Fits, fit_counts
from surething.models.bound import bind_shared
from surething.models.classical import markov2
from surething.models.constraints import Constraints
from surething.models.forms import hidden, twin


def judge(test: Record | None, scores: Sequence[Score], *, replicates: int | None, seed: int) -> Tables:
    """One group's `verdicts`, with the `bayes_factors`, `bootstrap` tests and prior `sensitivity` behind it.

    `test` is the main test of the law. Where `replicates` is given, every quantum model gets its test of fit.
    """
    named = {each.fits.model.name: each for each in scores}
    models = [each.fits.model.model for each in scores if each.evidence and each.fits.model.model.quantum]
    cases = [
        bayes_factors(named[model.name], named[twin(model).name], named.get(hidden(model).name))
        for model in models
        if twin(model).name in named
    ]
    found = rejects(test)
    tests: list[Record] = []
    decided = not found
    for place, case in enumerate(sorted(cases, key=lambda case: -case["log_evidence"])):
        own, rival = named[case["model"]].fits, named[case["twin"]].fits
        wanted = not decided and (place == 0 or could_explain(case))
        if (wanted and not case["untested"]) or replicates:
            tests.append(_fit_test(own, replicates, seed))
            case["p_fit"] = tests[-1]["p"]
        if wanted and could_explain(case) and (place == 0 or case["p_fit"] >= ALPHA):
            case |= null_of_factor(own.model, rival.model, _classical_fits(rival), seed=seed)
        decided = decided or explains(case)
    leader = leading_case(cases) if found else None
    own = named[leader["model"]].fits if leader else scores[0].fits
    sensitivity = prior_sensitivity(own.model, own.counts, seed=seed) if leader else []
    return {
        "verdicts": [verdict(own.counts.group, test, cases, sensitivity)],
        "bayes_factors": cases,
        "bootstrap": tests,
        "sensitivity": sensitivity,
    }


def _fit_test(fits: Fits, replicates: int | None, seed: int) -> Record:
    """A default test whose p could fall on either side of the limit with another seed gets more replicates."""
    test = fit_test(fits, replicates=replicates, seed=seed)
    if replicates is None and ALPHA / 10 < test["p"] < 4 * ALPHA:
        return fit_test(fits, replicates=4 * test["replicates"], seed=seed)
    return test


def _classical_fits(rival: Fits) -> Fits:
    """The fits that the null is simulated from: `markov2` where it describes the whole design, else the twin."""
    model = rival.model
    with suppress(InputError):
        if not model.design.covariates:
            free = Constraints(free=tuple(name for name in model.parameters if name.startswith("p_")))
            return fit_counts(bind_shared(markov2, model.design, model.roles, free), rival.counts)
    return rival
