"""`models`: the built-in models."""

from surething.models.registry import BUILT_IN
from surething.report.results import Results


def catalogue() -> Results:
    """List the built-in models. Each also has the forms NAME-twin, NAME-hidden and NAME-free."""
    records = [
        {"model": model.name, "quantum": model.quantum, "description": model.description, "citation": model.citation}
        for model in BUILT_IN.values()
    ]
    return Results({"catalogue": records}, {"verb": "models"})
