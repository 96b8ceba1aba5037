"""GeNIe's XDSL: nodes of the kinds cpt, deterministic and noisymax."""

import math
from xml.etree.ElementTree import Element

import numpy as np

from surething.core.errors import InputError, unknown
from surething.core.types import Floats
from surething.networks.formats.draft import Draft, check_count, not_chance, numbers
from surething.networks.formats.markup import only, texts
from surething.networks.network import ROUNDING, Network


def read(root: Element, name: str) -> Network:
    """The network under a <smile> element. `name` serves if it gives none."""
    nodes, draft = root.findall("nodes/*"), Draft()
    for node in nodes:
        if node.tag not in ("cpt", "deterministic", "noisymax"):
            raise not_chance(node.get("id", ""), node.tag)
        draft.declare(node.get("id", ""), [state.get("id", "") for state in node.findall("state")])
    if root.find("dynamic") is not None:
        raise InputError("It is a dynamic network. Unroll it in GeNIe, and save the result.")
    for node in nodes:
        label, parents = node.get("id", ""), " ".join(texts(node, "parents")).split()
        shape, place = draft.shape(label, parents), f"Variable {label!r}"
        if node.tag == "cpt":
            table = numbers(label, only(node, "probabilities", place))
        elif node.tag == "deterministic":
            table = _deterministic(label, draft.states[label], shape, only(node, "resultingstates", place).split())
        else:
            strengths = numbers(label, " ".join(texts(node, "strengths")))
            table = _noisy_max(label, shape, strengths, numbers(label, only(node, "parameters", place)))
        draft.define(label, parents, table)
    return draft.network(root.get("id") or name)


def _deterministic(name: str, states: tuple[str, ...], shape: tuple[int, ...], results: list[str]) -> Floats:
    check_count(name, "list of resulting states", len(results), math.prod(shape[:-1]))
    index = {state: position for position, state in enumerate(states)}
    if strange := [result for result in results if result not in index]:
        raise unknown("state", strange[0], states, f"Variable {name!r}")
    return np.equal.outer([index[result] for result in results], np.arange(len(states))).astype(np.float64)


def _noisy_max(name: str, shape: tuple[int, ...], strengths: Floats, parameters: Floats) -> Floats:
    """Each parent, and the leak, draws a state independently, and the one that is listed first wins.

    A parent's rows of parameters come in the order of its strengths, which are positions among its states.
    """
    *sizes, width = shape
    check_count(name, "list of strengths", strengths.size, sum(sizes))
    check_count(name, "list of parameters", parameters.size, (sum(sizes) + 1) * width)
    rows = parameters.reshape(-1, width)
    if not ((rows >= 0) & (rows <= 1 + ROUNDING)).all() or np.abs(rows.sum(axis=1) - 1).max() > ROUNDING:
        raise InputError(f"Variable {name!r}: its noisy-MAX parameters are faulty. Give rows that sum to 1.")
    tails = np.cumsum(rows[:, ::-1], axis=1)[:, ::-1]
    tails = tails / tails[:, :1]
    table, start = tails[-1], 0
    for size in sizes:
        order = strengths[start : start + size]
        if not np.array_equal(np.sort(order), np.arange(size)):
            raise InputError(f"Variable {name!r}: its strengths are faulty. List each state of each parent once.")
        table = table[..., None, :] * tails[start + np.argsort(order)]
        start += size
    return np.asarray(np.abs(np.diff(table, append=0.0)))
