"""Reading and checking a study file."""

import codecs
import re
import tomllib
from collections.abc import Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from surething.core.errors import InputError, listing, unknown
from surething.data.labels import as_text, fold, tidy
from surething.data.limits import check_limit
from surething.data.readers.encoding import examine
from surething.data.recipe import Recipe, Screens

VERSION = 1
UNSETTLED = "???"
"""What `surething init` writes where the data cannot tell."""

_LISTS = {"data", "notes", "missing", "by", "covariates", "models"}
_TABLES_OF_LISTS = {"columns", "states", "keep", "exclude"}
_AS_THEY_ARE = {"header", "ignore_unasked"}
_EASILY_MISPLACED = {"by", "covariates", "models"}
"""Settings that TOML gives to the table above them, and whose loss would change the results without an error."""


def read_study_file(path: Path) -> Recipe:
    """The recipe in a TOML file."""
    try:
        check_limit("bytes of a study file", path.stat().st_size, str(path), "Give the TOML file, not the data.")
        with examine(path).open() as stream:
            text = stream.read()
        keys = tomllib.loads(re.sub(r"\r\n?", "\n", text).replace("\N{NO-BREAK SPACE}", " "))
    except OSError as error:
        raise InputError(f"{path}: it cannot be read ({error.strerror}). Check the name and the folder.") from None
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"{path}: this is not TOML: {error}. Put text, and keys with spaces or dots, in straight quotes, and write "
            "paths with / in place of \\."
        ) from None
    recipe = from_keys(keys, str(path))
    if not recipe.data:
        raise InputError(
            f'{path}: it does not say where the data are. Add data = "trials.csv" above the first [table].'
        )
    return recipe


def from_keys(keys: Mapping[str, Any], place: str) -> Recipe:
    """The recipe that the keys of a study file describe."""
    if "version" not in keys:
        raise InputError(f"{place}: there is no version. Start the file with the line: version = {VERSION}")
    if as_text(keys["version"]) != str(VERSION):
        raise InputError(
            f"{place}: it has version {keys['version']!r}, and this surething reads {VERSION}. Upgrade it."
        )
    given = {key: _shaped(key, value) for key, value in keys.items() if key != "version"}
    _check_keys(given, Recipe, place)
    if isinstance(given.get("screens"), dict):
        _check_keys(given["screens"], Screens, f"{place}, [screens]")
    if open_points := _unsettled(given):
        raise InputError(f"{place}: {UNSETTLED} still stands at {listing(open_points)}. Fill in each; see its comment.")
    try:
        recipe = TypeAdapter(Recipe).validate_python(given)
    except ValidationError as error:
        first = error.errors()[0]
        found = "" if first["type"] == "missing" else f" is {str(first['input'])[:60]!r}"
        hint = ' A key with a dot needs quotes: "resp.keys".' if isinstance(first["input"], dict) and found else ""
        raise InputError(f"{place}: {'.'.join(map(str, first['loc']))}{found}. {first['msg']}.{hint}") from None
    _check_meaning(recipe, place)
    return recipe


def _shaped(key: str, value: Any) -> Any:
    """A value as the recipe holds it: numbers as the labels that they spell, and one item as a list of one."""
    value = value if key in _AS_THEY_ARE else _texts(value)
    if key in _TABLES_OF_LISTS and isinstance(value, dict):
        return {name: _listed(item) for name, item in value.items()}
    if key == "screens" and isinstance(value, dict) and "trial" in value:
        return value | {"trial": _listed(value["trial"])}
    return _listed(value) if key in _LISTS else value


def _texts(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {as_text(key): _texts(item) for key, item in value.items()}
    return [_texts(item) for item in value] if isinstance(value, list | tuple) else as_text(value)


def _listed(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


def _unsettled(value: Any, where: str = "") -> list[str]:
    if isinstance(value, dict):
        inside = ((f"{where}.{key}".lstrip("."), [key, item]) for key, item in value.items())
        return [found for name, pair in inside for found in _unsettled(pair, name)]
    if isinstance(value, list):
        return list(dict.fromkeys(found for item in value for found in _unsettled(item, where)))
    return [where] if UNSETTLED in str(value) else []


def _check_keys(given: Mapping[str, Any], shape: type[Recipe | Screens], place: str) -> None:
    known = [field.name for field in fields(shape)]
    for key in given:
        if key not in known:
            raise unknown("key", key, known, place)


def _translations(recipe: Recipe) -> dict[str, dict[str, str]]:
    return {"conditions": recipe.conditions, **{f"codes.{name}": codes for name, codes in recipe.codes.items()}}


def _check_meaning(recipe: Recipe, place: str) -> None:
    layouts = [key for key in ("questions", "counts", "screens") if getattr(recipe, key)]
    settled = [key for key in ("questions", "counts", "condition", "conditions") if getattr(recipe, key)]
    if len(clash := layouts if len(layouts) > 1 else settled) > 1:
        raise InputError(f"{place}: {listing(clash)} exclude each other. Keep the one that describes the file.")
    for name, keys in [("columns", list(recipe.columns)), *((k, list(v)) for k, v in _translations(recipe).items())]:
        if misplaced := [key for key in keys if key in _EASILY_MISPLACED]:
            raise InputError(
                f"{place}: {misplaced[0]} stands under [{name}], where it is no setting. Move it above the first "
                "[table]. If it is a label of yours, write it in capitals."
            )
    if recipe.decimal not in (None, ".", ","):
        raise InputError(f'{place}: decimal is {recipe.decimal!r}. Give "." or ",".')
    try:
        codecs.lookup(recipe.encoding or "utf-8")
    except LookupError:
        raise InputError(f"{place}: there is no encoding {recipe.encoding!r}. Give one such as cp1252.") from None
    for name, states in recipe.states.items():
        if len(set(map(fold, states)) - {""}) < max(len(states), 2):
            raise InputError(f"{place}: the states of {name} are {listing(states)}. List two or more different ones.")
        states[:] = map(tidy, states)
    for name, table in _translations(recipe).items():
        if len({(fold(code), fold(label)) for code, label in table.items()}) > len(set(map(fold, table))):
            raise InputError(f"{place}: [{name}] has keys that differ only in letter case, which is ignored. Keep one.")
    for name, values in (recipe.keep | recipe.exclude).items():
        if not values:
            raise InputError(f"{place}: nothing is listed for {name} under [keep] or [exclude]. Remove the line.")
