"""Counts written out as the standard table."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from surething.data.counts import Counts

if TYPE_CHECKING:
    import pandas as pd


def to_frame(groups: Iterable[Counts], *, trials: bool = False) -> "pd.DataFrame":
    """A row for each participant and response, with its `count`; or, with `trials`, a row for each trial.

    Counts that are not whole are written as `proportion` and `n`, and those of unknown size as `proportion` alone.
    """
    import pandas as pd

    groups = list(groups)
    whole = all(counts.sized and np.array_equal(counts.values, np.rint(counts.values)) for counts in groups)
    covariates = dict.fromkeys(name for counts in groups for name in counts.design.covariates)
    parts = []
    for counts in groups:
        design, totals = counts.design, counts.design.per_cell(counts.trials)
        cells = pd.DataFrame(
            {**counts.group, **dict(cell.condition.covariates), "condition": cell.condition.label, **cell.responses}
            for cell in design.cells
        ).reindex(columns=list(dict.fromkeys([*counts.group, *covariates, "condition", *design.states])))
        rows, columns = np.nonzero(totals)
        if trials and whole:
            rows, columns = np.repeat([rows, columns], counts.values[rows, columns].astype(np.int64), axis=1)
        part = cells.iloc[columns].reset_index(drop=True)
        if counts.participants and "participant" not in part:
            part.insert(0, "participant", np.array(counts.participants, dtype=object)[rows])
        if not whole:
            part["proportion"] = counts.values[rows, columns] / totals[rows, columns]
            if counts.sized:
                part["n"] = np.rint(totals[rows, columns]).astype(np.int64)
        elif not trials:
            part["count"] = counts.values[rows, columns].astype(np.int64)
        parts.append(part)
    return pd.concat(parts, ignore_index=True)
