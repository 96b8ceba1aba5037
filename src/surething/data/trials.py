"""What each row says: its condition, answers, group and covariates, or why it cannot be used."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from surething.core.errors import InputError, listing
from surething.core.types import Bools
from surething.data.columns import Column, Table
from surething.data.conditions import checked_steps
from surething.data.fates import account, mark
from surething.data.kinds import Kinds
from surething.data.labels import fold, spellings
from surething.data.recipe import Recipe
from surething.data.states import settle_states
from surething.data.steps import Steps


@dataclass(frozen=True, eq=False)
class Trials:
    """Columns with an entry for each kind of row. `steps` is keyed by the labels of `condition`.

    `answered` marks the kinds that hold an answer, and so are trials even where they are excluded.
    """

    kinds: Kinds
    fates: Column
    answered: Bools
    condition: Column
    steps: Mapping[str, Steps]
    variables: Mapping[str, Column]
    states: Mapping[str, tuple[str, ...]]
    groups: Mapping[str, Column]
    covariates: Mapping[str, Column]


def interpret(table: Table, fates: Column, recipe: Recipe, optional: Sequence[str], notes: list[str]) -> Trials:
    """Check every row that has no fate yet. `optional` names covariates to take if they are there."""
    condition = table.require("condition")
    headers = {"condition", *map(fold, recipe.sources("condition") or ())}
    if any(fold(label) in headers for label in condition.labels):
        fates = mark(fates, condition.where(lambda label: fold(label) in headers), "excluded", "repeats the header")
    steps = checked_steps(table, fates.codes == 0)
    spelled = [name for parsed in steps.values() for name in parsed.variables]
    names = sorted({_spelling(name, table, spelled) for name in spelled})
    _check_names(recipe, names, table)
    by = list(dict.fromkeys(_spelling(name, table, recipe.by) for name in recipe.by))
    taken = set(map(fold, [*names, *by]))
    extra = [name for name in optional if table.named(name) and fold(name) not in taken]
    covariate_names = sorted({fold(name): name for name in [*recipe.covariates, *extra]}.values())
    columns = {name: table.require(name) for name in [*names, *by, *covariate_names]}

    kinds = Kinds.by(table, [fates, condition, *columns.values()])
    fates, condition = fates.take(kinds.examples), condition.take(kinds.examples)
    small = {name: column.take(kinds.examples) for name, column in columns.items()}
    variables = {name: recipe.cleaned(name, small[name]) for name in names}
    answered = np.any([column.codes > 0 for column in variables.values()] or [np.zeros(len(kinds), bool)], axis=0)
    fates = mark(fates, (condition.codes == 0) & ~answered, "excluded", "no condition and no answer")
    if (lost := (condition.codes == 0) & (fates.codes == 0)).any():
        raise kinds.error(lost, "there is an answer but no condition. Fill it in, or exclude the row in a study file.")

    live = fates.codes == 0
    asked = {n: condition.where({k for k, s in steps.items() if fold(n) in s.asked}.__contains__) & live for n in names}
    told = {n: condition.where({k for k, s in steps.items() if fold(n) in s.told}.__contains__) & live for n in names}
    if recipe.questions:
        fates = mark(fates, _all_blank(variables, asked), "missed", "question not shown or not answered")
    for name in names:
        fates = mark(fates, asked[name] & (variables[name].codes == 0), "missed", f"no answer to {name}")
    used = fates.codes == 0
    if not used.any():
        raise _nothing_left(kinds, fates)

    states = {}
    for name in names:
        present = asked[name] | told[name]
        variables[name], states[name] = settle_states(
            name, variables[name], kinds, present, recipe.declared(name), notes
        )
        if (untold := used & told[name] & (variables[name].codes == 0)).any():
            raise kinds.error(untold, f"the condition tells {name}, but it is blank. Fill in what was told.")
        unasked = used & ~present & (variables[name].codes > 0)
        _check_unasked(name, variables[name], kinds, unasked, states[name] * bool(asked[name].any()), recipe, notes)
    groups = {name: _one_spelling(recipe.cleaned(name, small[name], ()), kinds, used) for name in by}
    for name, column in groups.items():
        _check_groups(name, column, kinds, used)
    covariates = {name: _one_spelling(recipe.cleaned(name, small[name]), kinds, used) for name in covariate_names}
    return Trials(kinds, fates, answered, condition, steps, variables, states, groups, covariates)


def _spelling(name: str, table: Table, others: Sequence[str]) -> str:
    """Of the ways in which a column's name is written, the one with the most lower case."""
    return max(other for other in (*table.named(name), *others) if fold(other) == fold(name))


def _check_names(recipe: Recipe, variables: Sequence[str], table: Table) -> None:
    keys = set(map(fold, variables))
    for name in [*recipe.by, *recipe.covariates]:
        if fold(name) in keys | {"condition", "count", "proportion"}:
            raise InputError(
                f"{table.source}: {name!r} is part of the trials themselves, so it cannot be a group or a covariate. "
                "Name a column that the experimenter fixed, such as a stimulus type."
            )
    for name in [*recipe.states, *recipe.codes]:
        if fold(name) not in set(map(fold, table.names)):
            table.require(name)
    screens = recipe.screens
    sources = recipe.columns | ({name: [screens.answer] for name in screens.variables.values()} if screens else {})
    in_use = keys | set(map(fold, [*sources, *recipe.by, *recipe.covariates]))
    for key, names in (("codes", recipe.codes), ("states", recipe.states)):
        for name in (name for name in names if fold(name) not in in_use):
            if new := [other for other, columns in sources.items() if fold(name) in map(fold, columns)]:
                raise InputError(
                    f"{table.source}: the study file gives {key} for {name!r}, but that column is read as "
                    f"{listing(new)}. Use the new name, as in {key}.{new[0]}."
                )


def _all_blank(variables: Mapping[str, Column], asked: Mapping[str, Bools]) -> Bools:
    blank: Bools = ~np.any([asked[name] & (column.codes > 0) for name, column in variables.items()], axis=0)
    return blank


def _one_spelling(column: Column, kinds: Kinds, used: Bools) -> Column:
    spelled = spellings(kinds.uses(column, used).items())
    return column.mapped(lambda label: spelled.get(fold(label), ""))


def _check_groups(name: str, column: Column, kinds: Kinds, used: Bools) -> None:
    """Every row has a group, and a slip of punctuation founds no new one."""
    if (ungrouped := used & (column.codes == 0)).any():
        raise kinds.error(ungrouped, f"{name} is blank. Give every row a group, or exclude it in a study file.")
    labels = kinds.uses(column, used)
    known = set(map(fold, labels))
    for label in labels:
        if (bare := label.rstrip(".,;:")) != label and fold(bare) in known:
            problem = f"{name} is {label!r}, and elsewhere {bare!r}. Correct these rows, or name the groups apart."
            raise kinds.error(used & column.where(label.__eq__), problem)


def _check_unasked(
    name: str, column: Column, kinds: Kinds, unasked: Bools, answers: Sequence[str], recipe: Recipe, notes: list[str]
) -> None:
    """An answer to a question that the condition lacks is a contradiction. A filler, or a hidden truth, is not."""
    if (clash := unasked & column.where(set(answers).__contains__)).any() and not recipe.ignore_unasked:
        raise kinds.error(
            clash,
            f"{name} is {column[clash.argmax()]!r}, but the condition neither asks nor tells it. Correct the "
            "condition, leave the cell blank, or set `ignore_unasked = true` in a study file.",
        )
    if uses := kinds.uses(column, unasked):
        rows = sum(uses.values())
        notes.append(f"{name} was ignored in {rows:,} rows whose condition does not include it: {listing(uses, 4)}.")


def _nothing_left(kinds: Kinds, fates: Column) -> InputError:
    records = account(fates.totals(kinds.rows), None)
    reasons = "; ".join(f"{record['rows']:,} {record['status']}: {record['reason']}" for record in records)
    return InputError(f"{kinds.table.source}: no trial is left ({reasons}). Check the columns and what is excluded.")
