"""Outcomes as records of the tables `tests` and `participant_tests`."""

from itertools import compress

import numpy as np
from scipy.special import bdtrc

from surething.core.defaults import ALPHA
from surething.core.types import Record
from surething.data.counts import Counts
from surething.data.roles import Roles
from surething.laws.contrast import Contrast, Outcome
from surething.laws.methods import own_tests


def distinct_responses(contrast: Contrast, roles: Roles | None) -> list[int]:
    """The responses that need a test of their own. Of two, the second only mirrors the first."""
    if len(contrast.responses) != 2 or contrast.law == "khrennikov":
        return list(range(len(contrast.responses)))
    leading = {roles.action: roles.actions[0], roles.belief: roles.beliefs[0]} if roles else {}
    if contrast.law == "qq":
        return [0]
    return [int(contrast.responses[0] != leading.get(contrast.variable))]  # Otherwise the later: yes, true or 1.


def records(counts: Counts, roles: Roles | None, contrast: Contrast, outcome: Outcome) -> list[Record]:
    """A record for each response, in the order of the responses."""
    distinct = distinct_responses(contrast, roles)
    return [
        {
            **_subject(counts, contrast, index),
            "method": outcome.method,
            **outcome.numbers(index),
            "participants": outcome.participants,
            "assumption": f"{contrast.assumption} {outcome.assumption}".strip() or None,
            "main": False,
            "mirror": index not in distinct,
        }
        for index in range(len(contrast.responses))
    ]


def by_participant(counts: Counts, roles: Roles | None, contrast: Contrast) -> tuple[list[Record], list[Record]]:
    """The own test of everyone who can have one, and the number significant against the number expected by chance."""
    complete = contrast.complete
    if counts.participants is None or not counts.sized or not complete.any():
        return [], []
    names = list(compress(counts.participants, complete))
    own = own_tests(contrast.among(complete), ALPHA)
    numbers = np.array([own.estimate, own.low, own.high, own.p]) + 0.0
    significant = (numbers[3] < ALPHA).sum(axis=0)
    p = bdtrc(significant - 1, len(names), ALPHA)
    tally = Outcome("participant_count", np.full(len(p), np.nan), statistic=significant, p=p, participants=len(names))
    tallies = records(counts, roles, contrast, tally)
    each, totals = [], []
    for index in distinct_responses(contrast, roles):
        subject = _subject(counts, contrast, index)
        for name, (estimate, low, high, chance) in zip(names, numbers[:, :, index].T.tolist(), strict=True):
            each.append({**subject, "participant": name, "estimate": estimate, "low": low, "high": high, "p": chance})
        totals.append(tallies[index] | {"expected": ALPHA * len(names)})
    return each, totals if len(names) > 1 else []


def _subject(counts: Counts, contrast: Contrast, response: int) -> Record:
    return {
        "group": dict(counts.group),
        "law": contrast.law,
        "variable": contrast.variable,
        "response": contrast.responses[response],
        "contrast": contrast.text,
    }
