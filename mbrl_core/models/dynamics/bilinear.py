"""Dynamics networks with a bilinear term beside the hidden layers.

    mean(x) = network(x) + C ((A x + a) ⊙ (B x + b))

Equations of motion are full of products, such as a velocity times the sine of an angle. Hidden layers need many steps
to piece one together, and get it wrong between them. On 100 steps of Pendulum this term more than halves the error.
"""

import math

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from mbrl_core.models.regression.ensemble import BootstrapEnsemble, MemberNetworks
from mbrl_core.runtime.chunks import Work

_LARGEST_FACTOR = 5.0  # an unbounded product, fed its own predictions, overflows within a few steps


class BilinearNetworks(MemberNetworks):
    """There is one product for every two hidden units, so the width alone sets a network's capacity."""

    def __init__(self, sizes: list[int], generators: list[np.random.Generator], roughness: float) -> None:
        super().__init__(sizes, generators, roughness)
        inputs, products, outputs = sizes[0], sizes[1] // 2, sizes[-1] // 2
        drawn = torch.tensor(np.stack([each.normal(size=(2 * products, inputs + 1)) for each in generators])).float()
        self.factor_weights = torch.nn.Parameter(drawn[..., 1:] / math.sqrt(inputs))
        self.factor_biases = torch.nn.Parameter(drawn[..., :1].clone())
        self.product_weights = torch.nn.Parameter(torch.zeros(len(generators), outputs, products))

    def forward(self, x: Tensor) -> tuple[Tensor, Tensor]:
        mean, std = super().forward(x)
        factors = self.factor_biases.baddbmm(self.factor_weights, x).clamp_(-_LARGEST_FACTOR, _LARGEST_FACTOR)
        return mean.baddbmm(self.product_weights, torch.mul(*factors.tensor_split(2, 1))), std


class BilinearEnsemble(BootstrapEnsemble):
    """A bootstrap ensemble of those networks. A lone member is fitted to all the data."""

    def _resamples(self, ids: NDArray[np.int64]) -> NDArray[np.int64]:
        return super()._resamples(ids) if self.members > 1 else np.ones((1, len(ids)), np.int64)

    def _train(self, x: Tensor, y: Tensor) -> Work[None]:
        """The hidden layers start as the plain ensemble's would."""
        sizes = [x.shape[1], self.hidden, self.hidden, 2 * y.shape[1]]
        self.networks = BilinearNetworks(sizes, self._generators("weights"), self.roughness)
        return super()._train(x, y)
