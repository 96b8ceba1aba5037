"""Classical processes: the state is a probability distribution."""

from dataclasses import dataclass

import numpy as np

from surething.processes.process import Matrix, Process, State, linear, times
from surething.processes.stochastic import Stochastic
from surething.processes.symbols import Number, call


@dataclass(frozen=True, kw_only=True, eq=False)
class Markov(Process):
    """Probabilities that flow by exp(K·t). `rates[i][j]` leads from state j to state i; columns sum to 0."""

    rates: Matrix = None

    def evolve(self, state: State, duration: Number) -> State:
        if self.rates is None:
            return state
        entries = [rate * duration for rate in np.ravel(np.asarray(self.rates, dtype=object))]
        return linear(lambda vector: call(Stochastic(len(state)), entries, vector, len(vector)), state)

    def weight(self, state: State) -> Number:
        return sum(state)


@dataclass(frozen=True, kw_only=True, eq=False)
class Chain(Markov):
    """Probabilities that move by one transition matrix, whose columns sum to 1, whenever time passes."""

    transition: Matrix

    def evolve(self, state: State, duration: Number) -> State:
        return times(self.transition, state)
