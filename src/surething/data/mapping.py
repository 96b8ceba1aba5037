"""From a table and its recipe to a study: lengthen, filter, check, count, and account for every row."""

from collections.abc import Sequence

import numpy as np

from surething.core.errors import InputError
from surething.core.types import Floats
from surething.data.amounts import from_proportions, read_amounts
from surething.data.columns import Column, Table
from surething.data.conditions import spell_out
from surething.data.fates import account, best_of, filtered, mark
from surething.data.labels import fold
from surething.data.layouts import lengthen
from surething.data.numbers import label_values
from surething.data.recipe import COUNT_LOOKALIKES, Recipe
from surething.data.roles import find_roles
from surething.data.screens import join_screens
from surething.data.study import Study
from surething.data.tally import Sheet, lay_out
from surething.data.trials import Trials, interpret

_MANY_DIFFERENT = 3
"""Rows beyond one for each person and condition. Among that many trials, some response would usually come twice."""


def to_study(file: Table, recipe: Recipe, optional: Sequence[str] = ()) -> Study:
    """Count a table. `optional` names covariates to take if they are there."""
    if not len(file):
        raise InputError(f"{file.source}: there is a header but no rows. Save or export the data again.")
    notes = [*recipe.notes, *file.notes]
    table = spell_out(lengthen(file, recipe), recipe)
    fates = filtered(table, recipe, notes)
    if recipe.screens:
        others = [*recipe.by, *recipe.covariates, *optional]
        table, fates, trial_of_row = join_screens(table, fates, recipe.screens, others)
    if recipe.counts:
        fates = mark(fates, table.require("count").codes == 0, "missed", "blank count")
    trials = interpret(table, fates, recipe, optional, notes)
    sheet = lay_out(trials, recipe, notes)
    values, trials_of_kind = _counted(trials, sheet, recipe, notes)
    groups = sheet.counts(values, sized=trials_of_kind is not None)
    if not groups:
        raise InputError(f"{file.source}: every count is 0. Check the column of counts.")

    if recipe.screens:
        idle = Column.constant("excluded a screen without a question", 1)
        rows = Column.stack([trials.fates.take(trials.kinds.of_row), idle]).take(trial_of_row).totals()
    elif len(table) > len(file):
        rows = best_of(trials.fates.take(trials.kinds.of_row), len(file)).totals()
    else:
        rows = trials.fates.totals(trials.kinds.rows)
    return Study(
        groups,
        find_roles(groups, recipe.belief, recipe.pair),
        recipe.title,
        recipe.credit,
        tuple(notes),
        account(rows, None if trials_of_kind is None else trials.fates.totals(trials_of_kind)),
        tuple(recipe.models),
        recipe.priors,
    )


def _counted(trials: Trials, sheet: Sheet, recipe: Recipe, notes: list[str]) -> tuple[Floats, Floats | None]:
    """The sheet's counts, and the trials in each kind of row, which are unknown for proportions without n."""
    table, kinds, used = trials.kinds.table, trials.kinds, sheet.rows
    missed = trials.fates.where(lambda label: label.startswith("missed"))
    is_trial: Floats = (trials.answered | missed).astype(np.float64)
    counts = read_amounts("count", table, used, recipe)
    if counts is not None:
        if recipe.counts:
            _check_complete(table, sheet)
        return _summed(sheet, counts[used]), is_trial * np.bincount(kinds.of_row, np.nan_to_num(counts).clip(0))
    shares = read_amounts("proportion", table, used, recipe)
    if shares is None:
        values = _summed(sheet, None)
        _check_not_counts(trials, sheet, values, recipe, notes)
        return values, is_trial * kinds.rows
    if (unanswered := missed[kinds.of_row] & (shares > 0)).any():
        raise table.error(unanswered, "a proportion has no answer. Give shares of the trials that were answered.")
    sizes = read_amounts("n", table, used, recipe)
    sizes = None if sizes is None or np.isnan(sizes[used]).all() else sizes[used]
    values = from_proportions(table.take(used), sheet.cells, shares[used], sizes, sheet.edges, notes)
    in_use: Floats = (trials.fates.codes == 0) / np.count_nonzero(trials.fates.codes == 0)
    return values, None if sizes is None else in_use * values.sum()


def _summed(sheet: Sheet, counts: Floats | None) -> Floats:
    return np.bincount(sheet.cells, counts, sheet.size).astype(np.float64, copy=False)


def _check_complete(table: Table, sheet: Sheet) -> None:
    """A response that [counts] forgets would pass for one that nobody gave."""
    for listed in sheet.counts(_summed(sheet, None), sized=True):
        for cell, rows in zip(listed.design.cells, listed.values.sum(axis=0), strict=True):
            if not rows:
                response = ", ".join(f"{name}={value}" for name, value in {**cell.responses, **listed.group}.items())
                raise InputError(
                    f"{table.source}: nothing counts {response} in the condition {cell.condition.label!r}. Add its "
                    'column under [counts], or a difference such as "17 - COLUMN". Write 0 where nobody gave it.'
                )


def _check_not_counts(trials: Trials, sheet: Sheet, values: Floats, recipe: Recipe, notes: list[str]) -> None:
    """A table of counts whose column has another name would pass for a table of very few trials."""
    if recipe.sources("count") == [] or recipe.screens or recipe.questions:
        return
    table, mapped = trials.kinds.table, (name for names in recipe.columns.values() for name in names)
    taken = set(map(fold, [*trials.variables, *trials.groups, *trials.covariates, *mapped]))
    for name in (name for name in table.columns if fold(name) in set(COUNT_LOOKALIKES) - taken):
        numbers = label_values(table.columns[name], name, table)[table.columns[name].codes[sheet.rows]]
        if not np.isnan(numbers).any() and values.max() <= 4 and np.ptp(numbers):
            target = "count" if np.array_equal(numbers, np.rint(numbers)) else "proportion"
            raise InputError(
                f"{table.source}: the column {name!r} looks like a {target}. If it is, give --rename {name}={target}. "
                "If each row is one trial, write `count = []` under [columns] in a study file."
            )
        notes.append(f"Each row was taken as one trial. If {name!r} holds counts, give --rename {name}=count.")
    if not np.ptp(values):
        notes.append("Every response has the same number of rows. If a column holds counts, give --rename NAME=count.")
    elif values.max() == 1 and values.sum() >= len(sheet.edges) + _MANY_DIFFERENT:
        notes.append(
            "Each row was taken as one trial, and none repeats. If a column holds counts, give --rename NAME=count."
        )
