"""Finding a model by its name."""

from surething.core.errors import unknown
from surething.models.classical import grt, latent, markov2
from surething.models.contract import Model
from surething.models.forms import FORMS, markov5
from surething.models.four_state import markov4, quantum4
from surething.models.saturated import saturated
from surething.models.two_path import qlbn, quantum2

BUILT_IN = {
    model.name: model
    for model in (
        saturated,
        markov2,
        grt,
        latent,
        quantum2,
        markov4,
        quantum4,
        markov5,
        qlbn,
    )
}


def find_model(name: str | Model) -> Model:
    """A built-in model, perhaps with the ending `-twin`, `-hidden` or `-free`."""
    if isinstance(name, Model):
        return name
    if found := BUILT_IN.get(name.strip().casefold()):
        return found
    stem, _, ending = name.rpartition("-")
    if stem and (form := FORMS.get(ending.casefold())):
        return form(find_model(stem))
    raise unknown("model", name, BUILT_IN, "--model")
