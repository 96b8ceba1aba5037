"""Choosing the conditions, covariate levels or groups that are held out."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np

from surething.core.errors import unknown
from surething.core.types import Bools
from surething.data.counts import Counts
from surething.data.design import Condition, Design

CONDITION = "condition"


def ungrouped(groups: Sequence[Counts], columns: Collection[str]) -> tuple[Counts, ...]:
    """The groups joined across these columns, which become covariates. Participants are matched by name."""
    families: dict[tuple[tuple[str, str], ...], list[Counts]] = {}
    for counts in groups:
        families.setdefault(tuple(pair for pair in counts.group.items() if pair[0] not in columns), []).append(counts)
    return tuple(_joined(members, dict(rest)) for rest, members in families.items())


def _joined(members: Sequence[Counts], group: Mapping[str, str]) -> Counts:
    rows = {name: row for row, name in enumerate(dict.fromkeys(name for each in members for name in each.names))}
    conditions, parts = [], []
    for counts in members:
        levels = tuple(pair for pair in counts.group.items() if pair[0] not in group)
        conditions += [replace(each, covariates=each.covariates + levels) for each in counts.design.conditions]
        parts.append(np.zeros((len(rows), len(counts.design.cells))))
        parts[-1][[rows[name] for name in counts.names]] = counts.values
    names = tuple(name for name in rows if name is not None) or None
    design = Design(members[0].design.states, tuple(conditions))
    return Counts(design, np.hstack(parts), names, group, all(counts.sized for counts in members))


def matching(design: Design, chosen: Mapping[str, Sequence[str]]) -> Bools:
    """Which conditions have one of the chosen values in every chosen column."""
    return np.array(
        [
            all(_spellings(condition, column) & set(map(_plain, values)) for column, values in chosen.items())
            for condition in design.conditions
        ]
    )


def require_known(groups: Sequence[Counts], chosen: Mapping[str, Sequence[str]], option: str) -> None:
    """Refuse a column or a value that no group has."""
    conditions = [condition for counts in groups for condition in counts.design.conditions]
    columns = dict.fromkeys([CONDITION, *(name for counts in groups for name in counts.design.covariates)])
    for column, values in chosen.items():
        if column not in columns:
            raise unknown("column", column, columns, option)
        known = sorted({spelling for condition in conditions for spelling in _spellings(condition, column)})
        for value in values:
            if _plain(value) not in known:
                raise unknown(column, value, known, option)


def _spellings(condition: Condition, column: str) -> set[str]:
    if column == CONDITION:
        return {_plain(condition.label), _plain(Condition(condition.steps))}
    return {_plain(value) for name, value in condition.covariates if name == column}


def _plain(value: object) -> str:
    """A value's text, in which 0.70 is 0.7 and letter case plays no part."""
    text = " ".join(str(value).casefold().split())
    try:
        return f"{float(text):.15g}"
    except ValueError:
        return text
