"""The order reanalysis of Townsend et al. (2000): reading action-then-belief trials as if the belief came first."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from surething.core.records import plain
from surething.core.types import Floats, Record
from surething.data.counts import Counts
from surething.data.roles import Roles
from surething.laws.comparisons import terms
from surething.laws.contrast import Contrast, Outcome
from surething.laws.paths import asking


@dataclass(frozen=True, eq=False)
class BothOrders:
    """The counts of both orders, each by participant, belief and action."""

    counts: Counts
    roles: Roles
    forward: Floats
    backward: Floats

    @classmethod
    def of(cls, counts: Counts, roles: Roles | None) -> "BothOrders | None":
        """The two orders, if the design has both and its belief is known."""
        if roles is None:
            return None
        forward, backward = asking(counts, roles.belief, roles.action), asking(counts, roles.action, roles.belief)
        return None if forward is None or backward is None else cls(counts, roles, forward, backward.swapaxes(1, 2))

    def table(self) -> list[Record]:
        """Groups G1 to G4 of Table 1.1 in Busemeyer, Wang and Lambert-Mogiliansky (2009), for each response."""
        belief, action = self.roles.belief, self.roles.action
        forward, backward = (part.sum(axis=0) / part.sum() for part in (self.forward, self.backward))
        return [
            *self._rows("belief first", belief, action, forward),
            *self._rows("action first", action, belief, backward.T),
            *self._rows("reanalysed", belief, action, backward),
            *self._rows("averaged", belief, action, (forward + backward) / 2),
        ]

    def contrasts(self) -> list[Contrast]:
        """Total probability of the action in the reanalysed trials, and in the average of both orders."""
        action = self.roles.action
        if (alone := asking(self.counts, action)) is None:
            return []
        head = ("reanalysed", action, self.counts.design.states[action])
        forward, backward = self.forward.sum(axis=1), self.backward.sum(axis=1)
        return [
            Contrast(*head, f"{action} alone − before {self.roles.belief}", terms(alone, backward)),
            Contrast(*head, f"{action} alone − mean of both orders", terms(alone, forward, backward), (1, -0.5, -0.5)),
        ]

    def _rows(self, order: str, first: str, second: str, joint: Floats) -> list[Record]:
        states, alone = self.counts.design.states, asking(self.counts, second)
        shares = joint.sum(axis=1)
        given = joint / np.where(shares > 0, shares, np.nan)[:, None]
        return [
            {
                "group": dict(self.counts.group),
                "order": order,
                "first": first,
                "variable": second,
                "response": response,
                "shares": dict(zip(states[first], shares.tolist(), strict=True)),
                "given": dict(zip(states[first], map(plain, given[:, index]), strict=True)),
                "total": plain(joint[:, index].sum()),
                "alone": None if alone is None else plain(alone[:, index].sum() / alone.sum()),
            }
            for index, response in enumerate(states[second])
        ]


def correlation(averaged: Contrast, alpha: float) -> Outcome | None:
    """Pearson's r between participants' interference in the two orders, with Fisher's interval."""
    shares = averaged.among(averaged.complete).shares
    if len(shares) < 4:
        return None
    gaps = shares[:, :1] - shares[:, 1:]
    gaps -= gaps.mean(axis=0)
    spread = np.sqrt((gaps**2).sum(axis=0).prod(axis=0))
    r = np.clip(gaps.prod(axis=1).sum(axis=0) / np.where(spread > 1e-12, spread, np.nan), -1, 1)
    half = np.tanh(ndtri(1 - alpha / 2) / np.sqrt(len(shares) - 3))
    note = "Both differences hold the same trials of the action alone, so r is positive by chance and has no p."
    low, high = (r - half) / (1 - r * half), (r + half) / (1 + r * half)
    return Outcome("correlation", r, low, high, participants=len(shares), assumption=note)
