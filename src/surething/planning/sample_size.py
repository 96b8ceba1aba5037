"""From the power of single plans to answers: how many participants, how many trials, and which split of them."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeAlias

import numpy as np
from scipy import special

from surething.core.types import Floats, Record, Tables
from surething.data.roles import Roles
from surething.planning.detection import LawDetector, ModelDetector, Power
from surething.planning.plan import Plan, apportion

Detector: TypeAlias = LawDetector | ModelDetector

_MULTIPLES = (1.0, 0.5, 2.0, 4.0)
_SHARES = (0.15, 0.25, 0.35, 0.45, 0.55, 0.65, 0.75)
_MOST_UNIDENTIFIED, _MOST_MULTIPLE = 1_000_000, 64
_FEWEST = 3


def power_tables(detect: Detector, plan: Plan, target: float) -> Tables:
    """`power`: the plan's own, and what reaches the target. `power_curves` and `splits`: the simulations behind it."""
    own = detect(plan)
    tables: Tables = {"sample_sizes": [], "power_curves": []}
    least, most = (_FEWEST, detect.most_participants) if plan.identified else (10, _MOST_UNIDENTIFIED)
    start = plan.participants
    for multiple in _MULTIPLES if plan.identified else (1.0,):
        scaled = _scaled(plan, multiple)
        if multiple != 1 and np.array_equal(scaled.trials, plan.trials):
            continue
        known = {plan.participants: own} if multiple == 1 else {}
        curve = _bracket(lambda n, p=scaled: detect(p.with_participants(n)), start, least, most, target, known)  # type: ignore[misc]
        needed = _crossing(curve, target)
        start = needed["needed"] or most
        heading = {"group": dict(plan.group), "multiple": multiple, "trials_each": _each(scaled)}
        tables["sample_sizes"].append(heading | needed)
        tables["power_curves"] += [heading | {"participants": n} | _record(curve[n]) for n in sorted(curve)]
    needed = tables["sample_sizes"][0]
    summary = plan.record() | _record(own) | {"target": target, "studies": detect.studies}
    summary |= {"participants_needed": needed["needed"], "participants_error": needed["error"]}
    summary["trials_needed"] = _trials_needed(detect, plan, own, target) if plan.identified else None
    # Splits differ most where power is middling, so they are compared a little below the size that is needed.
    middling = plan.with_participants(max(least, int(0.75 * needed["needed"]))) if needed["needed"] else None
    splits = _splits(detect, middling, detect.people.model.roles) if middling else []
    return {"power": [summary], **tables, "splits": splits}


def _record(power: Power) -> Record:
    return {"power": power.value, "error": power.error}


def _each(plan: Plan) -> float:
    return round(float(plan.trials.sum() / plan.participants), 1)


def _scaled(plan: Plan, multiple: float) -> Plan:
    return replace(plan, trials=np.maximum(np.rint(plan.trials * multiple), plan.trials > 0))


def _trials_needed(detect: Detector, plan: Plan, own: Power, target: float) -> int | None:
    """The trials from each person that reach the target with the planned participants. None if no number does."""
    each = round(_each(plan))
    least, most = int((plan.trials > 0).sum(axis=1).max()), each * _MOST_MULTIPLE
    curve = _bracket(lambda n: detect(_scaled(plan, n / each)), each, least, most, target, {each: own})
    needed: int | None = _crossing(curve, target)["needed"]
    return needed


def _bracket(
    power_at: Callable[[int], Power], start: int, least: int, most: int, target: float, known: dict[int, Power]
) -> dict[int, Power]:
    """Double or halve a size until the power crosses the target, then fill in around the crossing."""
    curve = dict(known)

    def reaches(size: int) -> bool:
        if size not in curve:
            curve[size] = power_at(size)
        return curve[size].value >= target

    size = int(np.clip(start, least, most))
    enough = reaches(size)
    while size != (least if enough else most):
        last, size = size, max(size // 2, least) if enough else min(size * 2, most)
        if reaches(size) != enough:
            for between in np.rint(np.geomspace(last, size, 4)[1:3]):
                reaches(int(between))
            break
    return curve


def _crossing(curve: dict[int, Power], target: float) -> Record:
    """Where the target is reached, from a line through the nearest points: the probit of power rises with √size."""
    sizes = np.array(sorted(curve))
    powers, errors = np.transpose([curve[size] for size in sizes])
    record = {"needed": None, "error": None, "largest_tried": int(sizes[-1])}
    if not np.any(powers >= target):
        return record
    first = sizes[np.argmax(powers >= target)]
    near = (sizes >= first / 2.1) & (sizes <= first * 2.1) & (powers > 0.02) & (powers < 0.995)
    if first > sizes[0] and near.sum() > 1:
        z = special.ndtri(powers[near])
        weights = np.exp(-z * z / 2) / np.sqrt(2 * np.pi) / np.maximum(errors[near], 1e-3)
        (slope, level), covariance = np.polyfit(np.sqrt(sizes[near]), z, 1, w=weights, cov="unscaled")
        root = (special.ndtri(target) - level) / slope
        if slope > 0 and root > 0 and first / 2.1 <= root**2 <= first * 2.1:
            error = 2 * root * np.sqrt([root, 1] @ covariance @ [root, 1]) / slope
            return record | {"needed": int(np.ceil(root**2)), "error": float(error)}
    return record | {"needed": int(first)}


def _splits(detect: Detector, plan: Plan, roles: Roles | None) -> list[Record]:
    """The power of other splits of the same trials. A parabola through each family smooths the simulation's noise."""
    if np.any((plan.trials > 0).mean(axis=0) % 1 > 0) and np.any((plan.trials > 0).sum(axis=1) == 1):
        return []  # Participants were assigned to conditions: there are no trials of one person to split.
    conditions, planned = plan.design.conditions, plan.trials.mean(axis=0)
    alone = np.array([c.variables == (roles.action,) if roles else c.label == conditions[0].label for c in conditions])
    if not planned[alone].any() or not planned[~alone].any():
        return []
    forward = np.array([bool(roles and c.variables == (roles.belief, roles.action)) for c in conditions])
    families = {"all conditions": planned * ~alone}
    if planned[forward].any() and planned[~alone & ~forward].any():
        families["the two that the law compares"] = planned * forward

    def row(family: str, split: Floats) -> Record:
        changed = plan if family == "as planned" else replace(plan, trials=np.tile(split, (len(plan.trials), 1)))
        found = _record(detect(changed))
        share = {"family": family, "share_alone": float(split[alone].sum() / split.sum()), "smoothed": found["power"]}
        return changed.record() | share | found

    records = [row("as planned", planned)]
    for family, others in families.items():
        mixes = (
            share * alone * planned / planned[alone].sum() + (1 - share) * others / others.sum() for share in _SHARES
        )
        splits = np.unique([apportion(mix, round(planned.sum())) for mix in mixes], axis=0)
        rows = [row(family, split) for split in splits if split[(others > 0) | (alone & (planned > 0))].all()]
        rows.sort(key=lambda record: record["share_alone"])
        shares = [record["share_alone"] for record in rows]
        if len(set(shares)) > 3:
            smooth = np.polyval(np.polyfit(shares, [record["power"] for record in rows], 2), shares).clip(0, 1)
            rows = [record | {"smoothed": float(value)} for record, value in zip(rows, smooth, strict=True)]
        records += rows
    best = max(records, key=lambda record: record["smoothed"])
    return [record | {"best": record is best} for record in records]
