"""The Bayesian Interchange Format, with Quantum Fog's complex entries."""

import re
import unicodedata
from itertools import product

from surething.core.errors import InputError
from surething.networks.formats import extension
from surething.networks.formats.bif_tables import ROW, Block, fill, names
from surething.networks.formats.draft import Draft, check_count, not_chance
from surething.networks.formats.scanner import Scanner
from surething.networks.network import Network

_COMMENTS = re.compile(r'"[^"]*+"|/(?P<comment>(?<!:/)/[^\n]*+|\*.*?(?:\*/|\Z))', re.DOTALL)
_HEAD = re.compile(r'(network|variable|probability)\b((?:[^{};"]++|"[^"]*+")*+)\{', re.IGNORECASE)
_CLOSE = re.compile(r"\}\s*+;?")
# Some writers leave out a property's semicolon, so the end of the line also ends it.
_PROPERTY = re.compile(r'property\b((?:[^;"\n{}]++|"[^"]*+"|\{[^{}\n]*+\})*+);?')
_TYPE = re.compile(r'type\s++(\w++)\s*+(?:\[\s*+(\d{1,9})\s*+\]\s*+\{((?:[^{}"]++|"[^"]*+")*+)\}\s*+;?)?')
_FAMILY = re.compile(r'\(((?:[^|"]++|"[^"]*+")*+)(?:\|(.*)\)|(?<=\)))', re.DOTALL)
_LIST = re.compile(r"(table|default)\b([^;{}]*+);")
_ROWS = re.compile(r'(?:\((?:[^()"]++|"[^"]*+")*+\)[^;(){}]*+;\s*+)++')
_KEYWORDS = {"network", "variable", "probability", "property", "type", "discrete", "table", "default"}


def read(text: str, name: str) -> Network:
    """The network in a BIF text. `name` serves if the text gives none."""
    scanner, draft, blocks = Scanner(text, _COMMENTS), Draft(), []
    about: list[str] = []
    unclosed = False
    while not scanner.done and not (unclosed and scanner.take(_CLOSE) and scanner.done):
        head = scanner.expect(_HEAD, "a network, variable or probability block")
        if head[1].lower() == "variable":
            _variable(scanner, head, draft)
        elif head[1].lower() == "probability":
            blocks.append((head.start(), _probability(scanner, head)))
        else:
            title, about = head[2].strip().strip('"'), _properties(scanner)
            name = name if title in ("", "unknown") else title
            # Quantum Fog closes this block at the end of the file.
            unclosed = not scanner.take(_CLOSE)
    for start, block in blocks:
        try:
            fill(draft, block)
        except InputError as error:
            raise scanner.error(start, error) from None
    return draft.network(name, extension.parse(about))


def write(network: Network) -> str:
    """The BIF text of a network, with every row labelled."""
    title, about, nodes = extension.portable(network, _title, _identifier, _state)
    states = {node.name: node.states for node, _ in nodes}
    lines = [f"network {title} {{", *_property_lines(about), "}"]
    for node, properties in nodes:
        kind = f"  type discrete [ {len(node.states)} ] {{ {', '.join(node.states)} }};"
        lines += [f"variable {node.name} {{", kind, *_property_lines(properties), "}"]
    for node, _ in nodes:
        lines.append(f"probability ( {node.name}{' | ' if node.parents else ''}{', '.join(node.parents)} ) {{")
        keys = product(*(states[parent] for parent in node.parents))
        for key, row in zip(keys, node.table.reshape(-1, len(node.states)), strict=True):
            label = f"({', '.join(key)})" if key else "table"
            lines.append(f"  {label} {extension.digits(row, ', ')};")
        lines.append("}")
    return "\n".join(lines) + "\n"


def _properties(scanner: Scanner) -> list[str]:
    found = []
    while match := scanner.take(_PROPERTY):
        found.append(match[1])
    return found


def _variable(scanner: Scanner, head: re.Match[str], draft: Draft) -> None:
    name, properties = head[2].strip().strip('"'), _properties(scanner)
    what = f"the type of {name!r}, such as 'type discrete [ 2 ] {{ yes, no }};',"
    kind = scanner.expect(_TYPE, what)
    if kind[1].lower() != "discrete":
        raise scanner.error(head.start(), not_chance(name, kind[1]))
    if kind[2] is None:
        raise scanner.error(head.start(), f"The states of {name!r} are not listed. Write '[ 2 ] {{ yes, no }};'.")
    properties += _properties(scanner)
    scanner.expect(_CLOSE, f"the '}}' that ends {name!r}")
    try:
        states = names(kind[3], int(kind[2]))
        check_count(name, "list of states", len(states), int(kind[2]))
        draft.declare(name, states, extension.parse(properties))
    except InputError as error:
        raise scanner.error(head.start(), error) from None


def _probability(scanner: Scanner, head: re.Match[str]) -> Block:
    family = _FAMILY.fullmatch(head[2].strip())
    if not family:
        raise scanner.error(head.start(), f"Found {head[0]!r:.60}. Write 'probability ( variable | parents ) {{'.")
    block = Block(family[1] if family[2] is not None else family[1][:-1], family[2])
    while not scanner.take(_CLOSE):
        if rows := scanner.take(_ROWS):
            block.rows += ROW.findall(rows[0])
        elif properties := _properties(scanner):
            block.properties += properties
        else:
            entry = scanner.expect(_LIST, "a row such as '(yes) 0.1, 0.9;', a table or '}'")
            (block.tables if entry[1] == "table" else block.defaults).append(entry[2])
    return block


def _property_lines(properties: extension.Properties) -> list[str]:
    return [f'  property {key} = "{value}";' for key, value in properties.items()]


def _identifier(label: str) -> str:
    """The nearest name that strict readers take: ASCII letters, digits and underscores, and no keyword."""
    plain = re.sub(r"[^A-Za-z0-9_]", "_", re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", label)))
    return plain if plain[:1].isalpha() and plain not in _KEYWORDS else f"x_{plain.lstrip('_')}"


def _state(label: str) -> str:
    return label if re.fullmatch(r"0|[1-9][0-9]{0,8}", label) else _identifier(label)


def _title(label: str) -> str:
    """pgmpy takes these two words for the start of a block, even inside the network's name."""
    return _identifier(label).replace("variable", "Variable").replace("probability", "Probability")
