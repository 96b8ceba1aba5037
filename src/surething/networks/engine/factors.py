"""A network as flat arrays of factors: probabilities, amplitudes, or amplitudes doubled over some variables.

With n variables, factor v is the table of variable v, factor n + v is 1 at its observed state (at every state, for
a blank), and factor 2n + v is all ones: it changes no sum, and its belief is the marginal of v. Variable n + v stands
for the observation of v. The twins of doubled variables, and their factors, come after these.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from surething.core.types import Floats, Ints
from surething.networks.network import Network

Numbers: TypeAlias = NDArray[Any]
"""Real numbers, or complex ones where a network has phases."""

_Scope: TypeAlias = list[tuple[int, int]]


class Factors(NamedTuple):
    """Factor f spans `variables[starts[f]:starts[f + 1]]`; an entry lies at `offsets[f]` + Σ state × stride."""

    cards: Ints
    starts: Ints
    variables: Ints
    strides: Ints
    offsets: Ints


@dataclass(frozen=True, eq=False)
class Doubling:
    """The factors of `--interfere`, divided by exp(`log_scale`) in all, and where the added ones are."""

    factors: Factors
    data: Numbers
    log_scale: float
    twins: dict[int, int]
    couplings: dict[int, int]
    twin_indicators: dict[int, int]
    conjugates: dict[int, int]


class Flat:
    """The arrays of one network. Variables are numbered parents first; one-state variables appear in no factor."""

    def __init__(self, network: Network) -> None:
        self.nodes = list(network.nodes.values())
        self.names = list(network.nodes)
        self.numbers = {name: number for number, name in enumerate(self.names)}
        self.count = len(self.nodes)
        self.cards = [len(node.states) for node in self.nodes]
        self.families = [[self.numbers[name] for name in (*node.parents, node.name)] for node in self.nodes]
        self.bounds = np.cumsum([0, *(node.table.size for node in self.nodes)])
        self.entries = int(self.bounds[-1])
        self.has_phases = any(node.phases is not None for node in self.nodes)

        # Indicators are windows on 0…010…01…1: moving left by a state picks that state, and `blank` reaches the ones.
        widest = max(self.cards)
        self.blank = -widest
        self._window = np.concatenate([np.zeros(widest - 1), [1.0], np.zeros(widest - 1), np.ones(widest)])
        self._indicator = self.entries + widest - 1
        self._tables = [self._scope(family) for family in self.families]
        own = [[(variable, 1)] if card > 1 else [] for variable, card in enumerate(self.cards)]
        indicators = [[*scope, (self.count + variable, -1)] for variable, scope in enumerate(own)]
        offsets = [*self.bounds[:-1], *[self._indicator] * self.count, *[self._indicator + widest] * self.count]
        self.factors = _pack([*self.cards, *[1] * self.count], [*self._tables, *indicators, *own], offsets)
        self.probabilities = self.data(np.concatenate([node.table.ravel() for node in self.nodes]))
        self.has_zeros = not self.probabilities[: self.entries].all()

    def data(self, tables: Numbers) -> Numbers:
        """What the factors index, for these table entries."""
        return np.concatenate([tables, self._window])

    @cached_property
    def waves(self) -> Numbers:
        """ψ = √P·e^{iφ} for every table entry."""
        roots: Floats = np.sqrt(self.probabilities[: self.entries])
        if not self.has_phases:
            return roots
        phases = [np.zeros(node.table.size) if node.phases is None else node.phases.ravel() for node in self.nodes]
        waves: Numbers = roots * np.exp(1j * np.concatenate(phases))
        return waves

    @cached_property
    def amplitudes(self) -> Numbers:
        """The data of `--quantum`. Each table is scaled so that no row's moduli sum to over 1: nothing can overflow."""
        largest = [np.sqrt(node.table).sum(axis=-1).max() for node in self.nodes]
        return self.data(self.waves / np.repeat(largest, np.diff(self.bounds)))

    def doubled(self, cosines: Mapping[int, float]) -> Doubling:
        """Give each of these variables a twin, coupled to it by 1 on the diagonal and its cosine elsewhere."""
        twins = {variable: 2 * self.count + place for place, variable in enumerate(cosines)}
        data = self.probabilities.astype(self.waves.dtype)
        pieces, end = [data], len(data)
        scopes: list[_Scope] = []
        offsets: list[int] = []

        def add(scope: _Scope, offset: int) -> int:
            scopes.append(scope)
            offsets.append(offset)
            return 3 * self.count + len(scopes) - 1

        couplings, indicators, conjugates = {}, {}, {}
        for variable, twin in twins.items():
            card = self.cards[variable]
            pieces.append(np.where(np.eye(card, dtype=bool), 1.0, cosines[variable]).ravel() / card)
            couplings[variable] = add([(variable, card), (twin, 1)], end)
            indicators[variable] = add([(twin, 1), (self.count + variable, -1)], self._indicator)
            end += card * card
        for variable, family in enumerate(self.families):
            if not twins.keys().isdisjoint(family):
                table = slice(self.bounds[variable], self.bounds[variable + 1])
                data[table] = self.waves[table]
                pieces.append(self.waves[table].conj())
                conjugates[variable] = add([(twins.get(old, old), step) for old, step in self._tables[variable]], end)
                end += len(pieces[-1])

        base, more = self.factors, _pack([self.cards[variable] for variable in twins], scopes, offsets)
        more = more._replace(starts=more.starts[1:] + base.starts[-1])
        factors = Factors(*(np.concatenate(pair) for pair in zip(base, more, strict=True)))
        log_scale = sum(math.log(self.cards[variable]) for variable in twins)
        return Doubling(factors, np.concatenate(pieces), log_scale, twins, couplings, indicators, conjugates)

    def _scope(self, family: list[int]) -> _Scope:
        scope, stride = [], 1
        for variable in reversed(family):
            if self.cards[variable] > 1:
                scope.append((variable, stride))
                stride *= self.cards[variable]
        return scope

    @cached_property
    def arcs(self) -> Ints:
        """(child, parent) pairs, later children first."""
        pairs = [(family[-1], parent) for family in reversed(self.families) for parent in family[:-1]]
        return np.array(pairs, dtype=np.int64).reshape(-1, 2)


_flats: WeakKeyDictionary[Network, Flat] = WeakKeyDictionary()


def flatten(network: Network) -> Flat:
    """The arrays of a network, made on first use and kept as long as it lives."""
    if (flat := _flats.get(network)) is None:
        flat = _flats[network] = Flat(network)
    return flat


def _pack(cards: list[int], scopes: list[_Scope], offsets: list[int]) -> Factors:
    return Factors(
        np.array(cards, dtype=np.int64),
        np.cumsum([0, *map(len, scopes)], dtype=np.int64),
        np.array([variable for scope in scopes for variable, _ in scope], dtype=np.int64),
        np.array([stride for scope in scopes for _, stride in scope], dtype=np.int64),
        np.array(offsets, dtype=np.int64),
    )
