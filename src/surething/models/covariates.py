"""Reading a design's covariates, with the reasons that a model gives when they do not suit it."""

from collections.abc import Iterable

from surething.core.errors import InputError, listing
from surething.data.design import Condition, Design


def require_covariates(design: Design, names: Iterable[str]) -> None:
    """Refuse a design that lacks one of these covariates."""
    if missing := [name for name in names if name not in design.covariates]:
        raise InputError(f"it needs the covariate {listing(missing)}: a column that is not grouped by")


def value(condition: Condition, name: str) -> float | str:
    """A covariate's value in a condition."""
    found = dict(condition.covariates).get(name, "")
    if found == "":
        raise InputError(f"it needs a value of {name!r} in the condition {str(condition)!r}")
    return found


def numbers(condition: Condition, names: Iterable[str]) -> list[float]:
    """The values of covariates that must be numbers."""
    result = []
    for name in names:
        try:
            result.append(float(value(condition, name)))
        except InputError:
            raise
        except ValueError:
            raise InputError(f"it needs numbers in {name!r}, and the data have {value(condition, name)!r}") from None
    return result


def level(condition: Condition, name: str) -> str:
    """A covariate's value as it stands in a parameter's name."""
    return _text(value(condition, name))


def levels(design: Design, name: str) -> list[str]:
    """The levels of a covariate, in an order that does not depend on the rows' order."""
    found = {value(condition, name) for condition in design.conditions}
    return [_text(one) for one in sorted(found, key=lambda one: (isinstance(one, str), one))]


def _text(one: float | str) -> str:
    return one if isinstance(one, str) else f"{one:.15g}"
