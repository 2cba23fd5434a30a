"""Dynamics learned by regression: from an observation and an action to the observation's change, and to the reward.

With several members it is the model of PETS (Chua et al. 2018): each particle stays with one member, and draws that
member's noise at every step. With one it is a plain network, followed along its mean.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from numpy.typing import NDArray
from torch import Tensor

from mbrl_core.dynamics import Trajectories
from mbrl_core.models.dynamics.termination import TerminationModel
from mbrl_core.models.dynamics.transitions import Transitions
from mbrl_core.models.regression.ensemble import BootstrapEnsemble, GaussianNetwork
from mbrl_core.models.regression.prediction import Matrix
from mbrl_core.runtime.chunks import Work
from mbrl_core.worlds.control.actions import Actions
from mbrl_core.worlds.control.tasks import Reward, rewards_along

_SMOOTH = 0.5  # physics is smoother than an arbitrary function, and a few dozen steps cannot show that


def _rows(observations: Any) -> Matrix:
    return np.reshape(observations, (len(observations), -1)).astype(np.float64)


class EnsembleDynamics:
    def __init__(
        self,
        networks: BootstrapEnsemble,
        termination: TerminationModel | None,
        actions: Actions,
        reward: Reward | None,
        varies: NDArray[np.bool_],
    ) -> None:
        """`varies` says which outputs ever did. The networks' error in a constant reward would drown small risks."""
        self.networks, self.reward, self._termination, self._actions = networks, reward, termination, actions
        x_centre, x_std, self._y_centre, self._y_std = (
            torch.tensor(part[:, None], dtype=torch.float32)
            for part in (*networks.x_scale, networks.y_scale.centre, networks.y_scale.std * varies)
        )
        sizes = [len(x_centre) - actions.size, actions.size]
        (self._centre, self._action_centre), (self._std, self._action_std) = (
            x_centre.split(sizes),
            x_std.split(sizes),
        )

    def believe(self, before: Tensor | None, action: Tensor | None, observation: Any) -> Tensor:
        return torch.tensor(observation, dtype=torch.float32).flatten()

    def _predictor(self, actions: Tensor) -> Callable[[Tensor, int], Sequence[Tensor]]:
        """From a step's states to the mean and standard deviation of what follows.

        A blend of discrete actions gets that blend of their answers. The networks have never seen one, and what they
        would say of it differs by enough to topple an imagined pole.
        """
        forward, members, (_, plans, choices) = self.networks.networks.forward, self.networks.members, actions.shape
        shown = torch.eye(choices).repeat_interleave(plans, 0)[None] if self._actions.is_discrete else actions
        inputs = ((shown.mT - self._action_centre) / self._action_std)[:, None].repeat(1, members, 1, 1).unbind()
        if not self._actions.is_discrete:
            return lambda state, step: forward(torch.cat([state, inputs[step]], 1))
        blends = actions.mT.contiguous().unbind()
        return lambda state, step: [
            (each.unflatten(2, (choices, plans)) * blends[step]).sum(2)
            for each in forward(torch.cat([state.repeat(1, 1, choices), inputs[0]], 1))
        ]

    def imagine(self, belief: Tensor, actions: Tensor, generator: torch.Generator | None) -> Trajectories:
        """The loop stays in standard units. All plans meet the same noise, so that they compare fairly."""
        members, size, (steps, plans, _) = self.networks.members, len(self._centre), actions.shape
        start = belief.expand(members, plans, size)
        state = (start.mT - self._centre) / self._std
        predict = self._predictor(actions)
        drift, reach = self._y_centre[:size] / self._std, self._y_std[:size] / self._std
        is_noisy = generator is not None and members > 1
        noises = torch.randn(steps, members, len(self._y_centre), 1, generator=generator).unbind() if is_noisy else ()
        path, answers = [], []
        for step in range(steps):
            answer, std = predict(state, step)
            answers.append(answer)
            answer = answer.addcmul(std, noises[step]) if is_noisy else answer
            path.append(state := (state + drift).addcmul(answer[:, :size], reach))
        states = (self._centre + self._std * torch.stack(path)).mT
        if self.reward:
            rewards = rewards_along(self.reward, start, self._actions.in_units(actions), states)
        else:
            rewards = self._y_centre[size] + self._y_std[size] * torch.stack(answers)[:, :, size]
        return Trajectories(states, rewards, self._termination.probabilities(states) if self._termination else None)


@dataclass(frozen=True)
class EnsembleLearner:
    """Fits an ensemble's dynamics. It learns `reward` if there is none, or if it `checks_reward` and finds it wrong."""

    observations: spaces.Box
    actions: Actions
    members: int
    hidden: int
    reward: Reward | None
    checks_reward: bool = False

    def _usable_reward(self, data: Transitions) -> Reward | None:
        if not (self.reward and self.checks_reward):
            return self.reward
        before, after = (torch.from_numpy(_rows(each)).float() for each in (data.observation, data.next_observation))
        claimed = self.reward(before, self.actions.in_units(torch.from_numpy(data.action)), after)
        return self.reward if np.allclose(claimed, data.reward, rtol=1e-3, atol=1e-3) else None

    def fit(self, data: Transitions, seed: int) -> Work[EnsembleDynamics]:
        """Fit a new model, from scratch."""
        before, after, reward = _rows(data.observation), _rows(data.next_observation), self._usable_reward(data)
        x, y = (
            np.column_stack([before, data.action]),
            np.column_stack([after - before, *[data.reward] * (not reward)]),
        )
        if self.members > 1:
            networks = BootstrapEnsemble(self.members, seed, self.hidden, roughness=_SMOOTH)
        else:
            networks = GaussianNetwork(seed, self.hidden, roughness=_SMOOTH)
        yield from networks.fitting(x, y)
        termination = (
            TerminationModel(self.observations, after, data.terminated, before[data.is_first])
            if data.terminated.any()
            else None
        )
        return EnsembleDynamics(networks, termination, self.actions, reward, np.ptp(y, axis=0) > 0)
