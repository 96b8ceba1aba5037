"""Four published rules that predict the interference of two paths, with no fitted phase.

Each takes p, the probability of the first path, and a and b, the probability of one response after the first and the
second path. It predicts the probability of that response when the path is not observed.
"""

import math
from dataclasses import dataclass

from surething.core.errors import InputError

_Paths = tuple[float, float]
_NOISE = 1e-12


@dataclass(frozen=True)
class Prediction:
    """A rule's probability, with the angle behind it if it has one. Where it does not apply, only the `reason`."""

    rule: str
    probability: float | None = None
    theta: float | None = None
    reason: str | None = None


def predictions(p: float, a: float, b: float, sign: int | None = None) -> list[Prediction]:
    """What each of the four rules predicts. `sign` is the direction of the quarter law, −1 or 1."""
    return [similarity(p, a, b), balance(p, a, b), belief_entropy(p, a, b), quarter_law(p, a, b, sign)]


def similarity(p: float, a: float, b: float) -> Prediction:
    """Moreira & Wichert (2016): the angle follows from the triangle that the two responses' paths span.

    The rule is not symmetric: naming the other response, with 1 − a and 1 − b, gives another prediction.
    """
    x, z = _paths(p, a, b)
    area = abs(x[0] * z[1] - x[1] * z[0])
    if area < _NOISE:
        return Prediction("similarity", reason="its triangle is flat: the paths agree, or one of them is certain")
    inner = x[0] * z[0] + x[1] * z[1]
    facing_x, facing_z = (math.atan2(area, side[0] ** 2 + side[1] ** 2 - inner) for side in (z, x))
    between = math.atan2(area, inner)
    ratio = (between - facing_z) / facing_x
    theta = math.pi if ratio < 0 else math.pi - between / 2 if ratio > 0.2 else math.pi - between
    return _interfering("similarity", x, z, theta)


def balance(p: float, a: float, b: float) -> Prediction:
    """Wichert, Moreira & Bruza (2020): balanced interference, at the maximum of uncertainty."""
    x, z = _paths(p, a, b)
    if abs(sum(x) - sum(z)) < _NOISE:
        return Prediction("balance", reason="neither response is the less likely one")
    rare = min(x, z, key=sum)
    wave = 2 * math.sqrt(rare[0] * rare[1])
    chance = sum(rare) + wave if sum(rare) + wave < 0.5 else 1 - wave
    return Prediction("balance", chance if rare is x else 1 - chance)


def belief_entropy(p: float, a: float, b: float) -> Prediction:
    """Huang, Yang & Jiang (2019): the cosine of the angle is an entropy of the amplitudes."""
    x, z = _paths(p, a, b)
    degree = 0.0
    for paths in (x, z):
        near, far = sorted(map(math.sqrt, paths), key=lambda amplitude: abs(amplitude - 0.5))
        if abs(near + far - 1) < _NOISE:
            return Prediction("belief_entropy", reason="two amplitudes sum to 1, so that it divides by 0")
        distance = abs(near + (near - far) / abs(near + far - 1))
        degree += distance * math.log2(distance) if distance else 0.0
    if abs(degree) > 1 + _NOISE:
        return Prediction("belief_entropy", reason="the cosine that it gives lies outside −1 to 1")
    return _interfering("belief_entropy", x, z, math.acos(max(-1.0, min(degree, 1.0))))


def quarter_law(p: float, a: float, b: float, sign: int | None) -> Prediction:
    """Yukalov & Sornette: total probability, plus a quarter for an attractive response or minus one for the other."""
    x, _ = _paths(p, a, b)
    if sign is None:
        return Prediction("quarter_law", reason="it needs a sign, 1 if uncertainty favours the response, else -1")
    if sign not in (-1, 1):
        raise InputError(f"The sign of the quarter law is {sign!r}. Give -1 or 1.")
    chance = sum(x) + sign / 4
    if not -_NOISE <= chance <= 1 + _NOISE:
        return Prediction("quarter_law", reason="its prediction lies outside 0 to 1")
    return Prediction("quarter_law", max(0.0, min(chance, 1.0)))


def _paths(p: float, a: float, b: float) -> tuple[_Paths, _Paths]:
    """The probabilities of the two paths to the response, and of the two to the other response."""
    for name, value in {"p": p, "a": a, "b": b}.items():
        if not 0 <= value <= 1:
            raise InputError(f"{name} is {value:g}. Give a probability from 0 to 1.")
    return (p * a, (1 - p) * b), (p * (1 - a), (1 - p) * (1 - b))


def _interfering(rule: str, x: _Paths, z: _Paths, theta: float) -> Prediction:
    roots = [(math.sqrt(first), math.sqrt(second)) for first, second in (x, z)]
    scores = [(first - second) ** 2 + 4 * first * second * math.cos(theta / 2) ** 2 for first, second in roots]
    if sum(scores) < _NOISE**2:
        return Prediction(rule, reason="the paths cancel completely")
    return Prediction(rule, scores[0] / sum(scores), theta)
