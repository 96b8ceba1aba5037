"""Names with placeholders, such as `game.{round}.choice` and `raw/{participant}_*.csv`."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

from surething.data.labels import tidy

PLACEHOLDER = re.compile(r"\{([^\W\d]\w*)\}")


def placeholders(pattern: str) -> list[str]:
    """The names between braces."""
    return list(dict.fromkeys(PLACEHOLDER.findall(pattern)))


def filled(pattern: str, values: Mapping[str, str]) -> str:
    """The name that a pattern stands for."""
    return PLACEHOLDER.sub(lambda found: values.get(found[1], found[0]), pattern)


@lru_cache(maxsize=1024)
def expression(pattern: str, wildcards: bool = False) -> re.Pattern[str]:
    """The regular expression of a pattern. With `wildcards` it is a path, which may also hold `*` and `?`."""
    wild = {r"\*\*/": "(?:.*/)?", r"\*": "[^/]*", r"\?": "[^/]"} if wildcards else {}
    parts: list[str] = []
    for i, piece in enumerate(PLACEHOLDER.split(pattern if wildcards else tidy(pattern))):
        if i % 2:
            group = f"(?P<{piece}>{'[^/]' if wildcards else '.'}+?)"
            parts.append(f"(?P={piece})" if group in parts else group)
        else:
            parts.append(re.sub(r"\\\*\\\*/|\\\*|\\\?", lambda found: wild.get(found[0], found[0]), re.escape(piece)))
    return re.compile("".join(parts), re.IGNORECASE)


def matches(pattern: str, names: Iterable[str]) -> list[dict[str, str]]:
    """What the placeholders stand for in each name that fits. Where numbers fit, `Q{n}` passes over `Q1_time`."""
    found = [match.groupdict() for name in names if (match := expression(pattern).fullmatch(name))]
    for name in placeholders(pattern):
        numbers = {values[name] for values in found if values[name].isdecimal()}
        found = [
            values for values in found if values[name] in numbers or re.split(r"\D", values[name])[0] not in numbers
        ]
    return found
