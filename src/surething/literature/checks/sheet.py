"""Writing down a stated number beside the computed one, and the small computations that the checks share."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Literal

import numpy as np

from surething.core.types import Floats, Record
from surething.data.bundled import bundled_studies
from surething.data.design import Condition, Design, Step
from surething.data.loading import load
from surething.data.roles import Roles
from surething.data.study import Study
from surething.models.bound import bind
from surething.models.constraints import Constraints
from surething.models.registry import find_model

FACES = Roles("category", "action", ("good", "bad"), ("attack", "withdraw"))
STATES = {FACES.belief: FACES.beliefs, FACES.action: FACES.actions}
BELIEF, ACTION = Step(FACES.belief), Step(FACES.action)
TOLD_AND_ALONE = (*((Step(FACES.belief, state), ACTION) for state in FACES.beliefs), (ACTION,))
"""The steps that give a, b and u."""


@dataclass(frozen=True)
class Sheet:
    """The checks of one source. Its numbers are "published" there, or a "reference" from an independent computation."""

    source: str
    kind: Literal["published", "reference"] = "published"

    def compare(
        self, item: str, quantities: str, stated: str, computed: Iterable[Any], within: float = 0, note: str = ""
    ) -> Iterator[Record]:
        """A record for each of the `quantities` (between semicolons) and `stated` numbers (between spaces).

        They agree if the computed number rounds to the stated one, or else lies `within` a given distance of it.
        """
        for quantity, text, value in zip(quantities.split("; "), stated.split(), computed, strict=True):
            tolerance = max(within, 0.5 * 10.0 ** int(Decimal(text).as_tuple().exponent))
            yield {
                "source": self.source,
                "kind": self.kind,
                "item": item,
                "quantity": quantity,
                "stated": text,
                "computed": float(value),
                "tolerance": tolerance,
                "agrees": bool(abs(value - float(text)) <= tolerance + 1e-12),
                "note": note or None,
            }


def bundled(name: str, belief: str | None = None) -> Study:
    """A bundled study, even where a file has its name."""
    return load(bundled_studies()[name], belief=belief)


def predicted(model: str, design: Design, roles: Roles | None, values: Mapping[str, Any]) -> Floats:
    """A built-in model's cell probabilities."""
    return bind(find_model(model), design, roles, Constraints(free=tuple(values))).predict(values)


def abu(model: str, **values: Any) -> Floats:
    """P(attack) after good, after bad and alone, along the last axis."""
    cells = predicted(model, Design(STATES, (Condition((BELIEF, ACTION)), Condition((ACTION,)))), FACES, values)
    return np.stack([*(cells[..., at] / cells[..., at : at + 2].sum(axis=-1) for at in (0, 2)), cells[..., 4]], axis=-1)


def leading(tests: Iterable[Record], law: str, response: str) -> Record:
    """The first test of a law for a response."""
    return next(test for test in tests if (test["law"], test["response"]) == (law, response))
