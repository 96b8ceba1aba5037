"""A row per screen, as jsPsych saves them, joined into a row per trial."""

import numpy as np

from surething.core.errors import InputError, listing
from surething.core.types import Bools, Ints
from surething.data.columns import Codes, Column, Table, distinct
from surething.data.labels import fold
from surething.data.recipe import Screens
from surething.data.steps import parse_steps


def join_screens(table: Table, fates: Column, screens: Screens, others: list[str]) -> tuple[Table, Column, Ints]:
    """The trials, their fates, and the trial of each row, which is -1 on screens that hold no answer.

    `others` names the columns, such as groups, that trials take from their screens where the table has them.
    """
    names = {fold(label): variable for label, variable in screens.variables.items()}
    screen = table.require(screens.column)
    if absent := [label for label in screens.variables if fold(label) not in set(map(fold, screen.labels))]:
        raise InputError(
            f"{table.source}: no row has {screens.column} {listing(absent)}. Under [screens], choose from "
            f"{listing(screen.labels[1:])}."
        )
    variable = screen.mapped(lambda label: names.get(fold(label), ""))
    rows = np.flatnonzero(variable.codes)
    table, fates, variable = table.take(rows), fates.take(rows), variable.take(rows)
    live, condition = fates.codes == 0, table.require("condition")
    steps = [parse_steps(label) for label in condition.labels]
    place = np.array([[(*s.keys, fold(name)).index(fold(name)) for name in variable.labels] for s in steps])
    place = place[condition.codes, variable.codes]

    owners = [column.codes for column in (fates, table.files, table.find("participant")) if column]
    if screens.trial:
        trial, _ = distinct([*owners, *(table.require(name).codes for name in screens.trial)])
    else:  # A trial goes on for as long as its screens follow the steps of its condition.
        starts = np.any([codes[1:] != codes[:-1] for codes in [*owners, condition.codes]], axis=0)
        starts = np.concatenate([[True], starts | (place[1:] <= place[:-1])])
        trial, shown = np.cumsum(starts) - 1, set(map(fold, variable.labels))
        opening = np.array(
            [min((s.keys.index(key) for key in shown & set(s.asked)), default=len(s.keys)) for s in steps]
        )
        if (midway := live & starts & (condition.codes > 0) & (place > opening[condition.codes])).any():
            raise _out_of_order(table, midway)
    _check_order(table, trial, place, variable, live)

    first = np.unique(trial, return_index=True)[1]
    answers, columns = table.require(screens.answer), {}
    for code, name in enumerate(variable.labels[1:], 1):
        columns[name] = _gathered(answers, (variable.codes == code), trial, len(first))
    for name in ["condition", *(key for parsed in steps for key in parsed.keys), *others]:
        if (column := table.find(name)) and fold(name) not in map(fold, [*columns, screens.answer]):
            columns[name] = _gathered(column, column.codes > 0, trial, len(first))
            if (clash := live & (column.codes > 0) & (column.codes != columns[name].codes[trial])).any():
                raise table.error(clash, f"{name} changes within a trial. Check `trial` under [screens].")
        elif column and fold(name) in map(fold, screens.variables.values()):
            told = np.array([fold(name) in parsed.told for parsed in steps])[condition.codes] & (column.codes > 0)
            key = next(key for key in columns if fold(key) == fold(name))
            columns[key] = columns[key].filled_from(_gathered(column, told, trial, len(first)))[0]
    trial_of_row = np.full(len(screen.codes), -1)
    trial_of_row[rows] = trial
    return table.take(first).with_columns(columns), fates.take(first), trial_of_row


def _gathered(column: Column, rows: Bools, trial: Codes, trials: int) -> Column:
    codes = np.zeros(trials, column.codes.dtype)
    codes[trial[rows]] = column.codes[rows]
    return Column(codes, column.labels)


def _check_order(table: Table, trial: Codes, place: Codes, variable: Column, live: Bools) -> None:
    pairs, _ = distinct([trial, variable.codes])
    if (twice := live & (np.bincount(pairs)[pairs] > 1)).any():
        raise table.error(
            twice,
            f"one trial has several screens for {variable[twice.argmax()]}. If trial numbers start again in each "
            "block, list the block's column too in `trial` under [screens].",
        )
    order = np.argsort(trial, kind="stable")
    order = order[(live & (table.require("condition").codes > 0))[order]]
    backwards = np.zeros(len(trial), bool)
    backwards[order[1:]] = (trial[order[1:]] == trial[order[:-1]]) & (place[order[1:]] < place[order[:-1]])
    if backwards.any():
        raise _out_of_order(table, backwards)


def _out_of_order(table: Table, rows: Bools) -> InputError:
    return table.error(
        rows,
        f"the screens are not in the order of the condition {table.require('condition')[rows.argmax()]!r}. Correct it. "
        "If screens are missing, name the column that numbers the trials as `trial` under [screens].",
    )
