"""What BIF and XMLBIF have no place for, kept in properties that other tools skip: phases, and awkward labels."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import count
from urllib.parse import quote, unquote

import numpy as np

from surething.core.errors import InputError
from surething.core.types import Floats
from surething.networks.network import Network, Node

VERSION = "1"
_FORMAT, _LABELS, _PHASES = "surething_format", "surething_labels", "surething_phases"

Properties = dict[str, str]
_Rule = Callable[[str], str]


def portable(
    network: Network, safe_title: _Rule, safe_name: _Rule, safe_state: _Rule
) -> tuple[str, Properties, list[tuple[Node, Properties]]]:
    """The network's name and properties, and each node with its properties, under labels that the rules allow."""
    names = dict(zip(network.nodes, _distinct(list(network.nodes), safe_name), strict=True))
    nodes = []
    for node in network.nodes.values():
        name, states = names[node.name], _distinct(node.states, safe_state)
        properties = _labels((node.name, *node.states), (name, *states))
        if node.phases is not None:
            rows = node.phases.reshape(-1, len(states))
            properties[_PHASES] = digits(rows[0] if (rows == rows[0]).all() else rows, " ")
        nodes.append((Node(name, states, tuple(names[parent] for parent in node.parents), node.table), properties))
    title = safe_title(network.name)
    return title, {_FORMAT: VERSION, **_labels([network.name], [title])}, nodes


def restore(
    nodes: Sequence[Node], properties: Mapping[str, Mapping[str, str]], title: str, about: Mapping[str, str]
) -> Network:
    """The network that `portable` was given. A file without our properties is taken as it is."""
    if about.get(_FORMAT, VERSION) != VERSION:
        raise InputError(
            f"Its {_FORMAT} is {about[_FORMAT]!r:.30}, and this version reads {VERSION}. Upgrade surething."
        )
    labels = {node.name: _original((node.name, *node.states), properties[node.name]) for node in nodes}
    restored = [
        replace(
            node,
            name=labels[node.name][0],
            states=labels[node.name][1:],
            parents=tuple(labels[parent][0] for parent in node.parents),
            phases=_phases(node, properties[node.name]),
        )
        for node in nodes
    ]
    return Network(restored, _original((title,), about)[0])


def parse(texts: Iterable[str]) -> Properties:
    """Properties written as `key = value`."""
    pairs = (text.partition("=") for text in texts)
    return {key.strip(): value.strip().strip('"') for key, _, value in pairs}


def digits(values: Floats, separator: str) -> str:
    """The shortest decimals that read back as exactly these numbers."""
    return separator.join(map(repr, values.ravel().tolist()))


def _distinct(labels: Sequence[str], safe: _Rule) -> tuple[str, ...]:
    written = {label: safe(label) for label in labels}
    taken = {label for label in labels if written[label] == label}
    serial = count(2)
    for label, stem in written.items():
        while stem != label and written[label] in taken:
            written[label] = safe(f"{stem}_{next(serial)}")
        taken.add(written[label])
    return tuple(written.values())


def _labels(original: Sequence[str], written: Sequence[str]) -> Properties:
    if original == written:
        return {}
    text = " ".join(quote(label, safe="", errors="replace") for label in original)
    # pgmpy takes these two words for the start of a block, even inside a property.
    return {_LABELS: text.replace("variable", "%76ariable").replace("probability", "%70robability")}


def _original(written: tuple[str, ...], properties: Mapping[str, str]) -> tuple[str, ...]:
    if _LABELS not in properties:
        return written
    labels = tuple(map(unquote, properties[_LABELS].split(" ")))
    if len(labels) != len(written):
        raise InputError(f"{written[0]!r} has {len(labels)} {_LABELS}, not {len(written)}. Remove that property.")
    return labels


def _phases(node: Node, properties: Mapping[str, str]) -> Floats | None:
    if _PHASES not in properties:
        return node.phases
    if node.phases is not None:
        raise InputError(f"Variable {node.name!r} has complex entries and {_PHASES}. Keep one of them.")
    try:
        phases = np.array(properties[_PHASES].replace(",", " ").split(), dtype=np.float64)
        return phases if phases.size == len(node.states) else phases.reshape(node.table.shape)
    except ValueError:
        raise InputError(
            f"Variable {node.name!r}: its {_PHASES} are {properties[_PHASES]!r:.60}. Give a number for each of its "
            f"{len(node.states)} states, or for each of its {node.table.size} entries."
        ) from None
