"""Gradients through the model, as in Dreamer (Hafner et al. 2020, algorithm 1).

    Imagine   H steps from real states, with actions drawn from the actor.
    Return    G(t) = r(t) + γ [(1 - λ) V(s(t+1)) + λ G(t+1)], backwards from G(H) = V(s(H)).
    Actor     Go up the gradient of the mean of G, through the critic, the rewards and the dynamics.
    Critic    Fit V(s(t)) to G(t).

Every draw is a function of the weights and of fixed noise, so a rollout is one differentiable computation. Where
episodes can end, γ is multiplied by the probability of going on, and the gradient passes through that too.
"""

import torch
from torch import Tensor

from mbrl_core.agents.imagination.policy_learner import MOST_TEMPERATURE, Batch, PolicyLearner
from mbrl_core.dynamics import DISCOUNT
from mbrl_core.models.actor_critic import least_value

LAMBDA = 0.95
_LEARNING_RATE, _SLOW_RATE, _CRITIC_STEPS = 0.01, 0.2, 3
_TEMPERATURE = 0.003  # enough to keep a continuous action out of the flat tails of tanh


def lambda_returns(rewards: Tensor, discounts: Tensor, next_values: Tensor, lambda_: float) -> Tensor:
    """G(t) for each step (Sutton and Barto 2018, equation 12.18). Each argument's shape begins with the steps."""
    heads, carries = (rewards + (1 - lambda_) * discounts * next_values).unbind(), (lambda_ * discounts).unbind()
    returns = [next_values[-1]]
    for head, carry in zip(heads[::-1], carries[::-1], strict=True):
        returns.append(head.addcmul(carry, returns[-1]))
    return torch.stack(returns[:0:-1])


class Dreamer(PolicyLearner):
    takes_actions = False

    def reset(self) -> None:
        """A softmax that is sure of itself passes on no gradient, so its temperature starts high and is tuned."""
        super().reset()
        self.temperature = MOST_TEMPERATURE if self.actor.is_discrete else _TEMPERATURE

    @torch.enable_grad()
    def learn(self, real_states: Tensor, pace: float) -> Batch:
        rollouts = self._branched(real_states)
        next_values = least_value(self.critic.slow, rollouts.states[1:]).clamp(max=self._highest)
        returns = lambda_returns(rollouts.rewards, DISCOUNT * rollouts.continues, next_values, LAMBDA)
        taken = rollouts.taken(self.generator)
        states, targets = rollouts.states[:-1].detach()[taken], returns[taken]

        entropy = self.actor.choices(states[: len(returns[0])], self.generator).entropy()
        self._improve_actor(targets.mean() + self.temperature * entropy.mean(), pace * _LEARNING_RATE)
        if self.actor.is_discrete:
            self._tune_temperature(entropy)

        estimates = least_value(self.critic.network, rollouts.states[0].detach())
        for part in range(_CRITIC_STEPS):
            rows = slice(part, None, _CRITIC_STEPS)
            self.critic.fit(states[rows], targets.detach()[rows], pace * _LEARNING_RATE, _SLOW_RATE)
        onward = next_values[0].lerp(returns[1], LAMBDA) if len(returns) > 1 else next_values[0]
        return Batch(rollouts.detached(), estimates, onward.detach())

    def values(self, states: Tensor) -> Tensor:
        return self.unit * least_value(self.critic.network, states)
