"""The body of a BIF probability block: rows placed by their labels, a default row, or one flat table."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from surething.core.errors import InputError, listing, unknown
from surething.networks.formats.draft import Draft, check_count
from surething.networks.network import ROUNDING, row_name

ROW = re.compile(r'\(((?:[^()"]++|"[^"]*+")*+)\)([^;]*+);')
_WORD = re.compile(r'"([^"]*+)"|([^\s,"]++)')
_GAP_IN_COMPLEX = re.compile(r"(?<=[\d.])\s++(?=[+-][\d.eE+-]*+j)")


@dataclass
class Block:
    """A probability block as text: what stands before and after the bar, and its statements."""

    variable: str
    parents: str | None
    rows: list[tuple[str, str]] = field(default_factory=list)
    tables: list[str] = field(default_factory=list)
    defaults: list[str] = field(default_factory=list)
    properties: list[str] = field(default_factory=list)


def names(text: str, expected: int | None = None) -> list[str]:
    """The names in a list. Between commas, or where only one is expected, a name may hold spaces."""
    if '"' not in text and ("," in text or expected == 1):
        return [name for part in text.split(",") if (name := part.strip())]
    return [quoted or bare for quoted, bare in _WORD.findall(text)]


def fill(draft: Draft, block: Block) -> None:
    """Add the block's table to the draft."""
    lists = (block.variable, block.parents or "")
    family = [name for text in lists for name in names(text, 1 if text.strip() in draft.states else None)]
    if not family:
        raise InputError("A probability block names no variable. Write 'probability ( variable | parents )'.")
    name, *parents = family
    shape = draft.shape(name, parents)
    if len(block.defaults) > 1 or (block.tables and len(block.tables) + len(block.rows) > 1):
        raise InputError(f"Variable {name!r} has some probabilities twice. Give one table, or rows and one default.")
    if block.tables:
        # Unlike every other format, a flat BIF table runs through the variable's own states slowest.
        values = _entries(name, "table", block.tables, math.prod(shape)).reshape(shape[-1], -1).T
    else:
        values = _rows(name, parents, [draft.states[parent] for parent in parents], shape[-1], block)
    if values.dtype.kind != "c":
        return draft.define(name, parents, values)
    with np.errstate(over="ignore"):
        squares = np.abs(values) ** 2
        totals = squares.sum(axis=1)
    if (wrong := np.flatnonzero(np.abs(totals - 1) > ROUNDING)).size:
        raise InputError(
            f"Variable {name!r}: {_row_at(wrong[0], parents, [draft.states[parent] for parent in parents])} is not a "
            f"unit vector: its squared amplitudes sum to {totals[wrong[0]]:.6g}. Make them sum to 1, even in a row "
            "that cannot occur."
        )
    return draft.define(name, parents, squares, np.angle(values))


def _rows(name: str, parents: list[str], states: list[tuple[str, ...]], width: int, block: Block) -> NDArray[Any]:
    height = math.prod(map(len, states))
    # Nearly every file lists all rows as "a, b", and those are found without taking them apart.
    usual = dict(zip(map(", ".join, product(*states)), range(height), strict=True)) if len(block.rows) == height else {}
    positions = [dict(zip(known, range(len(known)), strict=True)) for known in states]
    places = [usual[key] if key in usual else _place(name, parents, positions, key) for key, _ in block.rows]
    times = np.bincount(np.array(places, dtype=np.int64), minlength=height)
    if times.max() > 1:
        raise InputError(f"Variable {name!r}: {_row_at(times.argmax(), parents, states)} is given twice. Remove one.")
    if len(places) < height and not block.defaults:
        gate = [text.strip() for text in block.properties if text.split()[:1] == ["function"]]
        why = f" Its {gate[0]!r} marks a noisy gate, and BIF does not define how one gives the rest." if gate else ""
        row = _row_at(times.argmin(), parents, states)
        raise InputError(
            f"Variable {name!r} lists {len(places):,} of its {height:,} rows: {row} is missing.{why} "
            "List every row, or add a default row."
        )
    source = np.full(height, -1)
    source[places] = np.arange(len(places))
    return _entries(name, "row", [text for _, text in block.rows] + block.defaults, width).take(source, axis=0)


def _place(name: str, parents: Sequence[str], positions: Sequence[dict[str, int]], key: str) -> int:
    labels, place = names(key, len(parents)), 0
    if len(labels) != len(parents):
        fix = f"Give a state of each of {listing(parents)}." if parents else "It has no parents, so write 'table'."
        raise InputError(f"Variable {name!r}: found the row {key!r:.60}. {fix}")
    for parent, known, label in zip(parents, positions, labels, strict=True):
        if label not in known:
            raise unknown(f"state of {parent!r} called", label, known, f"Variable {name!r}")
        place = place * len(known) + known[label]
    return place


def _row_at(place: np.intp, parents: Sequence[str], states: Sequence[tuple[str, ...]]) -> str:
    index = np.unravel_index(place, [len(known) for known in states])
    return row_name(parents, (known[state] for known, state in zip(states, index, strict=True)))


def _entries(name: str, what: str, texts: Sequence[str], width: int) -> NDArray[Any]:
    """A row of `width` numbers from each text, complex if any of them is."""
    text = ";".join(texts)
    kind = complex if "j" in text else float
    if kind is complex:
        text = _GAP_IN_COMPLEX.sub("", text)
    rows = [row.split() for row in text.replace(",", " ").split(";")]
    for found in set(map(len, rows)):
        check_count(name, what, found, width)
    try:
        return np.array(rows, dtype=kind)
    except ValueError as error:
        raise InputError(f"Variable {name!r}: {error!s:.90}. Give numbers only, and end each row with ';'.") from None
