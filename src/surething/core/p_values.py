"""Reading and writing p-values, alike in the verdict, the tables and the simulations."""

from surething.core.defaults import ALPHA
from surething.core.types import Record


def rejects(test: Record | None) -> bool:
    """Whether there is a test, and it rejects its null."""
    return test is not None and test["p"] is not None and test["p"] < ALPHA


def p_digits(p: float) -> str:
    """A p-value with enough digits to tell which side of 0.05 it is on."""
    return "< 0.001" if p < 0.001 else f"{p:.{4 if round(p, 3) == ALPHA != p else 3}f}"


def p_clause(p: float) -> str:
    """Such as `p = 0.026` or `p < 0.001`, for a sentence."""
    digits = f"{p:.2f}" if p >= 0.1 else p_digits(p)
    return f"p {digits}" if digits.startswith("<") else f"p = {digits}"
