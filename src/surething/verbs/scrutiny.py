"""The parts of `compare` that run on request: bootstrap tests, flexibility and prior sensitivity."""

from collections.abc import Sequence

from surething.comparison.bootstrap import fit_test, twin_test
from surething.comparison.nml import nml_complexity
from surething.comparison.sensitivity import MANY_WIDTHS, prior_sensitivity
from surething.core.errors import InputError, unknown
from surething.core.types import Record
from surething.fitting.fits import Fits
from surething.models.bound import BoundModel
from surething.models.constraints import Constraints, spellings
from surething.models.forms import twin

_EVIDENCE_ERROR = 0.2


def bootstrap_records(fitted: Sequence[Fits], replicates: int, seed: int) -> list[Record]:
    """Each model's test of fit, and its test against its twin where that is among the models."""
    named = {fits.model.name: fits for fits in fitted}
    records = []
    for fits in fitted:
        records.append(fit_test(fits, replicates=replicates, seed=seed))
        if fits.model.model.quantum and (rival := named.get(twin(fits.model.model).name)):
            records.append(twin_test(fits, rival, replicates=replicates, seed=seed))
    return records


def nml_fields(fits: Fits, seed: int) -> Record:
    """The mean complexity per participant, and the log-likelihood after every participant has paid theirs."""
    found = nml_complexity(fits.model, fits.counts, rank=int(fits.rank.max()), seed=seed)
    return {
        "nml_complexity": found.value,
        "nml_error": found.error,
        "nml_extrapolated": found.extrapolated,
        "log_nml": float(fits.log_likelihood.sum() - found.value * len(fits.log_likelihood)),
    }


def sensitivity_records(fitted: Sequence[Fits], parameter: str | None, seed: int) -> list[Record]:
    """For each quantum model: along gamma or theta, or along the named parameter if the model has it."""
    quantum = [fits for fits in fitted if fits.model.model.quantum]
    chosen = [fits for fits in quantum if parameter is None or _has(fits.model, parameter)]
    if parameter and quantum and not chosen:
        known = [name for fits in quantum for name in spellings(fits.model.parameters.values())]
        raise unknown("free parameter", parameter, known, "--sensitivity-of")
    records = [
        record
        for fits in chosen
        for record in prior_sensitivity(
            fits.model, fits.counts, seed=seed, parameter=parameter, widths=MANY_WIDTHS, tolerance=_EVIDENCE_ERROR
        )
    ]
    if not records:
        raise InputError(
            "--sensitivity needs a quantum model with a twin and a free gamma or theta, and there is none here. "
            "Add one with --model, or name another parameter with --sensitivity-of."
        )
    return records


def _has(model: BoundModel, parameter: str) -> bool:
    return bool(Constraints(free=(parameter,)).within(model.parameters).free)
