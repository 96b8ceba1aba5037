"""The states of a variable, and telling a stray label from a third option."""

import re
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher

from surething.core.errors import listing
from surething.core.types import Bools
from surething.data.columns import Column
from surething.data.kinds import Kinds
from surething.data.labels import fold, spellings, state_order
from surething.data.limits import check_limit

MISSING_LOOKALIKES = frozenset(
    {"-", "--", ".", "?", "-9", "-77", "-99", "-999", "99", "999", "[]", "miss", "missed", "missing", "no answer"}
    | {"no response", "noresponse", "timeout", "time out", "too slow", "undefined"}
)
_RARE = 0.05


def settle_states(
    name: str, column: Column, kinds: Kinds, present: Bools, declared: Sequence[str], notes: list[str]
) -> tuple[Column, tuple[str, ...]]:
    """The column with one spelling for each state, and the states in order. `present` marks where the variable is."""
    uses = kinds.uses(column, present)
    spelled = spellings(uses.items()) | {fold(state): state for state in declared}
    check_limit(
        "states", len(spelled), f"{kinds.table.source}, column {name!r}", "Check the column, or bin its values."
    )
    column = column.mapped(lambda label: spelled.get(fold(label), label))
    uses = kinds.uses(column, present)
    strays = [label for label in uses if label not in declared] if declared else _strays(uses)
    states = tuple(declared or sorted(set(uses) - set(strays), key=state_order))
    if strays:
        raise kinds.error(
            present & column.where(set(strays).__contains__),
            f"{name} is {listing(strays)}, where its states are {listing(states)}. Correct these rows, or use a study "
            "file: list a code for no answer under `missing`, or all real answers under [states].",
        )
    if len(states) < 2:
        raise kinds.error(
            present,
            f"{name} is always {listing(states) or 'blank'}, and a variable needs two states. Check the column, or "
            "list its states under [states] in a study file.",
        )
    if len(states) > 2 and not declared and any(state_order(state)[0] for state in states):
        notes.append(
            f"{name} has {len(states)} states, taken in this order: {listing(states)}. A study file can give another "
            "order under [states], or list a code for no answer under `missing`."
        )
    return column, states


def _strays(uses: Mapping[str, int]) -> list[str]:
    """Labels beside two main ones that are rare, look like a code for no answer, or look like a slip of the keys."""
    labels = sorted(uses, key=lambda label: (fold(label) in MISSING_LOOKALIKES, -uses[label], -len(label), label))
    main, rest = labels[:2], labels[2:]
    if not rest or _is_scale(labels):
        return []
    few = sum(uses[label] for label in rest)
    lone = len(rest) == 1 and (few == 1 < uses[main[1]] or few <= min(3, uses[main[1]] / 4))
    if lone or few <= _RARE * sum(uses.values()):
        return rest
    odd = [label for label in rest if fold(label) in MISSING_LOOKALIKES or any(_slip(label, other) for other in main)]
    return odd if odd == rest else []


def _is_scale(labels: Sequence[str]) -> bool:
    points = sorted(int(label) for label in labels if re.fullmatch(r"-?\d{1,6}", label))
    return len(points) == len(labels) > 3 and points[-1] - points[0] < 2 * len(points)


def _slip(label: str, of: str) -> bool:
    """Whether one word is another mistyped. `option b` and `level2` are no slips of `option a` and `level1`."""
    words = label.isalpha() and of.isalpha() and label[:-1] != of[:-1]
    return words and abs(len(label) - len(of)) < 2 and SequenceMatcher(None, fold(label), fold(of)).ratio() >= 0.8
