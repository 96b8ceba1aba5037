"""XMLBIF 0.3."""

import re
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from surething.core.errors import InputError
from surething.networks.formats import extension
from surething.networks.formats.draft import Draft, not_chance, numbers
from surething.networks.formats.markup import only, texts
from surething.networks.network import Network


def read(root: Element, name: str) -> Network:
    """The network under a <BIF> element. `name` serves if it gives none."""
    if len(found := root.findall("network")) != 1:
        raise InputError(f"It holds {len(found)} <NETWORK> elements. Give a file with exactly one.")
    network, draft = found[0], Draft()
    for number, variable in enumerate(network.findall("variable"), 1):
        label = only(variable, "name", f"Variable number {number}")
        if (kind := variable.get("type", "nature").lower()) not in ("nature", "chance", "discrete"):
            raise not_chance(label, kind)
        draft.declare(label, texts(variable, "outcome"), extension.parse(texts(variable, "property")))
    for number, definition in enumerate(network.findall("definition"), 1):
        label = only(definition, "for", f"Definition number {number}")
        table = numbers(label, only(definition, "table", f"The definition of {label!r}"))
        draft.define(label, texts(definition, "given"), table)
    title = (network.findtext("name") or "").strip() or name
    return draft.network(title, extension.parse(texts(network, "property")))


def write(network: Network) -> str:
    """The XMLBIF text of a network."""
    title, about, nodes = extension.portable(network, _printable, _printable, _printable)
    root = Element("BIF", VERSION="0.3")
    body = SubElement(root, "NETWORK")
    _add(body, NAME=[title], PROPERTY=_lines(about))
    for node, properties in nodes:
        variable = SubElement(body, "VARIABLE", TYPE="nature")
        _add(variable, NAME=[node.name], OUTCOME=list(node.states), PROPERTY=_lines(properties))
    for node, _ in nodes:
        table = extension.digits(node.table, " ")
        _add(SubElement(body, "DEFINITION"), FOR=[node.name], GIVEN=list(node.parents), TABLE=[table])
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def _add(element: Element, **children: list[str]) -> None:
    for tag, values in children.items():
        for value in values:
            SubElement(element, tag).text = value


def _lines(properties: extension.Properties) -> list[str]:
    return [f"{key} = {value}" for key, value in properties.items()]


def _printable(label: str) -> str:
    """XML cannot hold control characters, and its readers trim and merge spaces."""
    return re.sub("[\x00-\x1f\ud800-\udfff\ufffe\uffff]", "_", " ".join(label.split())) or "_"
