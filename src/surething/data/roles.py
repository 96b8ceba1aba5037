"""Which variable is the belief, which the action, and which action each belief is paired with."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from surething.core.errors import InputError, listing
from surething.core.types import Floats
from surething.data.counts import Counts
from surething.data.design import Design
from surething.data.labels import find_label


@dataclass(frozen=True)
class Roles:
    """The belief and the action of a two-variable design.

    With two states each, `beliefs` is (G, B) and `actions` is (A, W) in the notation of Busemeyer, Wang and
    Lambert-Mogiliansky (2009): B is paired with A, and G with W. `pairing` tells how that was settled: "given",
    "data", or "tied" when the data favour neither pairing (or there are more than two states).
    """

    belief: str
    action: str
    beliefs: tuple[str, ...]
    actions: tuple[str, ...]
    pairing: str = "given"

    @property
    def binary(self) -> bool:
        """Whether both variables have two states."""
        return len(self.beliefs) == len(self.actions) == 2

    @property
    def pairs(self) -> dict[str, str]:
        """The action paired with each belief; empty where no pairing is settled."""
        return {} if self.pairing == "tied" else dict(zip(self.beliefs, self.actions[::-1], strict=True))


def find_roles(groups: Sequence[Counts], belief: str | None, pair: Mapping[str, str]) -> Roles | None:
    """Settle the roles from the whole file. None means that the design has no single belief and action."""
    states = groups[0].design.states
    belief = (
        find_label("variable", belief, tuple(states), "--belief") if belief is not None else _first_variable(groups)
    )
    if belief is None or len(states) != 2:
        if pair:
            raise InputError("--pair needs a design with one belief and one action. Name the belief with --belief.")
        return None
    (action,) = set(states) - {belief}
    if len(states[belief]) != 2 or len(states[action]) != 2:
        if pair:
            raise InputError(f"--pair needs two states each for {belief!r} and {action!r}. Leave it out.")
        return Roles(belief, action, states[belief], states[action], "tied")
    first_action, pairing = _given_pairing(states[belief], states[action], pair), "given"
    if first_action is None:
        table = np.sum([belief_action_table(counts, belief, action).sum(axis=0) for counts in groups], axis=0)
        lean = table[0, 0] * table[1, 1] - table[0, 1] * table[1, 0]
        tied = abs(lean) <= 1e-12 * table[0, 0] * table[1, 1]
        first_action, pairing = int(lean < 0 and not tied), "tied" if tied else "data"
    actions = (states[action][first_action], states[action][1 - first_action])
    return Roles(belief, action, states[belief][::-1], actions, pairing)


def belief_action_table(counts: Counts, belief: str, action: str) -> Floats:
    """Counts by participant, belief and action, over the conditions where the belief, told or asked, came first."""
    design = counts.design
    table = np.zeros((len(counts.values), len(design.states[belief]), len(design.states[action])))
    for condition in design.conditions:
        if condition.variables == (belief, action) and action in condition.asked:
            told = condition.told.get(belief)
            table[:, slice(None) if told is None else design.states[belief].index(told)] += counts.table(condition)
    return table


def only_told(design: Design, roles: Roles | None) -> bool:
    """Whether the belief is never asked, so that the data hold no estimate of its prior."""
    return roles is not None and not any(roles.belief in condition.asked for condition in design.conditions)


def require_roles(design: Design, roles: Roles | None) -> Roles:
    """The roles, or an error that says why the design has none."""
    if roles is not None:
        return roles
    if len(design.states) == 2:
        first, second = design.states
        raise InputError(
            f"it cannot tell whether {first!r} or {second!r} is the belief. Say which with --belief COLUMN"
        )
    raise InputError(f"it needs two variables, a belief and an action, and the data have {listing(design.states)}")


def _first_variable(groups: Sequence[Counts]) -> str | None:
    conditions = [condition for counts in groups for condition in counts.design.conditions]
    told = {variable for condition in conditions for variable in condition.told}
    first = told or {condition.variables[0] for condition in conditions if len(condition.steps) > 1}
    return first.pop() if len(first) == 1 else None


def _given_pairing(beliefs: tuple[str, ...], actions: tuple[str, ...], pair: Mapping[str, str]) -> int | None:
    """The position of the action that the user paired with the first belief."""
    implied = {
        beliefs.index(find_label("belief", belief, beliefs, "--pair"))
        ^ actions.index(find_label("action", action, actions, "--pair"))
        for belief, action in pair.items()
    }
    if len(implied) > 1:
        raise InputError("--pair gives both beliefs the same action. Give one pair; the other follows from it.")
    return implied.pop() if implied else None
