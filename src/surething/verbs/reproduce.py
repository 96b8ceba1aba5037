"""`reproduce`: published numbers beside the product's own."""

import os
from pathlib import Path

from surething.core.defaults import SEED
from surething.data.study import Study
from surething.literature.reproduction import recompute
from surething.report.results import Results
from surething.verbs.about import about_study


def reproduce(data: str | os.PathLike[str] | None = None, *, seed: int = SEED) -> Results:
    """Recompute the two papers and the later reference values: the tables `checks`, `errata` and `unchecked`.

    `data` is a folder with `wang_busemeyer_2016.csv` or `double_confidence.csv`, for the values that need them.
    """
    about = about_study(Study((), title="The papers, recomputed"), "reproduce", seed)
    return Results(recompute(None if data is None else Path(data), seed), about)
