"""The pixel case: the model that /latent ships, and the way between its latent states and the phase portrait.

The true state serves only to place marks in the picture. No actor, critic or model sees it.
"""

import copy
from typing import Any, NamedTuple

import gymnasium
import numpy as np
import torch
from gymnasium.envs.classic_control import PendulumEnv
from torch import Tensor

from mbrl_core.agents.control.learn_from_pixels import HOLD
from mbrl_core.agents.control.pets import fit_times
from mbrl_core.agents.imagination.learn_policy import Modelling
from mbrl_core.agents.pretrained import pretrained
from mbrl_core.experiments.shared.control.portrait import grid_states
from mbrl_core.experiments.shared.control.views import VIEWS, Array
from mbrl_core.models.dynamics.latent import LatentModel
from mbrl_core.models.dynamics.transitions import Transitions
from mbrl_core.models.regression.ensemble import GaussianNetwork
from mbrl_core.runtime.cache import cached
from mbrl_core.runtime.chunks import Work
from mbrl_core.worlds.control.env_calls import Env
from mbrl_core.worlds.control.pixel_pendulum import PixelPendulumEnv

_PENDULUM = VIEWS["pendulum"]
_SETTLING = 3  # earlier frames, from which a belief learns the velocity


class TrueStates(gymnasium.Wrapper[Any, Any, Any, Any]):
    """Keeps what the plain pendulum would have shown before and after the last step."""

    def __init__(self, env: Env) -> None:
        super().__init__(env)
        self.before = self.after = np.zeros(3, np.float32)

    def _note(self, info: dict[str, Any]) -> None:
        angle, spin = info["state"]
        self.before, self.after = self.after, np.array([np.cos(angle), np.sin(angle), spin], np.float32)

    def reset(self, **options: Any) -> Any:
        self._note((answer := self.env.reset(**options))[-1])
        return answer

    def step(self, action: Any) -> Any:
        self._note((answer := self.env.step(action))[-1])
        return answer


class ShippedModel(NamedTuple):
    """With its beliefs over the portrait's grid, and a probe that reads the true state off a belief."""

    model: LatentModel
    grid: Tensor
    probe: GaussianNetwork

    def fit(self, data: Transitions, seed: int) -> Work[LatentModel]:
        """It is not trained further. A copy is what tells the policy's learner to take new units from the data."""
        yield from ()
        return copy.copy(self.model)

    def modelling(self, real_steps: int) -> Modelling:
        return Modelling(self, fit_times(real_steps), self.model.shape.latents, HOLD)

    def read_out(self, states: Tensor) -> Array:
        """The pendulum's observations, for latent states of any leading shape."""
        guesses = self.probe.predict(states.flatten(0, -2).nan_to_num().numpy()).mean
        return guesses.astype(np.float32).reshape(*states.shape[:-1], -1)


@cached
@torch.no_grad()
def shipped_model() -> ShippedModel:
    """A point of the grid gets the belief that follows a free swing to it."""
    model, camera, physics = pretrained("pixel-pendulum").model, PixelPendulumEnv(), PendulumEnv()
    assert _PENDULUM.limits
    observations = grid_states(_PENDULUM, _PENDULUM.limits, np.zeros(3)).numpy()
    angle, spin, _ = _PENDULUM.pose(observations).T
    angles = [angle]
    for _ in range(_SETTLING):  # the pendulum's own step, backwards
        angles.append(angles[-1] - physics.dt * spin)
        spin = spin - physics.dt * 1.5 * physics.g / physics.l * np.sin(angles[-1])
    beliefs = None
    for each in reversed(angles):
        embeddings = model.eye(model.frames([camera.frame_at(angle) for angle in each]))
        beliefs = model.filtered(beliefs, torch.zeros(1), embeddings, None)
    assert beliefs is not None
    return ShippedModel(model, beliefs, GaussianNetwork(0, 64, 600, 0.5).fit(beliefs.numpy(), observations))
