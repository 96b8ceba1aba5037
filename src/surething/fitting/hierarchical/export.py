"""A hierarchical fit as the tree of labelled arrays that ArviZ reads."""

from typing import Any

import numpy as np

from surething.core.errors import InputError
from surething.fitting.hierarchical.population import location_and_scale
from surething.fitting.hierarchical.summary import Posterior
from surething.version import __version__


def require_arviz() -> Any:
    """ArviZ's converters, which are an optional extra."""
    try:
        import arviz_base
        import h5netcdf  # noqa: F401
    except ImportError as error:
        raise InputError(f'Export to ArviZ needs {error.name}. Install it: pip install "surething[arviz]"') from None
    return arviz_base


def to_tree(posterior: Posterior) -> Any:
    """An `xarray.DataTree` with the groups `posterior`, `log_likelihood` and `observed_data`."""
    counts, (location, scale) = posterior.counts, location_and_scale(posterior.draws.groups)
    of_group = {
        "group_mean": posterior.moments[0],
        "group_sd": posterior.moments[1],
        "location": location,
        "scale": scale,
    }
    sampled = {name: np.moveaxis(draws, 0, -1) for name, draws in (of_group | {"individual": posterior.values}).items()}
    dims = {name: ["parameter"] for name in of_group} | {"individual": ["participant", "parameter"]}
    coords = {
        "parameter": list(posterior.model.parameters),
        "participant": list(counts.names),
        "cell": [f"{cell.condition}: {', '.join(cell.answers)}" for cell in counts.design.cells],
        "condition": [str(condition) for condition in posterior.interference],
    }
    if posterior.interference:
        sampled["interference"] = np.stack(list(posterior.interference.values()), axis=-1)
    tree = require_arviz().from_dict(
        {
            "posterior": sampled,
            "log_likelihood": {"choices": posterior.draws.log_likelihood},
            "observed_data": {"counts": counts.values},
        },
        sample_dims=["chain", "draw"],
        coords=coords,
        dims=dims | {"interference": ["condition"], "choices": ["participant"], "counts": ["participant", "cell"]},
    )
    tree.attrs.update(
        model=posterior.model.name,
        group=", ".join(f"{name} = {value}" for name, value in counts.group.items()),
        converged=int(posterior.status["converged"]),
        inference_library="surething",
        inference_library_version=__version__,
    )
    return tree
