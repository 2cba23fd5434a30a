"""What a plan is worth when the model is unsure of it."""

from typing import Any

from mbrl_core.settings import Choice, Number

ATTITUDES = {"expected": "Expected", "optimistic": "Optimistic", "pessimistic": "Pessimistic"}
ATTITUDE = Choice("attitude", "Value", ATTITUDES)
KAPPA = Number(
    "kappa", "Weight of uncertainty", 0, 5, 0.1, symbol="κ", help="Epistemic standard deviations, added or taken away."
)
_SIGNS = {"expected": 0, "optimistic": 1, "pessimistic": -1}


def worth(mean: Any, spread: Any, attitude: str, kappa: float) -> Any:
    """The mean, plus or minus kappa standard deviations."""
    return mean + _SIGNS[attitude] * kappa * spread
