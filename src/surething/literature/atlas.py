"""The laws, the interference and the no-fit rules, for every published table and for a user's own."""

from collections.abc import Sequence
from dataclasses import asdict

from scipy.special import ndtri

from surething.core.defaults import ALPHA
from surething.core.errors import InputError, unknown
from surething.core.types import Record, Tables
from surething.data.labels import find_label, fold
from surething.data.roles import require_roles
from surething.data.study import Study
from surething.laws.battery import check
from surething.laws.paths import belief_shares, find_paths
from surething.literature import summary
from surething.literature.published import Entry, entries, paradigms
from surething.networks import heuristics


def survey(own: Sequence[Entry], seed: int) -> Tables:
    """The tables `atlas`, `atlas_tests`, `atlas_rules`, `atlas_paradigms` and `atlas_rule_errors`."""
    placed: list[Record] = []
    tests: list[Record] = []
    rules: list[Record] = []
    for entry in (*entries(), *own):
        found = check(entry.counts, entry.roles, seed=seed)["tests"]
        tests += [{"id": entry.facts["id"], **test} for test in found]
        placed.append(_placed(entry, found))
        rules += _rules(entry, placed[-1])
    return {
        "atlas": placed,
        "atlas_tests": tests,
        "atlas_rules": rules,
        "atlas_paradigms": summary.by_paradigm(placed),
        "atlas_rule_errors": summary.by_rule(rules),
    }


def own_entries(study: Study, paradigm: str | None, response: str | None, sign: int | None) -> list[Entry]:
    """A user's groups, to stand beside the published tables without entering their summaries."""
    if paradigm is not None and paradigm not in paradigms():
        raise unknown("paradigm", paradigm, paradigms(), "--paradigm")
    if sign not in (None, -1, 1):
        raise InputError(f"--sign is {sign!r}. Give -1 or 1.")
    try:
        roles = require_roles(study.groups[0].design, study.roles)
    except InputError as error:
        raise InputError(f"The atlas cannot place these data: {error}.") from None
    usual = {about["responses"][0]: about for name, about in paradigms().items() if paradigm in (None, name)}
    if response is None:
        if len(matches := set(map(fold, roles.actions)) & usual.keys()) != 1:
            raise InputError(
                f"The atlas follows one response, such as 'defect' or 'attack', and cannot tell which state of "
                f"{roles.action!r} that is. Name it, as in --response {roles.actions[0]!r}."
            )
        response = matches.pop()
    response = find_label(f"state of {roles.action!r} named", response, roles.actions, "--response")
    if sign is None and paradigm is not None and fold(response) in usual:
        sign = usual[fold(response)].get("sign")
    own = []
    for number, counts in enumerate(study.groups, start=1):
        facts = dict.fromkeys(entries()[0].facts) | {
            "id": f"yours_{number}",
            "study": study.title or "Your study",
            "part": ", ".join(counts.group.values()) or None,
            "paradigm": paradigm,
            "participants": counts.participants and len(counts.participants),
            "counts": "stated" if counts.sized else "unknown",
            "source": study.credit or "your data",
            "sample": "yours",
            "summarised": False,
            "yours": True,
        }
        own.append(Entry(facts, counts, roles, response, sign))
    return own


def _placed(entry: Entry, tests: Sequence[Record]) -> Record:
    """A table's interference, from the leading test of total probability, with the other laws' results beside it."""

    def leading(*laws: str) -> Record:
        suits = (
            test
            for law in laws
            for test in tests
            if test["law"] == law and "comparisons" not in test
            if law == "qq" or (test["variable"], test["response"]) == (entry.roles.action, entry.response)
        )
        return next(suits, {})

    effect = leading("total_probability", "order_effect")
    if not effect:
        name = ", ".join(filter(None, (entry.facts["study"], entry.facts["part"])))
        raise InputError(
            f"The atlas cannot place {name}: it needs {entry.roles.action!r} asked both alone (or first) and after "
            f"{entry.roles.belief!r}. Add the missing condition's rows, or leave that group out."
        )
    width = None if effect["low"] is None else effect["high"] - effect["low"]
    return {
        **entry.facts,
        "paradigm_title": paradigms().get(entry.facts["paradigm"], {"title": "Your study"})["title"],
        "response": entry.response,
        **_proportions(entry),
        **{field: effect[field] for field in ("method", "estimate", "low", "high", "p")},
        "error": None if width is None else float(width / 2 / ndtri(1 - ALPHA / 2)),
        **{
            f"{law}{suffix}": leading(law).get(field)
            for law in ("prior_free", "double_stochasticity", "qq")
            for suffix, field in (("", "estimate"), ("_p", "p"))
        },
        "khrennikov": leading("khrennikov").get("estimate"),
    }


def _proportions(entry: Entry) -> Record:
    """The pooled proportions: of each belief, of the response after it, and of the response alone or first."""
    counts, roles = entry.counts.keeping(()).pooled(), entry.roles
    beliefs, index = counts.design.states[roles.belief], counts.design.states[roles.action].index(entry.response)
    routes = [paths for paths in find_paths(counts) if paths.action == roles.action]
    first = [c for c in counts.design.conditions if c.asked[:1] == c.variables[:1] == (roles.action,)]
    if not routes or not first:
        return dict.fromkeys(("shares", "given", "classical", "alone"))
    paths = min(routes, key=lambda paths: paths.told)
    table, shares = paths.table[0], belief_shares(counts, paths, None)[0]
    given = [float(row[index] / row.sum()) if row.any() else None for row in table]
    alone = counts.table(min(first, key=lambda condition: len(condition.steps)))[0]
    return {
        "shares": dict(zip(beliefs, shares.tolist(), strict=True)),
        "given": dict(zip(beliefs, given, strict=True)),
        "classical": float(sum(share * (after or 0) for share, after in zip(shares, given, strict=True))),
        "alone": float(alone[index].sum() / alone.sum()),
    }


def _rules(entry: Entry, table: Record) -> list[Record]:
    """Each rule's prediction of the response alone. The rules are for two beliefs, both of which occurred."""
    given = list((table["given"] or {}).values())
    if len(given) != 2 or None in given:
        return []
    return [
        {
            **{field: table[field] for field in ("id", "sample", "summarised")},
            **asdict(prediction),
            "observed": table["alone"],
            "error": None if prediction.probability is None else prediction.probability - table["alone"],
            "classical_error": table["classical"] - table["alone"],
        }
        for prediction in heuristics.predictions(next(iter(table["shares"].values())), given[0], given[1], entry.sign)
    ]
