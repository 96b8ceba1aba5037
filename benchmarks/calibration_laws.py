"""How often the main test rejects a law that is true, and how often its 95% interval holds the truth.

python -m benchmarks.calibration_laws [asked] [told] [power]
"""

import sys
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from surething.data.counts import Counts
from surething.data.design import Condition, Design, Step
from surething.data.roles import Roles
from surething.laws.battery import main_test

STUDIES = {"asked": 2000, "told": 1000, "power": 500}
STATES = {"belief": ("g", "b"), "action": ("a", "w")}
ROLES = Roles("belief", "action", *STATES.values())
ALONE = Condition((Step("action"),))
ASKED = Design(STATES, (Condition((Step("belief"), Step("action"))), ALONE))
TOLD = Design(STATES, (*(Condition((Step("belief", state), Step("action"))) for state in STATES["belief"]), ALONE))
PLACES = [(0.5, 0.5), (0.35, 0.65), (0.9, 0.9), (0.97, 0.84), (0.98, 0.98), (0.05, 0.6)]


@dataclass(frozen=True)
class Layout:
    """Who does what. `both` is the share of people who do every condition; the others do one each."""

    name: str
    design: Design
    people: int
    trials: tuple[int, ...]
    both: float = 1.0
    pooled: bool = False


LAYOUTS = {
    "asked": [
        Layout("169 people, 17 + 17 trials", ASKED, 169, (17, 17)),
        Layout("26 people, 51 + 17 trials", ASKED, 26, (51, 17)),
        Layout("8 people, 10 + 10 trials", ASKED, 8, (10, 10)),
        Layout("100 people, 1 + 1 trial", ASKED, 100, (1, 1)),
        Layout("between: 60 people, 17 trials", ASKED, 60, (17, 17), both=0),
        Layout("mixed: 60 people, 17 trials", ASKED, 60, (17, 17), both=1 / 3),
        Layout("pooled: 200 + 100 people", ASKED, 1, (200, 100), pooled=True),
    ],
    "told": [
        Layout("80 people, 6 trials each", TOLD, 80, (6, 6, 6)),
        Layout("169 people, 17 trials each", TOLD, 169, (17, 17, 17)),
        Layout("5 people, 40 + 40 + 10 trials", TOLD, 5, (40, 40, 10)),
        Layout("100 people, 1 trial each", TOLD, 100, (1, 1, 1)),
        Layout("between: 90 people, 10 trials", TOLD, 90, (10, 10, 10), both=0),
        Layout("pooled: 3 × 70 people", TOLD, 1, (70, 70, 70), pooled=True),
    ],
}


def simulate(layout: Layout, a: float, b: float, rng: np.random.Generator, shrink: float = 1.0) -> Counts:
    """A study of differing people who each obey the law, unless `shrink` scales their u down.

    Where the belief is told, everyone sits on the edge of the law, at u = a: the hardest case for its test.
    """
    spread = 0 if layout.pooled else 0.7
    a_each, b_each = expit(logit([[a], [b]]) + spread * rng.normal(size=layout.people))
    if layout.design is TOLD:
        shares = [a_each, b_each, shrink * a_each]
        cells = [part for share in shares for part in (share, 1 - share)]
    else:
        p = expit(spread * rng.normal(size=layout.people))
        u = shrink * (p * a_each + (1 - p) * b_each)
        cells = [p * a_each, p * (1 - a_each), (1 - p) * b_each, (1 - p) * (1 - b_each), u, 1 - u]
    person, conditions = np.arange(layout.people)[:, None], len(layout.trials)
    does = (person < layout.both * layout.people) | (person % conditions == np.arange(conditions))
    values = layout.design.draw(np.transpose(cells), does * np.array(layout.trials), rng)
    return Counts(layout.design, values, None if layout.pooled else tuple(map(str, range(layout.people))))


def rates(layout: Layout, a: float, b: float, shrink: float = 1.0, studies: int = 1000) -> tuple[float, float]:
    """The share of studies that reject, and the share whose interval holds the true departure from the law."""
    rng = np.random.default_rng(0)
    nodes, weights = np.polynomial.hermite_e.hermegauss(31)
    means = expit(logit([[a], [b]]) + (0 if layout.pooled else 0.7) * nodes) @ weights / weights.sum()
    u = shrink * (means[0] if layout.design is TOLD else means.mean())
    truth = u - (np.clip(u, means.min(), means.max()) if layout.design is TOLD else means.mean())
    tests = [main_test(simulate(layout, a, b, rng, shrink), ROLES, seed=study) for study in range(studies)]
    covered = [test["low"] - 1e-12 <= truth <= test["high"] + 1e-12 for test in tests]
    return np.mean([test["p"] < 0.05 for test in tests]), np.mean(covered)


def table(title: str, layouts: list[Layout], places: list[tuple[float, float]], **settings: float) -> None:
    print(f"\n{title}: % rejected / % covered, at (a, b)\n")
    print("| Design | " + " | ".join(f"{a}, {b}" for a, b in places) + " |\n|---|" + "---|" * len(places))
    for layout in layouts:
        cells = ("{:.1f} / {:.1f}".format(*100 * np.array(rates(layout, a, b, **settings))) for a, b in places)
        print(f"| {layout.name} | " + " | ".join(cells) + " |", flush=True)


def main() -> None:
    for part in sys.argv[1:] or ("asked", "told", "power"):
        if part == "power":
            layouts = [*LAYOUTS["asked"], *LAYOUTS["told"]]
            table("u is 20% too low", layouts, [(0.35, 0.65), (0.84, 0.97)], shrink=0.8, studies=STUDIES[part])
        else:
            table(f"The law holds, belief {part}", LAYOUTS[part], PLACES, studies=STUDIES[part])


if __name__ == "__main__":
    main()
