"""Parsing XML without expanding entities."""

import re
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from surething.core.errors import InputError


def parse_xml(text: str) -> Element:
    """The root element. Tags and attribute names are in lower case and have no namespace."""
    try:
        root: Element = fromstring(text.lstrip())
    except DefusedXmlException:
        raise InputError("It declares XML entities, which are never expanded. Write their text in place.") from None
    except ParseError as error:
        raise InputError(f"The XML is faulty: {error}. Correct the file there.") from None
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2].lower()
        element.attrib = {key.lower(): value for key, value in element.attrib.items()}
    return root


def texts(element: Element, *tags: str) -> list[str]:
    """The text of each child that has one of these tags."""
    return [(child.text or "").strip() for child in element if child.tag in tags]


def only(element: Element, tag: str, place: str) -> str:
    """The text of a child that must occur once."""
    if len(found := texts(element, tag)) != 1:
        raise InputError(f"{place} has {len(found)} <{tag}> elements. Give exactly one.")
    return found[0]


def declared_encoding(line: str) -> str | None:
    """The code page that an XML file's first line names, if any."""
    match = re.match(r"""<\?xml [^>]*encoding=["']((?:iso|windows|cp)[-\d]+)["']""", line, re.IGNORECASE)
    return match[1] if match else None
