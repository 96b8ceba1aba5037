"""Models of one's own. Try: surething fit examples/faces.csv --by face --model examples/my_model.py:my_quantum4"""

import numpy as np

from surething import Parameter, Quantum, model


def pull(mu):
    return np.array([[mu, 1], [1, -mu]]) / np.sqrt(1 + mu**2)


@model({"p": (0, 1), "mu_good": (-1, 1), "mu_bad": (-1, 1), "gamma": (-5, 5)})
def my_quantum4(p, mu_good, mu_bad, gamma):
    """quantum4 written out, on the states good-attack, good-withdraw, bad-attack and bad-withdraw."""
    first, second = np.diag([1, 0]), np.diag([0, 1])
    payoff = np.kron(first, pull(-mu_good)) + np.kron(second, pull(mu_bad))
    return Quantum(
        start=np.sqrt([p / 2, p / 2, (1 - p) / 2, (1 - p) / 2]),
        hamiltonian=payoff + gamma * (np.kron(pull(-1), first) + np.kron(pull(1), second)),
        measure={"category": {"good": [0, 1], "bad": [2, 3]}, "action": {"attack": [0, 2], "withdraw": [1, 3]}},
        time={"action": np.pi / 2},
    )


@model({"p": Parameter(0, 1, "probability", per="face"), "a": (0, 1), "b": (0, 1), "fear": (0, 1)})
def fearful(p, a, b, fear, condition):
    """Without a categorization first, people attack out of fear on some trials. Only p depends on the face."""
    joint = {("good", "attack"): p * a, ("good", "withdraw"): p * (1 - a)}
    joint |= {("bad", "attack"): (1 - p) * b, ("bad", "withdraw"): (1 - p) * (1 - b)}
    attack = fear + (1 - fear) * (p * a + (1 - p) * b)
    return {
        "category then action": joint,
        "category": {"good": p, "bad": 1 - p},
        "action": {"attack": attack, "withdraw": 1 - attack},
    }[condition.label]
