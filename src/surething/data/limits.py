"""How much input is accepted. Each limit lies far above real use, and is checked before the work that it bounds."""

from surething.core.errors import InputError

LIMITS = {
    "bytes of text": 4_000_000_000,
    "bytes of a workbook or statistics file": 1_000_000_000,
    "bytes of a study file": 1_000_000,
    "bytes of a network file": 250_000_000,
    "table entries in a network": 50_000_000,
    "parents": 60,
    "files": 200_000,
    "rows": 100_000_000,
    "columns": 50_000,
    "states": 500,
    "conditions": 10_000,
    "groups": 10_000,
    "participants": 2_000_000,
    "possible responses": 1_000_000,
    "counts (participants × possible responses)": 200_000_000,
}


def check_limit(
    what: str, found: int, place: str, fix: str = "Split the data, or leave out what is not needed."
) -> None:
    """Refuse input that has more of something than its limit."""
    if found > LIMITS[what]:
        raise InputError(f"{place}: found {found:,} {what}, and the limit is {LIMITS[what]:,}. {fix}")
