"""PyTorch's Adam, by its function. Its class imports torch's compiler, which costs a second and 85 MB."""

from collections.abc import Iterable
from typing import Any

import torch
from torch.optim.adam import adam


class Adam:
    def __init__(self, parameters: Iterable[torch.Tensor], beta2: float = 0.999, weight_decay: float = 0.0) -> None:
        self._slots = [(each, torch.zeros_like(each), torch.zeros_like(each), torch.zeros(())) for each in parameters]
        self._beta2, self._weight_decay = beta2, weight_decay

    def step(self, learning_rate: float) -> None:
        """Uses the gradients, and clears them."""
        parameters, means, squares, counts = map(
            list, zip(*(s for s in self._slots if s[0].grad is not None), strict=True)
        )
        gradients = [each.grad for each in parameters]
        rates: dict[str, Any] = {
            "lr": learning_rate,
            "beta1": 0.9,
            "beta2": self._beta2,
            "weight_decay": self._weight_decay,
            "eps": 1e-8,
        }
        with torch.no_grad():
            adam(parameters, gradients, means, squares, [], counts, fused=True, amsgrad=False, maximize=False, **rates)
        for each in parameters:
            each.grad = None
