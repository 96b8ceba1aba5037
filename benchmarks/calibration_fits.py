"""How often the bootstrap tests reject a true model at the 5% level, with differing participants.

    python -m benchmarks.calibration_fits [CASE ...] [--studies N] [--participants N] [--trials N]

A case is a model, for its test of fit, or MODEL:twin, for its test against its twin. `--participants 1` stands for one
pooled table. Beside the product's test is the textbook one, which simulates from each person's own fit.
"""

import argparse
from functools import partial

import numpy as np

from surething.comparison.bootstrap import fit_test, twin_test
from surething.core.tasks import gather_tasks, running
from surething.core.threads import generator
from surething.fitting.fits import fit_counts
from surething.fitting.likelihood import saturated
from surething.fitting.search import maximise
from surething.models.bound import bind
from surething.models.registry import find_model
from surething.planning.plan import plan_like
from surething.planning.presets import preset_study

POPULATIONS = {"anywhere": (1, 1), "alike": (21, 14), "near an end": (18, 2), "at both ends": (0.5, 0.5)}
"""The beta distribution of each parameter's quantile in its prior."""


def one_study(models, plan, shapes, number):
    """The product's p, and the statistic with what one textbook replicate gives."""
    rng, null = generator(1, "calibration", shapes, number), models[0]
    chances = null.on_prior(rng.beta(*shapes, (len(null.parameters), len(plan.trials)))).T
    counts = plan.counts(plan.design.draw(chances, plan.trials, rng))
    fits = [fit_counts(model, counts) for model in models]
    test = twin_test(fits[1], fits[0], seed=number) if models[1:] else fit_test(fits[0], seed=number)
    again = plan.design.draw(fits[0].probabilities, plan.trials, rng)
    ceiling = maximise(models[1], again).log_likelihood if models[1:] else saturated(plan.design, again)
    return np.array([test["p"], test["statistic"], 2 * np.sum(ceiling - maximise(null, again).log_likelihood)])


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", nargs="*", default=["markov2"])
    parser.add_argument("--studies", type=int, default=100)
    parser.add_argument("--participants", type=int, default=169)
    parser.add_argument("--trials", type=int, default=17)
    parser.add_argument("--scheduler")
    parser.add_argument("--resume")
    given = parser.parse_args()
    study = preset_study("faces-2016")
    plan = plan_like(study.groups[0], given.participants, given.trials)
    print(f"{given.studies} studies of {given.participants} people, {given.trials} trials a condition.")
    print("Rejected by the product (and by the textbook bootstrap):\n")
    print(f"| Test | {' | '.join(POPULATIONS)} |\n|---{'|---' * len(POPULATIONS)}|")
    with running(given.scheduler, given.resume):
        for case in given.cases:
            name, _, against_twin = case.partition(":")
            names = [f"{name}-twin", name] if against_twin else [name]
            models = [bind(find_model(each), plan.design, study.roles) for each in names]
            cells = []
            for shapes in POPULATIONS.values():
                found = gather_tasks(case, partial(one_study, models, plan, shapes), given.studies)
                p, statistics, textbook = np.transpose(found)
                cells.append(f"{np.mean(p <= 0.05):.1%} ({np.mean(statistics > np.quantile(textbook, 0.95)):.0%})")
            print(f"| `{name}` {'against its twin' if against_twin else 'fit'} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
