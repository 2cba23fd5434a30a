"""SOAP: Adam in the eigenbasis of Shampoo's preconditioner (Vyas et al. 2024).

    For each matrix of weights, with gradient G:
        Average   G Gᵀ and Gᵀ G, and now and then take their eigenvectors.
        Rotate    G into those two bases, take Adam's step there, and rotate the step back.

Adam scales each weight's step alone, so it crawls along directions in which many weights must move together. The
packaged versions build on PyTorch's optimiser class, which is slow to import (see adam.py).
"""

from collections.abc import Iterable

import torch
from torch import Tensor

_BETA1, _BETA2, _COVARIANCE_DECAY = 0.9, 0.98, 0.97
_STEPS_A_BASIS, _EARLY_BASES = 20, (3, 8)  # the first basis rests on one gradient, so it is soon replaced


class _Moments:
    """Of one parameter's gradient. The mean is kept unrotated, so that it outlasts a change of basis."""

    def __init__(self, parameter: Tensor, longest_side: int) -> None:
        self._mean, self._square = torch.zeros_like(parameter), torch.zeros_like(parameter)
        sides = enumerate(parameter.shape) if parameter.ndim == 2 else ()
        self._covariances = {side: torch.zeros(size, size) for side, size in sides if size <= longest_side}
        self._bases = dict[int, Tensor]()

    def direction(self, gradient: Tensor, step: int) -> Tensor:
        for side, covariance in self._covariances.items():
            rows = gradient.T if side else gradient
            covariance.addmm_(rows, rows.T, beta=_COVARIANCE_DECAY)
            if step % _STEPS_A_BASIS == 1 or step in _EARLY_BASES:
                self._bases[side] = torch.linalg.eigh(covariance.double()).eigenvectors.float()
        self._mean.lerp_(gradient, 1 - _BETA1)
        self._square.lerp_(self._rotated(gradient).square(), max(1 - _BETA2, 1 / step))
        return self._rotated(self._rotated(self._mean) / self._square.sqrt().add_(1e-8), is_back=True)

    def _rotated(self, matrix: Tensor, is_back: bool = False) -> Tensor:
        for side, basis in self._bases.items():
            rotation = basis.T if is_back else basis
            matrix = matrix @ rotation if side else rotation.T @ matrix
        return matrix


class Soap:
    def __init__(self, parameters: Iterable[Tensor], weight_decay: float = 0.0, longest_side: int = 128) -> None:
        """A matrix is not rotated on a side that is longer, such as a frame's pixels, as that costs too much."""
        self._slots = [(each, _Moments(each, longest_side)) for each in parameters]
        self._weight_decay, self._steps = weight_decay, 0

    @torch.no_grad()
    def step(self, learning_rate: float) -> None:
        """Uses the gradients, and clears them."""
        self._steps += 1
        for parameter, moments in self._slots:
            if parameter.grad is not None:
                parameter.sub_(moments.direction(parameter.grad, self._steps), alpha=learning_rate)
                parameter.mul_(1 - learning_rate * self._weight_decay).grad = None
