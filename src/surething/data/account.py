"""An account of the data, as records: what became of each row, and the trials per participant and condition."""

import numpy as np

from surething.core.types import Record, Tables
from surething.data.counts import Counts
from surething.data.study import Study


def account_tables(study: Study) -> Tables:
    """`account` has a record for each fate that rows met, and `trial_counts` one for each group and condition."""
    conditions = [record for counts in study.groups for record in _trial_counts(counts)]
    return {"account": [dict(record) for record in study.account], "trial_counts": conditions}


def _trial_counts(counts: Counts) -> list[Record]:
    records = []
    for condition, trials in zip(counts.design.conditions, counts.trials.T, strict=True):
        each = trials[trials > 0]
        known = counts.sized and counts.participants is not None and len(each) > 0
        spread = map(_plain, np.percentile(each, [0, 50, 100])) if known else [None] * 3
        records.append(
            {
                "group": dict(counts.group),
                "condition": str(condition),
                "trials": _plain(each.sum()) if counts.sized else None,
                "participants": len(each) if counts.participants else None,
                **dict(zip(("fewest", "median", "most"), spread, strict=True)),
            }
        )
    return records


def _plain(value: float) -> float:
    rounded = round(float(value), 6)
    return int(rounded) if rounded.is_integer() else rounded


def response_counts(study: Study) -> list[Record]:
    """How often each response was given in each group, over all participants."""
    records = []
    for counts in study.groups:
        totals = counts.values.sum(axis=0)
        for cell, total, share in zip(counts.design.cells, totals, counts.design.proportions(totals), strict=True):
            records.append(
                {
                    "group": dict(counts.group),
                    "condition": str(cell.condition),
                    "answers": dict(zip(cell.condition.asked, cell.answers, strict=True)),
                    "count": _plain(total) if counts.sized else None,
                    "proportion": float(share),
                }
            )
    return records
