"""A Bayesian neural network, by the Laplace approximation on its last layer (MacKay 1992; Kristiadi et al. 2020).

Train one network, and take its last hidden layer as features f(x)
posterior over the last weights = a Gaussian round the trained ones, with precision  alpha I + sum f f' / noise(x)
epistemic = f(x)' precision^-1 f(x)
"""

import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray

from mbrl_core.models.regression.ensemble import GaussianNetwork
from mbrl_core.models.regression.prediction import Matrix, Prediction, as_matrix
from mbrl_core.runtime.chunks import Work


class LaplaceNetwork(GaussianNetwork):
    def fitting(self, x: ArrayLike, y: ArrayLike, ids: NDArray[np.int64] | None = None) -> Work[None]:
        yield from super().fitting(x, y, ids)
        features, noises = self._features(x), super().predict(x).aleatoric / self.y_scale.std**2
        weights = torch.cat([self.networks.weights[-1][0], self.networks.biases[-1][0]], 1).double().numpy()
        self._roots = []  # of each output's covariance
        for noise, weight in zip(noises.T, weights, strict=False):
            strengths, directions = np.linalg.eigh(features.T @ (features / noise[:, None]))
            strengths, alpha = strengths.clip(0), 1.0
            for _ in range(20):  # MacKay's fixed point for the prior that the evidence favours
                alpha = (strengths / (strengths + alpha)).sum() / (weight @ weight)
            self._roots.append(directions / np.sqrt(strengths + alpha))

    def _features(self, x: ArrayLike) -> Matrix:
        standard = torch.from_numpy(self.x_scale.standard(as_matrix("x", x))).float()
        return np.column_stack([self.networks.features(standard.T[None])[0].T.numpy(), np.ones(len(standard))])

    def predict_without_posterior(self, x: ArrayLike) -> Prediction:
        """As the trained network alone would."""
        return super().predict(x)

    def predict(self, x: ArrayLike) -> Prediction:
        guess, features = self.predict_without_posterior(x), self._features(x)
        epistemic = np.column_stack([np.square(features @ root).sum(axis=1) for root in self._roots])
        return Prediction(guess.mean, epistemic * self.y_scale.std**2, guess.aleatoric)
