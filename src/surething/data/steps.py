"""The notation of conditions: `told opponent then action`, and with values `category=good then action, face=wide`."""

import re
from dataclasses import dataclass

from surething.data.labels import fold, tidy

THEN = re.compile(r" then ", re.IGNORECASE)
_EXTRA = re.compile(r" ?, ?(?=[^,=]+=)")
_STEP = re.compile(r"(told )?(.[^=]*?)(?: ?= ?(.+))?", re.IGNORECASE)


@dataclass(frozen=True)
class Steps:
    """The variables in order and as written, the folded names of the told ones, and values by folded name."""

    variables: tuple[str, ...]
    told: frozenset[str]
    values: tuple[tuple[str, str], ...]

    @property
    def keys(self) -> tuple[str, ...]:
        """The folded names of the variables."""
        return tuple(map(fold, self.variables))

    @property
    def asked(self) -> tuple[str, ...]:
        """The folded names of the variables that are asked."""
        return tuple(key for key in self.keys if key not in self.told)


def parse_steps(text: str) -> Steps:
    """Take a condition apart. Whether its variables exist is for the caller to check."""
    first, *extras = _EXTRA.split(tidy(text))
    steps = [_parts(step) for step in THEN.split(first)]
    values = tuple((fold(name), value) for _, name, value in [*steps, *map(_parts, extras)] if value)
    return Steps(tuple(name for _, name, _ in steps), frozenset(fold(name) for told, name, _ in steps if told), values)


def _parts(step: str) -> tuple[bool, str, str]:
    found = _STEP.fullmatch(step)
    return (bool(found[1]), found[2], found[3] or "") if found else (False, step, "")
