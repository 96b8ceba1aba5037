"""What the belief-action models share: the designs that they suit, their basis and their common parameters."""

from surething.core.errors import InputError, listing
from surething.data.design import Design
from surething.data.roles import Roles, require_roles
from surething.models.parameters import probability

BUSEMEYER_2009 = (
    "Busemeyer, J. R., Wang, Z., & Lambert-Mogiliansky, A. (2009). Empirical comparison of Markov and quantum models "
    "of decision making. Journal of Mathematical Psychology, 53, 423–433."
)
MOREIRA_2018 = (
    "Moreira, C., & Wichert, A. (2018). Are quantum-like Bayesian networks more powerful than classical Bayesian "
    "networks? Journal of Mathematical Psychology, 82, 73–83."
)

P = probability("p_{G}", "p_{B}", when_told=0.5)
A_GIVEN_G = probability("{A}_given_{G}", "{W}_given_{G}")
A_GIVEN_B = probability("{A}_given_{B}", "{W}_given_{B}")


def two_by_two(design: Design, roles: Roles | None) -> Roles:
    """Refuse a design that is not one belief and one action, with two states each."""
    known = require_roles(design, roles)
    for variable, states in design.states.items():
        if len(states) != 2:
            raise InputError(f"it needs two states of {variable!r}, and the data have {listing(states)}")
    if any(known.action in condition.told for condition in design.conditions):
        raise InputError(f"it needs the action {known.action!r} to be asked, and the data tell it. Check --belief")
    return known


def paired(design: Design, roles: Roles | None) -> None:
    """Refuse, too, a design in which nothing settles the action that goes with each belief."""
    known = two_by_two(design, roles)
    if known.pairing == "tied":
        raise InputError(
            f"it pairs each {known.belief} with one {known.action}, and the data favour neither pairing. "
            f"Choose one, as in --pair {known.beliefs[1]}={known.actions[0]}"
        )


def four_states(roles: Roles) -> dict[str, dict[str, list[int]]]:
    """The measurements on the basis GA, GW, BA, BW."""
    return {
        roles.belief: dict(zip(roles.beliefs, ([0, 1], [2, 3]), strict=True)),
        roles.action: dict(zip(roles.actions, ([0, 2], [1, 3]), strict=True)),
    }


def belief_first(roles: Roles) -> tuple[str, str]:
    """People settle the belief before the action, whichever they report first."""
    return roles.belief, roles.action
