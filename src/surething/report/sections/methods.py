"""What was done, in a paragraph for a paper, with the priors, seed, versions and sources behind it."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from surething.core.types import Record
from surething.report.blocks import Block, Section, Table, Text
from surething.report.formats import titled

if TYPE_CHECKING:
    from surething.report.results import Results


def section(results: "Results") -> Section | None:
    """The terminal shows only what changes the reading of the numbers: the roles and the notes on the data."""
    about = results.about
    blocks: list[Block] = [Text(roles)] if (roles := _roles(about.get("roles"))) else []
    blocks += [Text(note, "note") for note in about.get("notes") or ()]
    if about.get("versions"):
        blocks.append(Text(" ".join(_paragraph(results)), terminal=False))
    if models := about.get("models"):
        rows = [[name, model["description"], _priors(model)] for name, model in models.items()]
        blocks.append(Table(["Model", "Description", "Priors and fixed values"], rows, terminal=False))
    cited: dict[str, list[str]] = {}
    for name, model in (models or {}).items():
        cited.setdefault(model["citation"], []).append(name)
    if sources := sorted(f"{source} [{', '.join(names)}]" for source, names in cited.items() if source):
        blocks.append(Text("References", "heading", terminal=False))
        blocks += [Text(source, "note", terminal=False) for source in sources]
    return Section("Methods", blocks)


def _roles(roles: Record | None) -> str:
    if not roles:
        return ""
    text = f"The belief is the variable {roles['belief']!r}, and the action is {roles['action']!r}."
    if not roles.get("pairs"):
        return text
    pairs = " and ".join(f"{belief} with {action}" for belief, action in roles["pairs"].items())
    how = "the action that each makes more likely in these data" if roles["pairing"] == "data" else "as specified"
    return f"{text} Beliefs are paired with actions, {pairs}: {how}."


def _paragraph(results: "Results") -> Iterator[str]:
    about = results.about
    versions = [f"{package} {version}" for package, version in about["versions"].items()]
    ours = next((entry for entry in versions if entry.startswith("surething ")), "surething")
    others = ", ".join(entry for entry in versions if entry != ours)
    yield f"The analysis used {ours}" + (f" ({others})" if others else "")
    yield "with" + (" no random seed." if about.get("seed") is None else f" random seed {about['seed']}.")
    if results.get("verdicts"):
        main = (test for test in results.get("tests") if test["main"])
        tests = "; ".join(dict.fromkeys(f"{test['law']}: {test['method']}".replace("_", " ") for test in main))
        yield titled("Interference was judged at the 5% level by a parameter-free test alone", tests) + "."
        yield (
            "A quantum model was held to explain it only if the model fitted, and if its Bayes factor against its twin "
            "(the same model with the belief measured silently) exceeded the 95th percentile of that factor in data "
            "simulated from classical fits. The explanation was held to be specifically quantum only if the model also "
            "beat its twin with a hidden classical state added."
        )
    fits, models = [] if about.get("hierarchical") else results.get("fits"), results.get("models")
    separately = any(fit["participant"] is not None for fit in fits) if fits else not about.get("pooled")
    if any(row["log_likelihood"] is None for row in [*fits[:1], *models[:1]]):
        yield "No sample sizes were given, so conditions were weighted equally, and no p-value or evidence is stated."
    if fits or models:
        unit = "each participant's counts" if separately else "the pooled counts"
        yield (
            f"Models were fitted to {unit} by maximising the multinomial likelihood, from quasi-random starts over the "
            "whole range of the parameters. Log-likelihoods omit the multinomial coefficient. Degrees of freedom are "
            "the free cells minus the model's generic rank."
        )
    if any(row.get("log_evidence") is not None for row in models):
        summed = ", and is summed over participants" if separately else ""
        yield f"Log evidence integrates the likelihood over the priors below by importance sampling{summed}."
    if about.get("replicates") and any(row.get("p") is not None for row in models):
        unit = " of each participant, whose statistics were resampled and summed" if separately else ""
        yield f"Tests of fit used a parametric bootstrap of G² with {about['replicates']:,} replicates{unit}."


def _priors(model: Record) -> str:
    alike: dict[str, list[str]] = {}
    for name, prior in model["priors"].items():
        alike.setdefault(prior, []).append(name)
    priors = [f"{', '.join(names)} ~ {prior}" for prior, names in alike.items()]
    fixed = [f"{name} = {v if isinstance(v, str) else format(v, 'g')}" for name, v in model["fixed"].items()]
    return "; ".join(priors + fixed)
