"""A network as an SVG picture, with classical and quantum posteriors as bars."""

import os
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any
from xml.etree.ElementTree import Element, SubElement, tostring

import numpy as np

from surething.core.errors import InputError, unknown
from surething.core.types import Floats
from surething.data.output import write_file
from surething.networks.formats import read_network
from surething.networks.network import Network, Node
from surething.report.network_layout import Point, lay_out
from surething.report.style import CLASSICAL, FAINT, INK, MUTED, QUANTUM, short

Posteriors = Mapping[str, Any]

_MARGIN, _PAD, _TITLE, _ROW, _BAR, _NUMBER = 12.0, 7.0, 22.0, 15.0, 44.0, 34.0
_MOST_STATES = 8


class Drawing(str):
    """The text of an SVG file. A notebook shows it as a picture."""

    __slots__ = ()

    def _repr_svg_(self) -> str:
        return str(self)

    def save(self, path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        """Write the picture to a file."""
        write_file(path, self, overwrite=overwrite)


@dataclass(frozen=True)
class _Box:
    """A title and a row for each of `labels`. `bars` has each colour's probabilities for the first rows."""

    title: str
    labels: list[str]
    bars: dict[str, Floats]
    observed: bool = False

    @property
    def numbers(self) -> float:
        """The width of the bars and their numbers."""
        return _BAR + _PAD + _NUMBER * len(self.bars) if self.bars else 0.0

    @property
    def size(self) -> Point:
        rows = max((_width(label, 10) for label in self.labels), default=0) + self.numbers
        return max(_width(self.title, 12), rows) + 2 * _PAD, _TITLE + _ROW * len(self.labels) + 5


def draw_network(
    network: Network | str | os.PathLike[str],
    classical: Posteriors | None = None,
    quantum: Posteriors | None = None,
    evidence: Mapping[str, object] | None = None,
) -> Drawing:
    """Draw a network, or a network file. Posteriors give, by variable, probabilities in state order or by state."""
    net = network if isinstance(network, Network) else read_network(network)
    kinds = {"classical": (CLASSICAL, classical), "quantum": (QUANTUM, quantum)}
    series = {colour: given for colour, given in kinds.values() if given}
    evidence = evidence or {}
    for name in (*evidence, *(name for given in series.values() for name in given)):
        net.node(name)
    boxes = {name: _box(node, series, evidence) for name, node in net.nodes.items()}
    layout = lay_out(net, {name: box.size for name, box in boxes.items()})
    key = {kind: colour for kind, (colour, given) in kinds.items() if given} | ({"observed": INK} if evidence else {})
    top = _MARGIN + (24 if key else 0)
    width, height = max(layout.width, 84 * len(key)) + 2 * _MARGIN, layout.height + top + _MARGIN
    svg = Element("svg", xmlns="http://www.w3.org/2000/svg", role="img", viewBox=f"0 0 {width:.0f} {height:.0f}")
    _set(svg, width=round(width), height=round(height), font_size=10, fill=INK)
    _set(svg, font_family="Helvetica, Arial, 'Liberation Sans', sans-serif")
    _add(svg, "title", f"The network {net.name}: {len(boxes)} variables, with arrows from causes to effects")
    _add(svg, "rect", width="100%", height="100%", fill="white")
    for place, (kind, colour) in enumerate(key.items()):
        _add(svg, "rect", x=_MARGIN + 84 * place, y=_MARGIN, width=14, height=10, rx=2, fill=colour)
        _add(svg, "text", kind, x=_MARGIN + 84 * place + 19, y=_MARGIN + 9, font_size=11)
    body = _add(svg, "g", transform=f"translate({_MARGIN:g} {top:g})")
    for points in layout.arrows:
        _draw_arrow(body, points)
    for name, (x, y) in layout.corners.items():
        group = _add(body, "g", transform=f"translate({x:.1f} {y:.1f})")
        _add(group, "title", name)
        _draw_box(group, boxes[name])
    return Drawing(tostring(svg, encoding="unicode"))


def _box(node: Node, series: Mapping[str, Posteriors], evidence: Mapping[str, object]) -> _Box:
    title = short(node.name, 28)
    if node.name in evidence:
        if (state := str(evidence[node.name])) not in node.states:
            raise unknown("state", state, node.states, f"Variable {node.name!r}")
        return _Box(title, [f"= {short(state, 24)}"], {}, observed=True)
    bars = {colour: _chances(node, given[node.name]) for colour, given in series.items() if node.name in given}
    shown, rest = np.arange(len(node.states)), []
    if len(shown) > _MOST_STATES:
        likeliest = np.argsort(-np.max([np.zeros(len(shown)), *bars.values()], axis=0), kind="stable")
        shown, rest = np.sort(likeliest[: _MOST_STATES - 1]), [f"… {len(shown) - _MOST_STATES + 1} more"]
    labels = [short(node.states[state], 24) for state in shown]
    return _Box(title, labels + rest, {colour: chances[shown] for colour, chances in bars.items()})


def _chances(node: Node, given: Any) -> Floats:
    values = [given.get(state) for state in node.states] if isinstance(given, Mapping) else given
    chances = np.array(values, dtype=np.float64)
    if chances.shape != (len(node.states),) or not ((chances >= 0) & (chances <= 1 + 1e-9)).all():
        raise InputError(f"The posterior of {node.name!r} is {given!r:.60}. Give a probability for each of its states.")
    return chances


def _draw_box(group: Element, box: _Box) -> None:
    width, height = box.size
    _add(group, "rect", width=width, height=height, rx=4, fill="white")
    _add(group, "rect", width=width, height=_TITLE - 1, rx=4, fill=INK if box.observed else FAINT)
    _add(group, "rect", width=width, height=height, rx=4, fill="none", stroke=INK if box.observed else MUTED)
    _add(
        group, "text", box.title, x=_PAD, y=15, font_size=11, font_weight="bold", fill="white" if box.observed else INK
    )
    for row, label in enumerate(box.labels):
        _add(group, "text", label, x=_PAD, y=_TITLE + _ROW * row + 12)
    left = width - box.numbers
    for place, (colour, chances) in enumerate(box.bars.items()):
        thick, right = 10 / len(box.bars), left + _BAR + _NUMBER * (place + 1)
        for row, chance in enumerate(chances.tolist()):
            y = _TITLE + _ROW * row + 3.5
            _add(group, "rect", x=left, y=y + thick * place, width=_BAR, height=thick, fill="#f1f3f6")
            _add(group, "rect", x=left, y=y + thick * place, width=_BAR * chance, height=thick, fill=colour)
            _add(group, "text", f"{chance:.3f}", x=right, y=y + 8.5, text_anchor="end", fill=colour)


def _draw_arrow(body: Element, points: list[Point]) -> None:
    (x, y), tip = points[0], points[-1][1]
    path = f"M{x:.1f} {y:.1f}"
    for (_, bottom), (next_x, top) in zip(points[1:-1:2], points[2::2], strict=True):
        middle = (bottom + top) / 2
        path += f"V{bottom:.1f}C{x:.1f} {middle:.1f} {next_x:.1f} {middle:.1f} {next_x:.1f} {top:.1f}"
        x = next_x
    _add(body, "path", d=path, fill="none", stroke=MUTED, stroke_width=1.1)
    _add(body, "path", d=f"M{x:.1f} {tip:.1f}l-3.5 -8h7z", fill=MUTED)


def _width(text: str, size: float) -> float:
    """About how wide a text is set, erring on the wide side: the viewer chooses the font."""
    wide = (letter in "MWmw@%" or unicodedata.east_asian_width(letter) in "WF" for letter in text)
    return size * sum(1.0 if full else 0.72 if c.isupper() else 0.57 for c, full in zip(text, wide, strict=True))


def _add(parent: Element, tag: str, text: str = "", **attributes: object) -> Element:
    element = SubElement(parent, tag)
    element.text = "".join(letter if letter.isprintable() else " " for letter in text)
    _set(element, **attributes)
    return element


def _set(element: Element, **attributes: object) -> None:
    for key, value in attributes.items():
        element.set(key.replace("_", "-"), f"{value:.1f}" if isinstance(value, float) else str(value))
