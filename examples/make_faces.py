"""Writes faces.csv: 30 simulated people in Wang & Busemeyer's (2016) design, with interference for narrow faces."""

from pathlib import Path

import numpy as np

from surething.data.counts import Counts
from surething.data.design import Condition, Design, Step
from surething.data.roles import Roles
from surething.data.standard import to_frame
from surething.models.bound import bind
from surething.models.registry import find_model

PEOPLE, TRIALS = 30, 17
MEANS = {
    "narrow": {"p_good": 0.21, "mu_good": -0.3, "mu_bad": 0.75, "gamma": 0.95},
    "wide": {"p_good": 0.79, "mu_good": 0.15, "mu_bad": 0.05, "gamma": 0.0},
}
SPREADS = {"p_good": 0.05, "mu_good": 0.08, "mu_bad": 0.08, "gamma": 0.05}


def main() -> None:
    rng = np.random.default_rng(2016)
    category, action = Step("category"), Step("action")
    design = Design(
        {"category": ("bad", "good"), "action": ("attack", "withdraw")},
        (Condition((category, action)), Condition((action,)), Condition((category,))),
    )
    model = bind(find_model("quantum4"), design, Roles("category", "action", ("good", "bad"), ("attack", "withdraw")))
    people = tuple(str(i + 1) for i in range(PEOPLE))
    groups = []
    for face, means in MEANS.items():
        values = np.array([rng.normal(means[name], SPREADS[name], PEOPLE) for name in model.parameters])
        groups.append(
            Counts(design, design.draw(model.on_values(values).T, np.full(3, TRIALS), rng), people, {"face": face})
        )
    to_frame(groups).to_csv(Path(__file__).with_name("faces.csv"), index=False, lineterminator="\n")


if __name__ == "__main__":
    main()
