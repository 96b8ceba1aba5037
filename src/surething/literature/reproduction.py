"""Recomputing the two papers and the later reference values."""

from functools import partial
from pathlib import Path

from surething.core.errors import InputError, listing
from surething.core.progress import task
from surething.core.types import Record, Tables
from surething.literature.checks import busemeyer_2009, individuals, later, moreira_2018, remarks


def recompute(folder: Path | None, seed: int) -> Tables:
    """The tables `checks`, `errata` and `unchecked`. `folder` may hold the files of individual data."""
    present = [name for name in individuals.FILES if folder and (folder / name).is_file()]
    if folder and not present:
        raise InputError(
            f"--data: {folder} is no folder that holds any of {listing(individuals.FILES)}. Name one that does."
        )
    work = [module.checks for module in (busemeyer_2009, moreira_2018, later)]
    work += [partial(individuals.FILES[name][0], folder / name) for name in present if folder]
    checks: list[Record] = []
    with task("Recomputing", len(work)) as advance:
        for part in work:
            checks += part(seed)
            advance(1)
    absent = [
        (what, f"They need {name}, which is not licensed for bundling. Give its folder with --data.")
        for name, (_, what) in individuals.FILES.items()
        if name not in present
    ]
    return {
        "checks": checks,
        "errata": [{"number": n, "place": place, "text": text} for n, (place, text) in enumerate(remarks.ERRATA, 1)],
        "unchecked": [{"item": item, "reason": reason} for item, reason in (*remarks.UNCHECKED, *absent)],
    }
