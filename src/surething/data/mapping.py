"""From a table and its recipe to a study: lengthen, filter, check, count, and account for every row."""

from collections.abc import Sequence

import numpy as np

from surething.core.errors import InputError
from surething.core.types import Bools, Floats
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
from surething.data.trials import interpret


def to_study(file: Table, recipe: Recipe, optional: Sequence[str] = ()) -> Study:
    """Count a table. `optional` names covariates to take if they are there."""
    if not len(file):
        raise InputError(f"{file.source}: there is a header but no rows. Save or export the data again.")
    notes = [*recipe.notes, *file.notes]
    table = spell_out(lengthen(file, recipe), recipe)
    fates = filtered(table, recipe, notes)
    if recipe.screens:
        table, fates, trial_of_row = join_screens(
            table, fates, recipe.screens, [*recipe.by, *recipe.covariates, *optional]
        )
    if recipe.counts:
        fates = mark(fates, table.require("count").codes == 0, "missed", "blank count")
    trials = interpret(table, fates, recipe, optional, notes)
    fates = trials.fates.take(trials.kinds.of_row)
    used = fates.codes == 0
    missed = trials.fates.where(lambda label: label.startswith("missed"))

    amounts = read_amounts("count", table, used | missed[trials.kinds.of_row], recipe)
    shares = read_amounts("proportion", table, used, recipe) if amounts is None else None
    sheet = lay_out(trials, used, recipe, notes)
    weights: Floats | None = (
        np.where((trials.answered | missed)[trials.kinds.of_row], 1.0, 0.0) if not used.all() else np.ones(len(used))
    )
    if shares is None:
        values = np.bincount(sheet.cells, None if amounts is None else amounts[used], sheet.size).astype(np.float64)
        if amounts is None:
            _check_not_counts(
                table, used, values, recipe, [*trials.variables, *trials.groups, *trials.covariates], notes
            )
        else:
            weights = weights * np.nan_to_num(amounts).clip(0)
    else:
        if (unanswered := missed[trials.kinds.of_row] & (shares > 0)).any():
            raise table.error(unanswered, "a proportion has no answer. Give shares of the trials that were answered.")
        values, weights = _scaled(table, used, sheet, shares, recipe, notes)
    groups = sheet.counts(values, sized=weights is not None)
    if not groups:
        raise InputError(f"{file.source}: every count is 0. Check the column of counts.")

    if recipe.screens:
        row_fates = Column.stack([fates, Column.constant("excluded a screen without a question", 1)]).take(trial_of_row)
    else:
        row_fates = fates if len(table) == len(file) else best_of(fates, len(file))
    return Study(
        groups,
        find_roles(groups, recipe.belief, recipe.pair),
        recipe.title,
        recipe.credit,
        tuple(notes),
        account(row_fates, fates, weights),
        tuple(recipe.models),
        recipe.priors,
    )


def _scaled(
    table: Table, used: Bools, sheet: Sheet, shares: Floats, recipe: Recipe, notes: list[str]
) -> tuple[Floats, Floats | None]:
    """Counts from proportions, and the trials that each row stands for, which are unknown without n."""
    sizes = read_amounts("n", table, used, recipe)
    sizes = None if sizes is None or np.isnan(sizes[used]).all() else sizes[used]
    values = from_proportions(table.take(used), sheet.cells, shares[used], sizes, sheet.edges, notes)
    return values, None if sizes is None else used * values.sum() / used.sum()


def _check_not_counts(
    table: Table, used: Bools, values: Floats, recipe: Recipe, known: Sequence[str], notes: list[str]
) -> None:
    """A table of counts whose column has another name would pass for a table of very few trials."""
    if recipe.sources("count") == [] or recipe.screens or recipe.questions:
        return
    seen = values[values > 0]
    taken = {fold(name) for name in (*known, *(name for names in recipe.columns.values() for name in names))}
    for name in (name for name in table.columns if fold(name) in set(COUNT_LOOKALIKES) - taken):
        numbers = label_values(table.columns[name], name, table)[table.columns[name].codes[used]]
        if not np.isnan(numbers).any() and seen.max() <= 4 and np.ptp(numbers):
            target = "count" if np.array_equal(numbers, np.rint(numbers)) else "proportion"
            raise InputError(
                f"{table.source}: the column {name!r} looks like a {target}. If it is, give --rename {name}={target}. "
                "If each row is one trial, write `count = []` under [columns] in a study file."
            )
        notes.append(f"Each row was taken as one trial. If {name!r} holds counts, give --rename {name}=count.")
    if len(seen) == len(values) and not np.ptp(values):
        notes.append("Every response has the same number of rows. If a column holds counts, give --rename NAME=count.")
