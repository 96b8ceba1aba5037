"""How numbers and groups are written, the same in every section."""

import re
from collections.abc import Iterable, Mapping

from surething.core.p_values import p_digits
from surething.core.types import Record

MISSING = "–"


def number(value: float | None, digits: int = 3, *, signed: bool = False) -> str:
    """A fixed number of decimals, with no sign on a zero."""
    return MISSING if value is None else f"{value:{'+' if signed else ''}z.{digits}f}"


def count(value: float | None) -> str:
    """A number of trials or rows. Counts rebuilt from proportions need not be whole."""
    return MISSING if value is None else f"{value:,.1f}".removesuffix(".0")


def p_value(p: float | None) -> str:
    """A p-value for a table."""
    return MISSING if p is None else p_digits(p)


def interval(low: float | None, high: float | None, digits: int = 3) -> str:
    """An interval in square brackets."""
    return MISSING if low is None and high is None else f"[{number(low, digits)}, {number(high, digits)}]"


def with_error(value: float | None, error: float | None, digits: int = 2) -> str:
    """An estimate ± its Monte Carlo error."""
    return number(value, digits) + ("" if value is None or error is None else f" ± {number(error, digits)}")


def yes_no(value: bool | None) -> str:
    """An answer that may be undefined."""
    return MISSING if value is None else "yes" if value else "no"


def group_label(group: Mapping[str, object] | None) -> str:
    """Such as `face = narrow`; empty where the data are not split into groups."""
    return ", ".join(f"{name} = {value}" for name, value in (group or {}).items())


def titled(title: str, label: str) -> str:
    """A caption with a group's label after it, if there is one."""
    return f"{title} ({label})" if label else title


def figure_name(kind: str, group: Mapping[str, object] | None) -> str:
    """Such as `observed narrow`, which becomes the file `observed-narrow.svg`."""
    return " ".join([kind, *map(str, (group or {}).values())])


def by_group(records: Iterable[Record]) -> dict[str, list[Record]]:
    """Records under their group's label, in their order."""
    return {group_label(dict(key)): rows for key, rows in _split(records).items()}


def slug(text: str) -> str:
    """A name that is safe for a file or an anchor on any system."""
    return "-".join(re.findall(r"[a-z0-9_]+", text.lower()))[:80].strip("-")


def _split(records: Iterable[Record]) -> dict[tuple[tuple[str, str], ...], list[Record]]:
    found: dict[tuple[tuple[str, str], ...], list[Record]] = {}
    for record in records:
        found.setdefault(tuple((record.get("group") or {}).items()), []).append(record)
    return found
