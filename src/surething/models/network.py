"""A Bayesian network as a model like any other, with its angles, phases or tables as the parameters."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby, islice, product
from pathlib import Path
from typing import Any, TypeAlias

from surething.core.errors import InputError, listing, unknown
from surething.data.design import Condition, Design
from surething.data.labels import several
from surething.data.roles import Roles
from surething.models.belief_action import MOREIRA_2018
from surething.models.contract import Answers, Definition, Model, Values
from surething.models.network_answers import Freedom, ancestry, posterior
from surething.models.network_parameters import Slots
from surething.models.parameters import Parameter
from surething.networks.formats import SUFFIXES, read_network
from surething.networks.network import Network

Choice: TypeAlias = bool | str | Sequence[str]
"""The names of variables, or True for all that can matter."""

MOST_PARAMETERS = 64
_KINDS = ("angles", "phases", "entry_phases", "tables")
_FILE = re.compile(rf"(.+?(?:{'|'.join(map(re.escape, SUFFIXES))})(?:\.gz)?)(?::(.*))?", re.IGNORECASE)

_Labels: TypeAlias = dict[str, tuple[str, dict[str, int]]]
"""For each variable of the data: the network's name for it, and the position there of each of its states."""


def network_model(
    network: Network | str | os.PathLike[str],
    *,
    angles: Choice = False,
    phases: Choice = False,
    entry_phases: Choice = False,
    tables: Choice = False,
    name: str | None = None,
) -> Model:
    """A model that fits parts of a network, or of a network file, and holds the rest. By default it fits `angles`.

    With `angles`, only those variables interfere, as in `infer(interfere=...)`. With `phases` (one per state) or
    `entry_phases` and no angles, every unobserved variable does, as in `infer(quantum=True)`. With `tables` alone
    the model is classical. Entries that are 0 stay 0.
    """
    net = network if isinstance(network, Network) else read_network(network)
    given = dict(zip(_KINDS, (angles, phases, entry_phases, tables), strict=True))
    chosen = {kind: _named(net, choice) for kind, choice in given.items() if choice} or {"angles": True}
    title = name or net.name
    what = " and ".join(kind.replace("_", " ") for kind in chosen)
    description = f"The network {net.name}, with its {what} fitted."
    classical = Model(title, partial(_define, net, chosen, False), description, MOREIRA_2018)
    if set(chosen) == {"tables"}:
        return classical
    twin = replace(classical, name=f"{title}-twin", description=f"{title} without its interference.")
    return replace(classical, define=partial(_define, net, chosen, True), quantum=True, twin=twin)


def from_file_name(text: str) -> Model | None:
    """The model that a text such as `net.bif` or `net.bif:angles=a+b,tables` names, if it names a network file."""
    if not (match := _FILE.fullmatch(text)):
        return None
    choices: dict[str, Any] = {}
    for part in match[2].split(",") if match[2] else ():
        kind, _, names = (word.strip() for word in part.partition("="))
        if (kind := kind.replace("-", "_")) not in _KINDS:
            raise unknown("part of a network called", kind, _KINDS, f"--model {text}")
        if kind in choices:
            raise InputError(f"--model {text}: {kind} is given twice. Join the variables, as in {kind}=a+b.")
        choices[kind] = [name.strip() for name in names.split("+")] if names else True
    return network_model(match[1], name=Path(match[1]).name + text[match.end(1) :], **choices)


def _named(network: Network, choice: Choice) -> bool | list[str]:
    if isinstance(choice, bool):
        return choice
    names = several(choice)
    return list(dict.fromkeys(network.node(name).name for name in names))


def _define(
    network: Network, chosen: Mapping[str, Any], interfering: bool, design: Design, roles: Roles | None
) -> Definition:
    labels = _labels(network, design)
    seen = [{labels[variable][0] for variable in condition.variables} for condition in design.conditions]
    names = {kind: _all(network, kind, seen) if chosen.get(kind) is True else chosen.get(kind, []) for kind in _KINDS}
    belief = labels[roles.belief][0] if roles else None
    found = list(islice(_parameters(network, names, belief), MOST_PARAMETERS + 1))
    if len(found) > MOST_PARAMETERS:
        raise InputError(
            f"it would have over {MOST_PARAMETERS} parameters. Name the variables to fit, as in net.bif:tables=a+b, "
            "or learn the tables from cases with `surething learn`"
        )
    parameters = {parameter.name: parameter for parameter in found}
    if len(parameters) < len(found):
        raise InputError("two of its parameters get the same name. Rename a state, or free a variable's phases once")
    free = Freedom(tables=names["tables"])
    if interfering:
        phases = [*names["phases"], *names["entry_phases"]]
        free = Freedom(names["angles"], phases, names["tables"], quantum=not names["angles"])
    return Definition(parameters, partial(_answers, network, free, labels))


def _all(network: Network, kind: str, seen: Sequence[set[str]]) -> list[str]:
    """The variables that True stands for. Those that interfere are unobserved causes of something observed."""
    if kind in ("tables", "entry_phases"):
        return list(network.nodes)
    causes = set[str]().union(*(ancestry(network, observed) - observed for observed in seen))
    if not causes:
        raise InputError(f"no condition leaves a cause of its variables unobserved, so there are no {kind} to fit")
    sometimes_seen = causes & set[str]().union(*seen)
    return [name for name in network.nodes if name in (sometimes_seen or causes)]


def _parameters(network: Network, names: Mapping[str, Iterable[str]], belief: str | None) -> Iterator[Parameter]:
    slots = {kind: [Slots(network, network.nodes[name]) for name in given] for kind, given in names.items()}
    for each in slots["tables"]:
        for row, states, shares in each.shares():
            held = each.node.name == belief and not row
            for place, share in enumerate(shares):
                rest = each.node.table[row][states[place:]]
                yield replace(share, when_told=float(rest[0] / rest.sum())) if held else share
    yield from (each.angle() for each in slots["angles"])
    yield from (parameter for each in slots["phases"] for _, parameter in each.state_phases())
    yield from (parameter for each in slots["entry_phases"] for _, parameter in each.entry_phases())


def _labels(network: Network, design: Design) -> _Labels:
    labels = {}
    asked = {variable for condition in design.conditions for variable in condition.asked}
    for variable, states in design.states.items():
        node = network.nodes[_match(variable, list(network.nodes), "variable")]
        positions = {state: node.states.index(_match(state, node.states, f"state of {variable!r}")) for state in states}
        absent = [state for place, state in enumerate(node.states) if place not in positions.values()]
        if absent and variable in asked:
            raise InputError(
                f"the network lets {variable!r} be {listing(absent)}, which the data never mention. "
                "Add a row with a count of 0 for each"
            )
        labels[variable] = node.name, positions
    for condition in design.conditions:
        if len(set(condition.variables)) < len(condition.steps):
            raise InputError(f"the condition {condition.label!r} has a variable twice, and a network has it once")
    return labels


def _match(label: str, known: Sequence[str], kind: str) -> str:
    """The network's spelling of a label in the data, where letter case does not split a state."""
    alike = [label] if label in known else [name for name in known if name.casefold() == label.casefold()]
    if len(alike) != 1:
        raise InputError(f"the network has no {kind} called {label!r}, only {listing(known)}. Use the same labels")
    return alike[0]


def _answers(network: Network, free: Freedom, labels: _Labels, values: Values, condition: Condition) -> Answers:
    """Questions in a row are joint targets. What is told or answered before them is their evidence."""
    branches: list[tuple[tuple[str, ...], dict[str, int], Any]] = [((), {}, 1.0)]
    for asking, run in groupby(condition.steps, lambda step: step.told is None):
        steps = [(*labels[step.variable], step.told) for step in run]
        if not asking:
            told = {name: positions[str(state)] for name, positions, state in steps}
            branches = [(answers, given | told, chance) for answers, given, chance in branches]
            continue
        targets, earlier, branches = [name for name, _, _ in steps], branches, []
        for answers, given, chance in earlier:
            joint = posterior(network, free, values, targets, given)
            for choice in product(*(positions.items() for _, positions, _ in steps)):
                states, index = zip(*choice, strict=True)
                known = given | dict(zip(targets, index, strict=True))
                branches.append(((*answers, *states), known, chance * joint[index]))
    return {answers: chance for answers, _, chance in branches}
