"""The case for one quantum model: whether it fits, beats its twin by more than chance, and beats the hidden state."""

import numpy as np

from surething.comparison.evidence import log_evidence
from surething.comparison.recombination import bundled, recombined
from surething.comparison.scores import Score
from surething.core.defaults import ALPHA
from surething.core.threads import generator
from surething.core.types import Record
from surething.fitting.fits import Fits
from surething.models.bound import BoundModel

_NULL_ROWS, _NULL_SHARP_ROWS, _NULL_EACH = 3000, 100, 10
"""Simulated participants in all; the same where many trials make each one costly; and the fewest copies of each."""
_SHARP_TRIALS = 200
_NULL_SUMS = 4000
_EXACT = 1e-3


def bayes_factors(own: Score, twin: Score, hidden: Score | None) -> Record:
    """The model's log Bayes factors against its rivals, and how much of the first rests on one participant."""
    assert own.evidence and twin.evidence
    each = own.evidence.values - twin.evidence.values
    strongest, several = int(each.argmax()), len(each) > 1
    return {
        "group": dict(own.fits.counts.group),
        "model": own.fits.model.name,
        "log_evidence": own.evidence.total,
        "twin": twin.fits.model.name,
        "against_twin": float(each.sum()),
        "against_twin_error": float(np.hypot(own.evidence.error, twin.evidence.error)),
        "hidden": hidden and hidden.fits.model.name,
        "against_hidden": hidden and hidden.evidence and own.evidence.total - hidden.evidence.total,
        "against_hidden_error": hidden
        and hidden.evidence
        and float(np.hypot(own.evidence.error, hidden.evidence.error)),
        "strongest_participant": own.fits.counts.names[strongest] if several else None,
        "strongest_share": float(each[strongest]) if several else None,
        "untested": _untested(own.fits, hidden.fits if hidden else None),
        "p_fit": None,
        **dict.fromkeys(("null_model", "null_mean", "null_sd", "null_critical")),
    }


def null_of_factor(model: BoundModel, twin: BoundModel, classical: Fits, *, seed: int) -> Record:
    """How the log Bayes factor against the twin is distributed in data simulated from classical fits."""
    rng, counts = generator(seed, "null", model.name), classical.counts
    rows = len(counts.values)
    wanted = _NULL_SHARP_ROWS if counts.trials.sum(axis=1).max() > _SHARP_TRIALS else _NULL_ROWS
    copies = max(_NULL_EACH, -(-wanted // rows))
    simulated = model.design.draw(
        np.tile(classical.probabilities, (copies, 1)), np.tile(counts.trials, (copies, 1)), rng
    )
    first, second = (log_evidence(each, simulated, seed=seed, tolerance=np.inf).values for each in (model, twin))
    factors = bundled((first - second).reshape(copies, rows))
    sums = recombined(factors, factors.sum(axis=1), _NULL_SUMS, rng)
    return {
        "null_model": classical.model.name,
        "null_mean": float(sums.mean()),
        "null_sd": float(sums.std()),
        "null_critical": float(np.quantile(sums, 1 - ALPHA)),
    }


def _untested(own: Fits, hidden: Fits | None) -> bool:
    """Whether the model is as free as a rival that can produce any interference, and met the data as exactly."""
    ceiling = np.zeros(len(own.g2)) if hidden is None else hidden.g2
    as_free = (own.df == 0) if hidden is None else (own.rank >= hidden.rank)
    return bool(as_free.all() and (own.g2 - ceiling).mean() < _EXACT)
