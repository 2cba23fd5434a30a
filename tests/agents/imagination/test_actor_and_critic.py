"""The parts of a policy's learning, against answers that are worked out by hand or by another route."""

import math

import gymnasium as gym
import numpy as np
import pytest
import torch

from mbrl_core.agents.control.pets import ensemble_learner
from mbrl_core.agents.control.random_log import random_log
from mbrl_core.agents.imagination.dreamer import Dreamer, lambda_returns
from mbrl_core.agents.imagination.mbpo import MBPO
from mbrl_core.agents.imagination.rollouts import Rollouts
from mbrl_core.dynamics import Trajectories
from mbrl_core.models.actor_critic import Actor, Critic
from mbrl_core.models.dynamics.latent import LatentModel, Shape
from mbrl_core.models.dynamics.novelty import StateScale
from mbrl_core.runtime.chunks import completed
from mbrl_core.worlds.control.actions import Actions

BOX, CHOICE = Actions(gym.spaces.Box(-1, 1, (1,))), Actions(gym.spaces.Discrete(2))
STATES = torch.linspace(-1, 1, 21)[:, None]


def seeded(seed=0):
    return torch.Generator().manual_seed(seed)


class Line:
    """s' = s + a / 2, which pays -s'². A discrete action is -1 or 1."""

    def __init__(self, ends=None):
        self.ends = ends

    def follow(self, policy, starts, steps, generator):
        path, actions = [starts], []
        for _ in range(steps):
            actions.append(action := policy(path[-1]))
            path.append(path[-1] + (action if action.shape[1] == 1 else action.diff()) / 2)
        states = torch.stack(path[1:])[:, None]
        rewards = -states[..., 0].square()
        return torch.stack(actions), Trajectories(states, rewards, self.ends and torch.full_like(rewards, self.ends))


@pytest.mark.parametrize(
    ("lambda_", "expected"),
    [(0, [1 + 5, 2 + 10, 3 + 15]), (1, [1 + 1 + 0.75 + 3.75, 2 + 1.5 + 7.5, 18]), (0.5, [6.375, 11.5, 18])],
)
def test_lambda_returns_run_from_the_td_target_to_the_whole_sum(lambda_, expected):
    rewards, values = torch.tensor([1.0, 2, 3]), torch.tensor([10.0, 20, 30])
    assert lambda_returns(rewards, torch.full((3,), 0.5), values, lambda_).tolist() == expected


def test_nothing_counts_after_an_ending():
    returns = lambda_returns(torch.ones(3), torch.tensor([0.5, 0, 0.5]), torch.tensor([4.0, 100, 100]), 0.5)
    assert returns[:2].tolist() == [1 + 0.5 * (2 + 0.5), 1]


def test_the_gradient_through_a_known_model():
    """With a = k s, the return from 1 is -(c² + c⁴) for c = 1 + k / 2. Its slope in k is -(c + 2c³)."""
    gain = torch.tensor(-1.0, requires_grad=True)
    rollouts = Rollouts.of(lambda states, _: gain * states, Line(), torch.ones(1, 1), 2, None)
    total = lambda_returns(rollouts.rewards, rollouts.continues, torch.zeros(2, 1), 1)[0].sum()
    assert (total.item(), torch.autograd.grad(total, gain)[0].item()) == (-(0.25 + 0.0625), -(0.5 + 0.25))


def test_steps_are_kept_as_often_as_their_episodes_last():
    rollouts = Rollouts.of(lambda states, _: states, Line(ends=0.5), torch.zeros(4000, 1), 3, None)
    taken = rollouts.taken(seeded())
    assert taken.float().mean(1).tolist() == pytest.approx([1, 0.5, 0.25], abs=0.03)
    assert (taken[1:] <= taken[:-1]).all()


def test_a_draws_log_probability_is_that_of_a_squashed_gaussian():
    actor = Actor.drawn(1, 2, False, seeded())
    mean, log_std = (each.T.double() for each in actor._gaussian(STATES))
    squashed = torch.distributions.TransformedDistribution(
        torch.distributions.Normal(mean, log_std.exp()), torch.distributions.TanhTransform()
    )
    actions, _, logs = actor.choices(STATES, seeded(1))
    assert torch.allclose(logs[0].double(), squashed.log_prob(actions[0].double()).sum(1), atol=1e-3)
    assert torch.equal(actions[0], actor(STATES, seeded(1)))


def test_discrete_actions_are_drawn_by_their_probabilities():
    actor = Actor.drawn(1, 3, True, seeded()).copy()
    actor.network.parameters[-2].zero_()
    actor.network.parameters[-1].copy_(torch.tensor([[0.2], [0.7], [0.1]]).log())
    assert actor(torch.zeros(4000, 1), seeded()).mean(0).tolist() == pytest.approx([0.2, 0.7, 0.1], abs=0.03)
    assert actor(torch.zeros(1, 1)).tolist() == [[0, 1, 0]]
    entropy = -sum(share * math.log(share) for share in (0.2, 0.7, 0.1))
    assert actor.choices(torch.zeros(1, 1), seeded()).entropy().item() == pytest.approx(entropy)


def test_twin_critics_get_the_gradients_that_autograd_gives():
    network, targets = Critic(1, 0, 2, seeded()).network, STATES[:, 0].square()
    traced, inputs = network.copy(is_trainable=True), network.inputs(STATES)
    (traced.outputs(inputs) - targets).square().mean().backward()
    network.backpropagate(inputs, targets)
    assert all(
        torch.allclose(a.grad, b.grad, atol=1e-6) for a, b in zip(network.parameters, traced.parameters, strict=True)
    )


@pytest.mark.parametrize("kind", [Dreamer, MBPO])
@pytest.mark.parametrize("actions", [BOX, CHOICE], ids=["box", "discrete"])
def test_both_learners_steer_to_the_middle_of_a_known_line(kind, actions):
    learner = kind(1, actions, 4, seed=0)
    learner.adopt(Line(ends=0.2), StateScale.of(STATES), unit=1, highest=0)
    for _ in range(25):
        learner.learn(STATES, 1)
    ends = STATES[[0, -1]]
    after = Rollouts.of(learner.actor, Line(), ends, 1, None).states[1]
    assert (after.abs() < 0.75).all()
    assert (learner.values(ends) < learner.values(ends / 2)).all()


def test_following_a_policy_in_an_ensemble_is_imagining_its_actions_with_one_member_each():
    env = gym.make("CartPole-v1")
    learner = ensemble_learner(env, 2, 4, "learned")
    data = random_log(env, 40, 40, 0).transitions(learner.actions)
    model, starts = completed(learner.fit(data, 0)), torch.from_numpy(data.observation[:3])
    actions, followed = model.follow(Actor.drawn(4, 2, True, seeded()).copy(), starts, 5, None)
    imagined = model.imagine(starts, actions, None)
    for ours, theirs in zip(followed[:3], imagined[:3], strict=True):
        assert np.allclose(ours[:, 0], theirs[:, [0, 0, 1], [0, 1, 2]], atol=1e-5)


def test_following_a_policy_in_a_latent_model_is_imagining_its_actions():
    model, starts = LatentModel(Shape(16, 1, 4, 0, 255)).requires_grad_(False), torch.randn(3, 4, generator=seeded())
    actions, followed = model.follow(Actor.drawn(4, 1, False, seeded()).copy(), starts, 5, None)
    imagined = model.imagine(starts, actions, None)
    assert torch.allclose(followed.states, imagined.states)
    assert torch.allclose(followed.rewards, imagined.rewards)
