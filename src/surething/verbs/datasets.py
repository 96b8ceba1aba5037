"""`datasets`: the published studies that come with the package."""

from surething.data.bundled import bundled_studies
from surething.data.loading import load
from surething.report.results import Results


def datasets() -> Results:
    """List the bundled studies, in the table `datasets`. Any verb takes one of their names in place of a file."""
    records = []
    for name, path in bundled_studies().items():
        study = load(path)
        conditions = (condition.label for counts in study.groups for condition in counts.design.conditions)
        records.append(
            {
                "name": name,
                "title": study.title,
                "credit": study.credit,
                "groups": [dict(counts.group) for counts in study.groups],
                "conditions": list(dict.fromkeys(conditions)),
                "trials": study.account[0]["trials"],
                "reconstructed": any("reconstructed" in note for note in study.notes),
                "notes": list(study.notes),
            }
        )
    return Results({"datasets": records}, {"verb": "datasets"})
