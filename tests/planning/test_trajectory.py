import math

import gymnasium as gym
import pytest
import torch

import mbrl_core as mb
from mbrl_core.dynamics import Trajectories
from mbrl_core.planning.trajectory.mpc import Controller
from mbrl_core.planning.trajectory.shooting import SEARCHES, mppi_weights
from mbrl_core.worlds.control.actions import Actions


@pytest.mark.parametrize("name", SEARCHES)
def test_each_planner_finds_a_known_optimum_and_ranks_a_diverged_plan_last(name):
    def score(plans):
        return torch.where(plans[0, :, 0] > 0.6, math.nan, -(plans - 0.4).square().sum((0, 2)))

    result = SEARCHES[name](score, torch.zeros(3, 1), 200, 8, torch.Generator().manual_seed(0))
    assert result.plan.numpy() == pytest.approx(0.4, abs=0.08)
    assert all(each.scores[each.elites].isfinite().all() for each in result.rounds)


def test_mppi_weights_do_not_depend_on_the_rewards_units():
    scores = torch.tensor([3, 2.9, 1, 0, -math.inf])
    weights = mppi_weights(scores)
    assert weights.tolist() == pytest.approx(mppi_weights(1000 * scores - 7).tolist(), abs=1e-4)
    assert weights[0] > weights[1] > weights[2] > weights[4] == 0
    for tied in (5.0, -math.inf):
        assert mppi_weights(torch.full((4,), tied)).tolist() == [0.25] * 4


def test_discrete_plans_become_definite_actions_in_their_shares():
    actions = Actions(gym.spaces.Discrete(2))
    taken = actions.blended(torch.tensor([[0, 0], [0, math.log(3) / 2]]).expand(40, 2, 2))
    assert taken.unique().tolist() == [0, 1]
    assert taken[:4, 0].argmax(-1).tolist() == [0, 1, 0, 1]
    assert taken.sum(0).tolist() == [[20, 20], [10, 30]]


def test_the_failing_step_is_paid_and_nothing_after_it():
    ends = torch.tensor([[0, 0, 0.5], [1, 0, 0], [0, 0, 0]])[:, None]
    assert Trajectories(torch.zeros(3, 1, 3, 1), torch.ones(3, 1, 3), ends).returns().tolist() == [[2, 6, 3.5]]


@pytest.mark.parametrize(("attitude", "action"), [("expected", 0), ("optimistic", 1), ("pessimistic", -1)])
def test_attitudes_weigh_the_particles_std(attitude, action):
    class Wager:
        def believe(self, before, action, observation):
            return torch.zeros(1)

        def imagine(self, belief, actions, generator):
            stake = actions[:, None, :, 0]
            return Trajectories(None, -stake.square() + (stake + 2) * torch.tensor([1.0, -1.0])[:, None])

    box, planning = gym.spaces.Box(-1, 1, (1,)), mb.Planning(horizon=1, attitude=attitude, kappa=3, rounds=5)
    assert Controller(Wager(), box, Actions(box), planning, 0).act([0])[0] == pytest.approx(action, abs=0.1)


def test_a_search_refines_a_plan_that_any_large_change_would_spoil():
    best = torch.full((12, 1), 0.03)
    result = SEARCHES["shooting"](
        lambda plans: -(plans - best[:, None]).square().sum((0, 2)), 0 * best, 64, 3, torch.Generator().manual_seed(0)
    )
    assert (result.plan - best).norm() < 0.8 * best.norm()
