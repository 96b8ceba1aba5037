"""How a fitted walk's distribution over its levels evolves, while no rating disturbs it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from surething.core.types import Floats, Record
from surething.data.design import Step
from surething.fitting.fits import Fits
from surething.processes.ladder import FEWEST_LEVELS
from surething.processes.process import Process
from surething.processes.program import trace
from surething.processes.steps import walk

MOST_PARTICIPANTS = 3
_TIMES = 101


def evolution_records(fitted: Sequence[Fits]) -> list[Record]:
    """For each model that is a walk over many levels, and its first few participants, a record for each moment."""
    return [record for fits in fitted for row in range(MOST_PARTICIPANTS) for record in _records(fits, row)]


def _records(fits: Fits, row: int) -> list[Record]:
    model = fits.model
    if row >= len(fits.probabilities):
        return []
    values = model.complete(list(fits.values[:, row]))
    process = model.definition.predict(values, model.design.conditions[0])
    if not isinstance(process, Process) or len(process.start) < FEWEST_LEVELS or not process.ladder():
        return []
    processes = [model.definition.predict(values, condition) for condition in model.design.conditions]
    rated = sorted({float(time) for each in processes if isinstance(each, Process) for time in each.time.values()})
    if not any(rated):
        return []
    times = np.linspace(0, rated[-1], _TIMES)
    subject = {"group": dict(fits.counts.group), "participant": fits.counts.names[row], "model": model.name}
    return [
        subject | {"time": time, "rating_times": rated, "probabilities": chances}
        for time, chances in zip(times.tolist(), _distributions(process, times).round(4).tolist(), strict=True)
    ]


def _distributions(process: Process, times: Floats) -> Floats:
    """The probability of each level (times, levels)."""
    measure = {"level": {str(level): [level] for level in range(len(process.start))}}
    program = trace(
        lambda time: list(walk(replace(process, measure=measure, time={"level": time[0]}), [Step("level")]).values()), 1
    )
    return program(times[None]).T
