"""The published tables of the atlas, as counts with their provenance."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from surething.core.types import Record
from surething.data.bundled import bundled_studies
from surething.data.counts import Counts
from surething.data.design import Condition, Design, Step
from surething.data.loading import load
from surething.data.roles import Roles
from surething.data.study import Study

_FACTS = ("id", "study", "part", "paradigm", "design", "participants", "counts", "source", "note")


@dataclass(frozen=True, eq=False)
class Entry:
    """One table: what is known of it, its counts, the response that it is read by, and the quarter law's sign."""

    facts: Record
    counts: Counts
    roles: Roles
    response: str
    sign: int | None = None


@cache
def _file() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("published.toml").read_text(encoding="utf-8"))


def paradigms() -> dict[str, Record]:
    """Each paradigm's `title`, `beliefs` and `responses`, and the quarter law's `sign` where it has one."""
    return dict(_file()["paradigms"])


@cache
def entries() -> tuple[Entry, ...]:
    """Every published table."""
    found = []
    for table in _file()["tables"]:
        paradigm = paradigms()[table["paradigm"]]
        facts = {name: table.get(name) for name in _FACTS}
        facts |= {"sample": table.get("sample", table["id"]), "summarised": not table.get("repeats"), "yours": False}
        counts, roles = _from_study(table) if "bundled" in table else _written(table, paradigm)
        found.append(Entry(facts, counts, roles, paradigm["responses"][0], paradigm.get("sign")))
    return tuple(found)


@cache
def bundled(name: str, belief: str | None = None) -> Study:
    """A bundled study, even where a file has its name."""
    return load(bundled_studies()[name], belief=belief)


def _from_study(table: Mapping[str, Any]) -> tuple[Counts, Roles]:
    study = bundled(table["bundled"], table.get("belief"))
    (counts,) = (group for group in study.groups if "group" not in table or table["group"] in group.group.values())
    assert study.roles is not None
    return counts, study.roles


def _written(table: Mapping[str, Any], paradigm: Mapping[str, Any]) -> tuple[Counts, Roles]:
    belief, action = table.get("questions", ("belief", "action"))
    roles = Roles(belief, action, tuple(paradigm["beliefs"]), tuple(paradigm["responses"]), "tied")
    first, second, n = Step(belief), Step(action), table.get("n", 1)
    cells: dict[tuple[Step, ...], list[float]] = {}
    if "orders" in table:
        cells[first, second], cells[second, first] = table["orders"]
    if "asked" in table:
        p, a, b = table["asked"]
        cells[first, second] = [p * a, p * (1 - a), (1 - p) * b, (1 - p) * (1 - b)]
    for state, hits in zip(roles.beliefs, table.get("given", ()), strict=False):
        cells[Step(belief, state), second] = [hits, n - hits]
    for step, key in ((second, "alone"), (first, "belief_alone")):
        if key in table:
            cells[(step,)] = [table[key], n - table[key]]
    design = Design({belief: roles.beliefs, action: roles.actions}, tuple(map(Condition, cells)))
    return Counts(design, np.concatenate(list(cells.values())), sized="n" in table or "orders" in table), roles
