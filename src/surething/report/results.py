"""What every verb returns: named tables of plain records, which save as JSON and load again."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from surething.core.types import Record

if TYPE_CHECKING:
    import pandas as pd

FORMAT_VERSION = 1


@dataclass(frozen=True, eq=False)
class Results:
    """Tables by their JSON key, and `about`: the verb, the study, the seed and the versions behind them.

    A table is also an attribute: `results.fits` is a DataFrame, and `results["fits"]` the list of records.
    """

    tables: Mapping[str, list[Record]]
    about: Record = field(default_factory=dict)

    def __getitem__(self, key: str) -> list[Record]:
        return self.tables[key]

    def __getattr__(self, key: str) -> "pd.DataFrame":
        if key == "tables" or key not in self.tables:
            raise AttributeError(f"These results have no table {key!r}.")
        import pandas as pd

        return pd.DataFrame(self.tables[key])

    def to_json(self) -> str:
        """One JSON object: the format version, `about`, and each table under its key."""
        return json.dumps({"format_version": FORMAT_VERSION, "about": self.about, **self.tables}, allow_nan=False)
