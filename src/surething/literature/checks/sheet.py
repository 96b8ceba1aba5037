"""Writing down a stated number beside the computed one, and the small computations that the checks share."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Literal

from surething.core.types import Floats, Record
from surething.data.design import Condition, Design, Step
from surething.data.roles import Roles
from surething.data.two_by_two import pabu
from surething.models.bound import bind
from surething.models.constraints import Constraints
from surething.models.registry import find_model
from surething.planning.presets import FACES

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


def predicted(model: str, design: Design, roles: Roles | None, values: Mapping[str, Any]) -> Floats:
    """A built-in model's cell probabilities."""
    return bind(find_model(model), design, roles, Constraints(free=tuple(values))).predict(values)


def abu(model: str, **values: Any) -> Floats:
    """P(attack) after good, after bad and alone, along the last axis."""
    design = Design(STATES, (Condition((BELIEF, ACTION)), Condition((ACTION,))))
    cells = predicted(model, design, FACES, values)
    return pabu(design, FACES, cells.reshape(-1, len(design.cells)))[1:].T.reshape(*cells.shape[:-1], 3)


def leading(tests: Iterable[Record], law: str, response: str) -> Record:
    """The first test of a law for a response."""
    return next(test for test in tests if (test["law"], test["response"]) == (law, response))
