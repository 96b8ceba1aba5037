"""Finding a model by its name."""

import re
from dataclasses import replace

from surething.core.errors import InputError, listing, unknown
from surething.models.classical import grt, latent, markov2
from surething.models.contract import Model
from surething.models.forms import FORMS, markov5
from surething.models.four_state import markov4, quantum4
from surething.models.gamble import classical_gamble, quantum_gamble
from surething.models.order import order_free, projective2, projective4, repeat
from surething.models.reward import bae, markov_ba
from surething.models.saturated import saturated
from surething.models.sharing import per_level
from surething.models.two_path import qlbn, quantum2
from surething.models.user_code import names_in
from surething.models.walks import walk_model

BUILT_IN = {
    model.name: model
    for model in (
        saturated,
        markov2,
        grt,
        latent,
        quantum2,
        markov4,
        quantum4,
        markov5,
        qlbn,
        markov_ba,
        bae,
        classical_gamble,
        quantum_gamble,
        order_free,
        repeat,
        projective2,
        projective4,
        walk_model("markov"),
        walk_model("quantum"),
        walk_model("open"),
    )
}

_FILE = re.compile(r"(.+\.py)(?::([^\s/\\]*))?", re.IGNORECASE)
_PER = re.compile(r"(.+)\s+per\s+(.+?)(?:\s+sharing\s+(.+))?")
_WALK = re.compile(r"(markov|quantum|open)-walk-([0-9]{1,9})", re.IGNORECASE)


def find_model(name: str | Model) -> Model:
    """A built-in model, `FILE.py:NAME`, or a network file.

    Each may end in `-twin`, `-hidden` or `-free`, and be followed by `per COLUMN sharing PARAMETER,PARAMETER`.
    """
    if isinstance(name, Model):
        return name
    if not isinstance(name, str):
        raise InputError(f"{name!r} is not a model. Give a name, or a function under @surething.model({{...}}).")
    name = name.strip()
    if found := BUILT_IN.get(name.casefold()):
        return found
    stem, _, ending = name.rpartition("-")
    if stem and (form := FORMS.get(ending.casefold())):
        return form(find_model(stem))
    if parts := _FILE.fullmatch(name):
        return _from_file(parts[1], parts[2] or "")
    if parts := _PER.fullmatch(name):
        return per_level(find_model(parts[1]), parts[2], [part.strip() for part in (parts[3] or "").split(",") if part])
    if parts := _WALK.fullmatch(name):
        return walk_model(parts[1].lower(), int(parts[2]))
    from surething.models.network import from_file_name

    if found := from_file_name(name):
        return found
    raise unknown("model", name, BUILT_IN, "--model")


def _from_file(file: str, name: str) -> Model:
    defined = names_in(file)
    models = {key: value for key, value in defined.items() if isinstance(value, Model)}
    key = name.replace("-", "_") or (next(iter(models)) if len(models) == 1 else "")
    if key in models:
        found = models[key]
        taken = BUILT_IN.get(found.name.casefold(), found) is not found
        return replace(found, name=f"{found.name}-own") if taken else found
    if key in defined or not models:
        raise InputError(
            f"{file}: {f'{name!r} is not a model' if key in defined else 'it defines no model'}. "
            "Put @surething.model({...}) above the function, with its parameters' ranges."
        )
    if not name:
        raise InputError(f"{file} defines {listing(models)}. Name one, as in --model {file}:{next(iter(models))}.")
    raise unknown("model", name, models, file)
