"""Classical processes: the state is a probability distribution."""

from dataclasses import dataclass

from surething.core.types import Number
from surething.processes.exponential import Exponential
from surething.processes.ladder import Ladder
from surething.processes.markov_ladder import MARKOV
from surething.processes.process import Entries, Matrix, Process, State, bands, entries, linear, times
from surething.processes.symbols import call


@dataclass(frozen=True, kw_only=True, eq=False)
class Markov(Process):
    """Probabilities that flow by exp(K·t). `rates[i][j]` leads from state j to state i; columns sum to 0."""

    rates: Matrix = None

    def evolve(self, state: State, duration: Number) -> State:
        return flow(entries(self.rates), state, duration)

    def weight(self, state: State) -> Number:
        return sum(state)

    def ladder(self) -> Ladder | None:
        found = None if self.rates is None else bands(self.rates, len(self.start))
        return found and Ladder(MARKOV, (list(self.start), found[0], found[2]))


@dataclass(frozen=True, kw_only=True, eq=False)
class Chain(Markov):
    """Probabilities that move by one transition matrix, whose columns sum to 1, whenever time passes."""

    transition: Matrix

    def evolve(self, state: State, duration: Number) -> State:
        return times(self.transition, state)


def flow(generator: Entries, state: State, duration: Number) -> State:
    """exp(generator·duration) times a real vector."""
    if not generator:
        return state
    kernel, shared = Exponential(len(state), tuple(generator)), [rate * duration for rate in generator.values()]
    return linear(lambda vector: call(kernel, shared, vector, len(vector)), state)
