"""A law as a comparison of response proportions, and what testing one yields."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from surething.core.records import plain
from surething.core.types import Bools, Floats, Record


@dataclass(frozen=True, eq=False)
class Contrast:
    """A law says that, for each response, `offset` plus the weighted sum of some proportions is zero.

    `counts` runs over participants, terms and responses, and each term is one set of trials. The prior-free law has
    no weights: it says that the first term lies within the range of the others. Where two terms are answers in the
    same trials, `switches` counts, by participant and response, the trials in which just one of them gave it.
    """

    law: str
    variable: str
    responses: tuple[str, ...]
    text: str
    counts: Floats
    weights: tuple[float, ...] = (1.0, -1.0)
    offset: float = 0.0
    switches: Floats | None = None
    assumption: str = ""

    @cached_property
    def trials(self) -> Floats:
        """Trials by participant and term, with a last axis of one."""
        return np.asarray(np.einsum("itr->it", self.counts))[..., None]  # Several times as fast as a sum of short rows.

    @property
    def shares(self) -> Floats:
        """The counts as proportions; 0 in a term without trials."""
        return self.counts / np.maximum(self.trials, 1e-300)

    @cached_property
    def present(self) -> Bools:
        """Which terms each participant has trials in."""
        return self.trials[..., 0] > 0

    @property
    def complete(self) -> Bools:
        """Who has trials in every term."""
        return np.asarray(self.present.all(axis=1))

    def among(self, rows: Bools) -> "Contrast":
        """The same comparison for some of the participants."""
        return replace(self, counts=self.counts[rows], switches=None if self.switches is None else self.switches[rows])

    def pooled(self) -> "Contrast":
        """The same comparison for the counts summed over participants."""
        switches = None if self.switches is None else self.switches.sum(axis=0, keepdims=True)
        return replace(self, counts=self.counts.sum(axis=0, keepdims=True), switches=switches)

    def pairs(self) -> list["Contrast"]:
        """The first term minus each of the others."""
        terms = range(1, self.counts.shape[1])
        return [replace(self, counts=self.counts[:, [0, term]], weights=(1.0, -1.0)) for term in terms]


class Outcome(NamedTuple):
    """One method's results. The arrays run over responses, or over participants and responses."""

    method: str
    estimate: Floats
    low: Floats | None = None
    high: Floats | None = None
    statistic: Floats | None = None
    df: Floats | None = None
    p: Floats | None = None
    participants: int | None = None
    assumption: str = ""
    g2: Floats | None = None

    def row(self, index: int) -> "Outcome":
        """The results of one participant."""
        parts: list[Any] = [part[index] if isinstance(part, np.ndarray) else part for part in self]
        return Outcome(*parts)

    def numbers(self, response: int) -> Record:
        """The results for one response, as plain values."""
        parts = {name: getattr(self, name) for name in ("estimate", "low", "high", "statistic", "df", "p", "g2")}
        return {name: None if part is None else plain(part[response]) for name, part in parts.items()}
