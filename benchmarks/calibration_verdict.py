"""The whole verdict under classical truth, and the coverage of profile intervals, by simulation.

python -m benchmarks.calibration_verdict [verdicts | intervals]
"""

import sys

import numpy as np
from scipy.special import expit, logit

import surething
from surething.fitting.fits import fit_counts
from surething.fitting.profile import profiles
from tests.faces import bound, chances, counts_of, drawn, table

STUDIES = 200


def verdicts():
    print("| Mean a, b | Studies | Claims interference | Says that `quantum4` explains it |\n" + "|---" * 4 + "|")
    for a, b in ((0.4, 0.6), (0.9, 0.9), (0.1, 0.95)):
        found = []
        for seed in range(STUDIES):
            people = expit(np.random.default_rng([seed, 0]).normal(logit([0.3, a, b]), 0.6, (30, 3)))
            data = table(drawn(chances(*people.T), 17, seed))
            (verdict,) = surething.analyze(data, "quantum4", pair={"bad": "attack"}, seed=seed)["verdicts"]
            found.append([verdict["interference"], bool(verdict["explained"])])
        print(
            f"| {a}, {b} | {STUDIES} | " + " | ".join(f"{share:.1%}" for share in np.mean(found, axis=0)) + " |",
            flush=True,
        )


def intervals():
    print("| Model | Trials a condition | Coverage of each parameter's 95% interval |\n" + "|---" * 3 + "|")
    for name in ("markov2", "quantum2", "qlbn", "quantum4"):
        model = bound(name)
        for trials in (50, 5000):
            truths = model.from_prior(np.random.default_rng(trials).random((len(model.parameters), 2 * STUDIES)))
            covered = []
            for truth, row in zip(truths.T, drawn(model.on_values(truths).T, trials), strict=True):
                found = profiles(fit_counts(model, counts_of(row))).values()
                covered.append([each.low <= value <= each.high for each, value in zip(found, truth, strict=True)])
            print(f"| `{name}` | {trials:,} | {', '.join(f'{x:.1%}' for x in np.mean(covered, axis=0))} |", flush=True)


def main(parts=()):
    for part in (verdicts, intervals):
        if not parts or part.__name__ in parts:
            part()
            print()


if __name__ == "__main__":
    main(sys.argv[1:])
