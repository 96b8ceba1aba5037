"""`fit --hierarchical`: Bayesian fits of each group as a population, and their comparison by cross-validation."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from surething.core.defaults import CHAINS, DRAWS
from surething.core.errors import InputError, listing
from surething.core.records import merged
from surething.core.types import Record, Tables
from surething.data.account import account_tables
from surething.data.counts import Counts
from surething.data.output import write_folder
from surething.fitting.fits import Fits
from surething.fitting.hierarchical.checks import cross_validation, predictive_checks
from surething.fitting.hierarchical.export import to_tree
from surething.fitting.hierarchical.sampling import require_feasible, sample
from surething.fitting.hierarchical.summary import Posterior
from surething.report.formats import group_label, slug, titled
from surething.report.results import Results
from surething.verbs.setting import Setting


@dataclass(frozen=True, eq=False, repr=False)
class HierarchicalResults(Results):
    """Results that also hold the draws behind them."""

    _posteriors: tuple[Posterior, ...] = ()

    def to_arviz(self, model: str | None = None, group: Mapping[str, object] | None = None) -> Any:
        """One fit's draws as an `xarray.DataTree` for ArviZ. Name the model and the group if there are several."""
        wanted = {(name, str(value)) for name, value in (group or {}).items()}
        found = [
            each
            for each in self._posteriors
            if model in (None, each.model.name) and wanted <= set(each.counts.group.items())
        ]
        if len(found) != 1:
            fits = [titled(each.model.name, group_label(each.counts.group)) for each in self._posteriors]
            example = self._posteriors[0]
            raise InputError(
                f"{len(found)} fits match, of {listing(fits)}. "
                f"Name one, as in to_arviz({example.model.name!r}, {dict(example.counts.group)})."
            )
        return to_tree(found[0])

    def save_draws(self, folder: str | os.PathLike[str]) -> None:
        """Write each fit's draws as MODEL-GROUP.nc, which `arviz.from_netcdf` reads. No foreign file is replaced."""
        files: dict[str, bytes] = {}
        for number, each in enumerate(self._posteriors, 1):
            stem = slug(" ".join([each.model.name, *each.counts.group.values()])) or "draws"
            name = f"{stem}.{number}.nc" if f"{stem}.nc" in files else f"{stem}.nc"
            files[name] = bytes(to_tree(each).to_netcdf(engine="h5netcdf"))
        write_folder(folder, files)


def fit_hierarchical(setting: Setting, *, seed: int, draws: int = DRAWS, chains: int = CHAINS) -> HierarchicalResults:
    """Fit each of the setting's models to each group, with `draws` kept from each of the `chains`."""
    groups = [_with_trials(group) for group in setting.study.groups]
    for group in groups:
        for model in setting.models:
            require_feasible(setting.bind(model, group), len(group.values), chains, draws)
    parts: list[Tables] = []
    posteriors: list[Posterior] = []
    for group in groups:
        fitted = []
        for model in setting.models:
            title = titled(model.name, group_label(group.group))
            bound, counts = setting.bind(model, group), setting.counts_for(group)
            fitted.append(fit := sample(bound, counts, seed=seed, chains=chains, draws=draws, title=title))
            tables = {"sampling": [fit.status], **fit.tables(), "predictive_checks": predictive_checks(fit, seed=seed)}
            tables["fits"] = _at_posterior_means(fit)
            parts.append(_labelled(tables, group=dict(group.group), model=model.name))
        scores = cross_validation(fitted) if len(fitted) > 1 else []
        parts.append(_labelled({"cross_validation": scores}, group=dict(group.group)))
        posteriors += fitted
    about = setting.about("fit", seed) | {"hierarchical": True}
    return HierarchicalResults(merged(parts) | account_tables(setting.study), about, tuple(posteriors))


def _at_posterior_means(fit: Posterior) -> list[Record]:
    """The usual record of each participant's fit, so that scripts read every kind of fit alike."""
    values = fit.values.mean(axis=(1, 2))
    return Fits(fit.model, fit.counts, fit.model.to_search(values), fit.model.on_values(values).T).records()


def _with_trials(group: Counts) -> Counts:
    """The participants who answered at all. The others' missed trials are in the account of the rows."""
    answered = group.values.sum(axis=1) > 0
    if group.participants is None or not group.sized or answered.sum() < 2:
        found = "have only one" if group.participants and group.sized else "have none"
        raise InputError(
            f"{titled('A hierarchical fit', group_label(group.group))} needs trials from at least two identified "
            f"participants, and the data {found}. Give a participant column, or leave out --hierarchical."
        )
    names = tuple(name for name, kept in zip(group.participants, answered, strict=True) if kept)
    return replace(group, values=group.values[answered], participants=names)


def _labelled(tables: Tables, **labels: object) -> Tables:
    return {key: [labels | record for record in records] for key, records in tables.items()}
