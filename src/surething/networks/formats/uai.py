"""The UAI competition format. It has no names, so variables and states are called 0, 1, 2 and so on."""

import math
import re
from collections.abc import Iterator
from itertools import islice

from surething.core.errors import InputError
from surething.networks.formats.draft import Draft, check_count, numbers
from surething.networks.network import Network


def read(text: str, name: str) -> Network:
    """The network in a UAI text of the type BAYES."""
    words = re.sub(r"(?:#|%|//)[^\n]*+", "", text).split()
    stream, draft = iter(words), Draft()
    if (kind := next(stream, "")).upper() != "BAYES":
        what = "a Markov network, which has no arcs or conditional tables" if kind.upper() == "MARKOV" else repr(kind)
        raise InputError(f"It is {what}. Give a Bayesian network, of the type BAYES.")
    sizes = [_whole(stream, "a number of states") for _ in range(_whole(stream, "the number of variables"))]
    if sum(sizes) > len(words):
        raise InputError(
            f"It declares {sum(sizes):,} states, but holds too few numbers for them. Check its third line."
        )
    for variable, size in enumerate(sizes):
        draft.declare(str(variable), [str(state) for state in range(size)])
    scopes = [
        [str(_whole(stream, "a variable's number")) for _ in range(_whole(stream, "the size of a scope"))]
        for _ in range(_whole(stream, "the number of tables"))
    ]
    if not all(scopes):
        raise InputError("A table's scope is empty. List its parents, then its variable.")
    for *parents, child in scopes:
        size = _whole(stream, f"the size of the table of {child!r}")
        check_count(child, "table", size, math.prod(draft.shape(child, parents)))
        draft.define(child, parents, numbers(child, " ".join(islice(stream, size))))
    if extra := next(stream, ""):
        raise InputError(f"Found {extra!r:.30} after the last table. Remove it, or correct the number of tables.")
    return draft.network(name)


def _whole(stream: Iterator[str], what: str) -> int:
    word = next(stream, "")
    if not word.isdecimal() or len(word) > 9:
        found = f"{word!r:.30}" if word else "the end of the file"
        raise InputError(f"Found {found} where {what} should be. Give a whole number there.")
    return int(word)
