"""What holds for every built-in model."""

import pickle
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from scipy import special

from surething import InputError
from surething.data.design import Condition, Design, Step
from surething.data.roles import Roles
from surething.models.checker import check
from surething.models.forms import twin
from surething.models.registry import BUILT_IN
from surething.processes.checks import check_process
from surething.processes.process import Process
from tests.models import designs
from tests.models.designs import SUITED, tables
from tests.processes.oracle import slow_walk

bound = cache(designs.bound)
each_model = pytest.mark.parametrize("name", SUITED)
CLASSICAL = "markov2 grt latent markov4 quantum4-twin qlbn-twin markov-ba order-free markov-walk"


def points(model, count):
    return np.random.default_rng(1).random((len(model.parameters), count))


def some_values(model):
    return dict(zip(model.parameters, model.from_prior(points(model, 1))[:, 0].tolist(), strict=True))


def test_every_built_in_model_is_covered():
    assert set(BUILT_IN) <= set(SUITED)


@each_model
def test_probabilities_sum_to_one_also_on_the_walls(name):
    model = bound(name)
    inside = points(model, 60)
    walls = np.where(np.arange(len(inside))[:, None] == np.arange(60) % len(inside), np.rint(inside), inside)
    for program in (model.on_search, model.on_prior):
        chances = program(np.hstack([inside, walls])).T
        assert chances.min() > -1e-12
        np.testing.assert_allclose(model.design.totals(chances), 1, atol=1e-9)


@each_model
def test_it_passes_the_checker_for_users_models(name):
    model = bound(name)
    check(model)
    for condition in model.design.conditions:
        process = model.definition.predict(model.complete(list(some_values(model).values())), condition)
        if isinstance(process, Process):
            check_process(process)


@pytest.mark.parametrize("name", [name for name in SUITED if not name.endswith(("twin", "hidden", "gamble"))])
def test_its_processes_agree_with_expm(name):
    model = bound(name)
    values = some_values(model)
    chances = model.predict(values)
    for condition in model.design.conditions[: 1 if name == "open-walk" else None]:
        given = model.definition.predict(model.complete(list(values.values())), condition)
        expected = slow_walk(given, condition.steps) if isinstance(given, Process) else given
        flat = [expected.get(answers, expected.get(answers[0])) for answers in model.design.answers(condition)]
        np.testing.assert_allclose(chances[model.design.slices[condition]], flat, atol=1e-10)


@each_model
def test_the_three_programs_agree(name):
    model = bound(name)
    cube = points(model, 5)
    np.testing.assert_allclose(model.on_search(cube), model.on_values(model.from_search(cube)), atol=1e-9)
    np.testing.assert_allclose(model.on_prior(cube), model.on_values(model.from_prior(cube)), atol=1e-9)
    np.testing.assert_allclose(model.to_search(model.from_search(cube)), cube, atol=1e-9)


@each_model
def test_simulation_agrees_with_the_likelihood(name):
    model = bound(name)
    design, chances = model.design, model.predict(some_values(model))
    counts = design.draw(chances, np.full(len(design.conditions), 1e6), np.random.default_rng(2))
    g2 = 2 * np.sum(special.xlogy(counts, counts / 1e6) - special.xlogy(counts, np.maximum(chances, 1e-300)))
    assert special.chdtrc(np.sum(design.sizes - 1), g2) > 1e-4


@pytest.mark.parametrize("name", CLASSICAL.split())
def test_one_classical_context_obeys_total_probability(name):
    model = bound(name)
    table, compared = tables(model, some_values(model)), 0
    for pair in (condition for condition in model.design.conditions if len(condition.asked) == 2):
        alone = table[str(replace(pair, steps=pair.steps[1:]))]
        np.testing.assert_allclose(table[str(pair)].sum(axis=0), alone, atol=1e-10)
        compared += 1
    assert compared


@pytest.mark.parametrize("name", ["quantum2", "quantum4", "qlbn"])
def test_a_twin_lacks_only_the_interference(name):
    values = some_values(bound(name))
    own, rival = tables(bound(name), values), tables(bound(f"{name}-twin"), values)
    assert [key for key in own if not np.allclose(own[key], rival[key], atol=1e-10)] == ["action"]


@pytest.mark.parametrize("name", ["order-free", "repeat", "projective2", "projective4"])
def test_order_models_obey_the_qq_equality(name):
    table = tables(bound(name), some_values(bound(name)))
    assert np.trace(table["a then b"]) == pytest.approx(np.trace(table["b then a"]))
    assert np.allclose(table["a then b"], table["b then a"].T) == (name == "order-free")


@pytest.mark.parametrize("name", [name for name in SUITED if name != "saturated"])
def test_renaming_and_reordering_change_nothing(name):
    model = bound(name)
    labels = {"good": "Zebra", "bad": "apple", "attack": "y", "withdraw": "X", "take": "Accept", "win": "WON"}

    def new(label):
        return labels.get(label, label)

    def renamed(condition):
        return replace(condition, steps=tuple(Step(step.variable, new(step.told)) for step in condition.steps))

    states = {variable: tuple(map(new, own))[::-1] for variable, own in reversed(model.design.states.items())}
    design = Design(states, tuple(map(renamed, model.design.conditions))[::-1])
    roles = model.roles and Roles("category", "action", ("Zebra", "apple"), ("y", "X"))
    other = designs.bound(name, (design, roles))
    cube = points(model, 3)
    found = dict(zip(((cell.condition, cell.answers) for cell in design.cells), other.on_prior(cube), strict=True))
    same_cells = [found[renamed(cell.condition), tuple(map(new, cell.answers))] for cell in model.design.cells]
    np.testing.assert_allclose(same_cells, model.on_prior(cube), atol=1e-12)


@pytest.mark.parametrize("name", [name for name in BUILT_IN if name != "saturated"])
def test_it_refuses_the_designs_of_other_families(name):
    single = Design({"x": ("a", "b", "c")}, (Condition((Step("x"),)),)), None
    for setting in (single, designs.GAMBLES, designs.ORDERS, designs.RATINGS, designs.FACES):
        if setting is not SUITED[name]:
            with pytest.raises(InputError, match=f"The model {name} does not suit this design: it "):
                designs.bound(name, setting)


@pytest.mark.parametrize("name", [name for name, model in BUILT_IN.items() if model.quantum])
def test_a_quantum_model_has_a_classical_twin_and_reaches_other_processes(name):
    cloudpickle = pytest.importorskip("cloudpickle")
    rival = designs.bound(twin(BUILT_IN[name]), SUITED[name])
    assert not rival.model.quantum
    cube = points(rival, 2)
    np.testing.assert_array_equal(pickle.loads(cloudpickle.dumps(rival)).on_prior(cube), rival.on_prior(cube))
