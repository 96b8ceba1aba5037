"""How well one model does on one group: its fits, its evidence and their record in the comparison."""

from dataclasses import dataclass

from surething.comparison.evidence import Evidence, log_evidence
from surething.core.types import Record
from surething.data.counts import Counts
from surething.fitting.fits import Fits, fit_counts
from surething.models.bound import BoundModel


@dataclass(frozen=True, eq=False)
class Score:
    """Without sample sizes there is no evidence."""

    fits: Fits
    evidence: Evidence | None

    def record(self) -> Record:
        """The criteria, summed over participants. `p`, the test of fit, is for the bootstrap to fill in."""
        fits, evidence = self.fits, self.evidence
        criteria = {"log_likelihood": fits.log_likelihood, "g2": fits.g2, "aic": fits.aic, "bic": fits.bic}
        return {
            "group": dict(fits.counts.group),
            "model": fits.model.name,
            "quantum": fits.model.model.quantum,
            "rank": int(fits.rank.max()),
            "df": int(fits.df.sum()),
            **{name: float(each.sum()) if fits.counts.sized else None for name, each in criteria.items()},
            "largest_error": float(fits.largest_error.max()),
            "p": None,
            "log_evidence": evidence and evidence.total,
            "log_evidence_error": evidence and evidence.error,
        }


def score(model: BoundModel, counts: Counts, *, seed: int) -> Score:
    """Fit the model to each row, and integrate its likelihood."""
    return Score(fit_counts(model, counts), log_evidence(model, counts.values, seed=seed) if counts.sized else None)
