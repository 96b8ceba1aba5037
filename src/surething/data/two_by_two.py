"""The four numbers that describe two beliefs and two actions.

p is the probability of the belief G. a and b are the probabilities of the action A after G and after B, and u is its
probability when it is asked alone.
"""

import numpy as np

from surething.core.types import Floats
from surething.data.design import Design
from surething.data.roles import Roles, only_told


def selectors(design: Design, roles: Roles) -> Floats:
    """Which cells are GA, GW, BA and BW after the belief, and A and W alone: (6, cells)."""
    kinds = [{roles.belief: belief, roles.action: action} for belief in roles.beliefs for action in roles.actions]
    kinds += [{roles.action: action} for action in roles.actions]
    cells = [list(cell.responses.items()) for cell in design.cells]
    return np.array([[cell == list(kind.items()) for cell in cells] for kind in kinds], dtype=np.float64)


def pabu(design: Design, roles: Roles, values: Floats) -> Floats:
    """(p, a, b, u) for each row of counts or probabilities. A told belief has p = ½."""
    ga, gw, ba, bw, alone, other = selectors(design, roles) @ values.T
    with np.errstate(invalid="ignore", divide="ignore"):
        p = np.full(len(ga), 0.5) if only_told(design, roles) else (ga + gw) / (ga + gw + ba + bw)
        return np.array([p, ga / (ga + gw), ba / (ba + bw), alone / (alone + other)])
