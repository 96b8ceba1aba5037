"""Small designs for the tests of the laws."""

import numpy as np

from surething.data.counts import Counts
from surething.data.design import Condition, Design, Step
from surething.data.roles import Roles

ROLES = Roles("belief", "action", ("g", "b"), ("a", "w"))


def made(cells, beliefs="gb", actions="aw", named=False, sized=True):
    """Counts from {condition: counts}. A condition is written as `belief action`, or `belief=g action` if told."""
    steps = [tuple(Step(*word.split("=")) for word in text.split()) for text in cells]
    design = Design({"belief": tuple(beliefs), "action": tuple(actions)}, tuple(map(Condition, steps)))
    values = np.hstack([np.atleast_2d(part) for part in cells.values()])
    return Counts(design, values, tuple(map(str, range(len(values)))) if named else None, sized=sized)


def pick(tests, **fields):
    """The one record with these fields."""
    (record,) = (test for test in tests if fields.items() <= test.items())
    return record
