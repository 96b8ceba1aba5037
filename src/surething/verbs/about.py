"""The part of `Results.about` that needs no model."""

from functools import cache
from importlib.metadata import version

from surething.core.types import Record
from surething.data.study import Study
from surething.version import __version__

_version = cache(version)


def about_study(study: Study, verb: str, seed: int | None = None) -> Record:
    """What a methods paragraph needs to say of the data, the seed and the versions."""
    roles = study.roles
    return {
        "verb": verb,
        "title": study.title,
        "credit": study.credit,
        "notes": list(study.notes),
        "seed": seed,
        "versions": {"surething": __version__} | {name: _version(name) for name in ("numpy", "scipy", "numba")},
        "roles": roles
        and {"belief": roles.belief, "action": roles.action, "pairs": roles.pairs, "pairing": roles.pairing},
    }
