"""A design for each family of models."""

from surething.data.design import Condition, Design, Step
from surething.models.bound import bind
from surething.models.registry import find_model
from tests.faces import ACTION, CATEGORY, ROLES

ASKED, ALONE, REVERSED = (CATEGORY, ACTION), (ACTION,), (ACTION, CATEGORY)
TOLD_GOOD, TOLD_BAD = (Step("category", "good"), ACTION), (Step("category", "bad"), ACTION)
STATES = {"category": ("bad", "good"), "action": ("attack", "withdraw")}


def design(states, sequences, settings=({},)):
    return Design(states, tuple(Condition(steps, tuple(each.items())) for each in settings for steps in sequences))


FACES = design(STATES, [ASKED, ALONE, (CATEGORY,), REVERSED, TOLD_GOOD, TOLD_BAD]), ROLES
REWARDS = (
    design(
        STATES,
        [ASKED, ALONE, TOLD_GOOD, TOLD_BAD],
        [{"face": face, "reward": reward} for face in ("narrow", "wide") for reward in (0.7, 0.8)],
    ),
    ROLES,
)
GAMBLES = (
    design(
        {"plan": ("reject", "take"), "outcome": ("lose", "win"), "final": ("reject", "take")},
        [(Step("plan"), Step("outcome", told), Step("final")) for told in ("win", "lose")],
        [{"gain": 2.0, "loss": -1.0}, {"gain": 1.0, "loss": -1.0}],
    ),
    None,
)
A, B = Step("a"), Step("b")
ORDERS = design({"a": ("no", "yes"), "b": ("no", "yes")}, [(A, B), (B, A), (A,), (B,)]), None
RATINGS = design({"a": ("0", "1"), "b": tuple("12345")}, [(A, B), (B,)], [{"t1": 0.2, "t2": 0.5}]), None

FAMILIES = (
    (FACES, "saturated markov2 grt latent quantum2 markov4 quantum4 markov5 qlbn"),
    (FACES, "quantum2-twin quantum4-twin qlbn-twin quantum4-hidden"),
    (REWARDS, "bae markov-ba bae-twin bae-hidden"),
    (GAMBLES, "classical-gamble quantum-gamble quantum-gamble-twin quantum-gamble-hidden"),
    (ORDERS, "order-free repeat projective2 projective4"),
    (RATINGS, "markov-walk quantum-walk open-walk quantum-walk-30"),
)
SUITED = {name: setting for setting, names in FAMILIES for name in names.split()}


def bound(name, setting=None, constraints=None):
    return bind(find_model(name), *(setting or SUITED[name]), constraints)


def tables(model, values):
    """Each condition's probabilities, with an axis for each variable that it asks, under the condition's text."""
    chances, design = model.predict(values), model.design
    return {str(each): chances[design.slices[each]].reshape(design.shape(each)) for each in design.conditions}
