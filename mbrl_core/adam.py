"""PyTorch's Adam, by its fused kernel.

Its class imports torch's compiler, which costs a second and 85 MB. With networks this small even its function spends
several times as long on sorting its arguments as the kernel does on the step. A test holds this one to the class.
"""

from collections.abc import Iterable

import numpy as np
import torch


class Adam:
    def __init__(self, parameters: Iterable[torch.Tensor], beta2: float = 0.999, weight_decay: float = 0.0) -> None:
        parameters = list(parameters)
        self._counts = np.zeros(len(parameters), np.float32)  # of each one's steps; the slots share this memory
        self._slots = [
            (each, torch.zeros_like(each), torch.zeros_like(each), count)
            for each, count in zip(parameters, torch.from_numpy(self._counts), strict=True)
        ]
        self._beta2, self._weight_decay = beta2, weight_decay

    def step(self, learning_rate: float) -> None:
        """Uses the gradients, and clears them."""
        self._counts += [each.grad is not None for each, *_ in self._slots]
        parameters, gradients, means, squares, counts = zip(
            *((each, each.grad, *state) for each, *state in self._slots if each.grad is not None), strict=True
        )
        with torch.no_grad():
            torch._fused_adam_(
                parameters,
                gradients,
                means,
                squares,
                (),
                counts,
                lr=learning_rate,
                beta1=0.9,
                beta2=self._beta2,
                weight_decay=self._weight_decay,
                eps=1e-8,
                amsgrad=False,
                maximize=False,
            )
        for each in parameters:
            each.grad = None
