"""Every parameter-free test that a design allows, and the one test that decides whether there is interference."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace

from surething.core.defaults import ALPHA
from surething.core.types import Record, Tables
from surething.data.counts import Counts
from surething.data.roles import Roles
from surething.laws import comparisons
from surething.laws.contrast import Contrast
from surething.laws.khrennikov import khrennikov
from surething.laws.methods import outcomes
from surething.laws.paths import Paths, asking, find_paths
from surething.laws.prior_free import REPLICATES
from surething.laws.reanalysis import BothOrders, correlation
from surething.laws.records import by_participant, distinct_responses, records

_NEEDS = {
    "total_probability": "a variable that is asked both alone and after another",
    "prior_free": "the action asked alone, and trials after every state of the belief",
    "double_stochasticity": "a belief straight before an action with as many states, and trials after each of them",
    "reanalysed": "both orders, the action asked alone, and a known belief (--belief COLUMN)",
    "khrennikov": "the action asked alone and straight after the belief",
    "order_effect": "two questions asked in both orders",
    "qq": "two questions with two answers each, asked in both orders",
}


def main_test(counts: Counts, roles: Roles | None, *, seed: int) -> Record | None:
    """The test of total probability of the action, in its prior-free form where the belief is only told.

    Where that takes several comparisons (more than two responses, or no single action), the result is the strongest
    of them, with its p and its interval corrected by Bonferroni's method. None if the design allows no such test.
    """
    contrasts = _deciding(counts, roles)
    size = sum(len(distinct_responses(contrast, roles)) for contrast in contrasts)
    candidates = [
        record
        for contrast in contrasts
        for record in records(counts, roles, contrast, next(outcomes(contrast, counts, ALPHA / size, seed)))
        if not record["mirror"]
    ]
    if not candidates:
        return None
    best = min(candidates, key=_weakness)
    if size > 1 and best["p"] is not None:
        best |= {"method": f"{best['method']}_bonferroni", "p": min(best["p"] * size, 1.0), "comparisons": size}
    return best | {"main": True}


def check(counts: Counts, roles: Roles | None, *, seed: int, prior: Mapping[str, float] | None = None) -> Tables:
    """Test every law on one group: `tests`, `participant_tests`, `reanalysis`, and `left_out` for the other laws.

    `prior` gives the probability of each state of a belief that is told.
    """
    flat = counts.keeping(())
    orders = BothOrders.of(flat, roles)
    reanalysed = _testable(orders.contrasts() if orders else [])
    timed = _testable(comparisons.timed(counts))
    routes = [] if timed else _routes(flat, roles)
    contrasts = [*comparisons.after_asking(flat), *timed, *comparisons.planned(flat)]
    contrasts += [contrast for paths in routes for contrast in comparisons.after_telling(flat, paths, prior)]
    contrasts += [contrast for paths in routes for contrast in comparisons.any_prior(flat, paths)]
    contrasts += [contrast for paths in routes for contrast in comparisons.double_stochasticity(flat, paths)]
    contrasts += [*comparisons.question_order(flat, roles), *reanalysed]

    tests: list[Record] = []
    participant_tests: list[Record] = []
    for contrast in _testable(contrasts):
        for outcome in outcomes(contrast, counts, ALPHA, seed):
            tests += records(counts, roles, contrast, outcome)
        each, tallies = by_participant(counts, roles, contrast)
        participant_tests += each
        tests += tallies
    if reanalysed and (agreement := correlation(reanalysed[-1], ALPHA)):
        subject = replace(reanalysed[-1], text="participants' interference in the two orders")
        tests += [record for record in records(counts, roles, subject, agreement) if not record["mirror"]]
    tests += [record for paths in routes for record in _coefficients(flat, roles, paths, prior)]
    if main := main_test(counts, roles, seed=seed):
        tests = [main, *(record for record in tests if record != main | {"main": False})]

    tested = {record["law"] for record in tests}
    left_out = [
        {"group": dict(counts.group), "kind": "law", "name": law, "reason": _why_not(law, bool(timed))}
        for law in _NEEDS
        if law not in tested
    ]
    reanalysis = orders.table() if orders else []
    return {"tests": tests, "participant_tests": participant_tests, "reanalysis": reanalysis, "left_out": left_out}


def _deciding(counts: Counts, roles: Roles | None) -> list[Contrast]:
    """The first kind of comparison that the design allows for the action. A question asked first is asked alone."""
    flat = counts.keeping(()) if counts.design.covariates else counts
    kinds = (
        comparisons.after_asking(flat),
        (contrast for paths in _routes(flat, roles) if paths.told for contrast in comparisons.any_prior(flat, paths)),
        (contrast for contrast in comparisons.question_order(flat, roles) if contrast.law == "order_effect"),
        comparisons.timed(counts),
        (contrast for contrast in comparisons.planned(flat) if contrast.law == "total_probability"),
    )
    for kind in kinds:
        if found := [contrast for contrast in _testable(kind) if roles is None or contrast.variable == roles.action]:
            return found
    return []


def _weakness(record: Record) -> tuple[float, float]:
    """Least for the strongest result. A simulation cannot rank its smallest p-values, so the statistic does."""
    if record["method"].endswith("likelihood_ratio"):
        return max(record["p"], 2 / REPLICATES), -record["statistic"]
    return record["p"] or 0, -abs(record["estimate"])


def _routes(counts: Counts, roles: Roles | None) -> list[Paths]:
    return [paths for paths in find_paths(counts) if roles is None or paths.action == roles.action]


def _testable(contrasts: Iterable[Contrast]) -> list[Contrast]:
    return [contrast for contrast in contrasts if len(contrast.responses) > 1 and contrast.present.any(axis=0).all()]


def _coefficients(counts: Counts, roles: Roles | None, paths: Paths, prior: Mapping[str, float] | None) -> list[Record]:
    if (alone := asking(counts, paths.action)) is None:
        return []
    states = counts.design.states[paths.action]
    subject = Contrast("khrennikov", paths.action, states, f"after {paths.text}", paths.table)
    found = records(counts, roles, subject, khrennikov(counts, paths, alone, prior, ALPHA))
    for record in found:
        size = record["estimate"]
        regime = None if size is None else "trigonometric" if abs(size) <= 1 else "hyperbolic"
        record |= {"regime": regime, "theta": math.acos(size) if regime == "trigonometric" else None}
    return found


def _why_not(law: str, timed: bool) -> str:
    if timed and law == "double_stochasticity":
        return "it does not apply to ratings, whose bins each hold many states"
    return f"it needs {_NEEDS[law]}"
