"""The user's own prior for a belief that is told, given as the models take it: p_STATE = value."""

from collections.abc import Mapping

from surething.core.errors import InputError, listing, unknown
from surething.data.roles import Roles


def stated_prior(fix: Mapping[str, float], roles: Roles | None) -> dict[str, float] | None:
    """The probability of each belief. One state may be left out, and takes the rest."""
    if not fix:
        return None
    if roles is None:
        raise InputError("--fix sets the prior of a belief, and these data have no single belief. Leave it out.")
    states = {f"p_{state}".casefold(): state for state in roles.beliefs}
    for name, value in fix.items():
        if name.casefold() not in states:
            raise unknown("parameter", name, (f"p_{state}" for state in roles.beliefs), "--fix")
        if not 0 <= value <= 1:
            raise InputError(f"--fix: {name} is {value:g}. Give a probability from 0 to 1.")
    prior = {states[name.casefold()]: float(value) for name, value in fix.items()}
    rest, total = [state for state in roles.beliefs if state not in prior], sum(prior.values())
    if len(rest) > 1:
        raise InputError(f"--fix gives no probability for {listing(rest)}. Give every state, or all but one.")
    if total > 1 + 1e-9 or (not rest and total < 1 - 1e-9):
        raise InputError(f"--fix: the probabilities of {roles.belief!r} sum to {total:g}. Make them sum to 1.")
    return prior | dict.fromkeys(rest, max(1 - total, 0.0))
