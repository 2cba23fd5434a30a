import functools
import math
from concurrent.futures import ThreadPoolExecutor

import gymnasium as gym
import numpy as np
import pytest
import torch
from gymnasium.utils.env_checker import check_env

import mbrl_core as mb
from mbrl_core.agents.control.acting import acting, episode_returns
from mbrl_core.agents.control.pets import fit_times
from mbrl_core.dynamics import Trajectories
from mbrl_core.experiments.control.horizon_error import drift_along, error_text
from mbrl_core.experiments.control.run import record_control, record_steps
from mbrl_core.experiments.control.settings import ControlSettings
from mbrl_core.experiments.control.tape import SHOWN_PLANS
from mbrl_core.models.dynamics.transitions import Transitions
from mbrl_core.planning.trajectory.mpc import Controller
from mbrl_core.planning.trajectory.shooting import SEARCHES
from mbrl_core.runtime.chunks import completed, finished
from mbrl_core.settings import Refusal
from mbrl_core.worlds.control.actions import Actions
from mbrl_core.worlds.control.tasks import TrueModel, task_of

QUICK = mb.Planning(horizon=4, plans=16, rounds=2)


def random_transitions(env, count):
    source = acting(env, Controller(None, env.observation_space, Actions(env.action_space), QUICK, 0), 0)
    return Transitions.stacked([next(source)[0] for _ in range(count)])


def one_step(model, transitions):
    return model.imagine(torch.from_numpy(transitions.observation), torch.from_numpy(transitions.action)[None], None)


def mean_return(env, agent, episodes):
    return np.mean(completed(episode_returns(env, agent, episodes, 100)))


@pytest.mark.parametrize(
    ("name", "options", "slack"),
    [
        ("Pendulum-v1", {}, 1e-4),
        ("Pendulum-v1", {"g": 4.0}, 1e-4),
        ("CartPole-v1", {}, 1e-4),
        ("mbrl/River-v0", {}, 0.03),
    ],
)
def test_the_true_model_is_the_environment(name, options, slack):
    env = gym.make(name, **options)
    transitions = random_transitions(env, 600)
    trajectories = one_step(TrueModel(env, task_of(env)), transitions)
    assert trajectories.states[0, 0].numpy() == pytest.approx(transitions.next_observation, abs=slack)
    assert trajectories.rewards[0, 0].numpy() == pytest.approx(transitions.reward, abs=slack)
    assert np.array_equal(
        transitions.terminated,
        np.zeros(600)
        if trajectories.termination_probabilities is None
        else trajectories.termination_probabilities[0, 0] > 0.5,
    )


def test_the_river_is_a_proper_environment():
    env = gym.make("mbrl/River-v0")
    check_env(env.unwrapped, skip_render_check=True)
    assert random_transitions(env, 200).observation[:, 0].max() < 0


@pytest.mark.parametrize("name", SEARCHES)
def test_each_planner_finds_a_known_optimum_and_ranks_a_diverged_plan_last(name):
    def score(plans):
        return torch.where(plans[0, :, 0] > 0.6, math.nan, -(plans - 0.4).square().sum((0, 2)))

    result = SEARCHES[name](score, torch.zeros(3, 1), 200, 8, torch.Generator().manual_seed(0))
    assert result.plan.numpy() == pytest.approx(0.4, abs=0.08)
    assert all(each.scores[each.elites].isfinite().all() for each in result.rounds)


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


def test_the_pendulum_is_swung_up_after_200_real_steps():
    calls = []
    env = gym.wrappers.TransformAction(gym.make("Pendulum-v1"), lambda action: calls.append(1) or action, None)
    agent = mb.learn_control(env, real_steps=200, seed=0)
    assert len(calls) == 200
    assert mean_return(env, agent, 3) > -300  # random actions get about -1,200


def test_terminations_are_learned_and_time_limits_are_not():
    env = gym.make("CartPole-v1")
    agent, transitions = mb.learn_control(env, 300, aggregate=False), random_transitions(env, 600)
    ends = one_step(agent.model, transitions).termination_probabilities[0].mean(0).numpy()
    assert ends[transitions.terminated].mean() > 10 * ends[~transitions.terminated].mean()
    assert mean_return(gym.make("CartPole-v1", max_episode_steps=100), agent, 2) == 100
    assert (
        one_step(mb.learn_control(env, 50, aggregate=False, reward="learned").model, transitions).rewards == 1
    ).all()
    river = gym.make("mbrl/River-v0")
    assert (
        one_step(
            mb.learn_control(river, 100, aggregate=False).model, random_transitions(river, 5)
        ).termination_probabilities
        is None
    )


def test_a_wrapper_that_changes_the_reward_has_it_learned():
    plain = gym.make("mbrl/River-v0")
    flipped = gym.wrappers.TransformReward(gym.make("mbrl/River-v0"), lambda reward: -100 * reward)
    given, learned = (mb.learn_control(env, 100, aggregate=False).model for env in (plain, flipped))
    assert given.reward
    assert not learned.reward
    transitions = random_transitions(flipped, 40)
    assert one_step(learned, transitions).rewards[0].mean(0).numpy() == pytest.approx(transitions.reward, rel=0.05)


def test_a_reward_of_ones_own_is_followed():
    env = gym.make("mbrl/River-v0")
    agent = mb.learn_control(env, 50, reward=lambda before, action, after: after[:, 1], planning=QUICK)
    assert agent.act(env.reset(seed=0)[0])[1] > 0.7


class Shaped(gym.Env):
    """Odd shapes, large units, and actions that do not count from 0."""

    observation_space, action_space = (
        gym.spaces.Box(-np.inf, np.inf, (2, 2), np.float64),
        gym.spaces.Discrete(3, start=-1),
    )

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.seen = np.array([[self.np_random.uniform(-4e3, 4e3), 5.0], [0, 0]])
        return self.seen, {}

    def step(self, action):
        self.seen[0, 0] += 1000 * action  # in place, as environments often do
        return self.seen, -abs(self.seen[0, 0]), False, False, {}


def test_any_box_and_discrete_environment_can_be_learned():
    env = gym.wrappers.TimeLimit(Shaped(), 10)
    agent = mb.learn_control(env, 75, planning=QUICK)
    for place, action in ((3000, -1), (-3000, 1)):
        agent.reset()
        assert agent.act([[place, 5], [0, 0]]) == action
    with pytest.raises(ValueError, match=r"observation must be finite numbers of shape \(2, 2\)"):
        agent.act([1, 2])


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"observation_space": gym.spaces.Discrete(4)}, "must have a Box observation"),
        ({"observation_space": gym.spaces.Box(0, 1, (64, 64))}, "at most 1,000 numbers"),
        ({"action_space": gym.spaces.MultiBinary(2)}, "Discrete actions or a bounded Box"),
        ({"action_space": gym.spaces.Box(-np.inf, np.inf, (1,))}, "bounded Box"),
    ],
)
def test_other_spaces_are_refused(change, words):
    with pytest.raises(ValueError, match=words):
        mb.learn_control(type("Odd", (Shaped,), change)())


def test_fits_come_often_at_first_and_always_at_the_end():
    assert fit_times(200) == list(range(25, 201, 25))
    assert (fit_times(10), fit_times(60), fit_times(60, aggregate=False)) == ([10], [25, 50, 60], [60])
    assert len(fit_times(100_000)) < 40


@functools.cache
def recorded(task="river", **changes):
    return finished(record_steps(ControlSettings().changed(task=task, **changes)))


def test_the_ladder_is_climbed_on_the_river():
    def earned(**rungs):
        return np.median(
            [
                recorded(real_steps=150, ensemble=False, seed=seed, **rungs).transitions.reward[150:].sum()
                for seed in range(3)
            ]
        )

    blind, feedback = earned(aggregate=False, replan=False), earned()
    assert blind < feedback - 10
    run = recorded(real_steps=150, ensemble=False, seed=0, aggregate=False, replan=False)
    fresh, seen = (drift_along(run.models[150], run.transitions, first).error for first in (150, 0))
    assert fresh[-1] > 5 * max(seen[-1], fresh[0])


def test_the_page_shows_the_librarys_run_whoever_else_is_training():
    def library(seed):
        agent = mb.learn_control(gym.make("mbrl/River-v0"), 50, seed, planning=mb.Planning(horizon=5))
        return agent.model.networks.networks.weights[0]

    with ThreadPoolExecutor(2) as pool:
        weights, other = pool.map(library, (0, 1))
    assert torch.equal(weights, recorded(real_steps=50, horizon=5).models[50].networks.networks.weights[0])
    assert not torch.equal(weights, other)


def test_a_window_holds_the_plans_that_chose_the_actions():
    run = recorded(dynamics="true", horizon=5)
    tables = run.window(10, 20).tables
    assert len(tables["tried"]) == 11 * 3 * SHOWN_PLANS * 5
    for name in ("u", "v"):
        assert tables["chosen"][name][::5] == pytest.approx(tables["after"][name][9:], abs=0.03)
    rightwards = tables["true"]["u"].reshape(11, 5, 8)[:, 3, -1]
    assert rightwards == pytest.approx(tables["after"]["u"][9:] + 8 * 0.08, abs=0.01)


def rung_two_alone():
    return recorded("pendulum", replan=False, ensemble=False)


def test_an_open_loop_plan_is_credited_to_the_model_that_made_it():
    window = rung_two_alone().window(150, 210)
    searches, in_force = window.facts["searches"], window.tables["inForce"]
    assert [(each["when"], each["behind"]) for each in searches] == [("real step 26", 25), ("test step 1", 200)]
    assert in_force[[190 - 150, 200 - 150, 201 - 150]].tolist() == [(0, 175), (0, 175), (1, 200)]
    assert rung_two_alone().window(0, 30).tables["inForce"][24:26].tolist() == [(-1, -1), (0, 25)]


def test_a_diverged_score_is_not_given_as_a_number():
    run = recorded("pendulum", replan=False)
    given = [score for search in run.window(26, 210).facts["searches"] for row in search["scores"] for score in row]
    raw = np.ravel([search.scores for search in run.searches])
    assert raw.min() < -1e6
    assert all(score is None for score, real in zip(given, raw, strict=True) if real < -1e6)
    assert all(score == real for score, real in zip(given, raw, strict=True) if real > -16.3 * 200)
    assert [error_text(each) for each in (0.000012345, 38.2, 2.95e11, math.nan)] == [
        "0.000012",
        "38",
        *["over 1,000"] * 2,
    ]


def test_an_episode_that_learning_stops_is_marked_as_cut_off():
    def endings(run, last):
        return [(each["last"], each["name"], each["ending"]) for each in run.window(last, last).facts["episodes"]]

    river = recorded(real_steps=75, aggregate=False, replan=False, ensemble=False)
    assert endings(river, 125) == [
        (50, "steps 1 to 50", "The episode's time is up."),
        (75, "steps 51 to 75, cut off", "Learning stops here, which cuts the episode off."),
        (125, "test episode", "The episode's time is up."),
    ]
    assert endings(river, 74)[-1][0] is None
    assert endings(rung_two_alone(), 200) == [(200, "steps 1 to 200", "The episode's time is up.")]


def test_a_window_says_what_its_actions_and_scores_mean():
    run = recorded("cart-pole", real_steps=75, horizon=2, rounds=2, plans=128, attitude="pessimistic", kappa=1.5)
    window = run.window(1, 76)
    facts, is_right = window.facts, run.transitions.action[:76, 1] == 1
    assert facts["actions"] == ["a push right" if each else "a push left" for each in is_right]
    assert window.tables["steps"]["force"].tolist() == np.where(is_right, 1, -1).tolist()
    assert facts["episodes"][0]["ending"] == "That ended the episode."
    assert facts["searches"][-1]["caption"].endswith("at the last one's risk: the particles' mean − 1.5 σ")
    assert "The best 13, 8 of them drawn heavy" in facts["rounds"][0]


def test_with_the_true_dynamics_nothing_is_said_of_learning():
    facts = recorded(dynamics="true", horizon=5).window(0, 5).facts
    assert [name for name, _ in facts["loop"]] == ["given", "plan", "act"]
    assert {"aggregate", "ensemble"} <= set(facts["unused"])
    assert facts["searches"][0]["caption"] == "Imagined return over 5 steps"


def test_the_curve_evaluates_the_last_model_and_too_much_work_is_refused():
    run = finished(record_control(ControlSettings(task="river", real_steps=50, horizon=3)))
    assert list(run.curve) == [25, 50]
    assert np.array_equal(run.transitions.action, recorded(real_steps=50, horizon=3).transitions.action)
    with pytest.raises(Refusal, match="too long"):
        next(record_control(ControlSettings(hidden=256, members=10)))
