"""From checked rows to counts by group, participant and cell."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from math import prod

import numpy as np

from surething.core.errors import listing
from surething.core.types import Bools, Floats, Ints
from surething.data.columns import Codes, Column, Table, distinct
from surething.data.counts import Counts
from surething.data.design import Condition, Design, Step
from surething.data.labels import NOT_AVAILABLE, fold, natural_order, spellings
from surething.data.limits import check_limit
from surething.data.numbers import label_values
from surething.data.recipe import Recipe
from surething.data.trials import Trials

_PERSON = re.compile(
    r"(participants?|subjects?|subj|sub|ppt?|vpn?|person|respondent|response(?=.?id)|worker|prolific|user)"
    r"[ _.-]?(p?id|code|n[or]|num|number)?|[ps]?id"
)


@dataclass(frozen=True, eq=False)
class Sheet:
    """All groups' counts end to end in one array, of which `cells` gives the place of each of the used `rows`."""

    groups: list[tuple[dict[str, str], Design, tuple[str, ...] | None]]
    rows: Bools
    cells: Ints

    @property
    def size(self) -> int:
        """The length of the array."""
        return sum(int(design.sizes.sum()) * len(people or [""]) for _, design, people in self.groups)

    @property
    def edges(self) -> Ints:
        """Where each condition of each participant starts, and where the last one ends."""
        sizes = [np.tile(design.sizes, len(people or [""])) for _, design, people in self.groups]
        return np.concatenate([[0], *sizes]).cumsum()

    def counts(self, values: Floats, sized: bool) -> tuple[Counts, ...]:
        """Cut the array into groups, leaving out participants, conditions and groups without a trial."""
        groups = []
        for group, design, people in self.groups:
            own, values = np.split(values, [int(design.sizes.sum()) * len(people or [""])])
            own = own.reshape(len(people or [""]), -1)
            present, ran = own.sum(axis=1) > 0, design.totals(own.sum(axis=0)) > 0
            people = people and tuple(name for name, here in zip(people, list(present), strict=True) if here)
            counts = Counts(design, own[present], people, group, sized)
            if ran.any():
                groups.append(counts if ran.all() else counts.select(np.array(design.conditions)[ran]))
        return tuple(groups)


def lay_out(trials: Trials, recipe: Recipe, notes: list[str]) -> Sheet:
    """Find the cell of each row in use."""
    table, used = trials.kinds.table, np.flatnonzero(trials.fates.codes == 0)
    keys, group_of_kind = _groups(trials, used)
    conditions = _conditions(trials, used)
    ordered = sorted(set(conditions), key=lambda condition: _condition_order(condition, trials.states))
    states = {name: trials.states[name] for condition in ordered for name in condition.variables}
    check_limit("possible responses", sum(prod(len(states[v]) for v in c.asked) for c in ordered), table.source)
    ran: list[set[Condition]] = [set() for _ in keys]
    for group, condition in zip(group_of_kind[used].tolist(), conditions, strict=True):
        ran[group].add(condition)
    rank = {condition: i for i, condition in enumerate(ordered)}
    designs = [Design(states, tuple(sorted(some, key=rank.__getitem__))) for some in ran]

    cell_of_kind = np.zeros(len(trials.kinds), np.int32)
    places = {name: {state: i for i, state in enumerate(labels)} for name, labels in states.items()}
    for kind, condition in zip(used.tolist(), conditions, strict=True):
        cell = 0
        for name in condition.asked:
            cell = cell * len(states[name]) + places[name][trials.variables[name][kind]]
        cell_of_kind[kind] = designs[group_of_kind[kind]].slices[condition].start + cell

    rows = (trials.fates.codes == 0)[trials.kinds.of_row]
    kind_of_row = trials.kinds.of_row if rows.all() else trials.kinds.of_row[rows]
    people = _participants(table, rows, recipe, notes)
    codes = [group_of_kind[kind_of_row], *([people.codes] if people else [])]
    member_of_row, members = distinct(codes)
    group_of_member = codes[0][members]
    widths = np.array([design.sizes.sum() for design in designs])[group_of_member]
    check_limit("counts (participants × possible responses)", int(widths.sum()), table.source)
    cells = (np.cumsum(widths) - widths)[member_of_row]
    cells += cell_of_kind[kind_of_row]
    bounds = np.searchsorted(group_of_member, np.arange(1, len(keys)))
    names = [
        tuple(map(people.labels.__getitem__, people.codes[m].tolist())) if people else None
        for m in np.split(members, bounds)
    ]
    return Sheet(list(zip(keys, designs, names, strict=True)), rows, cells)


def _groups(trials: Trials, used: Ints) -> tuple[list[dict[str, str]], Codes]:
    columns = {name: _sorted(column) for name, column in trials.groups.items()}
    numbers, examples = distinct([column.codes[used] for column in columns.values()] or [np.zeros_like(used)])
    check_limit("groups", len(examples), trials.kinds.table.source, "Group by a column with fewer values.")
    group_of_kind = np.zeros(len(trials.kinds), np.uint16)
    group_of_kind[used] = numbers
    return [{name: column[kind] for name, column in columns.items()} for kind in used[examples]], group_of_kind


def _conditions(trials: Trials, used: Ints) -> list[Condition]:
    """The condition of each kind in use."""
    table, names = trials.kinds.table, {fold(name): name for name in trials.variables}
    codes = [trials.condition.codes[used], *(column.codes[used] for column in trials.covariates.values())]
    for key, name in names.items():
        tells = trials.condition.where(
            {label for label, steps in trials.steps.items() if key in steps.told}.__contains__
        )
        codes.append((trials.variables[name].codes * tells)[used])
    numbers, examples = distinct(codes)
    check_limit("conditions", len(examples), table.source, "Bin the covariates, or leave some out.")
    values: dict[str, list[float] | tuple[str, ...]] = {}
    for name, column in trials.covariates.items():
        numeric = label_values(column, name, table.take(trials.kinds.examples))
        values[name] = column.labels if np.isnan(numeric[1:]).any() else numeric.tolist()
    conditions = []
    for kind in used[examples].tolist():
        parsed = trials.steps[trials.condition[kind]]
        steps = (Step(names[k], trials.variables[names[k]][kind] if k in parsed.told else None) for k in parsed.keys)
        given = ((name, int(column.codes[kind])) for name, column in trials.covariates.items())
        conditions.append(Condition(tuple(steps), tuple((name, values[name][code]) for name, code in given if code)))
    return [conditions[number] for number in numbers.tolist()]


def _condition_order(condition: Condition, states: Mapping[str, tuple[str, ...]]) -> tuple[object, ...]:
    told = [states[name].index(state) for name, state in condition.told.items()]
    return -len(condition.steps), condition.label.casefold(), told, condition.covariates


def _sorted(column: Column) -> Column:
    labels = ("", *sorted(column.labels[1:], key=natural_order))
    place = {label: i for i, label in enumerate(labels)}
    return Column(np.array([place[label] for label in column.labels], column.codes.dtype)[column.codes], labels)


def _participants(table: Table, rows: Bools, recipe: Recipe, notes: list[str]) -> Column | None:
    """The participant of each of these rows, coded in natural order."""
    column = table.find("participant") if recipe.sources("participant") != [] else None
    if column is None:
        alike = [name for name in table.names if _PERSON.fullmatch(fold(name))]
        if alike and recipe.sources("participant") != []:
            notes.append(
                f"No column is named participant, so all trials were pooled as if each came from another person. If "
                f'{alike[0]!r} names the people, give --rename "{alike[0]}=participant".'
            )
        return None
    if codes := recipe.recoding("participant"):
        column = column.mapped(lambda label: codes.get(fold(label), label))
    words = [label for label in column.labels[1:] if not (label.isascii() and label.isdecimal())]
    if len(words) < len(column.labels) - 1 and NOT_AVAILABLE.issuperset(map(fold, words)):
        column = column.mapped(lambda label: label if label.isdecimal() else "")  # Among numbers, NA is no initials.
    if (nameless := rows & (column.codes == 0)).any():
        if np.array_equal(nameless, rows):
            return None
        raise table.error(nameless, "participant is blank. Fill it in, or take it from file names in a study file.")
    column = column if rows.all() else column.take(rows)
    if words:
        uses = column.uses()
        spelled = spellings(uses.items())
        if len(spelled) < len(uses):
            others = listing((label for label in uses if spelled[fold(label)] != label), 4)
            notes.append(f"Participants that differ only in spelling, such as letter case, are one person: {others}.")
        if set(spelled.values()) != set(uses):
            column = column.mapped(lambda label: spelled.get(fold(label), ""))
    check_limit("participants", len(column.labels) - 1, table.source)
    return _sorted(column)
