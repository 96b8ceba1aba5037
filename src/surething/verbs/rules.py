"""`rules`: what the four no-fit rules predict for a choice under uncertainty."""

from dataclasses import asdict

from surething.core.errors import InputError
from surething.networks.heuristics import Prediction, predictions
from surething.report.results import Results


def rules(a: float, b: float, *, p: float = 0.5, sign: int | None = None, observed: float | None = None) -> Results:
    """Predict a response's probability when the belief is unknown, from a and b, its probabilities under each belief.

    `p` is the probability of the first belief, and `sign` (−1 or 1) the direction of the quarter law. With `observed`,
    each prediction gets its `error`. The table `rules` starts with total probability.
    """
    if observed is not None and not 0 <= observed <= 1:
        raise InputError(f"The observed value is {observed:g}. Give a probability from 0 to 1.")
    records = []
    for each in (Prediction("total_probability", p * a + (1 - p) * b), *predictions(p, a, b, sign)):
        error = None if observed is None or each.probability is None else each.probability - observed
        records.append(asdict(each) | {"error": error})
    return Results({"rules": records}, {"verb": "rules", "title": f"a = {a:g}, b = {b:g}, p = {p:g}"})
