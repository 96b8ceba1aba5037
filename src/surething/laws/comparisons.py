"""The comparisons that a design allows, law by law. All but `timed` take counts that have no covariates."""

from collections.abc import Iterator, Mapping
from itertools import combinations

import numpy as np

from surething.core.types import Floats
from surething.data.counts import Counts
from surething.data.design import TIMES, Condition
from surething.data.roles import Roles
from surething.laws.contrast import Contrast
from surething.laws.paths import Paths, asking, belief_shares, marginal


def terms(*counts: Floats) -> Floats:
    """Counts by participant and response, side by side as the terms of a contrast."""
    return np.stack(counts, axis=1)


def after_asking(counts: Counts) -> Iterator[Contrast]:
    """Total probability: a variable alone, against the same variable after other questions."""
    design = counts.design
    for condition in design.conditions:
        for variable in condition.asked[1:]:
            position = condition.variables.index(variable)
            told = tuple(step for step in condition.steps[:position] if step.told is not None)
            alone = Condition((*told, condition.steps[position]))
            if alone in design.slices:
                before = Condition(condition.steps[:position])
                text = f"{alone} alone − after {before}"
                both = terms(counts.table(alone), marginal(counts, condition, variable))
                yield Contrast("total_probability", variable, design.states[variable], text, both)


def after_telling(counts: Counts, paths: Paths, prior: Mapping[str, float] | None) -> Iterator[Contrast]:
    """Total probability where the belief is told, which needs a prior."""
    if paths.told and (alone := asking(counts, paths.action)) is not None:
        shares, assumption = belief_shares(counts, paths, prior)
        yield Contrast(
            "total_probability",
            paths.action,
            counts.design.states[paths.action],
            f"{paths.action} alone − after {paths.text}",
            np.concatenate([alone[:, None], paths.table[:, shares > 0]], axis=1),
            (1.0, *-shares[shares > 0]),
            assumption=assumption,
        )


def any_prior(counts: Counts, paths: Paths) -> Iterator[Contrast]:
    """The prior-free form: the action alone, against its range over the beliefs."""
    if (alone := asking(counts, paths.action)) is not None:
        text = f"{paths.action} alone, outside its range after {paths.text}"
        stacked = np.concatenate([alone[:, None], paths.table], axis=1)
        yield Contrast("prior_free", paths.action, counts.design.states[paths.action], text, stacked, ())


def double_stochasticity(counts: Counts, paths: Paths) -> Iterator[Contrast]:
    """Each action's probabilities sum to one over the beliefs."""
    _, beliefs, actions = paths.table.shape
    head = ("double_stochasticity", paths.action, counts.design.states[paths.action])
    text = f"sum over {paths.text} − 1"
    if beliefs == actions == 2:  # a + b − 1 is the difference of two proportions, a and 1 − b.
        yield Contrast(*head, text, terms(paths.table[:, 0], paths.table[:, 1, ::-1]))
    elif beliefs == actions:
        yield Contrast(*head, text, paths.table, (1.0,) * beliefs, -1.0)


def question_order(counts: Counts, roles: Roles | None) -> Iterator[Contrast]:
    """For two questions asked in both orders: each one's order effect, and the QQ equality."""
    states = counts.design.states
    for one, other in [(roles.belief, roles.action)] if roles else combinations(states, 2):
        forward, backward = asking(counts, one, other), asking(counts, other, one)
        if forward is None or backward is None:
            continue
        for variable, rival, first, second in ((one, other, forward, backward), (other, one, backward, forward)):
            both = terms(first.sum(axis=2), second.sum(axis=1))
            yield Contrast("order_effect", variable, states[variable], f"{variable} first − after {rival}", both)
        if forward.shape[1:] == (2, 2):
            same = np.eye(2)[::-1] if states[one] == states[other][::-1] else np.eye(2)
            both = np.einsum("itxy,rxy->itr", terms(forward, backward), np.array([1 - same, same]))
            text = f"{one} then {other} − {other} then {one}"
            yield Contrast("qq", f"{one}, {other}", ("differ", "agree"), text, both)


def planned(counts: Counts) -> Iterator[Contrast]:
    """A plan, then news, then the final choice among the same options: overall, and after each piece of news."""
    design = counts.design
    tables: dict[tuple[str, ...], dict[str, Floats]] = {}
    for condition in design.conditions:
        if [step.told is None for step in condition.steps] == [True, False, True]:
            plan, news, final = condition.variables
            if set(design.states[plan]) == set(design.states[final]):
                aligned = [design.states[final].index(state) for state in design.states[plan]]
                by_news = tables.setdefault(condition.variables, {})
                by_news[condition.told[news]] = counts.table(condition)[:, :, aligned]
    for (plan, news, final), by_news in tables.items():
        fair = f"Each {news} came as often as people expected when planning, whatever else varied between trials."
        parts = [("dynamic_consistency", f"{news}={state}", table, "") for state, table in by_news.items()]
        if len(by_news) > 1:
            parts.insert(0, ("total_probability", news, np.sum(list(by_news.values()), axis=0), fair))
        for law, told, table, assumption in parts:
            both = terms(table.sum(axis=2), table.sum(axis=1))
            switches = both.sum(axis=1) - 2 * np.diagonal(table, axis1=1, axis2=2)
            text = f"{plan} − {final} after told {told}"
            yield Contrast(law, plan, design.states[plan], text, both, switches=switches, assumption=assumption)


def timed(counts: Counts) -> Iterator[Contrast]:
    """Total probability for two ratings: the rating at one moment does not depend on whether one came before."""
    if not set(TIMES) <= set(counts.design.covariates):
        return
    counts = counts.keeping(TIMES)
    states = counts.design.states
    rated = [(c, dict(c.covariates)) for c in counts.design.conditions if len(c.asked) == len(c.steps) == 2]
    rated = [(condition, times) for condition, times in rated if len(times) == 2]
    for later, when in rated:
        first, second = later.asked
        fresh = [c for c, times in rated if c.steps == later.steps and times["t1"] == when["t2"] and c != later]
        if fresh and set(states[first]) == set(states[second]):
            alone = np.sum([marginal(counts, condition, first) for condition in fresh], axis=0)
            aligned = [states[first].index(state) for state in states[second]]
            text = f"first rating at {when['t2']} − second, after one at {when['t1']}"
            both = terms(alone[:, aligned], marginal(counts, later, second))
            yield Contrast("total_probability", second, states[second], text, both)
