"""`quantum4` predictions for 65,536 parameter sets: the public API, a user's rewrite, and JAX."""

from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np

import surething
from benchmarks.baseline import BAD, BOUNDS, CELLS, CONSISTENCY, GOOD, quantum4
from benchmarks.measure import seconds

EXAMPLES = Path(__file__).resolve().parents[1] / "examples"
SETS, CHECKED = 65_536, 4096


def with_eigh(values):
    p, mu_good, mu_bad, gamma = values
    pulls = [jnp.array([[mu, 1], [1, -mu]]) / jnp.sqrt(1 + mu**2) for mu in (-mu_good, mu_bad)]
    energies, modes = jnp.linalg.eigh(jax.scipy.linalg.block_diag(*pulls) + gamma * CONSISTENCY)
    unitary = (modes * jnp.exp(-0.5j * jnp.pi * energies)) @ modes.T
    good, bad = unitary @ GOOD, unitary @ BAD
    a, b, u = (abs(state[0]) ** 2 + abs(state[2]) ** 2 for state in (good, bad, p**0.5 * good + (1 - p) ** 0.5 * bad))
    return jnp.array([p * a, p * (1 - a), (1 - p) * b, (1 - p) * (1 - b), u, 1 - u, p, 1 - p])


def ours(name, values):
    """A call of `predict`, and its result in the order of CELLS."""
    model = surething.bind(name, like=EXAMPLES / "faces.csv")
    given = dict(zip(model.parameters, values.T.copy(), strict=True))
    order = [[" ".join(cell.answers) for cell in model.design.cells].index(cell) for cell in CELLS]
    return lambda: model.predict(given), model.predict(given)[:, order]


def main():
    jax.config.update("jax_enable_x64", True)
    values = np.random.default_rng(0).uniform(*BOUNDS.T, size=(SETS, 4))
    compiled, placed = jax.jit(jax.vmap(with_eigh)), jnp.asarray(values)
    found = {
        "`quantum4`": ours("quantum4", values),
        "`my_quantum4`, a user's rewrite": ours(f"{EXAMPLES / 'my_model.py'}:my_quantum4", values),
        "JAX `jit(vmap(eigh))`, float64": (lambda: compiled(placed).block_until_ready(), compiled(placed)),
    }
    exact = np.array([quantum4(*row) for row in values[:CHECKED]])
    print(f"| {SETS:,} parameter sets | ms | Times `quantum4`'s | Largest gap to `expm` |\n|---|---|---|---|")
    times = np.min([[seconds(call, 5) for call, _ in found.values()] for _ in range(6)], axis=0)
    for time, (name, (_, chances)) in zip(times, found.items(), strict=True):
        gap = np.abs(chances[:CHECKED] - exact).max()
        print(f"| {name} | {1e3 * time:.2f} | {time / times[0]:.2f} | {gap:.0e} |")


if __name__ == "__main__":
    main()
