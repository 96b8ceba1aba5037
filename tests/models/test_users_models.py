"""Writing a model, naming it on the command line, and being told what is wrong with it."""

import json
import math
from math import sqrt
from pathlib import Path

import numpy as np
import pytest
import scipy.linalg

import surething
from surething import InputError, Markov, OpenSystem, Parameter, Quantum, model
from surething.data.design import Step
from surething.models.registry import find_model
from tests.models.designs import ALONE, ASKED, FACES, ROLES, STATES, bound, design, tables

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
FILE, DATA = EXAMPLES / "my_model.py", EXAMPLES / "faces.csv"
TWO_STEPS = design(STATES, [ASKED, ALONE]), ROLES
ACTION_ONLY = design(STATES, [ALONE]), ROLES
MEASURE = {"action": {"attack": [0], "withdraw": [1]}}
TIMED = {"measure": MEASURE, "time": {"action": 1}}


def test_the_rewritten_quantum4_is_the_built_in_one_at_the_same_cost():
    own, built_in = bound(f"{FILE}:my_quantum4", TWO_STEPS), bound("quantum4", TWO_STEPS)
    cube = np.random.default_rng(0).random((4, 50))
    np.testing.assert_allclose(own.on_prior(cube), built_in.on_prior(cube), atol=1e-12)
    assert own.model.quantum and own.on_values.cost < 1.1 * built_in.on_values.cost
    twins = bound(f"{FILE}:my_quantum4-twin", TWO_STEPS), bound("quantum4-twin", TWO_STEPS)
    np.testing.assert_allclose(twins[0].on_prior(cube), twins[1].on_prior(cube), atol=1e-12)


def test_a_file_s_model_fits_from_the_command_line(run):
    (fit,) = json.loads(run("fit", DATA, "--model", f"{FILE}:fearful", "--pool", "--json").stdout)["fits"]
    assert list(fit["parameters"]) == ["p_narrow", "p_wide", "a", "b", "fear"]
    assert [fit["parameters"]["p_narrow"], fit["parameters"]["p_wide"]] == pytest.approx([0.2, 0.79], abs=0.04)


def pull(mu):
    matrix = np.zeros((2, 2), dtype=complex)
    matrix[0, 0], matrix[1, 1], matrix[0, 1], matrix[1, 0] = mu, -mu, 1j, -1j
    return matrix / sqrt(1 + mu**2)


def test_everyday_numpy_math_and_expm_are_compiled_too():
    @model({"mu": (-1, 1), "p": (0, 1)})
    def everyday(mu, p):
        start = np.sqrt([max(p, 0.2), 0.5])
        state = scipy.linalg.expm(-1j * pull(mu) * math.exp(p)) @ (start / np.linalg.norm(start))
        moved = scipy.linalg.expm(np.array([[-p, 1], [p, -1]], dtype=float)) @ np.real(state * state.conj())
        return {"attack": moved[0], "withdraw": moved[1]}

    compiled = bound(everyday, ACTION_ONLY)
    for values in ({"mu": 0.3, "p": 0.1}, {"mu": -0.9, "p": 0.8}):
        plain = compiled.cells(values, compiled.design.conditions[0])
        np.testing.assert_allclose(compiled.predict(values), plain, atol=1e-12)


def test_three_states_and_covariates():
    @model({"rate": Parameter(0.1, 10, "log")})
    def cycle(rate, delay, speed=1.0):
        rates = rate * speed * (np.roll(np.eye(3), 1, axis=0) - np.eye(3))
        return Markov(start=[1, 0, 0], rates=rates, measure={"x": {"a": [0], "b": [1], "c": [2]}}, time={"x": delay})

    setting = design({"x": ("a", "b", "c")}, [(Step("x"),)], [{"delay": 0.5}, {"delay": 2.0}]), None
    expected = scipy.linalg.expm(3 * (np.roll(np.eye(3), 1, axis=0) - np.eye(3)))[:, 0]
    np.testing.assert_allclose(tables(bound(cycle, setting), {"rate": 1.5})["x (delay=2)"], expected)
    with pytest.raises(InputError, match="needs the covariate 'delay'"):
        bound(cycle, FACES)


@pytest.mark.parametrize(
    ("function", "explanation"),
    [
        (
            lambda x: Quantum(start=[1, 0], hamiltonian=[[0, x], [2 * x, 0]], **TIMED),
            r"not Hermitian: entry \[0\]\[1\]",
        ),
        (lambda x: Quantum(start=[1, 0], hamiltonian=[[0, 1j * x], [1j * x, 0]], **TIMED), "not Hermitian"),
        (lambda x: OpenSystem(start=[1, 0], hamiltonian=[[1j * x, 0], [0, 0]], **TIMED), "on the diagonal"),
        (lambda x: Quantum(start=[1, 0], hamiltonian=x * np.eye(3), **TIMED), "Make it 2 × 2"),
        (lambda x: Quantum(start=[x, 1 - x], measure=MEASURE), "take np.sqrt"),
        (lambda x: Quantum(start=[1, 0], hamiltonian=[[x, 1], [1, 0]], measure=MEASURE), "no time passes"),
        (lambda x: Quantum(start=[1, 0], measure={"action": {"attack": [[x, 0], [0, 0]]}}), "no projector"),
        (lambda x: Markov(start=[1, 0], rates=[[-x, x], [1, -1]], **TIMED), "transpose it"),
        (lambda x: Markov(start=[1, 0], rates=[[0, 1], [x, 0]], **TIMED), "column 1 sums to 1, not 0"),
        (lambda x: Markov(start=[1, 0], rates=[[x, 1], [-x, -1]], **TIMED), "from state 0 to state 1.*negative"),
        (lambda x: Markov(start=[1, 0], rates=[[0.03 - x, 0], [x - 0.03, 0]], **TIMED), "cannot be negative"),
        (lambda x: Markov(start=[x, x], measure=MEASURE), "start probabilities sum to"),
        (lambda x: Markov(start=[x, 1 - x], measure={"action": {"attack": [1], "withdraw": [2]}}), "from 0 to 1"),
        (lambda x: Markov(start=[x, 1 - x], measure={"action": {"attack": [0, 1], "withdraw": [1]}}), "exactly once"),
        (lambda x: Markov(start=[x, 1 - x], measure={"acton": MEASURE["action"]}), "no measurement 'action'"),
        (lambda x: {"attack": x, "withdraw": 0.9 * (1 - x)}, r"sum to 0\.9\d+, not 1"),
        (lambda x: {"attack": 1.03 * x, "withdraw": 1 - 1.03 * x}, "outside 0 to 1"),
        (lambda x: {"attack": np.sqrt(x - 2), "withdraw": 0}, "is nan"),
        (lambda x: {"attack": x + 0j, "withdraw": 1 - x}, "one real number"),
        (lambda x: {"attack": x, "flee": 1 - x}, "no probability for 'withdraw'"),
        (lambda x: [x, 1 - x], "must return a process, or a dict"),
        (lambda x: {"attack": (y := np.random.default_rng().random()), "withdraw": 1 - y}, "no random numbers"),
        (lambda x: {"attack": 1.0 if x > 0.5 else 0.0, "withdraw": 1.0 * (x <= 0.5)}, r"line \d+.*np.where"),
        (lambda x: {"attack": {}["x"]}, r"test_users_models.py, line \d+.*KeyError"),
    ],
)
def test_the_checker_explains(function, explanation):
    with pytest.raises(InputError, match=f"^The model faulty: .*{explanation}"):
        bound(model({"x": (0, 1)}, name="faulty")(function), ACTION_ONLY)


@pytest.mark.parametrize(
    ("text", "name", "explanation"),
    [
        (None, "m", "there is no file"),
        ("def m(:\n", "m", "mine.py, line 1"),
        ("import os\nimport no_such_package\n", "m", "line 2 (`import no_such_package`): ModuleNotFoundError"),
        ("raise SystemExit(0)\n", "m", "SystemExit"),
        ("def m(p):\n    return p\n", "m", "Put @surething.model"),
        ("from surething import model\n@model({'p': (1, 0)})\ndef m(p): ...\n", "m", "line 2"),
        ("from surething import model\n@model\ndef m(p): ...\n", "m", "needs the ranges"),
        ("from surething import model\n@model({'p': (0, 1)})\ndef mine(p): ...\n", "mien", "Did you mean 'mine'?"),
    ],
)
def test_a_faulty_file_gets_one_message(text, name, explanation, run, tmp_path):
    if text:
        (tmp_path / "mine.py").write_text(text, encoding="utf-8")
    result = run("fit", DATA, "--model", f"{tmp_path / 'mine.py'}:{name}")
    assert (result.exit_code, result.stdout) == (2, "")
    assert explanation in result.stderr and len(result.stderr.splitlines()) == 1


def test_an_edited_file_is_read_again_and_cannot_take_a_built_in_name(tmp_path):
    path = tmp_path / "mine.py"
    for name in ("first", "quantum4"):
        path.write_text(f"from surething import model\n@model({{}})\ndef {name}(): ...\n", encoding="utf-8")
        assert find_model(str(path)).name == {"first": "first", "quantum4": "quantum4-own"}[name]


def test_with_nothing_shared_a_model_per_level_fits_as_the_groups_do():
    (joint,) = surething.fit(DATA, "markov2 per face", pool=True)["fits"]
    apart = surething.fit(DATA, "markov2", by="face", pool=True)["fits"]
    assert joint["log_likelihood"] == pytest.approx(sum(fit["log_likelihood"] for fit in apart))
    assert joint["parameters"]["p_good_wide"] == pytest.approx(apart[1]["parameters"]["p_good"], abs=1e-4)


def test_shared_parameters_keep_their_names():
    shared = surething.bind("quantum4 per face sharing gamma, p_bad", like=DATA)
    assert list(shared.parameters) == [
        "p_good",
        "mu_good_narrow",
        "mu_good_wide",
        "mu_bad_narrow",
        "mu_bad_wide",
        "gamma",
    ]
    with pytest.raises(InputError, match="Did you mean 'gamma'"):
        surething.bind("quantum4 per face sharing gama", like=DATA)
    with pytest.raises(InputError, match="needs the covariate 'face'"):
        surething.bind("quantum4 per face", like=DATA, by="face")
