import itertools

import numpy as np
import pytest
from hypothesis import given
from tables import random_mdps

import mbrl_core as mb
from mbrl_core.experiments.models.loops import ARRIVED, RUNS, record_loops
from mbrl_core.experiments.models.planning import PlanRecording, solve_both
from mbrl_core.experiments.models.run import ModelSettings, promises
from mbrl_core.experiments.shared.tabular.learned_models import learned_model
from mbrl_core.experiments.shared.tabular.scenario import scenario_of
from mbrl_core.mdp import build_mdp
from mbrl_core.planning.dp.open_loop import best_policy, best_sequence
from mbrl_core.runtime.chunks import finished

LAKE = ModelSettings().changed(world="lake")


def distance(a, b):
    tables = [{outcome[1:]: outcome.probability for outcome in outcomes} for outcomes in (a, b)]
    return sum(abs(tables[0].get(key, 0) - tables[1].get(key, 0)) for key in tables[0].keys() | tables[1].keys()) / 2


@pytest.mark.parametrize(("model", "least", "most"), [("counts", 0, 0.03), ("neural", 0, 0.05), ("last", 0.3, 0.6)])
def test_how_near_each_model_comes_to_a_slippery_truth(model, least, most):
    scenario = scenario_of(LAKE)
    learned, world = learned_model(scenario, model, 50_000, 0), scenario.world.stages[0]
    pairs = itertools.product(scenario.distances(0)[0], range(4))
    assert least <= np.mean([distance(learned.outcomes(*pair), world.outcomes(*pair)) for pair in pairs]) <= most


def test_only_the_network_answers_for_an_untried_action():
    counts, neural = (learned_model(scenario_of(LAKE), model, 20, 0) for model in ("counts", "neural"))
    assert (counts.n_outcomes == 0).any()
    assert np.add.reduceat(neural.probability, neural.first) == pytest.approx(1)


def test_plans_promise_more_than_they_get_until_counts_have_enough_data():
    counts, last = (finished(promises(LAKE.replace(model=model))) for model in ("counts", "last"))
    assert counts.promised.low[3] > counts.earned.high[3]
    assert [counts.promised.mean[-1], counts.earned.mean[-1]] == pytest.approx([counts.best] * 2, abs=0.02)
    assert last.promised.low[-1] > last.best > 2 * last.earned.high[-1]


@pytest.mark.parametrize("solver", ["value-iteration", "policy-iteration"])
def test_the_animation_ends_on_the_optimum(solver):
    settings = LAKE.replace(solver=solver)
    recording = PlanRecording(settings, finished(solve_both(settings)), None)
    values = recording.window(0, recording.length).tables["values0"]["v"].reshape(-1, 35)
    assert not values[0].any()
    assert values[-1] == pytest.approx(mb.value_iteration(scenario_of(LAKE).world.stages[0]).v, abs=1e-3)


def test_value_spreads_one_step_a_sweep():
    recording = PlanRecording(ModelSettings(), finished(solve_both(ModelSettings())), None)
    start = recording.window(13, 14).tables["values0"]["v"].reshape(2, 54)[:, 18]
    assert start == pytest.approx([0, 0.95**13])


def test_an_optimistic_planner_goes_for_what_it_has_not_tried():
    _, learned = finished(solve_both(ModelSettings(experience=100, untried=10)))
    assert learned.final.v[18] > 1


@given(random_mdps())
def test_the_best_sequence_is_the_best_of_all_and_no_better_than_the_best_policy(mdp):
    is_goal = np.arange(mdp.n_states) % 2 == 0

    def success(state, actions):
        outcomes = mdp.outcomes(state, actions[0]) if actions else []
        return sum(p * (is_goal[to] if ends else success(to, actions[1:])) for p, to, _, ends in outcomes)

    found = best_sequence(mdp, is_goal, 3)
    assert found.success == pytest.approx(
        max(success(0, each) for each in itertools.product(range(mdp.n_actions), repeat=3))
    )
    assert found.success == pytest.approx(success(0, tuple(found.actions[:, 0])))
    assert best_policy(mdp, is_goal, 3).success >= found.success - 1e-12


def test_on_the_ledge_a_policy_wins_by_thirty_points_and_the_crowds_agree():
    window = finished(record_loops(ModelSettings().changed(world="ledge", question="loop"))).window(0, 10)
    sequence, policy = window.facts["success"]
    assert policy - sequence > 0.3
    arrived = [(window.tables[f"runs{side}"]["status"][-RUNS:] == ARRIVED).mean() for side in (0, 1)]
    assert arrived == pytest.approx([sequence, policy], abs=0.09)


@pytest.mark.parametrize("horizon", [5, 6, 9, 10])
def test_without_slip_both_plans_go_straight_to_the_goal(horizon):
    settings = ModelSettings().changed(world="ledge", question="loop", slip=0, horizon=horizon)
    window = finished(record_loops(settings)).window(0, horizon)
    assert (window.facts["success"], window.facts["stepsUsed"]) == ([1, 1], [5, 5])
    for side in (0, 1):
        totals = window.tables[f"totals{side}"]
        assert totals["arrived"][4:6].tolist() == [0, RUNS]
        assert not totals["slipped"].any()


def test_of_equally_likely_plans_the_quickest_is_taken_though_the_world_is_random():
    # Both actions lead to the one gamble, but the first takes two more steps to come to it.
    mdp = build_mdp(
        np.array([1.0, 0, 0, 0, 0, 0]),
        np.array([[1, 1], [1, 1], [1, 1], [2, 2], [1, 1], [1, 1]]),
        np.array([1] * 6 + [0.7, 0.3] * 2 + [1] * 4),
        np.array([1, 3, 2, 2, 3, 3, 4, 5, 4, 5, 4, 4, 5, 5]),
        np.zeros(14),
        np.arange(14) >= 6,
    )
    for plan, horizon in itertools.product((best_sequence, best_policy), (4, 7, 8)):
        schedule = plan(mdp, np.arange(6) == 4, horizon)
        assert (schedule.actions[0, 0], schedule.success) == (1, pytest.approx(0.7))


def test_a_crowd_is_all_accounted_for_and_its_slips_are_counted():
    window = finished(record_loops(ModelSettings().changed(world="ledge", question="loop"))).window(0, 10)
    assert window.facts["success"] == pytest.approx([0.3377972156541, 0.70338761860937], rel=1e-12)  # as released
    for side in (0, 1):
        totals, states = window.tables[f"totals{side}"], window.tables[f"runs{side}"]["state"].reshape(-1, RUNS)
        assert (totals["walking"] + totals["arrived"] + totals["lost"] == RUNS).all()
        aimed = [0, 1, 5, 0][window.tables[f"schedule{side}"]["action"][0]]  # from the top left corner
        assert totals["slipped"][1] == (states[1] != aimed).sum() > 0


def test_the_state_graph():
    graph = mb.state_graph(mb.read_maze("S.G").mdp(slip=0.2))
    assert graph.edges[1, 2] == {"probability": 0.8, "ends": True}
    assert not graph.has_edge(0, 2)
