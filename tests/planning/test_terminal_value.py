import gymnasium as gym
import pytest
import torch

import mbrl_core as mb
from mbrl_core.dynamics import Trajectories
from mbrl_core.models.dynamics.novelty import Novelty
from mbrl_core.planning.trajectory.mpc import Controller
from mbrl_core.planning.trajectory.objective import Objective
from mbrl_core.planning.trajectory.terminal_value import fit_value, look_ahead
from mbrl_core.runtime.chunks import completed
from mbrl_core.worlds.control.actions import Actions

BOX = gym.spaces.Box(-1, 1, (1,))


class Corridor:
    """A step moves at most 1, and pays the same everywhere. Passing 40 ends the episode."""

    def __init__(self, reward):
        self.reward = reward

    def believe(self, before, action, observation):
        return torch.tensor(observation, dtype=torch.float32)

    def imagine(self, belief, actions, generator):
        states = (belief + actions.cumsum(0))[:, None].clamp(min=0)
        return Trajectories(states, torch.full(states.shape[:3], self.reward), (states[..., 0] > 40).float())


def value_of(model, visited=40, **options):
    generator = torch.Generator().manual_seed(0)
    lookahead = look_ahead(model, torch.linspace(0, visited, 100)[:, None], Actions(BOX), generator)
    return completed(fit_value(lookahead, generator, **options))


@pytest.mark.parametrize("cost", [1.0, 1e-4])
def test_the_value_is_the_discounted_cost_to_the_goal_and_leads_a_short_plan_there(cost):
    model, places = Corridor(-cost), torch.tensor([0.5, 10.5, 20.5, 30.5])
    value = value_of(model)
    exact = -(1 - 0.99 ** (40.5 - places)) / 0.01
    assert (value(places[:, None]) / cost).tolist() == pytest.approx(exact.tolist(), abs=2)
    controller = Controller(model, BOX, Actions(BOX), mb.Planning(horizon=2), 0, objective=Objective(value))
    assert controller.act([5])[0] > 0.8


def test_the_value_of_novelty_rises_towards_the_unvisited():
    value = value_of(Corridor(1.0), visited=10, bonus=Novelty.of(torch.linspace(0, 10, 100)[:, None]))
    near, far = value(torch.tensor([[1.0], [12.0]]))
    assert far > near + 3


def test_a_score_is_the_discounted_return_and_the_value_of_what_survives():
    ends = torch.tensor([[0, 1, 0.5], [0, 0, 0]])[:, None]
    trajectories = Trajectories(torch.full((2, 1, 3, 1), 10.0), torch.ones(2, 1, 3), ends)
    horizon, terminal = Objective(lambda states: states[..., 0]).returns(trajectories)
    assert horizon[0].tolist() == pytest.approx([1.99, 1, 1.495])
    assert terminal[0].tolist() == pytest.approx([9.801, 0, 4.9005])
