"""Writes rewards.csv: 10 simulated people who follow `bae`, at Wang & Busemeyer's (2016) values and three rewards."""

from pathlib import Path

import numpy as np

from surething.data.counts import Counts
from surething.data.design import Condition, Design, Step
from surething.data.roles import Roles
from surething.data.standard import to_frame
from surething.models.bound import bind
from surething.models.registry import find_model

PEOPLE, TRIALS = 10, 40
VALUES = {
    "p_good_wide": 0.79,
    "m_good_narrow": -0.1244,
    "m_bad_narrow": 0.3140,
    "m_good_wide": -0.2729,
    "m_bad_wide": 0.2729,
    "gamma": 0.85,
}


def main() -> None:
    action = Step("action")
    trials = [(Step("category", told), action) for told in (None, "good", "bad")] + [(action,)]
    settings = [(("face", face), ("reward", reward)) for face in ("narrow", "wide") for reward in (0.6, 0.7, 0.8)]
    design = Design(
        {"category": ("bad", "good"), "action": ("attack", "withdraw")},
        tuple(Condition(steps, covariates) for covariates in settings for steps in trials),
    )
    model = bind(find_model("bae"), design, Roles("category", "action", ("good", "bad"), ("attack", "withdraw")))
    sizes = np.full((PEOPLE, len(design.conditions)), TRIALS)
    counts = design.draw(model.predict(VALUES), sizes, np.random.default_rng(2016))
    table = to_frame([Counts(design, counts, tuple(str(i + 1) for i in range(PEOPLE)))])
    table.to_csv(Path(__file__).with_name("rewards.csv"), index=False, lineterminator="\n")


if __name__ == "__main__":
    main()
