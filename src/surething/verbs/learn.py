"""`learn`: a network's tables from data."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from numbers import Integral
from typing import TYPE_CHECKING

import numpy as np

from surething.core.defaults import NETWORK_MEMORY, SEED
from surething.core.errors import InputError, listing
from surething.core.types import Floats
from surething.data.labels import fold, several
from surething.data.numbers import number
from surething.networks.engine.factors import flatten
from surething.networks.evidence import BLANK, find_variable, row_place
from surething.networks.inference import byte_limit
from surething.networks.learning import ImpossibleCases, Learner
from surething.networks.network import Network
from surething.report.results import Results
from surething.verbs.network_input import PathLike, as_network, read_cases

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Learned(Results):
    """Results with the learned `network`."""

    network: Network | None = field(default=None, kw_only=True)


def learn(
    network: Network | PathLike,
    data: object,
    *,
    iterations: int | None = None,
    restarts: int | None = None,
    pseudo_count: float = 0.0,
    keep: str | Iterable[str] = (),
    seed: int = SEED,
    memory: float = NETWORK_MEMORY,
) -> Learned:
    """Fit a network's tables to a file or frame of cases, by maximum likelihood. The result's `network` has them.

    Complete data are counted. With blank cells, or variables that have no column, EM starts from the network's own
    tables and from `restarts` random ones (4 if a variable is hidden, else none), and runs until it converges or for
    exactly `iterations`. `pseudo_count` is added to every entry's count. The tables of `keep` stay as they are.
    A column `count` says how many cases each row stands for.
    """
    for name, value in (("iterations", iterations), ("restarts", restarts)):
        if value is not None and not (isinstance(value, Integral) and value >= 0):
            raise InputError(f"The number of {name} is {value!r}. Give a whole number, 0 or more.")
    if not 0 <= pseudo_count < math.inf:
        raise InputError(f"The pseudo-count is {pseudo_count}. Give a number, 0 or more.")
    network = as_network(network)
    flat = flatten(network)
    kept = [find_variable(flat, name, "Among the tables to keep") for name in several(keep)]
    table, cases, others = read_cases(flat, data)
    counter = next((name for name in others if fold(name) == "count"), None)
    empty = cases.empty()
    weights = np.ones(len(table)) if counter is None else _weights(table, counter)
    weights[empty] = 0
    rows = np.flatnonzero(weights)
    if not len(rows):
        raise InputError(f"{table.attrs['source']}: no case observes anything. Give cases with states in their cells.")
    used = cases.rows(rows)
    learner = Learner(flat, used, weights[rows], kept, pseudo_count, byte_limit(memory))
    try:
        climbs = learner.climbs(iterations, restarts, seed)
    except ImpossibleCases as error:
        place = row_place(table, rows[error.cases])
        raise InputError(
            f"{place}: the kept tables give probability 0. Correct the data, or keep fewer tables."
        ) from None
    best = max(climbs, key=lambda climb: climb.objectives[-1])
    pieces = np.split(best.tables, flat.bounds[1:-1])
    learned = network.with_tables(
        {flat.names[v]: pieces[v].reshape(flat.nodes[v].table.shape) for v in learner.learned}
    )

    notes = [] if counter is None else [f"Each row stands for as many cases as its column {counter!r} says."]
    if len(empty):
        notes.append(f"{row_place(table, empty)}: nothing is observed, which says nothing about any table.")
    if ignored := [name for name in others if name != counter]:
        notes.append(f"These columns name no variable, and were not used: {listing(ignored)}.")
    if learner.uninformed:
        names = listing(flat.names[variable] for variable in learner.uninformed)
        notes.append(f"Neither these variables nor their descendants are observed, so their tables stay: {names}.")
    if len(best.unseen):
        names = listing(
            flat.names[variable] for variable in np.unique(flat.bounds.searchsorted(best.unseen, "right") - 1)
        )
        notes.append(
            f"No case informs {len(best.unseen):,} of the tables' rows, which are now uniform. They are in {names}."
        )
    parameters = sum(flat.nodes[v].table.size // flat.cards[v] * (flat.cards[v] - 1) for v in learner.learned)
    total, likelihood = float(weights.sum()), best.log_likelihoods[-1]
    tables = {
        "log_likelihood": likelihood,
        "iterations": len(best.objectives) - 1,
        "learning": [
            {
                "method": "counting" if learner.complete else "em",
                "rows": len(table),
                "cases": total,
                "blank_cells": int((used.codes == BLANK).sum()),
                "hidden": [flat.names[variable] for variable in learner.hidden],
                "parameters": parameters,
                "bic": parameters * math.log(total) - 2 * likelihood,
                "pseudo_count": float(pseudo_count),
                "converged": best.converged,
            }
        ],
        "starts": [
            {
                "start": start,
                "best": climb is best,
                "iterations": len(climb.objectives) - 1,
                "converged": climb.converged,
                "log_likelihood": climb.log_likelihoods[-1],
            }
            for start, climb in enumerate(climbs)
        ],
        "trace": [
            {"iteration": iteration, "log_likelihood": value, "objective": objective}
            for iteration, (value, objective) in enumerate(zip(best.log_likelihoods, best.objectives, strict=True))
        ],
    }
    return Learned(tables, {"verb": "learn", "title": network.name, "seed": seed, "notes": notes}, network=learned)


def _weights(table: "pd.DataFrame", name: str) -> Floats:
    """The counts. One that reads differently with a decimal point and a decimal comma, such as 1.000, is refused."""
    readings = ({value for mark in ".," if (value := number(label, mark)) >= 0} for label in table[name].cat.categories)
    values = np.array([*(found.pop() if len(found) == 1 else np.nan for found in readings), np.nan])
    weights: Floats = values[table[name].cat.codes.to_numpy()]
    blank_rows = table.isna().all(axis=1).to_numpy()
    if len(wrong := np.flatnonzero(np.isnan(weights) & ~blank_rows)):
        found = "blank" if table[name].isna().iloc[wrong[0]] else repr(table[name].iloc[wrong[0]])
        raise InputError(f"{row_place(table, wrong[:1])}: {name} is {found}. Give 0 or more, with no thousands mark.")
    return np.where(blank_rows, 0.0, weights)
