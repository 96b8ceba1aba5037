"""Hugin's NET language: discrete chance nodes and their potentials."""

import re
from itertools import pairwise

from surething.core.errors import InputError
from surething.networks.formats.draft import Draft, not_chance, numbers
from surething.networks.formats.scanner import Scanner
from surething.networks.network import Network

KINDS = ("node", "discrete", "continuous", "decision", "utility", "function", "class", "instance")

_STRING = r'"(?:[^"\\]++|\\.)*+"'
_COMMENTS = re.compile(r'"(?:[^"\\]++|\\.)*+"?|%(?P<comment>[^\n]*+)', re.DOTALL)
_HEAD = re.compile(rf"(net|potential|{'|'.join(KINDS)})\b([^{{}};]*+)\{{")
_ATTRIBUTE = re.compile(rf'([^\s={{}}";]++)\s*+=((?:[^;"{{}}]++|{_STRING})*+);', re.DOTALL)
_CLOSE = re.compile(r"\}")
_ITEM = re.compile(rf'{_STRING}|[^\s(),"]++', re.DOTALL)


def read(text: str, name: str) -> Network:
    """The network in a NET text."""
    scanner, draft, blocks = Scanner(text, _COMMENTS), Draft(), []
    while not scanner.done:
        head = scanner.expect(_HEAD, "a net, node or potential block")
        words = [word for word in (head[1], *head[2].split()) if word not in ("discrete", "node")]
        if head[1] not in ("net", "potential") and len(words) > 1:
            raise scanner.error(head.start(), not_chance(words[1], words[0]))
        attributes = {}
        while not scanner.take(_CLOSE):
            attribute = scanner.expect(_ATTRIBUTE, "'name = value;' or '}'")
            attributes[attribute[1]] = attribute[2]
        blocks.append((head, "".join(words), attributes))
    for head, label, attributes in sorted(blocks, key=lambda block: block[0][1] == "potential"):
        try:
            if head[1] == "potential":
                _potential(draft, head[2], attributes)
            elif head[1] != "net":
                draft.declare(label, _states(attributes))
        except InputError as error:
            raise scanner.error(head.start(), error) from None
    return draft.network(name)


def _items(text: str) -> list[str]:
    return [re.sub(r'\\(["\\])', r"\1", item[1:-1]) if item[0] == '"' else item for item in _ITEM.findall(text)]


def _states(attributes: dict[str, str]) -> list[str]:
    """A node's labels. Hugin may leave those of a numbered or interval node empty."""
    labels, values = _items(attributes.get("states", "")), _items(attributes.get("state_values", ""))
    if any(labels) or not values:
        return labels
    return [f"{low} - {high}" for low, high in pairwise(values)] if len(values) == len(labels) + 1 else values


def _potential(draft: Draft, heading: str, attributes: dict[str, str]) -> None:
    variables, _, parents = heading.strip().removeprefix("(").removesuffix(")").partition("|")
    if len(variables.split()) != 1:
        raise InputError(f"Found the potential {heading.strip()!r:.60}. Give each variable a potential of its own.")
    name = variables.strip()
    if "data" not in attributes:
        raise InputError(f"The potential of {name!r} has no data. Generate its table in Hugin, and save it again.")
    draft.define(name, parents.split(), numbers(name, attributes["data"].replace("(", " ").replace(")", " ")))
