"""Where the boxes and arrows of a network go: layers from causes down to effects, with few crossings."""

from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from surething.core.errors import InputError
from surething.networks.network import Network

Point = tuple[float, float]

MOST_PLACES = 20_000
"""Boxes, and points at which an arrow passes through a layer."""
_GAP, _LANE, _RISE = 18.0, 12.0, 46.0
_SWEEPS = 24


@dataclass(frozen=True)
class Layout:
    """The top left corner of each box. Each arrow is a list of points: straight down and curved stretches alternate."""

    corners: dict[str, Point]
    arrows: list[list[Point]]
    width: float
    height: float


def lay_out(network: Network, sizes: Mapping[str, Point]) -> Layout:
    """Place boxes of these widths and heights. An arrow that skips layers gets a lane of its own in each."""
    depth = _depths(network)
    arcs = [(parent, node.name) for node in network.nodes.values() for parent in node.parents]
    if (places := len(depth) + sum(depth[child] - depth[parent] - 1 for parent, child in arcs)) > MOST_PLACES:
        raise InputError(
            f"A drawing of this network needs {places:,} boxes and bends, and the limit is {MOST_PLACES:,}. "
            "Draw a smaller one."
        )
    number = {name: place for place, name in enumerate(depth)}
    levels, boxes, routes = list(depth.values()), [sizes[name] for name in depth], []
    for parent, child in arcs:
        between = range(depth[parent] + 1, depth[child])
        routes.append([number[parent], *range(len(levels), len(levels) + len(between)), number[child]])
        levels += between
    above: list[list[int]] = [[] for _ in levels]
    below: list[list[int]] = [[] for _ in levels]
    for upper, lower in (link for route in routes for link in pairwise(route)):
        below[upper].append(lower)
        above[lower].append(upper)
    layers = _ordered(levels, above, below)
    x = _centres(layers, [width + _GAP for width, _ in boxes] + [_LANE] * (places - len(boxes)), above, below)
    heights = [max((boxes[item][1] for item in layer if item < len(boxes)), default=0.0) for layer in layers]
    tops = np.cumsum([0, *(height + _RISE for height in heights)]).tolist()

    def port(item: int, other: int, others: list[int]) -> float:
        """Arrows meet a box side by side, in the order in which they come."""
        place = sorted(others, key=x.__getitem__).index(other) - (len(others) - 1) / 2
        return x[item] + place * min(_LANE * 1.5, 0.8 * boxes[item][0] / len(others))

    arrows = []
    for route in routes:
        first, last = route[0], route[-1]
        start, level = port(first, route[1], below[first]), levels[first]
        points = [(start, tops[level] + boxes[first][1]), (start, tops[level] + heights[level])]
        for item in route[1:-1]:
            points += [(x[item], tops[levels[item]]), (x[item], tops[levels[item]] + heights[levels[item]])]
        end = port(last, route[-2], above[last])
        arrows.append([*points, (end, tops[levels[last]] - 8), (end, tops[levels[last]])])
    corners = {name: (x[item] - boxes[item][0] / 2, tops[levels[item]]) for name, item in number.items()}
    width = max(centre + (boxes[item][0] / 2 if item < len(boxes) else 0) for item, centre in enumerate(x))
    return Layout(corners, arrows, width, tops[-1] - _RISE)


def _depths(network: Network) -> dict[str, int]:
    """Each variable below its parents, and just above its children if that shortens the arrows."""
    depth: dict[str, int] = {}
    children: dict[str, list[str]] = {name: [] for name in network.nodes}
    for name, node in network.nodes.items():
        depth[name] = 1 + max((depth[parent] for parent in node.parents), default=-1)
        for parent in node.parents:
            children[parent].append(name)
    for name, node in reversed(list(network.nodes.items())):
        if children[name] and len(children[name]) >= len(node.parents):
            depth[name] = min(depth[child] for child in children[name]) - 1
    used = {level: place for place, level in enumerate(sorted(set(depth.values())))}
    return {name: used[level] for name, level in depth.items()}


def _ordered(levels: list[int], above: list[list[int]], below: list[list[int]]) -> list[list[int]]:
    """Sweep down and up, sorting each layer by its neighbours' mean place, and keep the order that crosses least."""
    layers: list[list[int]] = [[] for _ in range(max(levels) + 1)]
    for item, level in enumerate(levels):
        layers[level].append(item)
    place = {item: (at + 0.5) / len(layer) for layer in layers for at, item in enumerate(layer)}
    best, fewest = layers, np.inf
    for sweep in range(_SWEEPS):
        for layer in layers[:: -1 if sweep % 2 else 1]:
            near, far = (below, above) if sweep % 2 else (above, below)
            around = {item: near[item] or far[item] or [item] for item in layer}
            layer.sort(key=lambda item: sum(place[other] for other in around[item]) / len(around[item]))
            place |= {item: (at + 0.5) / len(layer) for at, item in enumerate(layer)}
        ends = [[end for item in layer for end in sorted(place[other] for other in below[item])] for layer in layers]
        if (crossings := sum(map(_inversions, ends))) < fewest:
            best, fewest = [list(layer) for layer in layers], crossings
        if not crossings:
            break
    return best


def _inversions(values: list[float]) -> int:
    seen: list[float] = []
    count = 0
    for value in values:
        at = bisect_right(seen, value)
        count += len(seen) - at
        seen.insert(at, value)
    return count


def _centres(
    layers: list[list[int]], widths: list[float], above: list[list[int]], below: list[list[int]]
) -> list[float]:
    """Move everything as near to its neighbours as the order and the widths allow, which is an isotonic regression."""
    from scipy.optimize import isotonic_regression

    x, room = [0.0] * len(widths), np.array(widths)
    for sweep in range(_SWEEPS):
        for layer in layers[:: -1 if sweep % 2 else 1]:
            packed = np.cumsum(room[layer]) - room[layer] / 2
            around = [above[item] + below[item] for item in layer]
            wanted = [
                sum(x[other] for other in others) / len(others) if others else x[item]
                for item, others in zip(layer, around, strict=True)
            ]
            shifts = isotonic_regression(wanted - packed, weights=[len(others) + 0.01 for others in around]).x
            for item, centre in zip(layer, (shifts + packed).tolist(), strict=True):
                x[item] = centre
    left = min(centre - width / 2 for centre, width in zip(x, widths, strict=True))
    return [centre - left for centre in x]
