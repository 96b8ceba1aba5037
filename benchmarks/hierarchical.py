"""Hierarchical fits: speed and agreement beside NumPyro, convergence on real data, and calibration.

python -m benchmarks.hierarchical [speed | modes [narrow | wide] | calibration [CASE [STUDIES]] | individuals]
"""

import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pandas as pd
from scipy import special, stats

import surething
from benchmarks.measure import SHARED, seconds
from surething.comparison.individuals import pooling_test, random_effects
from surething.fitting.hierarchical import diagnostics
from surething.fitting.hierarchical.gibbs import Gibbs
from surething.fitting.hierarchical.population import location_and_scale, members, predictions_at
from surething.fitting.hierarchical.sampling import sample
from tests.faces import DESIGN, bound, chances, counts_of, drawn

CHAINS, DRAWS = 4, 1000
CASES = {
    "markov2": ("markov2", 12, 17, 500),
    "gibbs": ("markov2", 12, 200, 150),
    "quantum4": ("quantum4", 12, 17, 100),
}
"""The model, participants, trials a condition and studies. The case "gibbs" is held to that sampler."""
RANKED = 39


def real(face):
    frame = pd.read_csv(SHARED / "data" / "wang_busemeyer_2016.csv")
    return frame[frame.face == face]


def real_counts(face):
    return real(face)["count"].to_numpy(float).reshape(-1, len(DESIGN.cells))


def numpyro_sampler(counts, centred, chains=CHAINS, draws=DRAWS):
    """NUTS on the same model, compiled with its warm-up as one function from a seed to (6, chains, draws)."""
    import jax
    import jax.numpy as jnp
    import numpyro
    from numpyro.distributions import HalfNormal, Normal
    from numpyro.infer import MCMC, NUTS

    def model():
        location = numpyro.sample("location", Normal().expand([3, 1]))
        scale = numpyro.sample("scale", HalfNormal().expand([3, 1]))
        if centred:
            scores = numpyro.sample("scores", Normal(location, scale).expand([3, len(counts)]))
        else:
            scores = location + scale * numpyro.sample("deviations", Normal().expand([3, len(counts)]))
        p, a, b = jnp.clip(jax.scipy.special.ndtr(scores), 1e-6, 1 - 1e-6)
        u = p * a + (1 - p) * b
        cells = jnp.stack([p * a, p * (1 - a), (1 - p) * b, (1 - p) * (1 - b), u, 1 - u, p, 1 - p])
        numpyro.factor("choices", (counts.T * jnp.log(cells)).sum())

    def chain(key):
        mcmc = MCMC(NUTS(model), num_warmup=500, num_samples=draws, progress_bar=False)
        mcmc.run(key)
        return jnp.concatenate([mcmc.get_samples()[name][..., 0].T for name in ("location", "scale")])

    compiled = jax.jit(chain).lower(jax.random.key(0)).compile()

    def run(seed):
        with ThreadPoolExecutor(chains) as pool:
            keys = jax.random.split(jax.random.key(seed), chains)
            return np.stack(list(pool.map(lambda key: np.asarray(compiled(key), float), keys)), axis=1)

    return run


def timed(function, *arguments):
    start = time.perf_counter()
    return function(*arguments), time.perf_counter() - start


def our_draws(face, seed):
    """The whole API call, which also reads, checks and tabulates. Gives (6, chains, draws), and its seconds."""
    fit = partial(surething.fit, model="markov2", hierarchical=True, pair={"bad": "attack"}, seed=seed)
    results, took = timed(fit, real(face))
    tree = results.to_arviz().posterior.dataset.transpose("parameter", ...)
    return np.concatenate([tree["location"], tree["scale"]]), took


def speed(seeds=(1, 2, 3, 4, 5)):
    """Means over seeds, with the samplers taking turns. Warm-up counts on both sides, compilation on neither."""
    print("| Faces | Sampler | Seconds | Slowest ESS | ESS a second | Ratio | Largest gap in means, sd |")
    print("|---" * 7 + "|")
    our_draws("wide", 0)
    for face in ("narrow", "wide"):
        samplers = {
            "surething": partial(our_draws, face),
            "NumPyro, centred": partial(timed, numpyro_sampler(real_counts(face), True)),
            "NumPyro, non-centred": partial(timed, numpyro_sampler(real_counts(face), False)),
        }
        turns = [[sampler(seed) for sampler in samplers.values()] for seed in seeds]
        draws = np.array([[drawn for drawn, _ in turn] for turn in turns])
        times = np.mean([[took for _, took in turn] for turn in turns], axis=0)
        sizes = diagnostics.effective_size(draws).mean(axis=0).min(axis=1)
        means, spread = draws.mean(axis=(0, 3, 4)), draws[:, -1].std(axis=(0, 2, 3))
        for name, took, size, mean in zip(samplers, times, sizes, means, strict=True):
            ratio, gap = size / took / max(sizes[1:] / times[1:]), np.max(np.abs(mean - means[-1]) / spread)
            print(f"| {face} | {name} | {took:.2f} | {size:.0f} | {size / took:.0f} | {ratio:.1f} | {gap:.2f} |")


def modes(*faces, seeds=(1, 2, 3)):
    """Runs with other seeds share no start, cloud or proposal: R-hat across them would show a missed mode."""
    print("| Faces | Seed | Seconds | R-hat | ESS | Share with the scale of γ under 0.15 | Interference |")
    print("|---" * 7 + "|")
    for face in faces or ("narrow", "wide"):
        runs = []
        for seed in seeds:
            start = time.perf_counter()
            fit = sample(bound("quantum4"), counts_of(real_counts(face)), seed=seed, chains=CHAINS, draws=DRAWS)
            took, status, (interference,) = time.perf_counter() - start, fit.status, fit.interference.values()
            narrow = np.mean(location_and_scale(fit.draws.groups)[1][-1] < 0.15)
            print(
                f"| {face} | {seed} | {took:.1f} | {status['rhat']:.3f} | {status['ess']:.0f} | {narrow:.3f} "
                f"| {interference.mean():.4f} |",
                flush=True,
            )
            runs.append(fit.draws.groups)
        print(f"| {face} | all | | {diagnostics.rhat(np.concatenate(runs, axis=1)).max():.3f} | | | |", flush=True)


def ranks(case, study):
    """Simulate from the prior. Where each group parameter, one person's scores and the fit fall among their draws."""
    name, people, trials, _ = CASES[case]
    model, rng = bound(name), np.random.default_rng([5, study])
    group = rng.standard_normal(2 * len(model.parameters))
    scores = members(group, rng.standard_normal((len(model.parameters), people)))
    counts = DESIGN.draw(predictions_at(model, scores).T, np.full(3, trials), rng)
    if case == "gibbs":
        run = next(Gibbs(model, counts, 3, rng).runs(20 * RANKED // 3, ""))
    else:
        run = sample(model, counts_of(counts), seed=study, chains=3, draws=20 * RANKED // 3).draws

    def quantities(group, scores):
        fit = special.xlogy(counts.T[:, None], np.maximum(predictions_at(model, scores), 1e-300)).sum(axis=(0, 2))
        return np.vstack([group, scores[..., 0], fit])

    kept = [part[:, :, ::20].reshape(len(part), RANKED, *part.shape[3:]) for part in (run.groups, run.scores)]
    return run.method, (quantities(*kept) < quantities(group[:, None], scores[:, None])).sum(axis=1)


def calibration_row(case, found):
    name, people, trials, _ = CASES[case]
    methods, table = [method for method, _ in found], np.array([row for _, row in found])
    least = min(stats.chisquare(np.bincount(column // 5, minlength=8)).pvalue for column in table.T)
    return (
        f"| `{name}` | {people} × {trials:,} | {len(table)} | {methods.count('gibbs')} | {table.shape[1]} "
        f"| {np.mean((table >= 1) & (table < RANKED)):.3f} | {np.mean((table >= 10) & (table < 30)):.3f} "
        f"| {min(least * table.shape[1], 1):.2f} |"
    )


def calibration(case=None, studies=None):
    print("| Model | People × trials | Studies | By Gibbs | Quantities | In 95% | In 50% | Uniform ranks, p |")
    print("|---" * 8 + "|")
    for each in [case] if case else CASES:
        print(
            calibration_row(each, [ranks(each, study) for study in range(int(studies or CASES[each][3]))]), flush=True
        )


def individuals(studies=1000):
    print("| Identical people | Trials a condition | p, a, b | Rejected at 5% |\n" + "|---" * 4 + "|")
    for people, trials, truth in (
        (5, 3, (0.5, 0.5, 0.5)),
        (20, 2, (0.1, 0.9, 0.95)),
        (30, 17, (0.03, 0.4, 0.6)),
        (60, 17, (0.17, 0.4, 0.6)),
    ):
        cells = np.tile(chances(*truth), (people, 1))
        tests = [pooling_test(counts_of(drawn(cells, trials, study)), seed=study) for study in range(studies)]
        print(f"| {people} | {trials} | {truth} | {np.mean([bool(test and test['differ']) for test in tests]):.3f} |")
    counts, evidence = counts_of(real_counts("narrow")), np.random.default_rng(0).normal(size=(10, 169))
    took = seconds(lambda: random_effects("abcdefghij", evidence, seed=0), 5)
    print("\n| 169 people | Milliseconds |\n|---|---|")
    print(f"| Pooling test | {1e3 * seconds(lambda: pooling_test(counts, seed=0), 5):.0f} |")
    print(f"| Random effects, 10 models | {1e3 * took:.0f} |")


def main(part="speed", *arguments):
    {"speed": speed, "modes": modes, "calibration": calibration, "individuals": individuals}[part](*arguments)


if __name__ == "__main__":
    main(*sys.argv[1:])
