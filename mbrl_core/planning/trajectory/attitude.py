"""A plan's value when the model is unsure of it: expected, optimistic or pessimistic."""

from typing import Any

from mbrl_core.settings import Choice, Number

ATTITUDES = {"expected": "Expected", "optimistic": "Optimistic", "pessimistic": "Pessimistic"}
ATTITUDE = Choice("attitude", "Value", ATTITUDES)
KAPPA = Number(
    "kappa", "Weight of uncertainty", 0, 5, 0.1, symbol="κ", help="Epistemic standard deviations, added or taken away."
)
_SIGNS = {"expected": 0, "optimistic": 1, "pessimistic": -1}


def risk_adjusted(mean: Any, std: Any, attitude: str, kappa: float) -> Any:
    """The mean, plus or minus kappa standard deviations."""
    return mean + _SIGNS[attitude] * kappa * std
