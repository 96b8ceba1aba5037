"""The one error that bad input raises, and the wording that its messages share."""

from collections.abc import Iterable
from difflib import get_close_matches
from numbers import Integral


class InputError(ValueError):
    """Bad input. The message names the place, what was found and the fix."""


def listing(items: Iterable[object], most: int = 12) -> str:
    """Quote the items for a message, cutting a long list short."""
    quoted = [repr(str(item)) for item in items]
    rest = f" and {len(quoted) - most} more" if len(quoted) > most else ""
    return ", ".join(quoted[:most]) + rest


def unknown(kind: str, name: str, known: Iterable[str], place: str = "") -> InputError:
    """The error for a name that is not among the known ones, suggesting the nearest."""
    options = {option.casefold(): option for option in known}
    nearest = get_close_matches(name.casefold(), options, n=1)
    hint = f" Did you mean {options[nearest[0]]!r}?" if nearest else ""
    choices = f" Choose from {listing(options.values(), 30)}." if options else ""
    return InputError(f"{place + ': ' if place else ''}there is no {kind} {name!r}.{hint}{choices}")


def whole_number(option: str, value: object, least: int, most: int) -> int:
    """The value of an option that counts something, or the error that states its limits."""
    if not isinstance(value, Integral) or not least <= int(value) <= most:
        raise InputError(f"{option} is {value!r}. Give a whole number from {least:,} to {most:,}.")
    return int(value)
