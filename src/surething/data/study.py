"""A study: the counts of each group, with what is known about where they came from."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from surething.core.types import Record
from surething.data.counts import Counts
from surething.data.roles import Roles


@dataclass(frozen=True, eq=False)
class Study:
    """Everything that was read. All groups share their variables and states; each has the conditions that it ran.

    `account` has a record for each fate that rows met: `status` ("used", "missed" or "excluded"), `reason`, `rows`
    and `trials`. Its rows add up to the rows read. `models` and `priors` are what a study file asked for.
    """

    groups: tuple[Counts, ...]
    roles: Roles | None = None
    title: str = ""
    credit: str = ""
    notes: tuple[str, ...] = ()
    account: tuple[Record, ...] = ()
    models: tuple[str, ...] = ()
    priors: Mapping[str, str] = field(default_factory=dict)
