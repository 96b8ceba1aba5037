"""The one way in: a table, folder, pattern, frame, study file or bundled study becomes a `Study`."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from surething.core.errors import InputError
from surething.data.bundled import bundled_file
from surething.data.labels import several
from surething.data.mapping import to_study
from surething.data.recipe import Recipe
from surething.data.study import Study
from surething.data.tables import read


def load(
    data: object,
    *,
    by: str | Iterable[str] | None = (),
    belief: str | None = None,
    pair: Mapping[str, str] | None = None,
    rename: Mapping[str, str] | None = None,
    covariates: Iterable[str] = (),
    optional_covariates: Iterable[str] = (),
) -> Study:
    """Read data into counts. Options take the place of what a study file says.

    `data` may also be a dictionary with the keys of a study file, whose own `data` may be a frame. `rename` maps the
    file's column names to new ones. `covariates` must exist; `optional_covariates` are taken where they exist and are
    not grouped by.
    """
    data, recipe, folder = _source(data)
    renamed: dict[str, list[str]] = {}
    for old, new in (rename or {}).items():
        renamed.setdefault(new, []).append(old)
    recipe = replace(
        recipe,
        by=several(by) or recipe.by,
        belief=belief or recipe.belief,
        pair=dict(pair or recipe.pair),
        columns=recipe.columns | renamed,
        covariates=[*recipe.covariates, *covariates],
    )
    optional = list(optional_covariates)
    table = read(data, recipe.request(optional), folder)
    return to_study(replace(table, decimal=recipe.decimal or table.decimal), recipe, optional)


def require_contrast(study: Study) -> None:
    """Refuse a study in which no group has two conditions to compare."""
    if all(len(counts.design.conditions) < 2 for counts in study.groups):
        conditions = {str(counts.design.conditions[0]) for counts in study.groups}
        found = f"the data have only one condition, {min(conditions)!r}"
        raise InputError(
            f"{study.title or 'The data'}: {found if len(conditions) == 1 else 'each group has only one condition'}. "
            "The laws compare two or more, such as 'category then action' and 'action'. Add the other conditions' rows"
            + (", or leave out --by." if len(conditions) > 1 else ".")
        )


def _source(data: object) -> tuple[object, Recipe, Path]:
    """What to read, how, and from which folder."""
    if isinstance(data, Mapping):
        from surething.data.study_file import from_keys

        keys = {"version": 1, **data}
        if "data" not in keys:
            raise InputError("A dictionary stands for a study file, and needs the key 'data'. Or give a data frame.")
        return keys.pop("data"), from_keys(keys, "the study"), Path()
    if not isinstance(data, str | os.PathLike):
        return data, Recipe(), Path()
    if data == "":
        raise InputError("The name of the data is empty. Give a table, a folder, a study file or a bundled study.")
    path = Path(data).expanduser()
    path = bundled_file(path) or path
    if path.suffix.lower() != ".toml":
        return data, Recipe(title=path.name), Path()
    from surething.data.study_file import read_study_file

    recipe = read_study_file(path)
    models = [str(path.parent / model) if _names_file(model) else model for model in recipe.models]
    return recipe.data, replace(recipe, title=recipe.title or path.name, models=models), path.parent


def _names_file(model: str) -> bool:
    """Whether a model is a Python or network file. No built-in name has a dot, but a column after `per` may."""
    return "." in model.partition(" per ")[0]
