"""When two spellings are one label, and the order of labels."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable

from surething.core.errors import unknown

_INVISIBLE = dict.fromkeys([*range(32), *range(127, 160)], " ") | dict.fromkeys([0xAD, 0x200B, 0x2060, 0xFEFF], "")
_WHOLE = re.compile(r"(-?(?:0|[1-9]\d*))[.,]0{0,2}")
_DECIMAL_COMMA = re.compile(r"-?(?:0,\d+|[1-9]\d*,(?:\d{1,2}|\d{4,}))")
_EXPONENT = re.compile(r"-?\d(?:\.\d+)?[eE][+-]\d\d")
_NUMBER = re.compile(r"[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?", re.ASCII)
_DIGITS = re.compile(r"(\d{1,30})", re.ASCII)

NOT_AVAILABLE = frozenset({"na", "n/a", "#n/a", "<na>", "nan", "null", "#null!"})
"""How R, Python, JavaScript and spreadsheets write an empty cell. `None` is absent: it can be an answer."""


def tidy(text: str) -> str:
    """A cell without stray spaces, invisible characters, or the apostrophe that keeps it from being a formula."""
    if text.isascii() and text.isalnum():
        return text
    text = " ".join(unicodedata.normalize("NFC", text).translate(_INVISIBLE).split())
    return text[1:] if text.startswith(("'=", "'+", "'-", "'@")) else text


def plain(label: str) -> str:
    """A numeric label as it was before a program rewrote it: `2.0` is `2` and `0,5` is `0.5`, but `007` stays."""
    if label.isalnum():
        return label
    if whole := _WHOLE.fullmatch(label):
        return whole[1]
    if _EXPONENT.fullmatch(label):
        return as_text(float(label))
    return label.replace(",", ".") if _DECIMAL_COMMA.fullmatch(label) else label


def fold(label: str) -> str:
    """What all spellings of a label share."""
    return plain(unicodedata.normalize("NFKC", tidy(label)).casefold())


def find_label(kind: str, name: str, known: Collection[str], place: str) -> str:
    """The known label that a user means, however they spelled it."""
    for label in known:
        if fold(label) == fold(name):
            return label
    raise unknown(kind, name, known, place)


def several(names: str | Iterable[str] | None) -> list[str]:
    """The names of an option that takes none, one or many."""
    return [names] if isinstance(names, str) else list(names or ())


def as_text(value: object) -> str:
    """A typed cell as the text that a person would have written."""
    if isinstance(value, float):
        return "" if value != value else str(int(value)) if value.is_integer() and abs(value) < 1e18 else str(value)
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return "" if value is None else str(value)


def spellings(uses: Iterable[tuple[str, float]]) -> dict[str, str]:
    """The commonest spelling of each label, by its folded form. A tie goes to lower case, never to row order."""
    totals: Counter[str] = Counter()
    for label, times in uses:
        totals[plain(label)] += int(times)
    return {fold(label): label for label in sorted(totals, key=lambda label: (totals[label], label))}


def state_order(label: str) -> tuple[bool, float, str]:
    """Sort key: numbers by value, then text regardless of case."""
    folded = fold(label)
    numeric = _NUMBER.fullmatch(folded) is not None
    return not numeric, float(folded) if numeric else 0.0, folded


def natural_order(label: str) -> tuple[bool, float, str, str]:
    """Sort key: numbers by value, then text with `p2` before `p10`."""
    if _NUMBER.fullmatch(label):
        return False, float(label), "", label
    return True, 0.0, _DIGITS.sub(lambda digits: digits[0].zfill(30), label.casefold()), label
