"""The condition of each row: from the file's labels to steps, checked against the columns."""

from difflib import get_close_matches

from surething.core.errors import InputError, listing
from surething.core.types import Bools
from surething.data.columns import Column, Table
from surething.data.labels import fold
from surething.data.limits import check_limit
from surething.data.recipe import STANDARD, Recipe
from surething.data.steps import Steps, parse_steps

_FORM = "A condition lists what happened by column name, such as 'category then action' or 'told opponent then action'."


def spell_out(table: Table, recipe: Recipe) -> Table:
    """The table with each condition written as steps, and with the values that conditions give in their columns."""
    column = table.find("condition")
    if column is None:
        raise InputError(
            f"{table.source}: there is no column 'condition' among {listing(table.names)}. {_FORM} If the column has "
            "another name, give --rename NAME=condition. For any other layout, `surething init` drafts a study file."
        )
    check_limit("conditions", len(column.labels) - 1, table.source, "Check which column holds the condition.")
    meanings = {fold(label): steps for label, steps in recipe.conditions.items()}
    column = column.mapped(lambda label: meanings.get(fold(label), label))
    column = recipe.cleaned("condition", column)
    if not column.codes.any():
        raise InputError(f"{table.source}: the condition is blank in every row. {_FORM}")
    given = {label: dict(parse_steps(label).values) for label in column.labels}
    columns = {"condition": column}
    for name in dict.fromkeys(name for values in given.values() for name in values):
        values = Column.of(column.codes, (given[label].get(name, "") for label in column.labels))
        columns[name] = values.filled_from(table.find(name) or values)[0]
    return table.with_columns(columns)


def checked_steps(table: Table, rows: Bools) -> dict[str, Steps]:
    """The steps of each condition in these rows."""
    column = table.require("condition")
    steps = {label: parse_steps(label) for label in (column if rows.all() else column.take(rows)).uses()}
    for label, parsed in steps.items():
        if problem := _problem(label, parsed, table):
            raise table.error(rows & column.where(label.__eq__), problem)
    return steps


def _problem(label: str, steps: Steps, table: Table) -> str:
    for name in steps.variables:
        if fold(name) in STANDARD or not table.named(name):
            others = {fold(column): column for column in table.names if fold(column) not in STANDARD}
            hint = "".join(f" Did you mean {others[near]!r}?" for near in get_close_matches(fold(name), others, n=1))
            return (
                f"the condition {label!r} is unknown, since there is no column of answers {name!r}.{hint} {_FORM} The "
                f"columns are {listing(table.names)}. For labels of your own, `surething init` drafts a study file."
            )
    if len(set(steps.keys)) < len(steps.keys):
        return f"the condition {label!r} names a variable twice. Give each answer a column of its own."
    return "" if steps.asked else f"the condition {label!r} asks nothing. {_FORM}"
