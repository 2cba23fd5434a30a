"""Dynamics learned by regression: from an observation and an action to the observation's change, and to the reward.

With several members it is the model of PETS (Chua et al. 2018): each particle stays with one member, and draws that
member's noise at every step. With one it is a plain network, followed along its mean.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from numpy.typing import NDArray
from torch import Tensor

from mbrl_core import checks
from mbrl_core.dynamics import Policy, Trajectories
from mbrl_core.models.dynamics.bilinear import BilinearEnsemble
from mbrl_core.models.dynamics.termination import TerminationModel, fit_termination, with_endings
from mbrl_core.models.dynamics.transitions import Transitions
from mbrl_core.models.regression.prediction import Matrix
from mbrl_core.runtime.chunks import Work
from mbrl_core.worlds.control.actions import Actions
from mbrl_core.worlds.control.tasks import Reward, rewards_along

_LEAST_UPDATES, _MOST_UPDATES = 300, 4000  # and one more for each transition
_SMOOTH = 0.5  # physics is smoother than an arbitrary function, and a few dozen steps cannot show that


def flat_rows(observations: Any) -> Matrix:
    return np.reshape(observations, (len(observations), -1)).astype(np.float64)


def step_rewards(data: Transitions) -> NDArray[np.float64]:
    """The rewards, with each ending's replaced by the one before it. A prize or a fine is the termination model's."""
    goes_on = np.flatnonzero(~data.terminated)
    if not len(goes_on):
        return data.reward
    return data.reward[goes_on[(np.searchsorted(goes_on, np.arange(len(data.reward)), "right") - 1).clip(0)]]


class EnsembleDynamics:
    def __init__(
        self,
        networks: BilinearEnsemble,
        termination: TerminationModel | None,
        actions: Actions,
        reward: Reward | None,
        varies: NDArray[np.bool_],
        bounds: Matrix,
        best_reward: float,
    ) -> None:
        """`varies` says which outputs ever did. The networks' error in a constant reward would drown small risks.

        `bounds` has the least and the greatest observation. Past a limit a planner would find novelty for ever.
        A learned reward is held to the `best_reward` seen, or a value would pile up whatever the networks overshoot by.
        """
        self.varies, self.bounds, self.best_reward = varies, bounds, best_reward
        self.networks, self.reward, self.termination, self._actions = networks, reward, termination, actions
        x_centre, x_std, self._y_centre, self._y_std = (
            torch.tensor(part[:, None], dtype=torch.float32)
            for part in (*networks.x_scale, networks.y_scale.centre, networks.y_scale.std * varies)
        )
        sizes = [len(x_centre) - actions.size, actions.size]
        self._centre, self._action_centre = x_centre.split(sizes)
        self._std, self._action_std = x_std.split(sizes)
        self._bounds = ((torch.from_numpy(bounds).float()[..., None] - self._centre) / self._std).unbind()

    def believe(self, before: Tensor | None, action: Tensor | None, observation: Any) -> Tensor:
        return torch.tensor(observation, dtype=torch.float32).flatten()

    def imagine(self, belief: Tensor, actions: Tensor, generator: torch.Generator | None) -> Trajectories:
        """All plans meet the same noise, so that they compare fairly."""
        members, (steps, plans, _) = self.networks.members, actions.shape
        start = belief.expand(members, plans, len(self._centre))
        pushes = self._standard_actions(actions)[:, None].expand(-1, members, -1, -1).unbind()
        states, rewards = self._unrolled(start, lambda step, _: pushes[step], steps, self._noises(steps, 1, generator))
        return self._trajectories(start, actions, states, rewards)

    def follow(
        self, policy: Policy, starts: Tensor, steps: int, generator: torch.Generator | None
    ) -> tuple[Tensor, Trajectories]:
        """The members get equal blocks of the starts. Each rollout stays with its member, and has its own noise."""
        members, count, actions = self.networks.members, len(starts), []
        share = math.ceil(count / members)
        start = starts[torch.arange(members * share) % count].view(members, share, -1)

        def push(_: int, state: Tensor) -> Tensor:
            actions.append(policy(self._centre.addcmul(self._std, state).mT.flatten(0, 1)))
            return self._standard_actions(actions[-1].unflatten(0, (members, share)))

        states, rewards = (
            each.flatten(1, 2)[:, None, :count]
            for each in self._unrolled(start, push, steps, self._noises(steps, share, generator))
        )
        taken = torch.stack(actions)[:, :count]
        return taken, self._trajectories(starts[None], taken, states, rewards)

    def _standard_actions(self, actions: Tensor) -> Tensor:
        return (actions.mT - self._action_centre) / self._action_std

    def _noises(self, steps: int, columns: int, generator: torch.Generator | None) -> Sequence[Tensor]:
        if generator is None or (members := self.networks.members) == 1:
            return ()
        return torch.randn(steps, members, len(self._y_centre), columns, generator=generator).unbind()

    def _unrolled(
        self, start: Tensor, push: Callable[[int, Tensor], Tensor], steps: int, noises: Sequence[Tensor]
    ) -> tuple[Tensor, Tensor]:
        """The states, and the networks' last output. The loop stays in standard units, and so does `push`."""
        size, state = len(self._centre), (start.mT - self._centre) / self._std
        drift, reach = self._y_centre[:size] / self._std, self._y_std[:size] / self._std
        path, answers = [], []
        for step in range(steps):
            answer, std = self.networks.networks.forward(torch.cat([state, push(step, state)], 1))
            answers.append(answer)
            answer = answer.addcmul(std, noises[step]) if noises else answer
            path.append(state := (state + drift).addcmul_(answer[:, :size], reach).clamp_(*self._bounds))
        return (self._centre + self._std * torch.stack(path)).mT, torch.stack(answers)[:, :, -1]

    def _trajectories(self, start: Tensor, actions: Tensor, states: Tensor, last_outputs: Tensor) -> Trajectories:
        """If the reward is learned, it is the networks' last output."""
        if self.reward:
            rewards = rewards_along(self.reward, start, self._actions.in_units(actions), states)
        else:
            rewards = (self._y_centre[-1] + self._y_std[-1] * last_outputs).clamp(max=self.best_reward)
        return with_endings(states, rewards, self.termination, pays_endings=bool(self.reward))


@dataclass(frozen=True)
class EnsembleLearner:
    """Fits an ensemble's dynamics. It learns `reward` if there is none, or if it `checks_reward` and finds it wrong."""

    observations: spaces.Box
    actions: Actions
    members: int
    hidden: int
    reward: Reward | None
    checks_reward: bool = False
    note: Callable[[BilinearEnsemble], None] | None = None  # is shown the networks after each chunk, and at the end

    def __post_init__(self) -> None:
        checks.whole_number("members", self.members, 1, 100)
        checks.whole_number("hidden", self.hidden, 1, 1024)

    def usable_reward(self, data: Transitions) -> Reward | None:
        if not (self.reward and self.checks_reward):
            return self.reward
        before, after = (
            torch.from_numpy(flat_rows(each)).float() for each in (data.observation, data.next_observation)
        )
        claimed = self.reward(before, self.actions.in_units(torch.from_numpy(data.action)), after)
        return self.reward if np.allclose(claimed, data.reward, rtol=1e-3, atol=1e-3) else None

    def fit(self, data: Transitions, seed: int) -> Work[EnsembleDynamics]:
        """Fit a new model, from scratch."""
        before, after, reward = flat_rows(data.observation), flat_rows(data.next_observation), self.usable_reward(data)
        x = np.column_stack([before, data.action])
        y = after - before if reward else np.column_stack([after - before, step_rewards(data)])
        networks = self.networks(len(x), seed)
        for progress in networks.fitting(x, y):
            if self.note:
                self.note(networks)
            yield progress
        if self.note:
            self.note(networks)
        termination, bounds = (yield from self.termination(data, seed)), self.bounds(np.concatenate([before, after]))
        varies, best_reward = np.ptp(y, axis=0) > 0, float(step_rewards(data).max())
        return EnsembleDynamics(networks, termination, self.actions, reward, varies, bounds, best_reward)

    def networks(self, transitions: int, seed: int) -> BilinearEnsemble:
        """Untrained."""
        updates = min(_LEAST_UPDATES + transitions, _MOST_UPDATES)
        return BilinearEnsemble(self.members, seed, self.hidden, updates, roughness=_SMOOTH)

    def termination(self, data: Transitions, seed: int) -> Work[TerminationModel | None]:
        if not data.terminated.any():
            return None
        states, rewards = (torch.from_numpy(each).float() for each in (flat_rows(data.next_observation), data.reward))
        return (yield from fit_termination(states, rewards, torch.from_numpy(data.terminated), seed))

    def bounds(self, seen: Matrix) -> Matrix:
        """The least and the greatest observation. A space's own bounds are not always kept to."""
        seen = np.concatenate([seen, flat_rows([self.observations.low, self.observations.high])])
        return np.stack([seen.min(axis=0), seen.max(axis=0)])
