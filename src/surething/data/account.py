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
        spread = {"fewest": np.min, "median": np.median, "most": np.max}
        records.append(
            {
                "group": dict(counts.group),
                "condition": str(condition),
                "trials": _plain(each.sum()) if counts.sized else None,
                "participants": len(each) if counts.participants else None,
                **{name: _plain(measure(each)) if known else None for name, measure in spread.items()},
            }
        )
    return records


def _plain(value: float) -> float:
    rounded = round(float(value), 6)
    return int(rounded) if rounded.is_integer() else rounded
