import heapq
import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tables import mdp_from, random_mdps

import mbrl_core as mb
from mbrl_core.agents.tabular.learner import PLANNERS, models_for, rules_for
from mbrl_core.experiments.compare.run import CompareSettings, Entry, run_comparison
from mbrl_core.experiments.shared.tabular.world_catalogue import MAZES
from mbrl_core.models.tabular.predecessors import NONE, no_predecessors, relink
from mbrl_core.planning.dp.priority_queue import empty_queue, pop, push

Learner = mb.Learner
EVERY_LEARNER = {
    Learner(planner, model, rule, expected, planning_steps=5, alpha=0.03, kappa=1e-4)
    for planner in PLANNERS
    for model, rule, expected in itertools.product(models_for(planner), rules_for(planner), (False, True))
}


def finished(settings):
    *_, (_, result) = run_comparison(settings)
    return result


@pytest.mark.parametrize("learner", sorted(EVERY_LEARNER, key=str), ids=lambda learner: learner.name)
def test_every_learner_learns_a_small_maze(learner):
    # A table of last outcomes is only right where nothing slips.
    mdp = mb.read_maze("S..\n.H.\n..G").mdp(slip=0 if learner.model == "last" else 0.1)
    steps, best = 400 if learner.model == "neural" else 20_000, mb.value_iteration(mdp).start_value
    policies = [mb.learn(mdp, learner, steps=steps, seed=seed).q.argmax(axis=1) for seed in range(3)]
    assert np.median([mb.evaluate_policy(mdp, policy).start_value for policy in policies]) > 0.85 * best


def test_a_solver_keeps_the_values_that_it_solved_for():
    mdp = MAZES["lake"].maze.mdp(slip=0.3)
    run = mb.learn(mdp, Learner("value-iteration", "true"), steps=500)
    assert run.q == pytest.approx(mb.value_iteration(mdp).q, abs=1e-4)


@given(
    random_mdps(),
    random_mdps(),
    st.sampled_from(sorted((each for each in EVERY_LEARNER if each.model != "neural"), key=str)),
)
def test_every_learner_survives_any_world_and_any_change(mdp, other, learner):
    changed = mdp._replace(next_state=np.resize(other.next_state, len(mdp.reward)) % mdp.n_states, reward=-mdp.reward)
    run = mb.learn(mdp, learner, steps=200, changes={70: changed, 130: mdp}, max_episode_steps=9)
    assert np.isfinite(run.q).all()
    assert 0 <= 200 - run.episode_lengths.sum() < 9


def test_names_tell_learners_apart():
    assert len({learner.name for learner in EVERY_LEARNER}) == len(EVERY_LEARNER)


def test_sarsa_keeps_off_the_cliff_and_q_learning_does_not():
    cliff = MAZES["cliff"].maze.mdp(step_cost=1)
    learners = {rule: Learner("none", rule=rule, alpha=0.5, gamma=1) for rule in ("q-learning", "sarsa")}
    curves = mb.compare(cliff, learners, seeds=40, episodes=500)
    # Sutton and Barto's example 6.6.
    assert [each.band("reward_per_episode").mean[200:].mean() for each in curves.values()] == pytest.approx(
        [-50, -26], abs=5
    )
    assert (
        mb.evaluate_policy(cliff, mb.learn(cliff, learners["q-learning"], 500).q.argmax(axis=1), 0.999).start_value
        > -13
    )


def test_actors_by_hand():
    pays = mdp_from([[[(1, 0, 2, True)]] * 2])
    for rule in ("reinforce", "actor-critic"):
        assert sorted(mb.learn(pays, Learner("none", rule=rule, alpha=0.5), 1).q[0]) == pytest.approx([-0.5, 0.5])


def test_a_count_model_learns_probabilities_rewards_and_terminations():
    coin = mdp_from([[[(0.7, 0, 1, False), (0.2, 0, 5, False), (0.1, 0, 1, True)]]])
    learned = mb.learn(coin, Learner(model="counts", planning_steps=0), steps=20_000).model
    assert np.array(sorted(learned.outcomes(0, 0))) == pytest.approx(np.array(sorted(coin.outcomes(0, 0))), abs=0.01)
    assert len(mb.learn(coin, Learner(planning_steps=0), steps=100).model.outcomes(0, 0)) == 1


def test_replay_dwells_where_the_agent_did_and_dyna_does_not():
    # One step in state 0, then nineteen in state 1. A tiny step size makes a value count its updates.
    chain = mdp_from([[[(1, 1, 1, False)]], [[(1, 1, 1, False)]]])
    for planner, share in [("replay", 0.05), ("dyna", 0.5)]:
        q = mb.learn(chain, Learner(planner, alpha=1e-9, gamma=0), 500, max_episode_steps=20).q[:, 0]
        assert q[0] / q.sum() == pytest.approx(share, abs=0.015)


def test_sweeping_applies_the_signed_error():
    pays, stops_paying = (mdp_from([[[(1, 0, reward, True)]]]) for reward in (2, 0))
    sweeper = Learner("sweeping", planning_steps=1, alpha=0.5)
    assert mb.learn(pays, sweeper, 1).q[0, 0] == 1
    assert mb.learn(pays, sweeper, 2, changes={1: stops_paying}).q[0, 0] == 0.5


def test_sweeping_solves_what_it_has_seen_as_soon_as_it_finds_the_goal():
    run = mb.learn(mb.DYNA_MAZE.mdp(), Learner("sweeping", planning_steps=10_000, alpha=1, theta=0), 1)
    assert run.q == pytest.approx(mb.value_iteration(run.model).q)
    assert run.updates <= 46 * 4


@given(st.lists(st.tuples(st.integers(0, 7), st.floats(0.1, 9)) | st.none(), max_size=60))
def test_the_queue_keeps_the_higher_priority_and_gives_the_highest_first(moves):
    queue, oracle = empty_queue(8), {}
    for move in moves:
        if move:
            push(queue, *move)
            oracle[move[0]] = max(move[1], oracle.get(move[0], 0))
        elif oracle:
            highest = heapq.nlargest(1, oracle.values())[0]
            assert oracle.pop(pop(queue)) == highest
        assert queue.size[0] == len(oracle)


@given(st.lists(st.tuples(st.integers(0, 11), st.integers(0, 2)), max_size=40))
def test_a_changed_successor_loses_its_old_predecessor_link(moves):
    lists = no_predecessors(mb.read_maze("S.G").mdp())
    for move in moves:
        relink(lists, *move)
    for state in range(3):
        found, slot = [], lists.first[state]
        while slot != NONE:
            found.append(slot)
            slot = lists.after[slot]
        assert sorted(found) == sorted(slot for slot, to in dict(moves).items() if to == state)


@pytest.mark.parametrize(
    ("world", "steps", "n", "kappa", "expected"),
    [("blocking", 3000, 10, 1e-4, [70, 137]), ("shortcut", 6000, 50, 1e-3, [280, 365])],
)
def test_figures_8_4_and_8_5(world, steps, n, kappa, expected):
    entries = [Entry(planner, planning_steps=n, alpha=1) for planner in ("dyna", "dyna-plus")]
    summary = finished(
        CompareSettings(world=world, budget="steps", steps=steps, kappa=kappa, entries=entries, seeds=300)
    )
    # The reference values are means of 20 runs.
    assert [columns["total_reward"][-1] for columns in summary.columns.values()] == pytest.approx(expected, abs=18)


@pytest.mark.parametrize(("alpha", "least", "most"), [(0.5, 3, 12), (1, 25, 90)])
def test_example_8_4(alpha, least, most):
    entries = [Entry(planner, planning_steps=5, alpha=alpha) for planner in ("dyna", "sweeping")]
    sweep = finished(CompareSettings(budget="solved", entries=entries, seeds=200))
    dyna, sweeping = (sweep.band(name, "updates").mean[0] for name in sweep.scores)
    assert least < dyna / sweeping < most


def test_a_model_free_learner_overtakes_a_wrong_model():
    learners = {"free": Learner("none"), "wrong": Learner(planning_steps=20)}
    free, wrong = (
        each.band("total_reward")
        for each in mb.compare(MAZES["lake"].maze.mdp(0.3), learners, 100, steps=20_000).values()
    )
    assert wrong.low[60] > free.high[60]
    assert free.low[-1] > wrong.high[-1]
