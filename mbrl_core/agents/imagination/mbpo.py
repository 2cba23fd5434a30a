"""Branched rollouts, as in MBPO (Janner et al. 2019, algorithm 2), with soft actor-critic (Haarnoja et al. 2018).

    Imagine   H steps from real states, with actions drawn from the actor, and add them to a replay buffer.
    Repeat, on transitions (s, a, r, s') from that buffer:
        Critic        Fit twin Q(s, a) to r + γ V(s'), where V(s) = E[the lower Q(s, a) - α log π(a | s)].
        Actor         Go up the gradient of V(s), through Q alone.
        Temperature   Raise α if the actor's entropy is under its target, and lower it if not.

The learner cannot tell that its transitions are imagined, and needs no gradient of the model.
"""

import torch
from torch import Tensor

from mbrl_core.agents.imagination.policy_learner import Batch, PolicyLearner
from mbrl_core.dynamics import DISCOUNT
from mbrl_core.models.actor_critic import least_value
from mbrl_core.models.dynamics.network import StateNetwork

UPDATES_A_BATCH = 8
_MINIBATCH, _KEPT_STEPS = 256, 20_000  # older ones came from a worse model and another actor
_LEARNING_RATE, _SLOW_RATE = 0.005, 0.1
_FIRST_TEMPERATURE = 0.05


class MBPO(PolicyLearner):
    takes_actions = True

    def reset(self) -> None:
        super().reset()
        self.temperature = _FIRST_TEMPERATURE
        self._buffer = torch.zeros(0)  # a row for each transition: s and a, s', r, and the probability of going on

    @torch.no_grad()
    def learn(self, real_states: Tensor, pace: float) -> Batch:
        states, actions, rewards, continues = rollouts = self._branched(real_states)
        rows = torch.cat([states[:-1], actions, states[1:], rewards[..., None], continues[..., None]], -1)
        self._buffer = torch.cat([self._buffer[-_KEPT_STEPS:], rows[rollouts.taken(self.generator)]])
        estimates = least_value(self.critic.network, torch.cat([states[0], actions[0]], -1))
        batch = Batch(rollouts, estimates, self._onward(states[1]))
        for chosen in torch.randint(len(self._buffer), (UPDATES_A_BATCH, _MINIBATCH), generator=self.generator):
            self._update(self._buffer[chosen], states.shape[-1], actions.shape[-1], pace * _LEARNING_RATE)
        return batch

    def _update(self, rows: Tensor, state_size: int, action_size: int, learning_rate: float) -> None:
        pairs, next_states, rewards, continues = rows.split([state_size + action_size, state_size, 1, 1], 1)
        targets = rewards[:, 0] + DISCOUNT * continues[:, 0] * self._onward(next_states)
        self.critic.fit(pairs, targets, learning_rate, _SLOW_RATE)

        with torch.enable_grad():
            values, entropy = self._soft_values(self.critic.network, pairs[:, :state_size])
            self._improve_actor(values.mean(), learning_rate)
        self._tune_temperature(entropy)

    def _onward(self, next_states: Tensor) -> Tensor:
        """V(s'), as a target takes it."""
        return self._soft_values(self.critic.slow, next_states)[0].clamp(max=self._highest)

    def _soft_values(self, critic: StateNetwork, states: Tensor) -> tuple[Tensor, Tensor]:
        """V(s), and the actor's entropy there."""
        choices = self.actor.choices(states, self.generator)
        pairs = torch.cat([states.expand(len(choices.actions), -1, -1), choices.actions], -1)
        entropy = choices.entropy()
        return (choices.weights * least_value(critic, pairs)).sum(0) + self.temperature * entropy, entropy

    def values(self, states: Tensor) -> Tensor:
        """Q at the actor's likeliest action."""
        return self.unit * least_value(self.critic.network, torch.cat([states, self.actor(states)], -1))
